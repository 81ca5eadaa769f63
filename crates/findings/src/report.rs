//! Writes up a reduced failure as a finding, with a report that is ready to paste into an issue.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use laneproof_cases::Case;
use laneproof_ir::Module;
use laneproof_oracle::table::Table;
use laneproof_oracle::{Mismatch, Verdict};

use crate::clues::Symptom;
use crate::markdown::{block, head, span};
use crate::record::FORMAT;
use crate::store::TESTS;
use crate::{
    CaseSet, Change, Clues, Evidence, Explanation, Failure, Finding, Fingerprint, Record, Release,
    Rerun, SourceFile, Step, Suspects, Tier,
};

/// Longer output or backtraces are cut.
const MOST_LINES: usize = 120;

/// All that is known of a finding before it is written up.
pub struct Draft<'a> {
    /// The subject's name.
    pub subject: &'a str,
    /// What the bug is taken to be in.
    pub scope: String,
    /// Its identity.
    pub fingerprint: Fingerprint,
    /// The neighbours of its case that pass.
    pub passed: CaseSet,
    /// Whether it comes and goes.
    pub erratic: bool,
    /// Whether it needs the other functions of its reproducer.
    pub needs_company: bool,
    /// The file, or the seed and round, that it came from.
    pub origin: &'a str,
    /// The smallest case.
    pub case: Case<'a>,
    /// The texts of that case, and of the first.
    pub texts: [String; 2],
    /// How the smallest fails.
    pub failure: Failure,
    /// What it takes to meet it.
    pub tier: Tier,
    /// A larger case that fails alike, if only that shows the tier.
    pub plainer: Option<String>,
    /// What the subject has found out.
    pub explanation: Explanation,
    /// Whether arguments could be undef.
    pub undef_inputs: bool,
    /// The seed of the inputs.
    pub seed: u64,
    /// The CPU time after which a compiler hung.
    pub timeout: Duration,
}

impl Clues {
    fn of(scope: &str, failure: &Failure, explanation: &Explanation) -> Self {
        // What fails before the last good release is another fault.
        let last_good = explanation.regression.as_ref().map(|it| &it.last_good);
        let releases = explanation.releases.iter();
        let releases = releases.skip_while(|it| last_good.is_some_and(|good| it.program != *good));
        let of_lane = |it: &Mismatch| match () {
            () if it.changes_nan() => Some(Symptom::ChangedNan(it.element.to_string())),
            () if it.flips_zero() => Some(Symptom::FlippedZero),
            () => it.makes_nan().then_some(Symptom::NanForNumber),
        };
        // All that a back end gets wrong is its selector's, so there this would join too much.
        let misuse =
            failure.example().and_then(|it| it.misuse).filter(|_| failure.machine.runner.is_none());
        let misuse = misuse.map(|it| Symptom::Misuse(it.describe().into()));
        Self {
            scope: scope.into(),
            cause: failure.cause.as_ref().map(|it| it.text().into()),
            is_ieee_breach: failure.is_ieee_breach(),
            cures: explanation.cures.clone(),
            releases: releases.filter_map(|it| Some((it.program.clone(), it.fails?))).collect(),
            regression: explanation.regression.clone(),
            symptom: failure.mismatch().and_then(of_lane).or(misuse),
            features: explanation.fewest_features.clone(),
            suspects: explanation.suspects.iter().flatten().flat_map(Suspects::traces).collect(),
            step: explanation.step.as_ref().map(Step::rewrite),
        }
    }
}

fn reproducer(file: &SourceFile) -> String {
    let SourceFile { name, fence, text, commands, note, .. } = file;
    let note = note.map(|note| format!(" {note}")).unwrap_or_default();
    let (text, commands) = (block(fence, text), block("sh", commands));
    format!("Save this as `{name}`, and run what follows it.{note}\n\n{text}\n{commands}")
}

