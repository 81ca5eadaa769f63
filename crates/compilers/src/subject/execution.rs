//! Runs a compiler's output at each vector length that it has to be right for.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use laneproof_cases::Case;
use laneproof_exec::Target;
use laneproof_ir::{DataLayout, Function};
use laneproof_oracle::{Extent, Oracle, Verdict};
use laneproof_pipeline::{
    Coverage, Engine, Error, Judgement, Obstacle, Phase, Reason, Settings, Stub,
};

use super::{fast_math, nonconformance};
use crate::{Compiler, Executable};

/// The [size](Case::size) of the cases whose trials are in memory at once: about a hundred usual
/// ones. A run can be stopped between two such groups.
const SIZE_AT_ONCE: usize = 16_384;
/// How many lengths are tried unless the user names them: the shortest that are allowed, but for a
/// scalable function the last is the longest.
const USUAL_LENGTHS: usize = 3;

/// A case whose code can be run.
pub(super) struct Runnable<'a> {
    pub(super) case: Case<'a>,
    pub(super) function: &'a Function,
    pub(super) executable: &'a Executable,
    /// A baseline's code for it, whose own faults are to be passed over.
    pub(super) earlier: Option<&'a Executable>,
}

impl<'a> Runnable<'a> {
    /// The layout that llc put in place of the module's. Only a function with pointers needs more of
    /// it than the byte order.
    fn layout(&self, compiler: &Compiler) -> Result<Result<DataLayout, String>, Error> {
        let target = self.executable.target();
        let has_pointers = self.function.nodes.iter().any(|node| node.ty.holds_pointers());
        if !has_pointers && self.function.symbols.is_none() {
            return Ok(Ok(DataLayout::parse(if target.is_big_endian { "E" } else { "e" })));
        }
        let layout = compiler.data_layout(self.executable)?;
        Ok(layout
            .map(|it| DataLayout::parse(&it))
            .ok_or_else(|| "llc does not show its data layout".into()))
    }

    /// The source as the code means it, in llc's layout and on a machine with this `vscale`.
    fn source(
        &self,
        (compiler, layout): (&Compiler, &DataLayout),
        vscale: Option<u32>,
    ) -> Result<Cow<'a, Function>, String> {
        // Source is written with the offsets that the file's own layout gives.
        let function = match compiler.form() {
            Some(_) => {
                fast_math::restricted(self.function.in_layout(layout), compiler.meaning.licences())?
            }
            None => self.case.body_in(layout)?,
        };
        if !function.is_scalable() {
            return Ok(function);
        }
        let fixed = function.at_vscale(vscale.ok_or("the target has no scalable vectors")?);
        Ok(Cow::Owned(fixed.ok_or("a scalable vector has too many lanes at this length")?))
    }
}

/// The bits of a scalable vector, or nothing for the machine's own.
type Length = Option<u32>;

