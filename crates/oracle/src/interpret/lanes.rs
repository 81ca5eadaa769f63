//! The rules for one lane, with undef, poison and undefined behaviour.

use fastrand::Rng;
use laneproof_ir::{Attributes, BinaryOp, Element, Flags, FloatClasses, Range};
use smallvec::SmallVec;

use super::cell::{Cell, List};
use crate::exceptions::Raised;
use crate::float;
use crate::known::Known;
use crate::options::Release;
use crate::program::{Interface, Uses};
use crate::scalar::{Operation, Scalar, ones, sign_bit};
use crate::walk::Trap;
use laneproof_float::Rounding;

/// The most values that are listed for a lane, and the most combinations of operands that are
/// tried one by one. It covers every amount of the widest funnel shift.
const MAX_LISTED: usize = 128;
/// The most branches on frozen values that one run may take.
const MAX_TURNS: usize = 4;

/// The most listed values of one run.
const MAX_POOL: usize = 1 << 18;

/// A few values of a lane.
pub(super) type Values = SmallVec<[u128; 8]>;

/// How a run settles undef, freeze and the freedom of floats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choices {
    /// Covers every choice that [`Lanes::pins`] leaves. Poison and traps then mean "may".
    Every,
    /// Covers every undef, and freezes to the least value.
    LeastFrozen,
    /// Draws each choice from this seed; seed 0 always chooses zero.
    One(u64),
}

/// The state that a run's lane operations share.
pub(crate) struct Lanes {
    choices: Choices,
    /// Whether the replacement is machine code.
    pub(super) is_machine_code: bool,
    pub(super) release: Release,
    /// The mode that the caller has set.
    pub(super) rounding: Rounding,
    /// The status flags so far, if they count.
    pub(super) raised: Raised,
    pub(super) counts_exceptions: bool,
    /// With this list, a branch on a frozen value goes as it says, and to the false side past its end.
    pub(crate) turns: Option<Vec<bool>>,
    turns_taken: usize,
    rng: Rng,
    pool: Vec<u128>,
    /// How many values the last run handled beyond one for each lane.
    pub(crate) extra_work: usize,
    /// For each lane of each `freeze` in order, the bits that are decided beforehand.
    pub(crate) pins: Vec<Known>,
    /// For each lane of each `freeze` in order, what the last run left open.
    pub(crate) frozen: Vec<Known>,
    /// Whether float arithmetic is done as it is written, whatever rewrites it allows.
    pub(super) is_literal: bool,
    /// With this list, a lane that breaks `noundef` goes into it, and the run goes on.
    pub(super) breaches: Option<Vec<Cell>>,
}

impl Default for Lanes {
    fn default() -> Self {
        Self {
            choices: Choices::Every,
            is_machine_code: false,
            release: Release::default(),
            rounding: Rounding::NearestEven,
            raised: Raised::default(),
            counts_exceptions: false,
            turns: None,
            turns_taken: 0,
            rng: Rng::with_seed(0),
            pool: Vec::new(),
            extra_work: 0,
            pins: Vec::new(),
            frozen: Vec::new(),
            is_literal: false,
            breaches: None,
        }
    }
}

impl Lanes {
    pub(super) fn start(&mut self, choices: Choices, interface: &Interface) {
        (self.choices, self.is_machine_code, self.release) =
            (choices, interface.is_machine_code, interface.release);
        self.counts_exceptions = interface.uses.contains(Uses::EXCEPTIONS);
        (self.raised, self.turns_taken) = Default::default();
        if let Choices::One(seed) = choices {
            self.rng.seed(seed);
        }
        self.pool.clear();
        self.extra_work = 0;
        self.frozen.clear();
    }

    /// Whether the run follows one behaviour, rather than covering all.
    #[inline]
    pub(super) fn is_single(&self) -> bool {
        matches!(self.choices, Choices::One(_))
    }

    /// The values of a cell, if they are listed.
    pub(crate) fn listed(&self, cell: &Cell) -> Option<&[u128]> {
        cell.is_listed().then(|| &self.pool[cell.list.start as usize..][..cell.list.len as usize])
    }

    /// Known bits that admit only values of a cell, though perhaps not all.
    #[inline]
    pub(crate) fn some_values(&self, cell: &Cell) -> Known {
        if cell.is_estimate() {
            // The aligned block around its middle.
            let (least, greatest) = self.bounds(cell);
            let unknown = ones(((greatest - least) / 2).checked_ilog2().unwrap_or(0));
            return Known { bits: least.midpoint(greatest) & !unknown, unknown };
        }
        let quiet = if cell.is_nan() { sign_bit(cell.nan_fraction.into()) } else { 0 };
        let known = Known { bits: cell.known.bits | quiet, unknown: cell.known.unknown & !quiet };
        self.listed(cell).map_or(known, |list| Known::exactly(list[0]))
    }

