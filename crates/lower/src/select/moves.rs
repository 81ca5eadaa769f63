//! The decompositions. Each fixes the last instruction and leaves goals for its operands, or
//! fixes a first step and restates the goal in terms of it.

use smallvec::SmallVec;

use super::Selector;
use super::goal::{ANY, Bytes, Goal, Picks, ZERO, pick, position_of, source_of};
use super::ledger::{Score, UNIT};
use super::patterns::{Origin, Pattern, Query, Spot, Then};
use super::search::Attempt;
use crate::effect::Effect;
use crate::graph::{Id, positions};
use crate::model::{BLOCK, MAX_WIDTH};

/// How many immediates of one row a move tries, where they differ only in arrangement.
const FEW: usize = 2;
const SEVERAL: usize = 6;
const MANY: usize = 16;

impl Selector {
    pub(super) fn try_moves(&mut self, attempt: &mut Attempt<'_>) {
        let moves: [fn(&mut Self, &mut Attempt<'_>); 9] = [
            Self::narrow_last,
            Self::merge_first,
            Self::cross_first,
            Self::cross_last,
            Self::merge_last,
            Self::source_last,
            Self::gather_first,
            Self::scatter_last,
            Self::unary_last,
        ];
        for step in moves {
            if self.steps > 0 {
                step(self, attempt);
            }
        }
    }

    /// Leaves a zero upper half to the narrow form of the last instruction.
    fn narrow_last(&mut self, attempt: &mut Attempt<'_>) {
        let (goal, upper) = (attempt.goal, self.upper_half());
        if goal.zeros() & upper != 0
            && goal.moved() & upper == 0
            && let Some((id, _)) =
                self.search(&goal.without(upper, ANY), attempt.bound, attempt.below + 1)
        {
            let id = self.clear_upper_half(id);
            self.offer(attempt, id);
        }
    }

    /// Blend then permute: one instruction brings all the bytes of two sources into one register.
    fn merge_first(&mut self, attempt: &mut Attempt<'_>) {
        let count = attempt.goal.sources().len();
        for (first, second) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            if first != second {
                self.cover(attempt, [first, second], true, FEW);
                if attempt.goal.crossing() != 0 {
                    self.cover(attempt, [first, second], false, FEW);
                }
            }
        }
    }

    /// One instruction brings all the bytes of a source into the blocks that want them.
    fn cross_first(&mut self, attempt: &mut Attempt<'_>) {
        let (goal, crossing) = (attempt.goal, attempt.goal.crossing());
        for source in 0..goal.sources().len() {
            if goal.taken_from(source) & crossing != 0 {
                self.cover(attempt, [source, source], true, SEVERAL);
            }
        }
    }

    /// Starts with an instruction whose result holds every byte wanted from these sources.
    fn cover(
        &mut self,
        attempt: &mut Attempt<'_>,
        sources: [usize; 2],
        in_block: bool,
        most: usize,
    ) {
        let goal = attempt.goal;
        let bytes = goal.taken_from(sources[0]) | goal.taken_from(sources[1]);
        let query = Query::new(bytes, |at| {
            let from = goal.picks[at];
            let byte = |operand| Origin::Byte(operand, position_of(from));
            let spot = if in_block { Spot::InBlock(at / BLOCK) } else { Spot::Anywhere };
            let operand = usize::from(source_of(from) != sources[0]);
            (spot, byte(operand), byte(usize::from(source_of(from) == sources[1])))
        });
        self.each(&query, most, |this, pattern| {
            let helper = this.graph.add(pattern.on(sources.map(|slot| goal.sources()[slot])));
            this.start_with(attempt, helper, bytes, &pattern.content(sources));
        });
    }

