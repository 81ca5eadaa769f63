//! Writes up a reduced failure as a finding, with a report that is ready to paste into an issue.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use laneproof_ir::Function;

use super::markdown::{block, head, span};
use super::{CaseSet, Clues, FORMAT, Finding, Fingerprint, Record};
use crate::subject::{Explanation, Release, Settings, SourceFile};
use crate::{Builtin, Change, Failure, Kind};

/// Longer output or backtraces are cut.
const MOST_LINES: usize = 120;

/// All that is known of a finding before it is written up.
pub(crate) struct Draft<'a> {
    pub(crate) subject: &'a str,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) clues: Clues,
    pub(crate) passed: CaseSet,
    pub(crate) erratic: bool,
    /// Whether it needs the other functions of its reproducer.
    pub(crate) needs_company: bool,
    pub(crate) origin: &'a str,
    pub(crate) name: &'a str,
    /// The reduced function, if it is within the subset.
    pub(crate) function: Option<&'a Function>,
    pub(crate) repro: String,
    pub(crate) original: String,
    pub(crate) failure: Failure,
    pub(crate) explanation: Explanation,
    pub(crate) settings: &'a Settings,
}

fn reproducer(file: &SourceFile) -> String {
    let SourceFile { name, fence, text, commands, note, .. } = file;
    let note = note.map(|note| format!(" {note}")).unwrap_or_default();
    let (text, commands) = (block(fence, text), block("sh", commands));
    format!("Save this as `{name}`, and run what follows it.{note}\n\n{text}\n{commands}")
}

