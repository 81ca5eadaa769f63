//! Runs a program's functions in one mode of its runtime, without those that it dies or hangs on.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::rc::Rc;
use std::time::Duration;

use laneproof_exec::Signal;
use laneproof_pipeline::{Coverage, Engine, Error, Obstacle, Run, Trials};
use laneproof_runtimes::{PROGRESS, Record, Written, read_records};

use super::{
    Builder, Code, Mode, Program, Runtime, crash, failure, leading_number, patience,
    without_numbers,
};
use crate::invocation::Invocation;
use crate::isolation::{Failed, Isolation, Ran, Tool};
use crate::run::{End, Limits};
use crate::subject::own_failure;
use crate::{CompilerError, Hangs, Outcome};

/// A function, and the arguments of all its trials.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) written: &'a Written,
    pub(crate) inputs: &'a [u8],
}

/// What a run shows beside its last results.
#[derive(Default)]
pub(crate) struct Sidelight {
    /// The results from before the JIT had its turn, if there was such a time.
    pub(crate) interpreted: Option<Run>,
    /// There is none unless the mode's tier compiled the function, and that code gave the results.
    pub(crate) code: Option<Code>,
}

/// A runtime in one mode, with a program that has all the functions that it will be asked for.
pub(crate) struct Launch<'a> {
    pub(crate) runtime: &'a dyn Runtime,
    pub(crate) invocation: &'a Invocation,
    pub(crate) mode: &'a Mode,
    pub(crate) program: &'a Rc<Program>,
    pub(crate) hangs: Hangs,
    /// One for each function of the last batch.
    pub(crate) sidelights: Vec<Sidelight>,
}

impl Engine for Launch<'_> {
    type Code<'a> = Request<'a>;

    fn place(&self) -> String {
        format!("in {}", self.mode)
    }

    fn run(
        &mut self,
        batch: &[(Request<'_>, &Trials)],
        _: &mut Coverage,
    ) -> Result<Vec<Run>, Error> {
        let requests =
            Vec::from_iter(batch.iter().map(|(request, trials)| (*request, trials.trials().len())));
        let calls = Calls { launch: self, requests: &requests, answers: vec![None; batch.len()] };
        let (outcomes, Calls { answers, .. }) = Isolation::new(calls, batch.len()).finish()?;
        let mut runs = Vec::new();
        self.sidelights.clear();
        for ((outcome, answer), (request, _)) in outcomes.into_iter().zip(answers).zip(batch) {
            let layout = &request.written.layout;
            let values = |pass: &Vec<u8>| {
                Run::Values(
                    pass.chunks(layout.output_bytes()).map(|it| layout.observe(it)).collect(),
                )
            };
            let (record, code) = answer.unwrap_or_default();
            runs.push(match (outcome, record.thrown, record.passes.last()) {
                (Some(outcome), ..) => Run::Ended(own_failure(&outcome)),
                (_, None, Some(pass)) => values(pass),
                (_, thrown, _) => ended_by(thrown.unwrap_or_default()),
            });
            let interpreted = record.passes.first().filter(|_| record.passes.len() > 1).map(values);
            self.sidelights.push(Sidelight { interpreted, code });
        }
        Ok(runs)
    }
}

/// The end of a function that has thrown. Only one exception is allowed: .NET's, where its user has
/// turned an instruction set off.
fn ended_by(thrown: String) -> Run {
    let mut lines = thrown.lines().map(str::trim);
    let first = lines.next().unwrap_or_default();
    if first.starts_with("System.PlatformNotSupportedException") {
        return Run::Ended(
            Obstacle::Machine("the runtime has an instruction set turned off".into()).into(),
        );
    }
    let thrower =
        lines.find_map(|it| it.strip_prefix("at ")?.split('(').next()?.rsplit('/').next());
    // Where our own function is the thrower, its name has a number.
    let thrower =
        thrower.map(without_numbers).filter(|it| !it.is_empty()).map(|it| format!(" in {it}"));
    // A message may name the types of the case, where its thrower does not tell one fault from another.
    let what = if thrower.is_some() { first.split(':').next().unwrap_or_default() } else { first };
    let signature = format!("it throws {}{}", without_numbers(what), thrower.unwrap_or_default());
    Run::Ended(own_failure(&crash(signature, thrown)))
}

struct Calls<'a> {
    launch: &'a Launch<'a>,
    /// Each with the number of its calls.
    requests: &'a [(Request<'a>, usize)],
    answers: Vec<Option<(Record, Option<Code>)>>,
}

