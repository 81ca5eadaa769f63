//! Compiles many functions in one process, and isolates those that it fails on.
//!
//! A failed run names its suspect in the stack dump, the progress lines or the error's line number.
//! The suspect is tried alone, the functions before it are put aside for one later run, and those
//! after it go on. Only a failure that names nobody is bisected. One that no function repeats alone is
//! charged to the last function that it needs.

use std::collections::HashSet;
use std::os::unix::process::ExitStatusExt;
use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use laneproof_exec::Signal;

use crate::probe::OBJECT;
use crate::run::{End, Limits, Run};
use crate::unit::Render;
use crate::{Compiler, CompilerError, Hangs, Outcome, Unit, diagnosis, health, output, tokens};

/// The CPU time without progress that makes a function a suspect.
const STALL: Duration = Duration::from_millis(200);
/// The same for a reducer's candidates, which are small, and most of which are meant to stall.
const SHORT_STALL: Duration = Duration::from_millis(60);
/// A generous time for the phases that print no progress, for each byte of the module.
const SILENCE_PER_BYTE: Duration = Duration::from_nanos(600);
/// Reading this many functions costs about as much as starting the compiler.
const LEAST_RUN: usize = 128;

impl Compiler {
    /// Compiles the units, and gives one outcome for each. `render` gives the module that holds
    /// the units at these positions, in that order. Their names must differ.
    ///
    /// A crash is confirmed on its function alone, unless one with the same signature has been.
    pub fn compile(
        &self,
        units: &[Unit],
        render: &dyn Fn(&[usize]) -> String,
        hangs: Hangs,
    ) -> Result<Vec<Outcome>, CompilerError> {
        if let Some(reader) = self.invocation.reader {
            return self.compile_source(reader, units, render, hangs);
        }
        let (mut outcomes, objects) = self.isolate(units, render, hangs)?;
        for (index, outcome) in outcomes.iter_mut().enumerate() {
            if self.toolchain().is_back_end()
                && let Some(Outcome::Crash(_)) = outcome
                && let Some(construct) = self.missing_construct(&units[index], &render(&[index]))?
            {
                *outcome = Some(Outcome::Rejected(format!("the target lacks {construct}")));
            }
        }
        for (index, outcome) in output::link(self, units, objects)? {
            outcomes[index].get_or_insert(outcome);
        }
        Ok(outcomes.into_iter().map(|it| it.expect("each unit is in one subset")).collect())
    }

    /// The outcome of each unit that is in no object, and the objects.
    pub(crate) fn isolate(
        &self,
        units: &[Unit],
        render: Render,
        hangs: Hangs,
    ) -> Result<(Vec<Option<Outcome>>, Vec<output::Output>), CompilerError> {
        let mut batch = Batch::new(self, units, render, hangs);
        while let Some(subset) = batch.next_subset() {
            batch.attempt(&subset)?;
        }
        while let Some((subset, failure)) = batch.failed.pop() {
            batch.account_for(subset, failure)?;
        }
        Ok((batch.outcomes, batch.objects))
    }

    /// The first crash or stall that `is_wanted`, with the position of its unit. It makes no output
    /// and takes the stack dump's word for the function, so it mostly costs one run.
    pub fn first_failure(
        &self,
        units: &[Unit],
        render: &dyn Fn(&[usize]) -> String,
        is_wanted: &mut dyn FnMut(usize, &Outcome) -> bool,
    ) -> Result<Option<(usize, Outcome)>, CompilerError> {
        match self.invocation.reader {
            Some(reader) => self.first_source_failure(reader.dialect, units, is_wanted),
            None => self.first_of_batch(units, render, is_wanted),
        }
    }

