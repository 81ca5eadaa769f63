//! Which cases a runtime gets, and in which settings.

use std::hash::BuildHasher;
use std::ops::RangeFrom;
use std::time::Duration;

use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::{FloatOp, Function, Op};
use laneproof_pipeline::{Appetite, Error, Reason, Supply, Trials};
use laneproof_runtimes::{Dialect, Isa, Language, Written};
use rustc_hash::FxBuildHasher;

use crate::runtime::{Mode, Role, Runtime, instruction_sets};

/// The cases in a hundred that are loops, where a runtime takes those. They cost a third as much.
const LOOP_SHARE: u8 = 60;
/// One case in so many is also compiled for an instruction set that this CPU lacks.
const COMPILED_ONE_IN: usize = 3;

/// A dialect and a mode, by their positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Setting {
    pub(super) dialect: usize,
    pub(super) mode: usize,
}

/// The settings that a case is tried in.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    /// One dialect by lot, in the modes that cost little and one of the others.
    Drawn,
    /// The first dialect, in each mode that is judged.
    First,
    /// Each dialect, in each mode that is judged.
    Every,
    /// The same, but the witnesses too.
    Witnessed,
    Only(Setting),
}

/// A case in one dialect.
pub(super) struct Unit {
    pub(super) dialect: usize,
    pub(super) written: Written,
    pub(super) modes: Vec<usize>,
    /// Whether this CPU can run it.
    pub(super) is_run: bool,
    pub(super) has_vectors: bool,
    /// The arguments of all its trials.
    pub(super) inputs: Vec<u8>,
}

impl Unit {
    pub(super) fn load(&mut self, trials: &Trials) {
        for trial in trials.trials().iter().filter(|_| self.is_run) {
            self.written.layout.append_input(trial.bits(), &mut self.inputs);
        }
    }
}

pub(super) struct Plan {
    pub(super) dialects: Vec<Dialect>,
    pub(super) modes: Vec<Mode>,
    /// The newest instruction set that this CPU has.
    newest: Option<Isa>,
    is_ahead_of_time: bool,
}

impl Plan {
    /// Both builds get the same source, which the older must be able to read.
    pub(super) fn new(main: &dyn Runtime, baseline: Option<&dyn Runtime>) -> Self {
        let release = baseline.unwrap_or(main).release().number.min(main.release().number);
        let (newest, is_ahead_of_time) = (instruction_sets().pop(), main.traits().is_ahead_of_time);
        Self { dialects: main.dialects(release), modes: main.modes(), newest, is_ahead_of_time }
    }

    /// The number by which a failure knows its setting.
    pub(super) fn form(&self, setting: Setting) -> usize {
        setting.dialect * self.modes.len() + setting.mode
    }

    pub(super) fn setting(&self, form: usize) -> Setting {
        Setting { dialect: form / self.modes.len(), mode: form % self.modes.len() }
    }

    pub(super) fn may_use_avx512(&self) -> bool {
        self.newest.is_some() && self.dialects != [Dialect::WebAssembly]
    }

    pub(super) fn can_run(&self, dialect: Dialect) -> bool {
        dialect.needs() <= self.newest
    }

    /// The modes that can run a function. Where each costs much, those with too short registers are
    /// left out, since they would compile no vector code.
    fn modes_for(&self, written: &Written, has_witnesses: bool) -> Vec<usize> {
        let suits = |mode: &Mode| {
            let is_limited = mode.isa.is_some() && mode.isa < self.newest;
            let is_too_short =
                mode.isa.is_some_and(|it| it.register_bits() < written.widest_vector());
            (has_witnesses || mode.role.is_judged())
                && !(is_limited
                    && (mode.isa < written.dialect.needs()
                        || mode.role == Role::Drawn && is_too_short))
        };
        let modes = (0..self.modes.len()).filter(|&at| suits(&self.modes[at]));
        // Code that is not run is the same in all modes that build alike.
        let is_first_build =
            |&at: &usize| at == 0 || self.modes[at].build_flags != self.modes[0].build_flags;
        match self.can_run(written.dialect) {
            true => modes.collect(),
            false => (0..self.modes.len())
                .filter(is_first_build)
                .take(1 + usize::from(has_witnesses))
                .collect(),
        }
    }