    /// Gathers the lanes that each block needs, in any order, and then permutes within blocks.
    fn gather_first(&mut self, attempt: &mut Attempt<'_>) {
        let (goal, moved) = (attempt.goal, attempt.goal.moved());
        let count = goal.sources().len();
        let each_source = (0..count).map(|source| goal.taken_from(source));
        let crossing = goal.crossing();
        let crossers = each_source.filter(|bytes| count > 1 && bytes & crossing != 0);
        for bytes in [moved].into_iter().chain(crossers) {
            for size in [8, 4, 1] {
                for in_block in [true, false].into_iter().take(1 + usize::from(crossing != 0)) {
                    let Some(layout) = gather(goal, bytes, size, in_block) else { continue };
                    let inner = Goal::new(layout, goal.sources());
                    let limit = attempt.bound.saturating_sub(UNIT);
                    if inner != *goal
                        && let Some((helper, _)) = self.search(&inner, limit, attempt.below)
                    {
                        self.start_with(attempt, helper, bytes, &layout);
                    }
                }
            }
        }
    }

    /// Builds each lane in the block that its bytes come from, and then permutes whole lanes.
    fn scatter_last(&mut self, attempt: &mut Attempt<'_>) {
        let goal = attempt.goal;
        if goal.crossing() != 0
            && let Some((layout, order)) = scatter(goal)
            && let limit = attempt.bound.saturating_sub(2 * UNIT)
            && let Some((inner, _)) =
                self.search(&Goal::new(layout, goal.sources()), limit, attempt.below)
        {
            let id = self.general(&Goal::new(order, &[inner]));
            self.offer(attempt, id);
        }
    }

    /// The last instruction does all the crossing between blocks.
    fn cross_last(&mut self, attempt: &mut Attempt<'_>) {
        let goal = attempt.goal;
        if goal.crossing() == 0 {
            return;
        }
        let query = Query::new(goal.moved(), |at| {
            let block = Origin::Block(position_of(goal.picks[at]) / BLOCK);
            (Spot::At(at), block, block)
        });
        self.each(&query, usize::MAX, |this, pattern| {
            this.end_with(attempt, pattern, true);
            if pattern.effect.arity() == 2 {
                this.end_with(attempt, pattern, false);
            }
        });
    }

    /// The last instruction has one operand.
    fn unary_last(&mut self, attempt: &mut Attempt<'_>) {
        for pattern in self.patterns.all[1..].iter().filter(|pattern| pattern.is_small) {
            let is_unary = pattern.effect.arity() == 1 || matches!(pattern.effect, Effect::Zip(..));
            if is_unary && self.steps > 0 {
                self.end_with(attempt, pattern, true);
            }
        }
    }

    /// Permute then blend: the last instruction merges two sets of bytes.
    fn merge_last(&mut self, attempt: &mut Attempt<'_>) {
        let goal = attempt.goal;
        for (first, second) in partitions(goal, self.upper_half()) {
            for ones in [second, first] {
                let query = Query::new(first | second, |at| {
                    let operand = Origin::Operand(ones as usize >> at & 1);
                    let other = if goal.picks[at] == ZERO { Origin::Zero } else { operand };
                    (Spot::At(at), operand, other)
                });
                self.each(&query, FEW, |this, pattern| {
                    // A blend is its own mirror image.
                    if ones == second || !matches!(pattern.effect, Effect::Blend(_)) {
                        this.end_with(attempt, pattern, false);
                    }
                });
            }
            let zeros = goal.zeros();
            if (first | second) & zeros == 0 && self.steps > 0 {
                let halves = [second, first].map(|other| goal.without(other, ZERO));
                if let Some(operands) = self.both(attempt, &halves, UNIT) {
                    let id = self.graph.apply(Effect::Or, &operands);
                    self.offer(attempt, id);
                }
            }
            // Whatever blends two registers by a constant, or clears bytes of one.
            let halves = [second, first].map(|other| goal.without(other | zeros, ANY));
            if self.steps > 0
                && let Some(operands) = self.both(
                    attempt,
                    &halves,
                    2 * UNIT - UNIT * u32::from(halves[1].sources().is_empty()),
                )
            {
                let picks = std::array::from_fn(|at| match goal.picks[at] {
                    code @ (ZERO | ANY) => code,
                    _ => pick(second as usize >> at & 1, at),
                });
                let id = self.general(&Goal::new(picks, &operands));
                self.offer(attempt, id);
            }
        }
    }