    pub(crate) fn first_of_batch(
        &self,
        units: &[Unit],
        render: Render,
        is_wanted: &mut dyn FnMut(usize, &Outcome) -> bool,
    ) -> Result<Option<(usize, Outcome)>, CompilerError> {
        let mut batch = Batch { is_hasty: true, ..Batch::new(self, units, render, Hangs::Suspect) };
        while let Some(subset) = batch.next_subset() {
            batch.attempt(&subset)?;
            batch.passed.clear();
            for index in subset {
                if let Some(failure) =
                    batch.outcomes[index].take().filter(|it| is_wanted(index, it))
                {
                    return Ok(Some((index, failure)));
                }
            }
        }
        Ok(None)
    }
}

struct Batch<'a> {
    compiler: &'a Compiler,
    units: &'a [Unit<'a>],
    render: &'a dyn Fn(&[usize]) -> String,
    hangs: Hangs,
    /// Whether only failures are wanted, and somebody else will confirm them.
    is_hasty: bool,
    /// Scales the limits; it grows when they turn out too short.
    slowness: u32,
    outcomes: Vec<Option<Outcome>>,
    pending: Vec<Vec<usize>>,
    /// Functions that a failed run got past, but whose output was lost with it.
    passed: Vec<usize>,
    /// The runs on several functions that crashed, and the first that stalled.
    failed: Vec<(Vec<usize>, Outcome)>,
    objects: Vec<output::Output>,
    reads_empty_module: bool,
}

