//! Lane-wise operations on cells. The oracle does the integer arithmetic.

use laneproof_ir::{Attributes, Element, Lane, Node, Op};
use laneproof_oracle::{EvalError, evaluate_lane};

use super::cell::{Cause, Cell, Doubt, Origin, Seen, ones};
use super::float;

/// The result of an operation that is defined in the behaviour that is seen.
#[derive(Clone, Copy)]
pub(super) struct Computed {
    pub(super) cell: Cell,
    /// Whether another behaviour might be undefined.
    pub(super) may_trap: bool,
}

/// Runs one lane of `node`, which has no attributes and whose first operand has lanes of `element`.
pub(super) fn compute(
    node: &Node,
    element: Element,
    operands: &[Cell],
    place: u32,
) -> Result<Computed, EvalError> {
    if let (Op::Select, &[condition, if_true, if_false]) = (&node.op, operands) {
        return Ok(Computed { cell: select(condition, if_true, if_false), may_trap: false });
    }
    let run = |lanes: &[Lane]| match node.op {
        Op::Float(op) => float::evaluate(op, element, node.ty.element(), lanes),
        _ => evaluate_lane(node, element, lanes),
    };
    let mut lanes = [Lane::Poison; 3];
    let lanes = &mut lanes[..operands.len()];
    let own = Origin { cause: Cause::Operation, place };
    let bound = |lanes: &mut [Lane]| {
        lanes.iter_mut().zip(operands).for_each(|(lane, cell)| *lane = cell.bound());
        run(lanes)
    };
    let worst = Cell::ZERO.doubted_like(operands);
    if worst.doubt == Doubt::None {
        let cell = Cell::of(bound(lanes)?, own);
        return Ok(Computed {
            cell: float::doubted(cell, node, element, operands, place),
            may_trap: false,
        });
    }

    let mut seen = None;
    let is_undef = |cell: &Cell| matches!(cell.seen, Seen::Undef | Seen::Varies(..));
    for round in 0..if operands.iter().any(is_undef) { ROUNDS } else { 1 } {
        for (position, lane) in lanes.iter_mut().enumerate() {
            *lane = sample(operands, position, round, element.bits());
        }
        seen = match (seen, run(lanes)?.bits().map(|bits| bits as u64)) {
            (_, None) => Some(Seen::Poison),
            (None, Some(bits)) => Some(Seen::Bits(bits)),
            (Some(Seen::Bits(first)), Some(bits)) => Some(Seen::either(first, bits)),
            (settled, _) => settled,
        };
    }
    let bound = bound(lanes);
    let cell = match bound {
        Ok(Lane::Bits(_)) => Cell::ZERO,
        Ok(Lane::Undef) => worst,
        _ => Cell { doubt: Doubt::Poison, ..worst },
    };
    let cell = Cell { seen: seen.unwrap_or(Seen::Poison), ..cell };
    Ok(Computed {
        cell: float::doubted(cell, node, element, operands, place),
        may_trap: bound.is_err(),
    })
}

/// Every pairing of three operands' two witnesses, and then three more values for a whole undef.
const ROUNDS: usize = 11;

/// A value that operand `position` can really take.
fn sample(operands: &[Cell], position: usize, round: usize, width: u32) -> Lane {
    let seen = operands[position].seen;
    let Some(witnesses) = seen.witnesses(width) else { return Lane::Poison };
    let bits = match (seen, round) {
        // An equality holds for one value alone.
        (Seen::Undef, 8) => operands[(position + 1) % operands.len()].some_bits(),
        (Seen::Undef, 9) => 1,
        (Seen::Undef, 10) => 1 << (width - 1),
        _ => witnesses[round >> position & 1],
    };
    Lane::Bits(bits.into())
}

fn select(condition: Cell, if_true: Cell, if_false: Cell) -> Cell {
    let seen = match (condition.seen, if_true.seen, if_false.seen) {
        (Seen::Bits(bit), ..) => {
            let chosen = if bit == 1 { if_true } else { if_false };
            if condition.doubt == Doubt::None {
                return chosen;
            }
            chosen.seen
        }
        (Seen::Poison, ..) | (_, Seen::Poison, _) | (_, _, Seen::Poison) => Seen::Poison,
        (_, Seen::Bits(first), Seen::Bits(second)) => Seen::either(first, second),
        (_, Seen::Bits(_), undefined) | (_, undefined, _) => undefined,
    };
    Cell { seen, ..Cell::ZERO }.doubted_like(&[condition, if_true, if_false])
}

/// Freezes a cell; `choice` supplies the bits that are free.
pub(super) fn freeze(cell: Cell, width: u32, choice: u64, place: u32) -> Cell {
    let bits = match cell.seen {
        _ if cell.doubt <= Doubt::Arbitrary => return cell,
        Seen::Bits(bits) => bits,
        Seen::Varies(first, second) => [first, second][choice as usize & 1],
        Seen::Undef | Seen::Poison => choice & ones(width),
    };
    Cell::exactly(bits).doubted(Doubt::Arbitrary, Some(Origin { cause: Cause::Freeze, place }))
}

/// A cell after the `range` and `nofpclass` of a parameter, an argument or a result.
pub(super) fn restricted(cell: Cell, promises: &Attributes, element: Element, place: u32) -> Cell {
    let classes = promises.nofpclass;
    if promises.range.is_none() && classes.is_empty() {
        return cell;
    }
    let breaks = |bits: u64| {
        let outside = promises.range.as_deref().is_some_and(|range| {
            let past_start = |value: u128| value.wrapping_sub(range.start) & element.all_ones();
            past_start(bits.into()) >= past_start(range.end)
        });
        outside || (element.is_float() && classes.intersects(float::class(element, bits)))
    };
    let origin = Origin { cause: Cause::Attribute, place };
    match cell.seen.witnesses(element.bits()) {
        Some(witnesses) if witnesses.into_iter().any(breaks) => Cell::of(Lane::Poison, origin),
        _ if cell.doubt == Doubt::None => cell,
        _ => cell.doubted(Doubt::Poison, cell.origin),
    }
}