    /// One operand of the last instruction is a source, and gives some of the bytes.
    fn source_last(&mut self, attempt: &mut Attempt<'_>) {
        let goal = attempt.goal;
        for (source, operand) in (0..goal.sources().len()).flat_map(|s| [(s, 0), (s, 1)]) {
            let other = Origin::Operand(1 - operand);
            let mut query = Query::new(goal.moved(), |at| match goal.picks[at] {
                from if source_of(from) == source => {
                    (Spot::At(at), Origin::Byte(operand, position_of(from)), other)
                }
                _ => (Spot::At(at), other, other),
            });
            query.needs_first = true;
            self.each(&query, MANY, |this, pattern| {
                if pattern.effect.arity() == 2 && !matches!(pattern.effect, Effect::Blend(_)) {
                    this.end_with(attempt, pattern, false);
                }
            });
        }
    }

    /// Visits the patterns that meet a query: all of a small row, and the first few of a large.
    fn each(&mut self, query: &Query, most: usize, mut visit: impl FnMut(&mut Self, &Pattern)) {
        let (mut row, mut count) = (u8::MAX, 0);
        self.patterns.find(query, |pattern| {
            count =
                if std::mem::replace(&mut row, pattern.row) == pattern.row { count + 1 } else { 1 };
            visit(self, pattern);
            // The blends that fit differ only in bytes that do not matter.
            let most = if matches!(pattern.effect, Effect::Blend(_)) { 1 } else { most };
            match () {
                _ if self.steps == 0 => Then::Stop,
                _ if count >= most && !pattern.is_small => Then::NextRow,
                _ => Then::Next,
            }
        });
    }

    /// Takes these bytes from `helper`, which holds `content`, and meets what remains.
    fn start_with(&mut self, attempt: &mut Attempt<'_>, helper: Id, bytes: Bytes, content: &Picks) {
        let spent = self.score(helper, attempt.goal.sources());
        if spent + UNIT < attempt.bound {
            let rest = attempt.goal.through(bytes, helper, content);
            if let Some((id, _)) = self.search(&rest, attempt.bound - spent, attempt.below) {
                self.offer(attempt, id);
            }
        }
    }

    /// Ends with this pattern; with `same`, on one register as both operands.
    fn end_with(&mut self, attempt: &mut Attempt<'_>, pattern: &Pattern, same: bool) {
        let Some(wanted) = pattern.undo(attempt.goal, same) else { return };
        let weight = self.weight(pattern.row);
        let goal = |operand: usize| Goal::new(wanted[operand], attempt.goal.sources());
        let operands = match wanted.map(|picks| picks == [ANY; MAX_WIDTH]) {
            [false, false] => self.both(attempt, &[goal(0), goal(1)], weight),
            [first_is_idle, _] => {
                let limit = attempt.bound.saturating_sub(weight);
                let found = self.search(&goal(first_is_idle.into()), limit, attempt.below);
                found.map(|(id, _)| [id, id])
            }
        };
        if let Some(operands) = operands {
            let id = self.graph.add(pattern.on(operands));
            self.offer(attempt, id);
        }
    }

    /// Meets two goals, if they and a last step that scores `last` may stay within the bound.
    fn both(&mut self, attempt: &Attempt<'_>, goals: &[Goal; 2], last: Score) -> Option<[Id; 2]> {
        let room = attempt.bound.checked_sub(last)?;
        let first_least = self.least_score(&goals[0]);
        if first_least >= room {
            return None;
        }
        let second_least = self.least_score(&goals[1]);
        // Two longer sequences may share a constant.
        let shared = if first_least.min(second_least) >= 2 * UNIT { UNIT + 1 } else { 0 };
        let limit = (room + shared).checked_sub(second_least)?;
        let (first, score) = self.search(&goals[0], limit, attempt.below)?;
        let (second, _) = self.search(&goals[1], room + shared - score, attempt.below)?;
        Some([first, second])
    }
}