/// The machines of one build of llc.
pub(super) struct Execution {
    settings: Settings,
    /// A file's own `target triple` can ask for another target than the flags do.
    stubs: HashMap<(&'static Target, Length), Stub>,
}

impl Execution {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone(), stubs: HashMap::new() }
    }

    pub(super) fn stub(
        &mut self,
        target: &'static Target,
        length: Length,
    ) -> Result<&mut Stub, Error> {
        Ok(match self.stubs.entry((target, length)) {
            Entry::Occupied(stub) => stub.into_mut(),
            Entry::Vacant(place) => place.insert(Stub::new(target, length, &self.settings)?),
        })
    }

    /// The lengths at which to run some code, and the longest if that has to be left out. There are none
    /// if it allows none of those on offer.
    fn lengths(
        &mut self,
        &Runnable { function, executable, .. }: &Runnable,
    ) -> Result<(Vec<Length>, Option<u32>), Error> {
        let (target, allowed) = (executable.target(), executable.vector_bits());
        let Some(scalable) = target.scalable else { return Ok((vec![None], None)) };
        let (asked, has_runner) =
            (self.settings.vector_bits.clone(), !self.settings.runner.is_empty());
        let allows_any = scalable.lengths.iter().all(|bits| allowed.contains(bits));
        if allows_any && !function.is_scalable() && !executable.uses_scalable_vectors()
            || asked.is_empty()
                && has_runner
                && self.stub(target, None)?.vector_bits().is_some_and(|it| allowed.contains(&it))
        {
            return Ok((vec![None], None));
        }
        let offered = if asked.is_empty() { scalable.lengths } else { &asked };
        let mut lengths = Vec::from_iter(offered.iter().copied().filter(|it| allowed.contains(it)));
        let mut left_out = None;
        if asked.is_empty() && function.is_scalable() {
            let is_too_long =
                |bits: &mut u32| function.at_vscale(*bits / scalable.bits_per_vscale).is_none();
            while lengths.len() > 1
                && let Some(bits) = lengths.pop_if(is_too_long)
            {
                left_out = left_out.or(Some(bits));
            }
            if lengths.len() > USUAL_LENGTHS {
                lengths.drain(USUAL_LENGTHS - 1..lengths.len() - 1);
            }
        } else if asked.is_empty() {
            lengths.truncate(USUAL_LENGTHS);
        }
        Ok((lengths.into_iter().map(Some).collect(), left_out))
    }

    /// One verdict for each run: a failure at any length, or else a pass only if all were judged.
    pub(super) fn judge(
        &mut self,
        (compiler, oracle): (&Compiler, &mut Oracle),
        runs: &[Runnable],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        let mut judgements = Vec::new();
        let mut size = 0;
        let groups = runs.chunk_by(|last, next| {
            size += last.case.size();
            let is_open =
                size < SIZE_AT_ONCE && last.executable.target() == next.executable.target();
            size = if is_open { size } else { 0 };
            is_open
        });
        for runs in groups {
            let first = judgements.len();
            let mut lengths = Vec::new();
            for run in runs {
                let (own, left_out) = self.lengths(run)?;
                judgements.push(match left_out {
                    _ if own.is_empty() => Obstacle::Machine(NO_LENGTH.into()).into(),
                    Some(bits) => Judgement::Tested(Extent::of_gap(format!(
                        "not run at {bits} bits, where a vector has too many lanes"
                    ))),
                    None => Judgement::tested(0),
                });
                lengths.push(own);
            }
            for length in BTreeSet::from_iter(lengths.iter().flatten().copied()) {
                let open = runs.iter().zip(&lengths).zip(&mut judgements[first..]);
                let open = open.filter(|((_, own), judgement)| {
                    own.contains(&length) && judgement.verdict() == Verdict::Tested
                });
                let open = Vec::from_iter(open.map(|((run, _), judgement)| (run, judgement)));
                compiler.may_go_on()?;
                self.judge_at(length, (compiler, oracle), open, phase, coverage)?;
            }
        }
        Ok(judgements)
    }

    fn judge_at(
        &mut self,
        length: Length,
        (compiler, oracle): (&Compiler, &mut Oracle),
        open: Vec<(&Runnable, &mut Judgement)>,
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<(), Error> {
        let Some(target) = open.first().map(|(run, _)| run.executable.target()) else {
            return Ok(());
        };
        let stub = self.stub(target, length)?;
        let bits = stub.vector_bits();
        let vscale = bits.zip(target.scalable).map(|(bits, it)| bits / it.bits_per_vscale);
        oracle.options_mut().arena.far = stub.far_room();
        let mut sources = Vec::new();
        for (run, _) in &open {
            sources.push(
                run.layout(compiler)?.and_then(|layout| run.source((compiler, &layout), vscale)),
            );
        }
        // Floats are returned in x87 registers there.
        oracle.options_mut().calls_quiet_nans = target.has_x87;
        let mut prepared = Vec::new();
        for ((run, judgement), source) in open.into_iter().zip(&sources) {
            let source = source.as_deref().map_err(|it| Reason::Outside(it.clone()));
            let mut trials_of =
                |code: &Executable| code.trials(oracle, (run.case, source.clone()?));
            match (trials_of(run.executable), run.earlier.map(|it| (it, trials_of(it)))) {
                (Ok(trials), None) => prepared.push((run.executable, trials, judgement)),
                (Ok(trials), Some((earlier, Ok(its)))) => {
                    let both = [(run.executable.code(), &trials), (earlier.code(), &its)];
                    add(judgement, stub.judge_beyond(oracle, both)?);
                    note_machine(judgement, stub, length, run.executable);
                }
                (Err(reason), _) | (_, Some((_, Err(reason)))) => {
                    *judgement = Judgement::Unsupported(reason)
                }
            }
        }
        let jobs = prepared.iter().map(|(code, it, _)| (code.code(), it));
        let judged =
            stub.judge(compiler.toolchain().name, oracle, &Vec::from_iter(jobs), coverage)?;

        let mut checks_calls = true;
        for ((executable, trials, judgement), judged) in prepared.into_iter().zip(judged) {
            add(judgement, nonconformance::look_past(judged, &trials, executable, (stub, oracle))?);
            note_machine(judgement, stub, length, executable);
            let (Judgement::Refuted(_), Ok(executor), true) =
                (&judgement, stub.executor(), checks_calls)
            else {
                continue;
            };
            match compiler.fault_in_call(executable, executor)? {
                Some(reason) => *judgement = Reason::Doubtful(reason).into(),
                // The reducer takes the first failure, and each check costs runs of llc.
                None => checks_calls = phase != Phase::Reduce,
            }
        }
        Ok(())
    }
}

/// Joins the judgement at one length to the pass at those before.
fn add(so_far: &mut Judgement, next: Judgement) {
    *so_far = std::mem::replace(so_far, Judgement::Proved).and(next);
}

/// Adds to a failure where its code ran.
fn note_machine(judgement: &mut Judgement, stub: &mut Stub, length: Length, code: &Executable) {
    let Judgement::Refuted(failure) = judgement else { return };
    failure.machine.runner = stub.executor().ok().map(|it| it.runner().clone());
    failure.machine.vector_bits =
        length.or(stub.vector_bits().filter(|_| code.uses_scalable_vectors()));
}

const NO_LENGTH: &str = "its flags and vscale_range allow none of the vector lengths to be tried";
