//! Evaluates a target's intrinsic for the oracle: compiles it alone, unoptimised, and runs it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use laneproof_exec::{Executor, Target};
use laneproof_ir::{ByteOrder, Lane, TargetCall};
use laneproof_oracle::{Evaluator, Intrinsics};
use laneproof_pipeline::Settings;
use rustc_hash::FxHashMap;

use crate::alone::Declaration;
use crate::call::remembered;
use crate::installed::newest;
use crate::{Compiler, CompilerError, Executable};

/// The results that an evaluator keeps. A source and its target mostly ask the same.
const REMEMBERED_RESULTS: usize = 64;
/// The evaluators that are kept, one for each intrinsic and set of immediates.
const MOST_EVALUATORS: usize = 1 << 10;
const UNOPTIMISED: [&str; 3] = ["-O0", "-global-isel=false", "-fast-isel=false"];

type Cache<K, V> = Mutex<HashMap<K, V>>;

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the threads of this process have learnt of intrinsics.
static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::default);

#[derive(Default)]
struct Catalogue {
    compilers: Cache<Vec<OsString>, Option<Compiler>>,
    declarations: Cache<Box<str>, Option<Declaration>>,
    code: Cache<TargetCall, Option<Executable>>,
}

/// The evaluators of one thread.
struct Alone {
    settings: Settings,
    /// The llc under test, or the one beside the opt under test.
    own: Option<OsString>,
    /// The target for which `settings` name a runner.
    runner_target: Option<&'static Target>,
    executors: Cache<(&'static Target, Option<u32>), Arc<Mutex<Executor>>>,
    evaluators: Cache<TargetCall, Result<Evaluator, String>>,
}

/// Evaluates intrinsics with the newest llc on `PATH`. One that only the `tested` compiler knows is
/// left to that build's llc.
pub(super) fn intrinsics(tested: Option<&Compiler>, settings: &Settings) -> Arc<dyn Intrinsics> {
    let own = tested.filter(|it| it.form().is_none()).map(|it| {
        let program = std::path::Path::new(&it.command()[0]);
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let name = if it.toolchain().is_optimizer() {
            name.replacen("opt", "llc", 1).into()
        } else {
            name
        };
        program.with_file_name(&*name).into()
    });
    let (executors, evaluators) = Default::default();
    let runner_target = tested.and_then(Compiler::target);
    Arc::new(Alone { settings: settings.clone(), own, runner_target, executors, evaluators })
}

impl Intrinsics for Alone {
    fn evaluator(&self, call: &TargetCall) -> Result<Evaluator, String> {
        let target = Target::of_intrinsic(&call.name, call.byte_order == ByteOrder::Big);
        let target = target.ok_or("is for a target that cannot be run")?;
        if target.undefined_lanes.iter().any(|part| call.name.contains(part)) {
            return Err("leaves some lanes undefined".into());
        }
        let failed = |error: CompilerError| format!("could not be compiled alone: {error}");
        let ask = || self.first_answer(target, |llc| llc.declaration(call));
        let declared =
            remembered(&CATALOGUE.declarations, call.name.clone(), ask).map_err(failed)?;
        let declared = declared.ok_or("no llc on PATH knows")?;
        if !declared.is_pure {
            return Err("has side effects".into());
        }
        if lock(&self.evaluators).len() > MOST_EVALUATORS {
            lock(&self.evaluators).clear();
            lock(&CATALOGUE.code).clear();
        }
        let prepared = |call: &TargetCall| {
            let prepare = || {
                let mut written = call.clone();
                written.vscale = None;
                let compile = || self.first_answer(target, |llc| llc.compile_alone(call));
                let code = remembered(&CATALOGUE.code, written, compile)?;
                Ok(code
                    .ok_or("cannot be compiled for this machine".into())
                    .and_then(|it| self.running(call, it)))
            };
            remembered(&self.evaluators, call.clone(), prepare).map_err(failed)?
        };
        // Other constants are passed at run time, so that llc folds nothing. But some of Arm's
        // intrinsics need a constant that they do not declare.
        let mut general = call.clone();
        for ((_, constant), &is_immediate) in general.operands.iter_mut().zip(&declared.immediates)
        {
            *constant = constant.filter(|_| is_immediate);
        }
        prepared(&general).or_else(|_| prepared(call))
    }
}

impl Alone {
    /// The first answer of an llc for `target`, with its usual flags or else its widest.
    fn first_answer<T>(
        &self,
        target: &Target,
        ask: impl Fn(&Compiler) -> Result<Option<T>, CompilerError>,
    ) -> Result<Option<T>, CompilerError> {
        let newest = OsString::from(newest("llc"));
        let own = self.own.clone().filter(|own| *own != newest);
        let widest = Some(target.widest_flags).filter(|it| !it.is_empty());
        for program in [newest].into_iter().chain(own) {
            for flags in [target.vector_flags].into_iter().chain(widest) {
                let words = [&["-mtriple", target.triple], flags, &UNOPTIMISED].concat();
                let command = Vec::from_iter(
                    [program.clone()].into_iter().chain(words.into_iter().map(Into::into)),
                );
                let probe = || match Compiler::new(&command, &self.settings) {
                    Err(CompilerError::Stopped) => Err(CompilerError::Stopped),
                    probed => Ok(probed.ok()),
                };
                let llc = remembered(&CATALOGUE.compilers, command.clone(), probe)?;
                if let Some(answer) = llc.as_ref().map(&ask).transpose()?.flatten() {
                    return Ok(Some(answer));
                }
            }
        }
        Ok(None)
    }