/// Ways to divide a goal's bytes in two: by source, by crossing, by staying in place, by half, and
/// by being zero. Zeros that are in neither set may fall on either side.
fn partitions(goal: &Goal, upper: Bytes) -> SmallVec<[(Bytes, Bytes); 24]> {
    let (moved, zeros, crossing) = (goal.moved(), goal.zeros(), goal.crossing());
    let sources: SmallVec<[Bytes; 4]> =
        (0..goal.sources().len()).map(|source| goal.taken_from(source)).collect();
    let subsets = (1_u32..1 << (sources.len() - 1))
        .map(|subset| positions(subset).fold(0, |bytes, source| bytes | sources[source]));
    let displaced = goal.displaced();
    let in_place = sources.iter().flat_map(|&bytes| {
        let others = (moved & !bytes) | displaced | zeros;
        [4, 2, 1].map(|size| bytes & !whole_lanes(others, size))
    });
    let classes = sources.iter().flat_map(|&bytes| [bytes & crossing, bytes & !crossing]);
    let mut all = SmallVec::<[_; 24]>::new();
    for first in subsets.chain(in_place).chain([crossing, moved & !upper]).chain(classes) {
        let second = moved & !first;
        if first != 0 && second != 0 && !all.iter().any(|&(a, b)| a == first || b == first) {
            all.push((first, second));
        }
    }
    if zeros != 0 {
        all.push((moved, zeros));
    }
    all
}

/// All bytes of each lane that has a byte in the set.
fn whole_lanes(bytes: Bytes, size: usize) -> Bytes {
    positions(bytes).fold(0, |set, at| set | ((1 << size) - 1) << (at / size * size))
}

/// A register that holds the lanes behind these bytes, each in the block that wants it or else in
/// its own. A lane keeps its offset where it can; a single byte must.
fn gather(goal: &Goal, bytes: Bytes, size: usize, in_block: bool) -> Option<Picks> {
    let mut layout = [ANY; MAX_WIDTH];
    let mut holders = [ANY; MAX_WIDTH];
    let mut waiting = bytes;
    for may_move in [false, true] {
        for at in positions(waiting) {
            let from = goal.picks[at];
            let (lane, within) = (from & !(size as u8 - 1), position_of(from) % size);
            let block = (if in_block { at } else { position_of(from) }) & BLOCK;
            let own = block + position_of(lane) % BLOCK;
            let fits = |slot: &usize| holders[*slot] == ANY || holders[*slot] == lane;
            let slot = match may_move {
                false => Some(own).filter(fits),
                true if size == 1 => return None,
                true => Some((block..block + BLOCK).step_by(size).find(fits)?),
            };
            if let Some(slot) = slot {
                (holders[slot], layout[slot + within]) = (lane, from);
                waiting &= !(1 << at);
            }
        }
    }
    Some(layout)
}

/// A register that holds each 32-bit lane of the goal in the block that its bytes come from, and
/// the permutation that makes the goal of it.
fn scatter(goal: &Goal) -> Option<(Picks, Picks)> {
    let (mut layout, mut order) = ([ANY; MAX_WIDTH], [ANY; MAX_WIDTH]);
    for (index, lane) in goal.picks.as_chunks::<4>().0.iter().enumerate() {
        if *lane == [ANY; 4] {
            continue;
        }
        let mut moved = lane.iter().filter(|&&from| from < ZERO).map(|&from| position_of(from));
        let own = moved.next().unwrap_or(4 * index) & !3;
        if moved.any(|position| (position ^ own) & BLOCK != 0) {
            return None;
        }
        let fits = |slot: &usize| {
            lane.iter()
                .zip(&layout[*slot..])
                .all(|(&new, &old)| new == ANY || old == ANY || new == old)
        };
        let slot = [own].into_iter().chain((own & BLOCK..).step_by(4).take(4)).find(fits)?;
        for (within, &code) in lane.iter().enumerate().filter(|(_, code)| **code != ANY) {
            (layout[slot + within], order[4 * index + within]) = (code, pick(0, slot + within));
        }
    }
    Some((layout, order))
}
