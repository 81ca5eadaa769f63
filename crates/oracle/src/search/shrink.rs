//! Makes a failing input as plain as it can be.

use laneproof_ir::Lane;

use super::{Attempt, Contents, Fault, Tester};
use crate::input::Input;
use crate::program::Program;

/// The steps that shrinking may take, and the runs that it gets if those are long, up to a limit.
const SHRINK_WORK: usize = 1 << 17;
const MAX_SHRINK_WORK: usize = 1 << 24;
const MIN_SHRINK_RUNS: usize = 48;

impl Tester {
    /// Makes as many lanes as it can zero, and the rest defined and small, while the flaw stays.
    /// Gives the fault that the definition then finds.
    pub(super) fn shrink(
        &mut self,
        source: Program<'_>,
        replacement: Program<'_>,
        seed: u64,
        found: Fault,
    ) -> Option<Fault> {
        let work = self.source.steps + self.replacement.steps;
        let freeze_budget = if matches!(found, Fault::Lane(it) if it.is_joint) {
            (1 << 15).max(64 * work)
        } else {
            0
        };
        let mut steps =
            SHRINK_WORK.max(MIN_SHRINK_RUNS * work.min(MAX_SHRINK_WORK / MIN_SHRINK_RUNS));
        let mut best = self.input.clone();
        let counted = source
            .interface
            .params
            .iter()
            .zip(&self.sampler.roles)
            .filter(|(_, role)| role.is_count);
        let counted: Vec<usize> = counted.map(|(param, _)| param.start).collect();
        // A pointer stays as it is: its lane is no number.
        let params =
            source.interface.params.iter().flat_map(|it| it.span().map(|_| it.ty.element()));
        let elements: Vec<_> = params.chain(best.data.iter().map(|it| it.element)).collect();
        let positions: Vec<usize> = (0..elements.len())
            .filter(|&it| elements[it] != laneproof_ir::Element::Pointer)
            .collect();
        let mut attempt = |best: &mut Input, positions: &[usize], lane: Lane| {
            let changes = |position: &&usize| {
                best.lanes[**position] != lane && best.lanes[**position] != Lane::Bits(0)
            };
            if steps == 0 || !positions.iter().any(|it| changes(&it)) {
                return false;
            }
            self.input.clone_from(best);
            positions.iter().filter(changes).for_each(|&it| self.input.lanes[it] = lane);
            let before = self.spent;
            self.freeze_budget = freeze_budget;
            let is_kept = matches!(self.examine(source, replacement, seed, Contents::Zero), Attempt::Failed(it) if it.flaw() == found.flaw());
            steps = steps.saturating_sub((self.spent - before) / 2 + freeze_budget / 64 + 1);
            if is_kept {
                best.clone_from(&self.input);
            }
            is_kept
        };

        // A shorter loop comes first, since it makes every later run shorter.
        for position in counted.into_iter().filter(|it| positions.contains(it)) {
            let Some(count) = best.lanes[position].bits() else { continue };
            let doubling = (0..count.checked_ilog2().unwrap_or(0).min(12))
                .flat_map(|power| [2 << power, (2 << power) + 1]);
            [0, 1]
                .into_iter()
                .chain(doubling)
                .filter(|&it| it < count)
                .any(|it| attempt(&mut best, &[position], Lane::Bits(it)));
        }
        for plain in [0, 1] {
            let mut pending = vec![&positions[..]];
            while let Some(part) = pending.pop() {
                let is_plain =
                    part.iter().all(|&it| best.lanes[it].bits().is_some_and(|bits| bits <= plain));
                if !is_plain && !attempt(&mut best, part, Lane::Bits(plain)) && part.len() > 1 {
                    let (first, second) = part.split_at(part.len() / 2);
                    pending.extend([second, first]);
                }
            }
        }
        // The lower values of a float's bits are no plainer.
        for &position in positions.iter().filter(|&&it| !elements[it].is_float()) {
            // Each step lowers the value, so this ends.
            while let Some(value) = best.lanes[position].bits().filter(|&value| value > 1) {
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
                if !lower.any(|it| it < value && attempt(&mut best, &[position], Lane::Bits(it))) {
                    break;
                }
            }
        }

        self.input = best;
        self.freeze_budget = freeze_budget;
        self.confirm(source, replacement, seed)
    }
}