    fn executor(
        &self,
        target: &'static Target,
        vscale: Option<u32>,
    ) -> Result<Arc<Mutex<Executor>>, String> {
        Ok(match lock(&self.executors).entry((target, vscale)) {
            Entry::Occupied(known) => Arc::clone(known.get()),
            Entry::Vacant(place) => {
                // An estimate may differ from one machine to another.
                let runner = if self.runner_target == Some(target) {
                    &self.settings.runner[..]
                } else {
                    &[]
                };
                let bits =
                    vscale.zip(target.scalable).map(|(vscale, it)| vscale * it.bits_per_vscale);
                // These runs speak for the oracle, so an emulator's optimiser has no part in them.
                let executor = Executor::with_runner(target, runner, bits)
                    .and_then(|it| Ok(it.unoptimised()?.unwrap_or(it)));
                let executor = executor.map_err(|error| format!("cannot run here: {error}"))?;
                if vscale.is_some() && executor.vscale() != vscale {
                    return Err("cannot run here at this vector length".into());
                }
                Arc::clone(place.insert(Arc::new(executor.into())))
            }
        })
    }

    /// The evaluator that runs `code`, which is `call` alone.
    fn running(&self, call: &TargetCall, code: Executable) -> Result<Evaluator, String> {
        let executor = self.executor(code.target(), call.vscale)?;
        let lanes = |ty: &laneproof_ir::Type| ty.at_vscale(call.vscale.unwrap_or(1)).lanes();
        let operands =
            Vec::from_iter(call.operands.iter().map(|(ty, it)| (lanes(ty), it.is_none())));
        let results =
            Vec::from_iter(call.results.iter().map(|ty| (lanes(ty), ty.element().all_ones())));
        let zeros = vec![0; operands.iter().map(|(lanes, _)| lanes).sum()];
        let run = move |mut given: &[u128]| {
            let (mut arguments, mut frame) = (Vec::new(), Vec::new());
            for &(lanes, is_passed) in &operands {
                let lanes = given.split_off(..lanes)?.iter().map(|&bits| Lane::Bits(bits));
                arguments.extend(is_passed.then(|| Vec::from_iter(lanes)));
            }
            code.frame().append(&arguments, &mut frame);
            let outcome = lock(&executor).run(&[code.job(&frame, &[])]).ok()?.pop()?;
            let slots = code.frame().observe(outcome.frames()?)?.results.into_iter().zip(&results);
            let lanes = slots.flat_map(|(slot, &(lanes, ones))| {
                slot.into_iter().take(lanes).map(move |it| it & ones)
            });
            Some(Vec::from_iter(lanes))
        };
        run(&zeros).ok_or("this CPU or emulator lacks")?;
        let seen = Mutex::new(FxHashMap::<Vec<u128>, Option<Vec<u128>>>::default());
        Ok(Arc::new(move |operands| {
            let mut seen = lock(&seen);
            if seen.len() == REMEMBERED_RESULTS {
                seen.clear();
            }
            seen.entry(operands.into()).or_insert_with(|| run(operands)).clone()
        }))
    }
}
