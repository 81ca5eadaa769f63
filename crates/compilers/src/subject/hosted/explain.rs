//! What a report says about a runtime's failure: one program, its commands, and the settings that pass.

use laneproof_cases::Case;
use laneproof_findings::{Explanation, Failure, SourceFile};
use laneproof_ir::Function;
use laneproof_oracle::Place;
use laneproof_pipeline::{Coverage, Judgement, Phase, Trials};
use laneproof_runtimes::Check;

use super::Hosted;
use super::plan::{Choice, Setting};
use crate::Hangs;
use crate::subject::explain::introduce;

/// The most calls that a program makes before the one that fails, if that does not fail by itself.
const MOST_EARLIER_CALLS: usize = 32;

impl Hosted {
    /// Each step may fail or be stopped, and the report then goes without it.
    pub(super) fn describe(&mut self, case: Case, failure: &mut Failure) -> Explanation {
        let own = self.plan.setting(failure.form);
        let tried =
            self.tried(&[case], (Choice::Witnessed, Phase::Confirm), &mut Coverage::default());
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for trial in tried.into_iter().flatten().flatten().flatten() {
            let [_, listing] = trial.listings;
            if trial.setting == own && failure.verdict.is_miscompile() {
                failure.output = listing.map(|it| ("asm", it));
            }
            let list = match trial.judgement {
                Judgement::Tested(_) => &mut passing,
                Judgement::Refuted(_) => &mut failing,
                _ => continue,
            };
            list.extend((!list.contains(&trial.setting)).then_some(trial.setting));
        }
        // Code that is not run fails on any CPU.
        let needs =
            |it: &Setting| self.plan.modes[it.mode].isa.max(self.plan.dialects[it.dialect].needs());
        let least = failing.iter().chain([&own]).map(needs).min().flatten();
        let is_run = self.plan.can_run(self.plan.dialects[own.dialect])
            && (failure.verdict.is_miscompile() || !self.main.runtime.traits().is_ahead_of_time);
        let lists = [("Fails in", failing), ("Passes in", passing)].into_iter();
        let clues = lists.flat_map(|(label, settings)| {
            self.listed(&settings).into_iter().map(move |it| (label, it))
        });
        Explanation {
            clues: clues.collect(),
            fewest_features: least.filter(|_| is_run).map(|it| it.to_string()),
            source: case
                .body()
                .ok()
                .and_then(|function| self.source_file((case, function), failure, own)),
            ..introduce(&self.main.compiler, "")
        }
    }

    /// A line for each dialect of some settings.
    fn listed(&self, settings: &[Setting]) -> Vec<String> {
        let line = |own: &[Setting]| {
            let modes = Vec::from_iter(own.iter().map(|it| self.plan.modes[it.mode].to_string()))
                .join("; ");
            match self.plan.dialects.len() {
                1 => modes,
                _ => format!("{modes} (as {})", self.plan.dialects[own[0].dialect]),
            }
        };
        settings.chunk_by(|one, other| one.dialect == other.dialect).map(line).collect()
    }

    fn source_file(
        &mut self,
        (case, function): (Case, &Function),
        failure: &Failure,
        own: Setting,
    ) -> Option<SourceFile> {
        let (dialect, mode) = (self.plan.dialects[own.dialect], &self.plan.modes[own.mode]);
        let (written, language) =
            (dialect.write(function, 0).ok()?, self.main.runtime.traits().language);
        let (layout, (name, fence)) = (&written.layout, language.demonstration_file());
        let meaning = language.meaning(function);
        let trials = Trials::new(&mut self.oracles[1], (case, &meaning)).ok()?;
        let mut inputs = vec![Vec::new(); trials.trials().len().min(MOST_EARLIER_CALLS)];
        inputs
            .iter_mut()
            .zip(trials.trials())
            .for_each(|(input, trial)| layout.append_input(trial.bits(), input));
        if let Some(example) = failure.example() {
            let arguments =
                example.arguments.iter().map(|it| it.iter().map(|lane| lane.bits().unwrap_or(0)));
            let mut input = Vec::new();
            layout.append_input(arguments, &mut input);
            inputs.push(input);
        }
        let check = failure.mismatch().and_then(|it| {
            let (Place::Result(result), lane) = (&it.place, it.lane) else { return None };
            let right = it.expected.get(lane)?.bits();
            Some(Check {
                result: *result,
                lane,
                known: right.or(it.actual.get(lane)?.bits())?,
                is_right: right.is_some(),
            })
        });
        let inputs = Vec::from_iter(inputs.iter().map(Vec::as_slice));

        // What a JIT makes of a function may depend on the calls that it has seen.
        let texts = [1, 4, inputs.len()].map(|count| {
            written.demonstration(&inputs[inputs.len().saturating_sub(count)..], check)
        });
        let mut builder =
            self.main.builder(Hangs::Confirm, (mode.build_flags, self.plan.can_run(dialect)));
        let mut has_passed = false;
        let shows = |text: &&String| {
            let fails = builder.shows_failure((name, text), mode, failure.verdict).ok().flatten();
            has_passed |= fails == Some(false);
            fails == Some(true)
        };
        let showing = texts.iter().find(shows);
        let note = match (showing, has_passed) {
            (Some(_), _) => "It should exit with 0.",
            (None, true) => {
                "It should exit with 0, and did when it was tried: only the command above shows the fault."
            }
            (None, false) => "It should exit with 0. It could not be tried.",
        };
        let (text, commands) =
            (showing.unwrap_or(&texts[0]).clone(), self.main.runtime.commands(mode));
        Some(SourceFile {
            name: name.into(),
            fence,
            text,
            form: Some(dialect.to_string()),
            commands,
            note: Some(note),
        })
    }
}
