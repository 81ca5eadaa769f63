//! Cranelift, in this process.

use laneproof_cranelift::{CompileError, Options, X86Level, clif, compile_with, disassembly};
use laneproof_exec::Arch;
use laneproof_oracle::{Effort, Oracle};

use super::testbed::Testbed;
use super::trials::Trials;
use super::{Phase, Settings, Subject, settle};
use crate::case::Case;
use crate::{Coverage, Error, Failure, Kind, Verdict, panics};

pub(super) fn start(arch: Arch, settings: &Settings) -> Result<Box<dyn Subject>, Error> {
    let (testbed, oracle) = (Testbed::new(arch, settings)?, settings.oracle(Effort::Quick, None));
    Ok(Box::new(Cranelift { name: format!("cranelift-{arch}"), arch, testbed, oracle }))
}

struct Cranelift {
    name: String,
    arch: Arch,
    testbed: Testbed,
    oracle: Oracle,
}

impl Cranelift {
    /// The mid-end hides some shapes from the lowering rules, and each x86 level has its own rules.
    fn configurations(&self) -> Vec<Options> {
        let levels = [X86Level::Avx2, X86Level::Sse42];
        let levels = &levels[..if self.arch == Arch::X86_64 { 2 } else { 1 }];
        let configuration = |optimize, x86| {
            let mut options = Options::default();
            (options.optimize, options.x86) = (optimize, x86);
            options
        };
        levels.iter().flat_map(|&x86| [true, false].map(|it| configuration(it, x86))).collect()
    }

    fn judge_with(
        &mut self,
        cases: &[Case],
        options: impl Fn(usize) -> Options,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let prepare = |(index, &case): (usize, &_)| {
            let function = Case::function(case).map_err(Verdict::Unsupported)?;
            let compiled = panics::catch(|| compile_with(function, self.arch, options(index)));
            let code = compiled.map_err(Verdict::Failed)?.map_err(refusal)?;
            let trials = Trials::new(&mut self.oracle, (case, function), code.frame().clone());
            Ok((trials.map_err(Verdict::Unsupported)?, code))
        };
        let open: Vec<Result<_, Verdict>> = cases.iter().enumerate().map(prepare).collect();
        let runs = open.iter().flatten().map(|(trials, code)| {
            (trials, laneproof_exec::Job { memory: &trials.memory, ..code.job(&trials.frames) })
        });
        let verdicts =
            self.testbed.judge(&self.name, &mut self.oracle, &Vec::from_iter(runs), coverage)?;

        let describe = |((index, case), verdict): ((usize, &Case), Verdict)| {
            verdict.annotated(|failure| {
                let Ok(function) = case.function() else { return };
                let listing = |list: fn(&_, _, _) -> Result<String, _>| {
                    let text = panics::catch(|| list(function, self.arch, options(index)));
                    text.ok().and_then(Result::ok).unwrap_or_default()
                };
                failure.output = Some(("text", listing(clif) + "\n" + &listing(disassembly)));
            })
        };
        Ok(cases.iter().enumerate().zip(settle(open, verdicts)).map(describe).collect())
    }
}

fn refusal(error: CompileError) -> Verdict {
    let CompileError::Crash(message) = error else {
        return Verdict::Unsupported(error.to_string());
    };
    let first_line = message.lines().next().unwrap_or_default();
    let signature = Some(first_line.replace(|c: char| c.is_ascii_digit(), ""));
    Failure { signature, ..Failure::new(Kind::Crash, message) }.into()
}

impl Subject for Cranelift {
    fn name(&self) -> &str {
        &self.name
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let configurations = self.configurations();
        if phase == Phase::Campaign {
            return self.judge_with(
                cases,
                |index| configurations[cases[index].lot(configurations.len())],
                coverage,
            );
        }
        let mut verdicts = self.judge_with(cases, |_| configurations[0], coverage)?;
        for &options in &configurations[1..] {
            let more = self.judge_with(cases, |_| options, &mut Coverage::default())?;
            verdicts = verdicts.into_iter().zip(more).map(|(one, other)| one.and(other)).collect();
        }
        Ok(verdicts)
    }
}
