use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use laneproof_compilers::Kernels;
use laneproof_pipeline::{Event, Harness, Row, Settings, Summary, TriageOptions};
use laneproof_warp::{Argument, FaultKind, Launch, Run, WarpError, WarpSize, run_kernel};
use serde_json::{Value, json};

use crate::inputs;
use crate::output::{Exit, emit, indented, say, warn};

/// Run each kernel (each function that is not internal) across a warp, and show the lanes' results
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof warp kernel.ll --arg base=7
  laneproof warp kernel.ll -- opt-22 -O2")]
pub(crate) struct Warp {
    /// .ll files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The lanes of a warp: 32 or 64 [default: the target's]
    #[arg(long, alias = "warp-size", value_name = "N", value_parser = warp_size)]
    lanes: Option<WarpSize>,
    /// A parameter's value, or one for each lane separated by commas
    #[arg(long = "arg", value_name = "NAME=VALUE")]
    arguments: Vec<Argument>,
    /// The folder for findings in opt
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    /// opt with its flags: also compare each kernel before and after it
    #[arg(last = true, value_name = "OPT")]
    compiler: Vec<OsString>,
}

fn warp_size(text: &str) -> Result<WarpSize> {
    Ok(WarpSize::new(text.parse()?)?)
}

impl Warp {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let sources = inputs::sources(&self.files)?;
        let mut launch = Launch::default();
        (launch.size, launch.arguments) = (self.lanes, self.arguments);
        let kernels = || {
            let all = sources
                .iter()
                .flat_map(|it| it.module.definitions().iter().map(move |kernel| (it, kernel)));
            all.filter(|(_, kernel)| !kernel.is_internal())
        };
        for name in launch.arguments.iter().map(Argument::name) {
            let is_used = kernels().any(|(_, kernel)| kernel.param_names().contains(&name));
            ensure!(is_used, "no kernel has a parameter %{name}");
        }
        let settings = Settings::default();
        let opt = (!self.compiler.is_empty())
            .then(|| Kernels::new(&self.compiler, launch.clone(), &settings));
        let opt = opt.transpose()?;

        let (mut judged, mut has_finding) = (false, false);
        for (source, kernel) in kernels() {
            let mut row =
                json!({ "file": source.name, "function": kernel.name(), "subject": "warp" });
            match run_kernel(&source.module, kernel, &launch) {
                Ok(run) => {
                    (judged, has_finding) = (true, has_finding || !run.faults.is_empty());
                    if json { describe(&run, &mut row) } else { say(run) }
                }
                Err(WarpError::Unsupported(reason)) if json => {
                    (row["verdict"], row["reason"]) = ("unsupported".into(), reason.into());
                }
                Err(WarpError::Unsupported(reason)) => {
                    say(format_args!("@{}: unsupported ({reason})", kernel.name()));
                }
                Err(error) => return Err(error.into()),
            }
            if json {
                emit(&row);
            }
        }
        if let Some(opt) = opt {
            let names: HashSet<_> =
                kernels().map(|(source, it)| (source.name.as_str(), it.name())).collect();
            let tell = |event: Event| match event {
                Event::Row(row) if names.contains(&(row.file, row.function)) => {
                    show_comparison(row, json)
                }
                Event::Warning(error) => warn(format_args!("warning: {error}")),
                _ => {}
            };
            let jobs = std::thread::available_parallelism()?;
            let harness = Harness::new(
                vec![Arc::new(opt)],
                settings,
                Some(TriageOptions::new(self.out)),
                jobs,
                &tell,
            )?;
            let Summary { findings, tally, .. } = harness.check(&sources)?;
            has_finding |= !findings.is_empty();
            let is_compared = has_finding || tally.cases() > tally.unsupported;
            ensure!(is_compared, "no kernel could be compared before and after opt");
        }
        ensure!(judged || has_finding, "no kernel could be run");
        Ok(if has_finding { Exit::Finding } else { Exit::Clean })
    }
}

fn describe(run: &Run, row: &mut Value) {
    row["verdict"] = if run.faults.is_empty() { "tested" } else { "new-ub" }.into();
    row["warp_size"] = run.warp_size.into();
    row["arguments"] = json!(run.arguments);
    row["outputs"] = Value::from_iter(run.outputs.iter().map(|output| {
        let lanes = output.lanes.iter().map(
            |it| json!({ "lane": it.lane, "value": it.value, "offset": it.offset, "why": it.why }),
        );
        json!({ "name": output.name, "lanes": Value::from_iter(lanes) })
    }));
    row["faults"] = Value::from_iter(run.faults.iter().map(|fault| {
        let kind = match fault.kind {
            FaultKind::Noundef => "noundef",
            FaultKind::OutsideMembers => "outside-members",
            _ => "undefined-behaviour",
        };
        json!({ "kind": kind, "lanes": Value::from_iter(fault.lanes.iter()), "text": fault.text })
    }));
    row["caveat"] = json!(run.caveat);
}

fn show_comparison(row: Row, json: bool) {
    let (field, detail) = match row.judgement.reason() {
        Some(reason) => ("reason", Some(reason.to_string())),
        None => ("evidence", row.judgement.failure().map(|failure| failure.describe())),
    };
    let (file, function, verdict) = (row.file, row.function, row.judgement.verdict().name());
    if json {
        emit(
            &json!({ "file": file, "function": function, "subject": "opt", "verdict": verdict, field: detail }),
        );
    } else {
        say(format_args!("@{function} before and after opt: {verdict}"));
        detail.inspect(|detail| say(indented(detail)));
    }
}