impl Calls<'_> {
    /// What the harness and the runtime have written, unless the run fails.
    fn call(
        &self,
        subset: &[usize],
        hangs: Hangs,
    ) -> Result<Result<(Vec<u8>, String), Failed>, CompilerError> {
        let &Launch { runtime, invocation, mode, .. } = self.launch;
        let functions = Vec::from_iter(subset.iter().map(|&at| self.requests[at].0.written));
        let mut program = self.launch.program.clone();
        // A runtime may read all of its source before it calls anything.
        if program.is_source && subset.len() < self.requests.len() {
            let mut builder = Builder {
                runtime,
                invocation,
                hangs,
                build_flags: &[],
                is_run: true,
                latest: &mut Vec::new(),
            };
            program =
                builder.build(runtime.traits().language.program(&functions))?.unwrap_or(program);
        }
        let (job, mut requests) = (program.job(), Vec::new());
        for &(request, calls) in subset.iter().map(|&at| &self.requests[at]) {
            request.written.request(calls, request.inputs, &mut requests);
        }
        let files = ["requests", "answers"].map(|it| job.folder.join(it));
        let silence = patience(invocation, hangs);
        let limits = Limits { total: Duration::MAX, stall: silence, silence, functions: 0 };
        let execute = || {
            let written = fs::write(&files[0], &requests).and_then(|()| fs::write(&files[1], ""));
            written
                .map_err(|cause| invocation.broken(format!("its files have no place: {cause}")))?;
            let mut command = runtime.run(&job, mode);
            command.args(&files).args(runtime.last_argument(mode)).env("TMPDIR", job.folder);
            invocation.execute(command, "", limits)
        };
        let mut run = execute()?;
        // Somebody else killed it, which says nothing about the functions unless it recurs.
        if matches!(run.end, End::Exited(status) if status.signal().is_some_and(|it| Signal(it).is_external()))
        {
            run = execute()?;
        }
        if run.succeeded() {
            return Ok(Ok((
                fs::read(&files[1]).unwrap_or_default(),
                String::from_utf8_lossy(&run.stdout).into(),
            )));
        }
        let last = run
            .stderr
            .lines()
            .rev()
            .find_map(|it| leading_number::<usize>(it.strip_prefix(PROGRESS)?));
        let suspect = functions.iter().position(|it| Some(it.number) == last);
        // HotSpot says on standard output why it does not start.
        if last.is_none() {
            run.stderr.insert_str(0, &run.last_output);
        }
        let outcome = match run.stderr.lines().find(|it| it.starts_with("CompileError: ")) {
            Some(message) => Outcome::Rejected(format!(
                "Laneproof wrote an invalid module: {}",
                without_numbers(message)
            )),
            None => failure(runtime, &run, hangs),
        };
        Ok(Err(Failed { outcome, end: run.end, suspect }))
    }
}

impl Tool for Calls<'_> {
    fn run(&mut self, subset: &[usize], _: &mut [Option<Outcome>]) -> Result<Ran, CompilerError> {
        let (answers, output) = match self.call(subset, self.launch.hangs)? {
            Ok(written) => written,
            Err(failed) => return Ok(Ran::Failed(failed)),
        };
        let (mut records, mut made) =
            (read_records(&answers), self.launch.runtime.code_made(&output, self.launch.mode));
        for &at in subset {
            let (Request { written, .. }, calls) = self.requests[at];
            let is_whole = |record: &Record| {
                record.passes.iter().all(|it| it.len() == calls * written.layout.output_bytes())
                    && (record.thrown.is_some() || !record.passes.is_empty())
            };
            let Some(record) = records.remove(&written.number).filter(is_whole) else {
                return Err(self
                    .launch
                    .invocation
                    .broken("it ends well, but without the results of its calls"));
            };
            let code =
                made.as_mut().map_or(Some(Code::default()), |made| made.remove(&written.number));
            let code = code.filter(|_| !record.is_other_tier).map(|code| Code {
                is_scalar: code.is_scalar || record.allocates || written.has_operation_by_lanes(),
                ..code
            });
            self.answers[at] = Some((record, code));
        }
        Ok(Ran::Done)
    }

    fn fails(&mut self, subset: &[usize]) -> Result<Option<Failed>, CompilerError> {
        Ok(self.call(subset, Hangs::Confirm)?.err())
    }
}
