//! Cranelift, in this process.

use laneproof_cases::Case;
use laneproof_cranelift::{CompileError, Options, X86Level, clif, compile_with, disassembly};
use laneproof_exec::Target;
use laneproof_findings::{Cause, Failure};
use laneproof_oracle::{Effort, Oracle};
use laneproof_pipeline::{
    Coverage, Engine, Error, Insight, Judgement, Phase, Reason, Settings, Stub, Subject, Trials,
    catch_panic, settle,
};

pub(crate) fn start(arch: &'static Target, settings: &Settings) -> Result<Box<dyn Subject>, Error> {
    let (stub, oracle) = (Stub::new(arch, None, settings)?, settings.oracle(Effort::Quick, None));
    Ok(Box::new(Cranelift { name: format!("cranelift-{arch}"), arch, stub, oracle }))
}

struct Cranelift {
    name: String,
    arch: &'static Target,
    stub: Stub,
    oracle: Oracle,
}

impl Cranelift {
    /// The mid-end hides some shapes from the lowering rules, and each x86 level has its own rules.
    fn configurations(&self) -> Vec<Options> {
        let levels = [X86Level::Avx2, X86Level::Sse42];
        let levels = &levels[..if self.arch == Target::X86_64 { 2 } else { 1 }];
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
    ) -> Result<Vec<Judgement>, Error> {
        let prepare = |(index, &case): (usize, &_)| {
            let function = Case::function(case).map_err(Reason::Outside)?;
            let compiled = catch_panic(|| compile_with(function, self.arch, options(index)));
            let code = compiled?.map_err(refusal)?;
            Ok((
                Trials::in_frame(
                    &mut self.oracle,
                    (case, function),
                    code.frame().clone(),
                    Insight::default(),
                    |_| None,
                )?,
                code,
            ))
        };
        let open: Vec<Result<_, Judgement>> = cases.iter().enumerate().map(prepare).collect();
        let runs =
            open.iter().flatten().map(|(trials, code)| (code.job(&trials.frames).code, trials));
        let judgements =
            self.stub.judge(&self.name, &mut self.oracle, &Vec::from_iter(runs), coverage)?;

        let describe = |((index, case), judgement): ((usize, &Case), Judgement)| {
            judgement.annotated(|failure| {
                let Ok(function) = case.function() else { return };
                let listing = |list: fn(&_, _, _) -> Result<String, _>| {
                    let text = catch_panic(|| list(function, self.arch, options(index)));
                    text.ok().and_then(Result::ok).unwrap_or_default()
                };
                failure.output = Some(("text", listing(clif) + "\n" + &listing(disassembly)));
            })
        };
        Ok(cases.iter().enumerate().zip(settle(open, judgements)).map(describe).collect())
    }
}

fn refusal(error: CompileError) -> Judgement {
    let CompileError::Crash(message) = error else {
        return Reason::Declined(error.to_string()).into();
    };
    let first_line = message.lines().next().unwrap_or_default();
    let cause = Some(Cause::Signature(first_line.replace(|c: char| c.is_ascii_digit(), "")));
    Failure { cause, ..Failure::crash(message) }.into()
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
    ) -> Result<Vec<Judgement>, Error> {
        let configurations = self.configurations();
        if phase == Phase::Campaign {
            return self.judge_with(
                cases,
                |index| configurations[cases[index].lot(configurations.len())],
                coverage,
            );
        }
        let mut judgements = self.judge_with(cases, |_| configurations[0], coverage)?;
        for &options in &configurations[1..] {
            let more = self.judge_with(cases, |_| options, &mut Coverage::default())?;
            judgements =
                judgements.into_iter().zip(more).map(|(one, other)| one.and(other)).collect();
        }
        Ok(judgements)
    }
}
