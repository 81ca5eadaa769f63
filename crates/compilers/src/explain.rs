//! What a report says about one function: its output, its backtrace and the pass at fault.

use crate::run::{Limits, Run};
use crate::{Compiler, CompilerError, Hangs, Outcome, Unit, diagnosis};

/// A limit that no pipeline reaches. Up to release 19, the largest `int` turns the log of passes off.
const ALL_PASSES: usize = 1 << 30;

impl Compiler {
    /// What [`Self::reproducing_command`] prints for `module`: IR or assembly. There is none if it
    /// fails.
    pub fn output_text(&self, module: &str) -> Result<Option<String>, CompilerError> {
        let run = self.run_alone(module, false)?;
        Ok(run.succeeded().then(|| String::from_utf8_lossy(&run.stdout).into_owned()))
    }

    /// What it prints on standard error for `module`, with the backtrace symbolized if it crashes.
    pub fn backtrace(&self, module: &str) -> Result<String, CompilerError> {
        Ok(diagnosis::without_progress(&self.run_alone(module, true)?.stderr))
    }

    /// The first pass after which `is_faulty` holds for the one function of `module`, found with
    /// `-opt-bisect-limit`. There is none if it never holds, or even without the optional passes.
    pub fn first_faulty_pass(
        &self,
        unit: Unit,
        module: &str,
        is_faulty: &mut dyn FnMut(&Outcome) -> bool,
    ) -> Result<Option<String>, CompilerError> {
        let flags = self.invocation.flags.without(|name| name == "opt-bisect-limit");
        let option =
            |passes| (self.toolchain().llvm_option)(&format!("-opt-bisect-limit={passes}"));
        let limited =
            |passes| self.with_flags(flags.clone().with_all(option(passes).unwrap_or_default()));
        let Some(input) = option(0).and_then(|_| self.input_for(unit, module)) else {
            return Ok(None);
        };
        let log = limited(ALL_PASSES).run_alone(&input, false)?.stderr;
        let passes = Vec::from_iter(log.lines().filter_map(|line| {
            let (number, rest) = line.strip_prefix("BISECT: running pass (")?.split_once(") ")?;
            Some((number.parse::<usize>().ok()?, rest.split(" on ").next()?.split('<').next()?))
        }));
        let mut is_faulty_after = |count: usize| -> Result<bool, CompilerError> {
            let outcomes =
                limited(count).compile(&[unit], &|_| module.to_owned(), Hangs::Confirm)?;
            Ok(outcomes.iter().any(&mut *is_faulty))
        };
        let (mut good, mut bad) = (0, passes.last().map_or(0, |(number, _)| *number));
        if is_faulty_after(good)? || !is_faulty_after(bad)? {
            return Ok(None);
        }
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *(if is_faulty_after(middle)? { &mut bad } else { &mut good }) = middle;
        }
        Ok(passes.iter().find(|(number, _)| *number == bad).map(|(_, pass)| (*pass).to_owned()))
    }

    fn run_alone(&self, module: &str, symbolize: bool) -> Result<Run, CompilerError> {
        self.invocation.run(module, &[], Limits::total(self.alone_limit(module)), symbolize)
    }
}