    pub(crate) fn admits(&self, cell: &Cell, value: u128) -> bool {
        let (least, greatest) = self.bounds(cell);
        cell.may_be(value)
            && self.listed(cell).is_none_or(|list| list.contains(&value))
            && (least..=greatest).contains(&value)
    }

    pub(super) fn count(&self, cell: &Cell) -> usize {
        self.listed(cell)
            .map_or(2_usize.saturating_pow(cell.known.unknown.count_ones()), <[u128]>::len)
    }

    /// The values of a cell, if they are few.
    pub(super) fn values(&self, cell: &Cell) -> Option<Values> {
        let all =
            || self.listed(cell).map_or_else(|| cell.known.members().collect(), Values::from_slice);
        (self.count(cell) <= MAX_LISTED).then(all)
    }

    /// The cell that holds exactly these values.
    pub(super) fn holding(&mut self, mut values: Values) -> Cell {
        self.extra_work += values.len() + 8;
        values.sort_unstable();
        values.dedup();
        let known = values
            .iter()
            .map(|&value| Known::exactly(value))
            .reduce(Known::union)
            .unwrap_or_default();
        let is_all = 1_usize.checked_shl(known.unknown.count_ones()) == Some(values.len());
        let mut cell = Cell::fixed(known);
        if !is_all && values.len() <= MAX_LISTED && self.pool.len() < MAX_POOL {
            cell.list = List { start: self.pool.len() as u32, len: values.len() as u16 };
            self.pool.extend_from_slice(&values);
        }
        cell
    }

    /// A cell that holds all bit patterns from one up to another. Its bytes keep only the bits that those share.
    pub(super) fn between(&mut self, least: u128, greatest: u128) -> Cell {
        let unknown = ones(128 - (least ^ greatest).leading_zeros());
        let mut cell = Cell::fixed(Known { bits: least & !unknown, unknown });
        if unknown != 0 && self.pool.len() < MAX_POOL {
            self.pool.extend([least, greatest]);
            cell.list.start = self.pool.len() as u32;
        }
        cell
    }

    /// The least and the greatest bits of a cell.
    pub(super) fn bounds(&self, cell: &Cell) -> (u128, u128) {
        match self.pool.get(..cell.list.start as usize).filter(|_| cell.is_estimate()) {
            Some(&[.., least, greatest]) => (least, greatest),
            _ => (cell.known.bits, cell.known.max()),
        }
    }

    /// Which way a branch on a frozen value goes, if that is being chosen.
    pub(super) fn turn(&mut self) -> Option<bool> {
        let turns = self.turns.as_mut().filter(|_| self.turns_taken < MAX_TURNS)?;
        self.turns_taken += 1;
        turns.resize(turns.len().max(self.turns_taken), false);
        Some(turns[self.turns_taken - 1])
    }

    /// In a run of one behaviour, chooses the undef bits for one use.
    #[inline]
    pub(super) fn used(&mut self, cell: Cell, width: u32) -> Cell {
        if self.is_single() && cell.undef && !cell.opaque {
            self.choose(cell.known, width)
        } else {
            cell
        }
    }

    fn choose(&mut self, known: Known, width: u32) -> Cell {
        let free = match (self.choices, self.rng.u8(..8)) {
            (Choices::One(0), _) => 0,
            (_, 0) => 0,
            (_, 1) => u128::MAX,
            (_, 2) => sign_bit(width),
            (_, 3) => ones(width - 1),
            (_, 4) => self.rng.u32(..=width).into(),
            _ => self.rng.u128(..),
        };
        Cell::defined(known.bits | (free & known.unknown))
    }

    /// A choice between two behaviours. Seed 0 always takes the first.
    pub(super) fn coin_flip(&mut self) -> bool {
        self.choices != Choices::One(0) && self.rng.bool()
    }

    /// One lane of integer arithmetic.
    #[inline(always)]
    pub(super) fn arithmetic(&mut self, op: Scalar, [a, b, c]: [&Cell; 3]) -> Result<Cell, Trap> {
        if !(a.is_defined() && b.is_defined() && c.is_defined()) {
            return self.uncertain_arithmetic(op, [*a, *b, *c]);
        }
        let operands = [a.known.bits, b.known.bits, c.known.bits];
        if op.traps(operands) {
            return Err(Trap::Division);
        }
        Ok(if op.is_poison(operands) { Cell::POISON } else { Cell::defined(op.value(operands)) })
    }