    /// A function in the chosen dialects that can say it. The first that can be run is among them.
    pub(super) fn units(
        &self,
        function: &Function,
        choice: Choice,
        numbers: &mut RangeFrom<usize>,
    ) -> Result<Vec<Unit>, Reason> {
        let lot = |choices: usize, salt: u8| {
            (FxBuildHasher.hash_one((salt, &function.nodes)) >> 32) as usize % choices.max(1)
        };
        let has_fma = function
            .nodes
            .iter()
            .any(|it| matches!(it.op, Op::Float(FloatOp::Fma | FloatOp::MulAdd)));
        let mut unit = |dialect: usize| {
            let written =
                self.dialects[dialect].write(function, numbers.next().unwrap_or_default())?;
            let mut modes = self.modes_for(&written, matches!(choice, Choice::Witnessed));
            modes.retain(|&it| !(has_fma && self.modes[it].has_slow_fma));
            match choice {
                Choice::Only(setting) => modes = vec![setting.mode],
                Choice::Drawn => {
                    let drawn = Vec::from_iter(
                        modes.iter().copied().filter(|&it| self.modes[it].role == Role::Drawn),
                    );
                    modes.retain(|it| !drawn.contains(it) || *it == drawn[lot(drawn.len(), 1)]);
                }
                _ => {}
            }
            let has_vectors = function.nodes.iter().any(|it| it.ty.lanes() > 1);
            let is_run = self.can_run(written.dialect);
            Ok(Unit { dialect, written, modes, is_run, has_vectors, inputs: Vec::new() })
        };
        let (mut runnable, others): (Vec<_>, Vec<_>) =
            (0..self.dialects.len()).partition(|&it| self.can_run(self.dialects[it]));
        let written: Vec<Result<Unit, laneproof_runtimes::Unwritable>> = match choice {
            Choice::Only(setting) => vec![unit(setting.dialect)],
            Choice::First => vec![unit(0)],
            Choice::Every | Choice::Witnessed => {
                runnable.into_iter().chain(others).map(unit).collect()
            }
            Choice::Drawn => {
                // Loops are for what is too long for the others.
                let rivals =
                    runnable.iter().filter(|&&it| self.dialects[it] != Dialect::JavaLoops).count();
                runnable[..rivals].rotate_left(lot(rivals, 0));
                let mut written = Vec::new();
                for dialect in runnable {
                    if !written.iter().any(Result::is_ok) {
                        written.push(unit(dialect));
                    }
                }
                let is_compiled_too = self.is_ahead_of_time && lot(COMPILED_ONE_IN, 2) == 0;
                written.extend(others.into_iter().filter(|_| is_compiled_too).map(unit));
                written
            }
        };
        let lacking = written.iter().find_map(|it| Some(it.as_ref().err()?.to_string()));
        let units = Vec::from_iter(written.into_iter().flatten());
        match lacking {
            Some(what) if !units.iter().any(|it| it.is_run) => {
                Err(Reason::Outside(format!("it cannot be written for the runtime: {what}")))
            }
            _ => Ok(units),
        }
    }
}

/// The generator for a runtime.
pub(in crate::subject) fn supply(runtime: &dyn Runtime, aim: &Aim) -> Result<Supply, Error> {
    let (traits, mut aim) = (runtime.traits(), aim.clone());
    let widest = match traits.language {
        Language::WebAssembly => Isa::Sse4,
        _ if traits.is_ahead_of_time => Isa::Avx512,
        _ => instruction_sets().pop().unwrap_or(Isa::Sse4),
    };
    // These languages leave nothing undefined, so a lane that may be anything would only go unchecked.
    (aim.poison, aim.undef, aim.general, aim.mask_parameters) = (false, false, true, false);
    aim.register_bits = Some(widest.register_bits());
    let vectors = Generator::new(Profile::Runtime, &aim)?;
    // Types that are named say themselves whether they are for loops.
    let has_loops = runtime.dialects(0).contains(&Dialect::JavaLoops);
    let loops = Generator::new(Profile::Loops, &aim).ok().filter(|_| has_loops);
    let named = aim.named_types();
    Ok(Supply::Generator(match loops {
        Some(loops) if named.iter().any(|it| it.lanes() > 64) => loops,
        Some(loops) if !named.iter().any(|it| it.is_vector()) => {
            vectors.mixed_with(loops, LOOP_SHARE)
        }
        _ => vectors,
    }))
}

pub(in crate::subject) fn appetite(runtime: &dyn Runtime) -> Appetite {
    // A start costs so much that rounds are not cut, even on a busy machine.
    Appetite {
        weight: 1,
        batch: runtime.traits().batch,
        slice_time: Duration::from_secs(600),
        is_compiler: true,
    }
}