impl Draft<'_> {
    /// Writes it up.
    pub fn finish(self) -> Finding {
        let run_line = self.command("%s").map(|command| format!("; RUN: {command}\n"));
        let repro = run_line.unwrap_or_default() + &self.texts[0];
        let (title, report, alias) = (self.title(), self.report(&repro), self.alias());
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let suspects = self.explanation.suspects.iter().flatten().flat_map(|it| &it.functions);
        let record = Record {
            format: FORMAT,
            fingerprint: self.fingerprint,
            clues: Some(Clues::of(&self.scope, &self.failure, &self.explanation)),
            example: self.table(),
            suspects: suspects.map(|it| it.function.clone()).collect(),
            tier: Some(self.tier),
            passed: self.passed,
            erratic: self.erratic,
            quiet_replays: None,
            alias,
            subject: self.subject.into(),
            verdict: self.failure.verdict,
            function: self.case.name().into(),
            origin: self.origin.into(),
            evidence: self.failure.describe(),
            pass: self.failure.pass,
            baseline: self.failure.change,
            compiler: self.explanation.compiler,
            undef_inputs: self.undef_inputs,
            seed: self.seed.try_into().ok(),
            vector_bits: self.failure.machine.vector_bits,
            timeout: self.timeout,
            found: UNIX_EPOCH + Duration::from_secs(now.as_secs()),
            hits: 0,
            fixed: None,
            issue: None,
            set_aside: None,
            others: serde_json::Map::new(),
            title: title.clone(),
        };
        let [_, original] = self.texts;
        let test = self.explanation.test.map(|it| (TESTS[usize::from(it.is_mir)], it.text));
        Finding { record, repro, original, report: format!("# {title}\n\n{report}"), test }
    }

    /// The command that shows the failure on this file. A closure has none.
    fn command(&self, file: &str) -> Option<String> {
        let mut inputs = String::from(if self.undef_inputs { " --undef-inputs" } else { "" });
        inputs.extend((self.seed != 0).then(|| format!(" --seed {}", self.seed)));
        Some(match &self.explanation.rerun {
            Rerun::Compiler(command) if self.explanation.source.is_some() => {
                format!("laneproof check {file}{inputs} -- {command}")
            }
            Rerun::Compiler(command) => format!("{command} < {file}"),
            Rerun::Subject => format!("laneproof check --subject {}{inputs} {file}", self.subject),
            Rerun::Nothing => return None,
        })
    }

    /// Lists of format 1 know a failed assertion by its words alone.
    fn alias(&self) -> Option<Fingerprint> {
        let Evidence::Stop { signature, .. } = &self.failure.evidence else { return None };
        let alias =
            self.failure.signature().map(|_| Fingerprint::of_signature(&self.scope, signature));
        alias.filter(|alias| *alias != self.fingerprint)
    }

    fn table(&self) -> Option<Table> {
        let Evidence::Example { example, names, .. } = &self.failure.evidence else { return None };
        let ir = self.failure.output.as_ref().filter(|(fence, _)| *fence == "llvm");
        let output = ir.and_then(|(_, text)| Module::parse(text.as_str()).ok());
        let target = output.as_ref().and_then(|it| it.definition(self.case.name())?.body().ok());
        Some(example.table(&Vec::from_iter(names.iter().map(String::as_str)), target))
    }

    fn report(&self, repro: &str) -> String {
        let Self { failure, explanation, .. } = self;
        let mut facts = Vec::new();
        if let Some(version) = &explanation.version {
            facts.push(format!("Version: {}", span(version)));
        }
        facts
            .extend(self.command("repro.ll").map(|command| format!("Command: {}", span(&command))));
        if let Some(runner) = failure.machine.runner.as_ref().filter(|it| !it.command().is_empty())
        {
            let command = span(&runner.command().join(" ".as_ref()).to_string_lossy());
            let version =
                runner.version().map(|it| format!(" ({})", span(&it))).unwrap_or_default();
            facts.push(format!("Run under: {command}{version}; its optimiser makes no difference"));
        }
        let form = explanation.source.as_ref().and_then(|it| it.form.as_ref());
        facts.extend(form.map(|form| format!("Written as: {form}")));
        facts.extend(failure.machine.vector_bits.map(|bits| format!("Vector length: {bits} bits")));
        if let Some(place) = &failure.pass {
            let is_bisected = explanation.version.is_some()
                && failure.cause.is_none()
                && failure.verdict != Verdict::Hang;
            let label = if is_bisected { "First pass at fault" } else { "At work" };
            facts.push(format!("{label}: {}", span(place)));
        }
        let cures = Vec::from_iter(explanation.cures.iter().map(|it| span(it)));
        facts.extend((!cures.is_empty()).then(|| format!("Cured by: {}", cures.join(", or "))));
        let features = explanation.fewest_features.iter().map(|it| ("Fewest CPU features", it));
        let clues = features.chain(explanation.clues.iter().map(|(label, it)| (*label, it)));
        facts.extend(clues.map(|(label, value)| format!("{label}: {}", span(value))));
        if let Some(Err(hindrance)) = &explanation.suspects {
            facts.push(format!("No suspects: {hindrance}"));
        }
        facts.extend(self.erratic.then(|| "Erratic: some runs fail, and some pass".into()));
        let together = || format!("Needs company: {} passes by itself", span(self.case.name()));
        facts.extend(self.needs_company.then(together));
        facts.extend(failure.change.map(|change| match change {
            Change::New => "New: the baseline build does not have it".into(),
            Change::Old => "Old: the baseline build has it too".into(),
            Change::Fixed => "Fixed: only the baseline build, described here, has it".into(),
        }));
        facts.push(format!("Fingerprint: {}", span(&self.fingerprint.to_string())));

        let mut report = "This was found by a fuzzer, Laneproof.\n\n".to_string();
        facts.iter().for_each(|fact| report += &format!("- {fact}\n"));
        let mut section =
            |heading: &str, body: &str| report += &format!("\n## {heading}\n\n{body}");
        section(
            "Reproducer",
            &explanation.source.as_ref().map_or_else(|| block("llvm", repro), reproducer),
        );
        section("What goes wrong", &block("text", &head(&failure.describe(), MOST_LINES)));
        if let Some(Ok(suspects)) = &explanation.suspects {
            section("Suspects", &suspects.describe());
        }
        if let Some(comparison) = &explanation.comparison {
            section("Good and bad code", &block("text", &comparison.to_string()));
        } else if let Some((language, output)) =
            failure.output.as_ref().filter(|it| !it.1.trim().is_empty())
        {
            let heading =
                if failure.verdict.is_miscompile() { "Faulty output" } else { "Backtrace" };
            // LLVM's stack dump repeats the whole command, with its folders and macros.
            let lines =
                output.split_inclusive('\n').filter(|it| !it.contains("\tProgram arguments: "));
            section(heading, &block(language, &head(&String::from_iter(lines), MOST_LINES)));
        }
        if let Some(step) = &explanation.step {
            section("The single step", &step.describe());
        }
        if let Some(plainer) = &self.plainer {
            section("A plainer form", &format!("This fails too.\n\n{}", block("llvm", plainer)));
        }
        if let Some(driver) = &explanation.driver {
            let (text, commands) = (block("llvm", &driver.text), block("sh", &driver.commands));
            let advice = "Save this as `main.ll` beside `repro.ll`, and run the commands below. The last should exit with 0.";
            section("Running it", &format!("{advice}\n\n{text}\n{commands}"));
        }
        if let Some(test) = &explanation.test {
            let (name, fence) =
                (span(TESTS[usize::from(test.is_mir)]), if test.is_mir { "yaml" } else { "llvm" });
            let (text, command) = (block(fence, &test.text), block("sh", &test.generator));
            let advice = format!(
                "Save this as {name}. With a build that has the fix, the command below writes its checks."
            );
            section("Regression test", &format!("{advice}\n\n{text}\n{command}"));
        }
        if !explanation.releases.is_empty() {
            let line =
                |it: &Release| format!("- {}: {}\n", span(&it.program), span(&it.to_string()));
            section("Other releases", &String::from_iter(explanation.releases.iter().map(line)));
        }
        report
    }
}