    fn uncertain_arithmetic(&mut self, op: Scalar, operands: [Cell; 3]) -> Result<Cell, Trap> {
        if op.divides() && self.division_traps(op, &operands[0], &operands[1]) {
            return Err(Trap::Division);
        }
        if operands.iter().any(|it| it.poison) {
            return Ok(Cell::poison_from(&operands));
        }
        if self.is_single() && operands.iter().any(|it| it.opaque) {
            return Ok(Cell::opaque(op.result_width()));
        }
        let mut operands = operands;
        if op.operation == Operation::Binary(BinaryOp::AShr)
            && op.flags.is_empty()
            && operands[1].is_defined()
            && !operands[0].is_listed()
        {
            // The bits that are shifted out do not matter, and without them the rest may be few enough to list.
            operands[0].known.unknown &=
                !ones(operands[1].known.bits.min((op.width() - 1).into()) as u32);
        }
        let known = operands.map(|it| it.known);
        let may_be_poison = op.may_be_poison(known);
        let is_listed = operands.iter().any(Cell::is_listed);
        if let Some(results) = op.exact_results(known).filter(|_| !may_be_poison && !is_listed) {
            return Ok(Cell::fixed(results).derived_from(&operands));
        }
        if self.is_single() {
            let [a, b, c] = operands.map(|it| self.used(it, op.width()));
            return self.arithmetic(op, [&a, &b, &c]);
        }
        let cell = match self.each_combination(op, &operands) {
            Some(cell) => cell,
            None if may_be_poison => Cell::POISON,
            None => {
                self.extra_work += op.width() as usize / 8;
                Cell::fixed(op.results(known))
            }
        };
        let opaque = cell.poison && operands.iter().any(|it| it.opaque);
        Ok(if opaque { Cell { opaque, ..cell } } else { cell.derived_from(&operands) })
    }

    fn division_traps(&self, op: Scalar, dividend: &Cell, divisor: &Cell) -> bool {
        let can_be = |cell: &Cell, value| {
            cell.poison || (!(self.is_single() && cell.opaque) && self.admits(cell, value))
        };
        can_be(divisor, 0)
            || (op.divides_signed()
                && can_be(divisor, ones(op.width()))
                && can_be(dividend, sign_bit(op.width())))
    }

    /// Tries every combination of the operands' values, if they are few.
    fn each_combination(&mut self, op: Scalar, [a, b, c]: &[Cell; 3]) -> Option<Cell> {
        if self.count(a).saturating_mul(self.count(b)) > MAX_LISTED {
            return None;
        }
        let (firsts, seconds) = (self.values(a)?, self.values(b)?);
        // Only a funnel shift has a third operand, and only its remainder by the width matters.
        let thirds = self.values(c).unwrap_or_else(|| {
            let fixed_bits = if op.width().is_power_of_two() {
                u128::from(op.width() - 1) & !c.known.unknown
            } else {
                0
            };
            (0..op.width().into())
                .filter(|amount| (amount ^ c.known.bits) & fixed_bits == 0)
                .collect()
        });
        if firsts.len() * seconds.len() * thirds.len() > MAX_LISTED {
            return None;
        }
        let mut results = Values::with_capacity(firsts.len() * seconds.len() * thirds.len());
        for &a in &firsts {
            for &b in &seconds {
                for &c in &thirds {
                    if op.is_poison([a, b, c]) {
                        return Some(Cell::POISON);
                    }
                    results.push(op.value([a, b, c]));
                }
            }
        }
        Some(self.holding(results))
    }

    /// Whether `op` gives the same for all equal operands, as `x - x` does.
    pub(super) fn cancels(op: Scalar) -> bool {
        matches!(
            op.operation,
            Operation::Compare(_) | Operation::Binary(BinaryOp::Sub | BinaryOp::Xor)
        )
    }

    pub(super) fn freeze(&mut self, cell: Cell, width: u32) -> Cell {
        let open =
            if cell.poison { Cell { opaque: cell.opaque, ..Cell::undef(width) } } else { cell };
        let mut frozen = Cell { undef: false, ..open };
        match self.choices {
            Choices::One(_) => return if cell.opaque { frozen } else { self.used(open, width) },
            Choices::LeastFrozen if open.undef && !cell.opaque => {
                return Cell::defined(self.listed(&open).map_or(open.known.bits, |list| list[0]));
            }
            _ => {}
        }
        // Bits that an earlier freeze left open are that one's choice, not this one's.
        let is_choice = open.undef && !open.opaque;
        if let Some(pin) = self.pins.get(self.frozen.len()).filter(|_| is_choice) {
            let decided = frozen.known.unknown & !pin.unknown;
            frozen.known.bits |= pin.bits & decided;
            frozen.known.unknown &= !decided;
            if decided != 0 {
                frozen.list = List::default();
            }
        }
        self.frozen.push(if is_choice { frozen.known } else { Known::exactly(0) });
        frozen
    }

