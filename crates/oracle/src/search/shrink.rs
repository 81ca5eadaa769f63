//! Makes a failing input as plain as it can be.

use laneproof_ir::Lane;

use super::{Examination, Fault, Tester};
use crate::layout::Program;

/// The lanes that shrinking may compute, and the runs that it gets however long they are.
const SHRINK_WORK: usize = 1 << 17;
const MIN_SHRINK_RUNS: usize = 48;

impl Tester {
    /// Makes as many lanes as it can zero, and the rest defined and small, while the flaw stays.
    pub(super) fn shrink(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        seed: u64,
        found: Fault,
    ) -> Fault {
        let work = source.slots.work + target.slots.work;
        let freeze_budget = if matches!(found, Fault::Lane(it) if it.is_joint) {
            (1 << 15).max(64 * work)
        } else {
            0
        };
        let mut runs = (SHRINK_WORK / (work + freeze_budget / 64)).max(MIN_SHRINK_RUNS);
        let mut best = self.input.clone();
        let mut attempt = |best: &mut Vec<Lane>, span: std::ops::Range<usize>, lane: Lane| {
            if runs == 0 || best[span.clone()].iter().all(|it| *it == lane || *it == Lane::Bits(0))
            {
                return false;
            }
            runs -= 1;
            self.input.clone_from(best);
            self.input[span]
                .iter_mut()
                .filter(|it| **it != Lane::Bits(0))
                .for_each(|it| *it = lane);
            self.freeze_budget = freeze_budget;
            let is_kept = matches!(self.examine(source, target, seed), Examination::Failed(it) if it.flaw() == found.flaw());
            if is_kept {
                best.clone_from(&self.input);
            }
            is_kept
        };

        for plain in [0, 1] {
            let mut pending = vec![(0, best.len())];
            while let Some((start, end)) = pending.pop() {
                let is_plain =
                    best[start..end].iter().all(|it| it.bits().is_some_and(|bits| bits <= plain));
                if !is_plain
                    && !attempt(&mut best, start..end, Lane::Bits(plain))
                    && end - start > 1
                {
                    pending.extend([(start.midpoint(end), end), (start, start.midpoint(end))]);
                }
            }
        }
        for position in 0..best.len() {
            // Each step lowers the value, so this ends.
            while let Some(value) = best[position].bits().filter(|&value| value > 1) {
                let top = 1 << value.ilog2();
                let mut lower = [
                    0,
                    1,
                    2,
                    3,
                    top,
                    value >> (value.ilog2() / 2),
                    value / 2,
                    value - top,
                    value & (value - 1),
                ]
                .into_iter();
                if !lower.any(|it| {
                    it < value && attempt(&mut best, position..position + 1, Lane::Bits(it))
                }) {
                    break;
                }
            }
        }

        self.input = best;
        self.freeze_budget = freeze_budget;
        match self.examine(source, target, seed) {
            Examination::Failed(fault) => fault,
            _ => unreachable!(
                "runs are deterministic, and this input has failed with no more budget"
            ),
        }
    }
}
