//! Tells a fault from the one that a baseline build has already.
//!
//! A lane that the baseline gives alike is left out of the comparison. Whatever is then still wrong
//! is new, however many old faults the function has.

use laneproof_ir::Function;

use crate::interpret::{Cell, Interpreter, RunConfig};
use crate::program::{Layout, Program};
use crate::walk::Stop;

/// What the baseline made of the source in hand.
#[derive(Default)]
pub(crate) struct Baseline {
    pub(crate) function: Function,
    pub(crate) layout: Layout,
    pub(crate) interpreter: Interpreter,
}

impl Baseline {
    /// Runs on the input of the replacement's last run, which ended with `outcome`. Leaves out the lanes
    /// that both give, and says whether both stopped in one way.
    pub(crate) fn excuse(
        &mut self,
        (replacement, run): (Program<'_>, &mut Interpreter),
        config: RunConfig<'_>,
        outcome: Result<(), Stop>,
    ) -> bool {
        let program = Program { function: &self.function, layout: &self.layout, ..replacement };
        let own = self.interpreter.run(program, config);
        let (ours, theirs) = (&mut run.outputs, &self.interpreter.outputs);
        if own.is_ok() && outcome.is_ok() && ours.sections == theirs.sections {
            leave_out_shared(&mut ours.cells, &theirs.cells);
        }
        outcome.is_err() && own == outcome
    }
}

pub(crate) fn leave_out_shared(actual: &mut [Cell], earlier: &[Cell]) {
    for (cell, old) in actual.iter_mut().zip(earlier) {
        let is_same_value = (cell.known, cell.undef) == (old.known, old.undef) && !old.opaque;
        cell.opaque |= cell.poison == old.poison && (cell.poison || is_same_value);
    }
}