impl<'a> Batch<'a> {
    fn new(
        compiler: &'a Compiler,
        units: &'a [Unit<'a>],
        render: &'a dyn Fn(&[usize]) -> String,
        hangs: Hangs,
    ) -> Self {
        Self {
            compiler,
            units,
            render,
            hangs,
            is_hasty: false,
            slowness: compiler.probe.slowness(),
            outcomes: vec![None; units.len()],
            pending: vec![(0..units.len()).collect()],
            passed: Vec::new(),
            failed: Vec::new(),
            objects: Vec::new(),
            reads_empty_module: false,
        }
    }

    fn next_subset(&mut self) -> Option<Vec<usize>> {
        self.pending.retain(|subset| !subset.is_empty());
        let passed = || (!self.passed.is_empty()).then(|| std::mem::take(&mut self.passed));
        self.pending.pop().or_else(passed)
    }

    fn run(&self, module: &str, functions: usize) -> Result<Run, CompilerError> {
        let Compiler { invocation, probe, .. } = self.compiler;
        let timeout = invocation.settings.timeout;
        let stall = timeout.min(if self.is_hasty { SHORT_STALL } else { STALL } * self.slowness);
        let reading =
            SILENCE_PER_BYTE * self.slowness * module.len().try_into().unwrap_or(u32::MAX);
        let silence = probe.start_time + stall + reading;
        let limits = match (functions, self.hangs) {
            _ if invocation.reader.is_some() => {
                self.compiler.source_limits(module, functions, self.hangs)
            }
            (0 | 1, Hangs::Confirm) => Limits::total(self.compiler.alone_limit(module)),
            (0 | 1, Hangs::Suspect) => Limits::total(silence),
            _ => Limits { total: silence + stall * functions as u32, stall, silence, functions },
        };
        self.run_within(module, limits)
    }

    fn run_within(&self, module: &str, limits: Limits) -> Result<Run, CompilerError> {
        let Compiler { invocation, probe, .. } = self.compiler;
        let mut run = invocation.run(module, &probe.batch_flags, limits, false)?;
        // Somebody else killed it, which says nothing about the functions unless it recurs.
        if let End::Exited(status) = run.end
            && status.signal().is_some_and(|it| Signal(it).is_external())
        {
            run = invocation.run(module, &probe.batch_flags, limits, false)?;
        }
        let is_object = probe.batch_flags.contains(&OBJECT) || invocation.reader.is_some();
        match run.succeeded().then(|| health::damage(&run.stdout, is_object)).flatten() {
            Some(damage) => Err(invocation.broken(damage)),
            None => Ok(run),
        }
    }

    fn attempt(&mut self, subset: &[usize]) -> Result<(), CompilerError> {
        let module = (self.render)(subset);
        if let Some(complaint) = self.compiler.mismatch(&module)? {
            let rejected = Outcome::Rejected(complaint);
            subset.iter().for_each(|&index| self.outcomes[index] = Some(rejected.clone()));
            return Ok(());
        }
        let run = self.run(&module, subset.len())?;
        if run.succeeded() {
            // A private or an `available_externally` function has no symbol.
            if health::is_hollow(&run.stdout)
                && !tokens::words(&module)
                    .any(|it| matches!(it, "private" | "available_externally"))
            {
                return Err(self.compiler.invocation.broken("its output has no function in it"));
            }
            if !self.is_hasty {
                self.accept(subset, &module, run);
            }
            return Ok(());
        }
        let failure = self.failure(&run);
        if let &[only] = subset {
            if let Outcome::Crash(crash) = &failure {
                self.confirmed().insert(crash.signature.clone());
            }
            self.outcomes[only] = Some(failure);
            return Ok(());
        }

        let has_stalled = self.failed.iter().any(|(_, it)| matches!(it, Outcome::Hang(_)));
        if matches!((&failure, has_stalled), (Outcome::Crash(_), _) | (Outcome::Hang(_), false)) {
            self.failed.push((subset.into(), failure.clone()));
        }

        let frontend = self.compiler.toolchain().frontend();
        let name = match (&failure, diagnosis::error_line(&run.stderr)) {
            _ if frontend.is_some() => frontend.and_then(|it| it.function_at_fault(&run.stderr)),
            (Outcome::Rejected(_), Some(line)) => culprit_of_line(&module, line),
            (Outcome::Rejected(_), _) if !run.stderr.contains("Stack dump") => None,
            _ => diagnosis::whereabouts(&run.stderr).1,
        };
        let Some(position) = subset.iter().position(|&it| Some(self.units[it].name) == name) else {
            return self.bisect(subset, failure);
        };
        let suspect = subset[position];
        let is_certain = match (&failure, run.end) {
            _ if self.is_hasty => true,
            (Outcome::Crash(crash), _) => self.confirmed().contains(&crash.signature),
            (Outcome::SuspectedHang(_), End::Stalled { on_one_function }) => on_one_function,
            (Outcome::Rejected(_), _) => true,
            _ => false,
        };
        if is_certain {
            self.outcomes[suspect] = Some(failure);
        } else {
            self.attempt(&[suspect])?;
            let has_stalled = matches!(run.end, End::Stalled { .. });
            let hung = matches!(
                self.outcomes[suspect],
                Some(Outcome::Hang(_) | Outcome::SuspectedHang(_))
            );
            if has_stalled && !hung {
                self.slowness = (self.slowness * 2).min(1 << 10);
            }
        }
        self.passed.extend(&subset[..position]);
        // Where failures are dense, short runs keep each from costing a reading of all the rest.
        let rest = subset[position + 1..].chunks(LEAST_RUN.max(8 * position));
        self.pending.extend(rest.rev().map(<[usize]>::to_vec));
        Ok(())
    }

    /// Charges the failure of a run on `subset` to one of its functions, unless one has it already.
    fn account_for(&mut self, mut subset: Vec<usize>, seen: Outcome) -> Result<(), CompilerError> {
        let outcomes = || subset.iter().filter_map(|&index| self.outcomes[index].as_ref());
        let is_repeated = outcomes().any(|own| match (own, &seen) {
            (Outcome::Crash(own), Outcome::Crash(seen)) => own.signature == seen.signature,
            _ => matches!((own, &seen), (Outcome::Hang(_), Outcome::Hang(_))),
        });
        // The same fault may die elsewhere in a batch than it does alone.
        let has_crash = outcomes().any(|own| matches!(own, Outcome::Crash(_)));
        subset.retain(|&it| matches!(self.outcomes[it], None | Some(Outcome::Optimized(_))));
        let Some(&last) = subset.last().filter(|_| !is_repeated) else { return Ok(()) };

        let failure_of = |subset: &[usize]| {
            let module = (self.render)(subset);
            // A long batch may be slow, or large, without any fault.
            let run =
                self.run_within(&module, Limits::total(self.compiler.alone_limit(&module)))?;
            let is_charged = |it: &Outcome| match it {
                Outcome::Hang(_) => {
                    matches!((&seen, run.end), (Outcome::Hang(_), End::Stalled { .. }))
                }
                other => matches!(other, Outcome::Crash(_)),
            };
            Ok::<_, CompilerError>(
                (!run.succeeded()).then(|| self.failure(&run)).filter(is_charged),
            )
        };
        let Some(mut failure) = failure_of(&subset)? else {
            if matches!(seen, Outcome::Crash(_)) && !has_crash {
                self.outcomes[last] = Some(seen);
            }
            return Ok(());
        };
        let (mut good, mut bad) = (0, subset.len());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            match failure_of(&subset[..middle])? {
                Some(shorter) => (failure, bad) = (shorter, middle),
                None => good = middle,
            }
        }
        self.outcomes[subset[bad - 1]] = Some(failure);
        Ok(())
    }

    fn confirmed(&self) -> MutexGuard<'_, HashSet<String>> {
        self.compiler.confirmed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn failure(&self, run: &Run) -> Outcome {
        if let Some(frontend) = self.compiler.toolchain().frontend() {
            return frontend.failure(run, self.hangs);
        }
        match (run.end, self.hangs) {
            (End::Stalled { .. } | End::Swollen, hangs) => {
                diagnosis::stopped(diagnosis::hang(&run.stderr), run.end, hangs)
            }
            (End::Exited(status), _) => diagnosis::rejection(status, &run.stderr).map_or_else(
                || Outcome::Crash(diagnosis::crash(status, &run.stderr)),
                Outcome::Rejected,
            ),
        }
    }

    fn bisect(&mut self, subset: &[usize], failure: Outcome) -> Result<(), CompilerError> {
        if matches!(failure, Outcome::Rejected(_)) && !self.reads_empty_module {
            let run = self.run(&(self.render)(&[]), 0)?;
            if let rejected @ Outcome::Rejected(_) = self.failure(&run) {
                subset.iter().for_each(|&index| self.outcomes[index] = Some(rejected.clone()));
                return Ok(());
            }
            self.reads_empty_module = true;
        }
        self.halve(subset);
        Ok(())
    }

    fn halve(&mut self, subset: &[usize]) {
        let (first, second) = subset.split_at(subset.len() / 2);
        self.pending.extend([second.to_vec(), first.to_vec()]);
    }

    fn accept(&mut self, subset: &[usize], module: &str, run: Run) {
        if !self.compiler.toolchain().is_optimizer() {
            return self.objects.push(output::Output::new(
                self.compiler,
                subset,
                module,
                run.stdout,
            ));
        }
        let output = output::parse(run.stdout);
        if output.is_err() && subset.len() > 1 {
            return self.halve(subset);
        }
        let units = subset.iter().map(|&index| &self.units[index]);
        for (&index, outcome) in subset.iter().zip(output::optimized(units, module, &output)) {
            self.outcomes[index] = Some(outcome);
        }
    }
}

/// The name of the definition that holds a line, or of the first one that uses what it declares.
fn culprit_of_line(module: &str, line: usize) -> Option<&str> {
    fn name(header: &str) -> Option<&str> {
        Some(header.split_once('@')?.1.split_once('(')?.0.trim_matches('"'))
    }
    let lines = Vec::from_iter(module.lines());
    let mut index = line.checked_sub(1).filter(|&index| index < lines.len())?;
    if lines[index].starts_with("declare ") {
        let callee = format!("@{}(", name(lines[index])?);
        index = lines.iter().position(|it| !it.starts_with("declare ") && it.contains(&callee))?;
    }
    let start = lines[..=index].iter().rposition(|line| line.starts_with("define "))?;
    let has_ended = lines[start..index].iter().any(|line| line.trim_end().ends_with('}'));
    name(lines[start]).filter(|_| !has_ended)
}