    /// A lane that is one of `cells`, as an `index` with several values decides.
    pub(super) fn one_of(&mut self, index: &Cell, cells: &[Cell], width: u32) -> Cell {
        if self.is_single() {
            return Cell::opaque(width);
        }
        if cells.iter().any(|it| it.poison) {
            return Cell {
                opaque: index.opaque || Cell::poison_from(cells).opaque,
                ..Cell::POISON
            };
        }
        let listed: Option<Vec<_>> = cells.iter().map(|it| self.values(it)).collect();
        let cell = match listed {
            Some(values) => self.holding(values.into_iter().flatten().collect()),
            None => Cell::fixed(
                cells.iter().map(|it| it.known).reduce(Known::union).unwrap_or_default(),
            ),
        };
        cell.derived_from(cells).derived_from(&[*index])
    }

    pub(super) fn select(
        &mut self,
        [condition, if_true, if_false]: [Cell; 3],
        flags: Flags,
        element: Element,
        width: u32,
    ) -> Cell {
        let chosen = match condition.known {
            _ if condition.poison => return condition,
            Known { bits: 1, .. } => if_true,
            Known { unknown: 0, .. } => if_false,
            _ => self.one_of(&condition, &[if_true, if_false], width),
        };
        if flags.is_empty() || !element.is_float() {
            return chosen;
        }
        let forbidden = float::forbidden_by(flags);
        let sign = sign_bit(element.bits());
        if self.is_single() {
            let is_zero = chosen.is_defined() && chosen.known.bits & !sign == 0;
            let flips = flags.contains(Flags::NSZ) && is_zero && self.coin_flip();
            let chosen = if flips { Cell::defined(chosen.known.bits ^ sign) } else { chosen };
            return self.without_classes(chosen, forbidden, element);
        }
        // Releases differ on whether the flags speak of the arm that is not chosen, so a source may.
        let is_broken = |arm: &Cell| !arm.poison && self.may_be_in(arm, forbidden, element);
        if chosen.poison {
            return chosen;
        } else if let Some(arm) = [if_true, if_false].into_iter().find(is_broken) {
            return Cell { opaque: arm.opaque, ..Cell::POISON };
        }
        if flags.contains(Flags::NSZ) && chosen.known.bits & !sign == 0 {
            return Cell::fixed(Known { bits: 0, unknown: chosen.known.unknown | sign })
                .derived_from(&[chosen]);
        }
        chosen
    }

    fn without_classes(&mut self, cell: Cell, classes: FloatClasses, element: Element) -> Cell {
        if classes.is_empty()
            || !element.is_float()
            || cell.poison
            || (self.is_single() && cell.opaque)
        {
            return cell;
        }
        let used = self.used(cell, element.bits());
        if self.may_be_in(&used, classes, element) {
            Cell { opaque: cell.opaque, ..Cell::POISON }
        } else {
            cell
        }
    }

    /// The lane, or poison if it may be outside all of these ranges.
    fn within(&mut self, cell: Cell, ranges: &[Range], width: u32) -> Cell {
        if cell.poison {
            return cell;
        }
        let used = self.used(cell, width);
        let is_within = |known: Known| ranges.iter().any(|it| known.is_within(it, width));
        let all_listed_are = self
            .listed(&used)
            .is_some_and(|list| list.iter().all(|&it| is_within(Known::exactly(it))));
        if is_within(used.known) || all_listed_are {
            cell
        } else {
            Cell { opaque: cell.opaque, ..Cell::POISON }
        }
    }

    /// A lane after the promises of a parameter, an argument or a result.
    pub(super) fn promised(
        &mut self,
        cell: Cell,
        promises: &Attributes,
        element: Element,
    ) -> Result<Cell, Trap> {
        let mut cell = self.without_classes(cell, promises.nofpclass, element);
        if self.is_single() && cell.opaque && !cell.poison {
            return Ok(cell);
        }
        if let Some(range) = promises.range.as_deref() {
            cell = self.within(cell, &[*range], element.bits());
        }
        if let Some(intervals) = &promises.intervals {
            cell = self.within(cell, &intervals.0, element.bits());
        }
        if promises.noundef && (cell.poison || (cell.undef && cell.known.unknown != 0)) {
            self.breaches.as_mut().ok_or(Trap::NotDefined)?.push(cell);
        }
        Ok(cell)
    }
}
