//! What runs a subject's output: the stub, a model in this process, or a runtime.

use laneproof_cases::Case;
use laneproof_findings::Failure;
use laneproof_ir::{Function, Lane, Observed};
use laneproof_oracle::{Oracle, Verdict};

use crate::{Coverage, Error, Judgement, Run, Trials};

/// Something that loads a batch of code, and runs each function on its trials.
pub trait Engine {
    /// One function, as it is loaded.
    type Code<'a>: Copy;

    /// Where the code runs, as in "under qemu".
    fn place(&self) -> String;

    /// One run for each function.
    fn run(
        &mut self,
        batch: &[(Self::Code<'_>, &Trials)],
        coverage: &mut Coverage,
    ) -> Result<Vec<Run>, Error>;

    /// A run of failing code that `passes`, and shows the fault to be the engine's own.
    fn second_opinion(
        &mut self,
        _loaded: (Self::Code<'_>, &Trials),
        _passes: &mut dyn FnMut(&Run) -> bool,
    ) -> Result<Option<Run>, Error> {
        Ok(None)
    }

    /// Notes a failure that a second opinion has shown to be its own.
    fn own_up(&self, _subject: &str, _case: Case, _failure: &Failure, _coverage: &mut Coverage) {}

    /// [`Self::run`], counted under the subject's name.
    fn execute(
        &mut self,
        subject: &str,
        batch: &[(Self::Code<'_>, &Trials)],
        coverage: &mut Coverage,
    ) -> Result<Vec<Run>, Error> {
        let runs = self.run(batch, coverage)?;
        let ran = runs.iter().filter(|it| !matches!(it, Run::Ended(Judgement::Unsupported(_))));
        if let ran @ 1.. = ran.count() {
            coverage.executed.add(format!("{subject} {}", self.place()), ran as u64);
        }
        Ok(runs)
    }

    /// Runs a batch, and holds it against the oracle.
    fn judge(
        &mut self,
        subject: &str,
        oracle: &mut Oracle,
        batch: &[(Self::Code<'_>, &Trials)],
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        let mut judgements = Vec::new();
        for (&(code, trials), run) in batch.iter().zip(self.execute(subject, batch, coverage)?) {
            let mut judgement = trials.judge(oracle, &run);
            let passes = &mut |it: &Run| trials.judge(oracle, it).verdict() == Verdict::Tested;
            if let Some(failure) = judgement.failure()
                && let Some(passing) = self.second_opinion((code, trials), passes)?
            {
                self.own_up(subject, trials.case(), failure, coverage);
                judgement = trials.judge(oracle, &passing);
            }
            judgements.push(judgement);
        }
        Ok(judgements)
    }
}

/// Code that is modelled in this process, from the lanes of the arguments. Its error ends the case.
pub struct Model<Call>(pub Call);

impl<Call: FnMut(&Function, &[Vec<Lane>]) -> Result<Observed, Judgement>> Model<Call> {
    /// Holds it against the oracle on one function.
    pub fn check(
        mut self,
        oracle: &mut Oracle,
        source: (Case, &Function),
    ) -> Result<Judgement, Error> {
        Ok(match Trials::new(oracle, source) {
            Ok(trials) => {
                self.judge("", oracle, &[((), &trials)], &mut Coverage::default())?.remove(0)
            }
            Err(reason) => reason.into(),
        })
    }
}

impl<Call: FnMut(&Function, &[Vec<Lane>]) -> Result<Observed, Judgement>> Engine for Model<Call> {
    type Code<'a> = ();

    fn place(&self) -> String {
        "in the model".into()
    }

    fn run(&mut self, batch: &[((), &Trials)], _: &mut Coverage) -> Result<Vec<Run>, Error> {
        let run = |&((), trials): &((), &Trials)| {
            let calls = trials.trials().iter().map(|it| self.0(trials.function(), it.arguments()));
            calls.collect::<Result<_, _>>().map_or_else(Run::Ended, Run::Values)
        };
        Ok(batch.iter().map(run).collect())
    }
}