impl Draft<'_> {
    pub(crate) fn finish(self) -> Finding {
        let run_line = self.command("%s").map(|command| format!("; RUN: {command}\n"));
        let repro = run_line.unwrap_or_default() + &self.repro;
        let (title, report) = (self.title(), self.report(&repro));
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let record = Record {
            format: FORMAT,
            fingerprint: self.fingerprint,
            clues: Some(self.clues),
            passed: self.passed,
            erratic: self.erratic,
            quiet_replays: None,
            alias: None,
            subject: self.subject.into(),
            verdict: self.failure.kind,
            function: self.name.into(),
            origin: self.origin.into(),
            evidence: self.failure.evidence,
            pass: self.failure.place,
            baseline: self.failure.change,
            compiler: self.explanation.compiler,
            undef_inputs: self.settings.undef_inputs,
            vector_bits: self.failure.vector_bits,
            timeout: self.settings.timeout,
            found: UNIX_EPOCH + Duration::from_secs(now.as_secs()),
            hits: 0,
            fixed: None,
            issue: None,
            set_aside: None,
            others: serde_json::Map::new(),
            title: title.clone(),
        };
        Finding { record, repro, original: self.original, report: format!("# {title}\n\n{report}") }
    }

    /// The command that shows the failure on this file. A closure has none.
    fn command(&self, file: &str) -> Option<String> {
        let undef = if self.settings.undef_inputs { " --undef-inputs" } else { "" };
        Some(match &self.explanation.invocation {
            Some((_, command)) if self.explanation.source.is_some() => {
                format!("laneproof check {file} -- {command}")
            }
            Some((_, command)) => format!("{command} < {file}"),
            None => {
                let builtin = self.subject.parse::<Builtin>().ok()?.name();
                format!("laneproof check --subject {builtin}{undef} {file}")
            }
        })
    }

    fn title(&self) -> String {
        let what = match self.failure.kind {
            Kind::WrongValue => "wrong lane",
            Kind::MorePoison => "a lane becomes poison or undef",
            Kind::NewUb => "new undefined behaviour",
            Kind::Crash => "crash",
            Kind::Hang => "hang",
        };
        let clipped = |text: &str| span(&text.chars().take(110).collect::<String>());
        let mut title = format!("{}: {what}", self.subject);
        if let Some(cause) = self.failure.cause().or(self.failure.place.as_ref()) {
            title += &format!(" in {}", clipped(cause.trim_start_matches("LLVM ERROR: ")));
        }
        let Some(function) = self.function else { return title };
        let mut operations = Vec::new();
        for node in function.instructions() {
            if !operations.contains(&node.op.name()) && operations.len() < 4 {
                operations.push(node.op.name());
            }
        }
        if !operations.is_empty() {
            title += &format!(" on {}", operations.join(", "));
        }
        // With branches, the last value is mostly a condition.
        let given = match function.blocks.is_empty() {
            true => function.instructions().map(|it| it.ty).filter(|it| it.bits() > 0).last(),
            false => function.result_types().next(),
        };
        if let Some(ty) = given {
            title += &format!(" giving {}", span(&ty.to_string()));
        }
        title
    }

    fn report(&self, repro: &str) -> String {
        let Self { failure, explanation, .. } = self;
        let mut facts = Vec::new();
        if let Some((version, _)) = &explanation.invocation {
            facts.push(format!("Version: {}", span(version)));
        }
        facts
            .extend(self.command("repro.ll").map(|command| format!("Command: {}", span(&command))));
        if let Some(runner) = failure.runner.as_ref().filter(|it| !it.command().is_empty()) {
            let command = span(&runner.command().join(" ".as_ref()).to_string_lossy());
            let version =
                runner.version().map(|it| format!(" ({})", span(&it))).unwrap_or_default();
            facts.push(format!("Run under: {command}{version}; its optimiser makes no difference"));
        }
        let form = explanation.source.as_ref().and_then(|it| it.form.as_ref());
        facts.extend(form.map(|form| format!("Written as: {form}")));
        facts.extend(failure.vector_bits.map(|bits| format!("Vector length: {bits} bits")));
        if let Some(place) = &failure.place {
            let is_bisected = explanation.invocation.is_some()
                && failure.cause().is_none()
                && failure.kind != Kind::Hang;
            let label = if is_bisected { "First pass at fault" } else { "At work" };
            facts.push(format!("{label}: {}", span(place)));
        }
        let cures = Vec::from_iter(explanation.cures.iter().map(|it| span(it)));
        facts.extend((!cures.is_empty()).then(|| format!("Cured by: {}", cures.join(", or "))));
        let features = explanation.fewest_features.iter().map(|it| ("Fewest CPU features", it));
        let clues = features.chain(explanation.clues.iter().map(|(label, it)| (*label, it)));
        facts.extend(clues.map(|(label, value)| format!("{label}: {}", span(value))));
        if failure.kind == Kind::Hang {
            let limit = laneproof_llvm::time_for(repro, self.settings.timeout).as_millis() as u64;
            let timeout = humantime::format_duration(Duration::from_millis(limit));
            let memory = self.settings.memory >> 20;
            facts.push(format!("Stopped after {timeout} of CPU time, or at {memory} MiB"));
        }
        facts.extend(self.erratic.then(|| "Erratic: some runs fail, and some pass".into()));
        let together = || format!("Needs company: {} passes by itself", span(self.name));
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
        section("What goes wrong", &block("text", &head(&failure.evidence, MOST_LINES)));
        if let Some((language, output)) =
            failure.output.as_ref().filter(|it| !it.1.trim().is_empty())
        {
            let heading = if failure.kind.is_miscompile() { "Faulty output" } else { "Backtrace" };
            // LLVM's stack dump repeats the whole command, with its folders and macros.
            let lines =
                output.split_inclusive('\n').filter(|it| !it.contains("\tProgram arguments: "));
            section(heading, &block(language, &head(&String::from_iter(lines), MOST_LINES)));
        }
        if let Some(driver) = &explanation.driver {
            let text = block("llvm", &driver.text);
            let body = match (&driver.commands, self.command("repro.ll")) {
                (Some(commands), Some(compile)) => format!(
                    "Append this to the reproducer, and run the commands below. The last should \
                     exit with 0.\n\n{text}\n{}",
                    block("sh", &format!("{compile} -filetype=obj -o repro.o\n{commands}"))
                ),
                _ => format!(
                    "Append this to the reproducer, compile it with the same command, link the \
                     assembly with `cc -no-pie` and run it. It should exit with 0.\n\n{text}"
                ),
            };
            section("Running it", &body);
        }
        if !explanation.releases.is_empty() {
            let line = |it: &Release| format!("- {}: {}\n", span(&it.program), span(&it.verdict));
            section("Other releases", &String::from_iter(explanation.releases.iter().map(line)));
        }
        report
    }
}
