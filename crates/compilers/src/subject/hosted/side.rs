//! One build of a runtime: the one under test, or its baseline.

use std::rc::Rc;
use std::sync::Arc;

use laneproof_ir::Observed;
use laneproof_pipeline::{Coverage, Engine, Error, Run, Trials};

use super::plan::{Plan, Unit};
use crate::runtime::{Builder, Code, Launch, Program, Request, Runtime, Sidelight};
use crate::subject::own_failure;
use crate::{Compiler, Hangs};

pub(super) struct Side {
    pub(super) compiler: Compiler,
    pub(super) runtime: Arc<dyn Runtime>,
    latest: Vec<Rc<Program>>,
}

/// What came of a unit in one mode.
#[derive(Default)]
pub(super) struct Seen {
    /// There is none for code that was compiled, and that this CPU cannot run.
    pub(super) run: Option<Run>,
    pub(super) sidelight: Sidelight,
}

impl Seen {
    /// A run in an interpreter, of which no more is asked.
    pub(super) fn interpreted(run: Run) -> Self {
        Self {
            run: Some(run),
            sidelight: Sidelight { interpreted: None, code: Some(Code::default()) },
        }
    }

    pub(super) fn values(&self) -> Option<&[Observed]> {
        if let Some(Run::Values(values)) = &self.run { Some(values) } else { None }
    }

    /// Whether both have results, and either those or their listings differ.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        let [own, its] = [self, other]
            .map(|it| Some((it.values()?, it.sidelight.code.as_ref().map(|it| &it.listing))));
        own.zip(its).is_some_and(|(own, its)| own != its)
    }
}

impl Side {
    pub(super) fn new(compiler: &Compiler) -> Option<Self> {
        Some(Self {
            compiler: compiler.clone(),
            runtime: compiler.probe.runtime.clone()?,
            latest: Vec::new(),
        })
    }

    pub(super) fn name(&self) -> &'static str {
        self.compiler.toolchain().name
    }

    pub(super) fn builder(
        &mut self,
        hangs: Hangs,
        (build_flags, is_run): (&'static [&'static str], bool),
    ) -> Builder<'_> {
        let (runtime, invocation) = (&*self.runtime, &*self.compiler.invocation);
        Builder { runtime, invocation, hangs, build_flags, is_run, latest: &mut self.latest }
    }

    /// What comes of each unit in each of its modes. Those that build alike share a program.
    pub(super) fn see(
        &mut self,
        plan: &Plan,
        units: &[(&Unit, &Trials)],
        hangs: Hangs,
        coverage: &mut Coverage,
    ) -> Result<Vec<Vec<Seen>>, Error> {
        let mut all = Vec::from_iter(
            units
                .iter()
                .map(|(unit, _)| Vec::from_iter(unit.modes.iter().map(|_| Seen::default()))),
        );
        let mut builds = Vec::from_iter(plan.modes.iter().map(|it| it.build_flags));
        builds.dedup();
        for (build_flags, is_run) in builds.into_iter().flat_map(|it| [(it, true), (it, false)]) {
            // Each unit's modes of this build, with their places among its own.
            let modes = |at: usize| {
                let own = units[at].0.modes.iter().copied().enumerate();
                own.filter(move |&(_, mode)| {
                    plan.modes[mode].build_flags == build_flags && units[at].0.is_run == is_run
                })
            };
            let members = Vec::from_iter((0..units.len()).filter(|&at| modes(at).next().is_some()));
            let functions = Vec::from_iter(members.iter().map(|&at| &units[at].0.written));
            let (outcomes, programs) =
                self.builder(hangs, (build_flags, is_run)).isolate(&functions)?;
            for (program, subset) in programs.iter().filter(|_| is_run) {
                for (index, mode) in plan.modes.iter().enumerate() {
                    let place = |&member: &usize| {
                        Some((members[member], modes(members[member]).find(|it| it.1 == index)?.0))
                    };
                    let places = Vec::from_iter(subset.iter().filter_map(place));
                    let request = |&(at, _): &(usize, usize)| {
                        let (unit, trials) = units[at];
                        (Request { written: &unit.written, inputs: &unit.inputs }, trials)
                    };
                    let (runtime, invocation) = (&*self.runtime, &*self.compiler.invocation);
                    let mut launch = Launch {
                        runtime,
                        invocation,
                        mode,
                        program,
                        hangs,
                        sidelights: Vec::new(),
                    };
                    let runs = launch.execute(
                        self.name(),
                        &Vec::from_iter(places.iter().map(request)),
                        coverage,
                    )?;
                    for ((at, place), (run, sidelight)) in
                        places.into_iter().zip(runs.into_iter().zip(launch.sidelights))
                    {
                        all[at][place] = Seen { run: Some(run), sidelight };
                    }
                }
            }
            for (&at, outcome) in
                members.iter().zip(outcomes).filter_map(|(at, it)| Some((at, it?)))
            {
                for (place, _) in modes(at) {
                    all[at][place] =
                        Seen { run: Some(Run::Ended(own_failure(&outcome))), ..Seen::default() };
                }
            }
        }
        Ok(all)
    }
}
