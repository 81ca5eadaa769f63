//! Changes an input so that a value inside the function becomes interesting: a comparison or a `select`
//! goes the other way, an operation gets its hardest operands, or a result lands on an edge. Random inputs
//! almost never do that for wide lanes.
//!
//! The goal is carried back through the record of a run to the input, undoing each operation with its
//! other operands held as they are. That is only a guess, and the next run shows what came of it.

use laneproof_ir::{BinaryOp, CastOp, Direction, FloatOp, Function, Lane, Node, Op, UnaryOp};

use super::Sampler;
use super::hard_cases::HardCase;
use crate::input::{Datum, Input};
use crate::interpret::{Cell, Interpreter};
use crate::movement::{Packing, pieces};
use crate::program::Program;
use crate::scalar::{Scalar, ones, sign_bit};
use crate::unchecked::with_callees;
use crate::walk::{Event, Place, Record};

/// The most goals that one call follows, beside a few for each lane that it starts from.
const MAX_STEPS: usize = 512;

/// What an input is steered towards.
#[derive(Clone, Copy)]
pub(crate) enum Aim {
    Anything,
    /// That this comparison or `select` goes the other way.
    OtherSide(Place),
    Hard(HardCase),
}

/// That these bits of a lane be flipped.
#[derive(Clone, Copy)]
struct Goal {
    event: Event,
    lane: usize,
    flips: u128,
}

/// Changes `input`, on which `interpreter` has just recorded `program`.
pub(crate) fn steer(
    (program, interpreter): (Program<'_>, &Interpreter),
    aim: Aim,
    sampler: &mut Sampler,
    input: &mut Input,
) {
    let (record, functions) = (&interpreter.record, with_callees(program.function));
    // Some conditions need every lane to agree, and others just one lane to differ.
    let (is_exact, wants_choice) = (sampler.rng.bool(), sampler.rng.u8(..4) > 0);
    let mut steering = Steering {
        program,
        interpreter,
        record,
        functions,
        sampler,
        pending: Vec::new(),
        is_exact,
    };
    let computed = record.events().filter(|&it| !record.operands(it).is_empty());
    let mut events = Vec::from_iter(computed.filter(|&it| match aim {
        Aim::Anything => steering.node(it).ty.bits() > 0,
        Aim::OtherSide(place) | Aim::Hard(HardCase { place, .. }) => record.place(it) == place,
    }));
    if wants_choice && events.iter().any(|&it| chooses(steering.node(it))) {
        events.retain(|&it| chooses(steering.node(it)));
    }
    let Some(event) = steering.sampler.rng.choice(events) else { return };
    let node = steering.node(event);
    let edge = steering.sampler.edge(node.ty.lane_bits().max(1));
    for lane in 0..node.ty.lanes() {
        match aim {
            Aim::Hard(case) => steering.harden(event, lane, case),
            _ if is_comparison(node) => steering.meet(event, lane),
            _ if !(steering.is_exact || steering.sampler.rng.bool()) => {}
            Aim::OtherSide(_) => steering.flip(record.operands(event)[0], lane, 1),
            Aim::Anything => steering.aim(event, lane, edge),
        }
    }
    for _ in 0..MAX_STEPS + 4 * node.ty.lanes() {
        let Some(goal) = steering.pending.pop() else { break };
        steering.follow(goal, input);
    }
}

fn is_comparison(node: &Node) -> bool {
    matches!(node.op, Op::Compare(_)) || matches!(node.op, Op::Float(op) if op.is_comparison())
}

/// Whether it has two sides.
pub(super) fn chooses(node: &Node) -> bool {
    is_comparison(node) || node.op == Op::Select
}

/// Whether a function or one of its callees compares.
pub(crate) fn compares(function: &Function) -> bool {
    with_callees(function).iter().any(|it| it.nodes.iter().any(is_comparison))
}

struct Steering<'a> {
    program: Program<'a>,
    interpreter: &'a Interpreter,
    record: &'a Record,
    functions: Vec<&'a Function>,
    sampler: &'a mut Sampler,
    pending: Vec<Goal>,
    /// Whether comparisons meet exactly, rather than within one.
    is_exact: bool,
}

impl<'a> Steering<'a> {
    fn node(&self, event: Event) -> &'a Node {
        let Place { function, value } = self.record.place(event);
        &self.functions[function][value]
    }

    fn bits(&self, event: Event, lane: usize) -> u128 {
        let lanes = self.record.lanes(event);
        lanes[lane % lanes.len()]
    }

    fn is_constant(&self, event: Event) -> bool {
        matches!(self.node(event).op, Op::Const(_))
    }

    fn aim(&mut self, event: Event, lane: usize, bits: u128) {
        self.flip(event, lane, bits ^ self.bits(event, lane));
    }

    fn flip(&mut self, event: Event, lane: usize, flips: u128) {
        let ty = self.node(event).ty;
        let flips = flips & ty.element().all_ones();
        if flips != 0 && lane < ty.lanes() && !ty.holds_pointers() {
            self.pending.push(Goal { event, lane, flips });
        }
    }

    /// One of two operands that is not a constant, with the other's bits and whether it is the first.
    fn free_operand(&mut self, event: Event, lane: usize) -> (Event, u128, bool) {
        let operands = self.record.operands(event);
        let is_first = self.is_constant(operands[1])
            || (!self.is_constant(operands[0]) && self.sampler.rng.bool());
        (
            operands[usize::from(!is_first)],
            self.bits(operands[usize::from(is_first)], lane),
            is_first,
        )
    }

    fn meet(&mut self, comparison: Event, lane: usize) {
        let (free, other, _) = self.free_operand(comparison, lane);
        let nudge = if self.is_exact { 0 } else { self.sampler.rng.i8(-1..=1) };
        self.aim(free, lane, other.wrapping_add(nudge as u128));
    }

    fn harden(&mut self, event: Event, lane: usize, case: HardCase) {
        let &[first, second, ..] = self.record.operands(event) else { return };
        if let Some(both) = case.both_operands(self.node(first).ty.element()) {
            return [first, second]
                .into_iter()
                .zip(both)
                .for_each(|(it, bits)| self.aim(it, lane, bits));
        }
        let swaps = !case.divides() && self.is_constant(first);
        let [free, other] = if swaps { [second, first] } else { [first, second] };
        let width = self.node(free).ty.lane_bits();
        if let Some(bits) = case.operand(self.bits(other, lane), self.greatest(free, lane), width) {
            self.aim(free, lane, bits);
        }
    }

    /// The most that a compiler can tell a lane to be, from the operation that gives it.
    fn greatest(&self, event: Event, lane: usize) -> u128 {
        let (node, operands) = (self.node(event), self.record.operands(event));
        let all = node.ty.element().all_ones();
        let constant =
            operands.get(1).filter(|&&it| self.is_constant(it)).map(|&it| self.bits(it, lane));
        match (&node.op, operands.first(), constant) {
            (Op::Cast(CastOp::ZExt), Some(&narrow), _) => self.node(narrow).ty.element().all_ones(),
            (Op::Cast(CastOp::SExt), Some(&narrow), _) => {
                self.node(narrow).ty.element().all_ones() >> 1
            }
            (Op::Binary(BinaryOp::LShr), _, Some(amount)) => all.unbounded_shr(amount as u32),
            (Op::Binary(BinaryOp::And | BinaryOp::UMin), _, Some(most)) => most,
            _ => all,
        }
    }

    fn follow(&mut self, goal @ Goal { event, lane, flips }: Goal, input: &mut Input) {
        let Program { function, interface, .. } = self.program;
        let (node, operands) = (self.node(event), self.record.operands(event));
        let wanted = self.bits(event, lane) ^ flips;
        let set = |lane: &mut Lane| {
            *lane = Lane::Bits(lane.bits().unwrap_or(0) & !flips | wanted & flips)
        };
        let index = |at: usize| usize::try_from(self.bits(operands[at], 0)).unwrap_or(usize::MAX);
        match &node.op {
            Op::Param(_) => {
                if let Place { function: 0, value } = self.record.place(event) {
                    set(&mut input.lanes[interface.params[value.index()].start + lane])
                }
            }
            _ if operands.is_empty() => {}
            Op::Load(access) => {
                let pointer = Cell::defined(self.bits(operands[0], 0) + u128::from(access.offset));
                let Some(start) = self.interpreter.memory.locate(self.program, &pointer) else {
                    return;
                };
                let offset = start.offset + (lane * node.ty.lane_bits() as usize / 8) as i64;
                let datum = Datum { object: start.object, offset, element: node.ty.element() };
                if let Some(index) = input.data.iter().position(|it| *it == datum) {
                    set(&mut input.lanes[interface.param_lanes + index]);
                }
            }
            Op::Bitcast => {
                let from = Packing::from(self.node(operands[0]).ty);
                let parts = pieces(from, node.ty.into(), function.byte_order);
                for piece in parts.filter(|it| it.to_lane == lane) {
                    self.flip(operands[0], piece.from_lane, piece.backwards(flips));
                }
            }
            Op::Shuffle(mask) => {
                if let Some(index) = mask.picks()[lane].index() {
                    self.flip(
                        operands[index / mask.source_lanes()],
                        index % mask.source_lanes(),
                        flips,
                    );
                }
            }
            Op::Insert if index(2) == lane => self.flip(operands[1], 0, flips),
            Op::Extract => self.flip(operands[0], index(1), flips),
            Op::Insert | Op::Freeze | Op::Cast(_) | Op::Float(FloatOp::Neg | FloatOp::Abs) => {
                self.flip(operands[0], lane, flips)
            }
            Op::Select => match operands[2 - self.bits(operands[0], lane) as usize] {
                arm if self.is_constant(arm) => {
                    self.flip(operands[0], lane % self.record.lanes(operands[0]).len(), 1)
                }
                arm => self.flip(arm, lane, flips),
            },
            _ if is_comparison(node) => self.meet(event, lane),
            Op::Reduce(BinaryOp::Add) => {
                let rest = self.bits(event, 0).wrapping_sub(self.bits(operands[0], 0));
                self.aim(operands[0], 0, wanted.wrapping_sub(rest));
            }
            Op::Reduce(BinaryOp::Xor) => self.flip(operands[0], 0, flips),
            Op::Reduce(_) => (0..self.record.lanes(operands[0]).len())
                .for_each(|it| self.aim(operands[0], it, wanted)),
            _ => self.undo_arithmetic(goal, wanted),
        }
    }

    fn undo_arithmetic(&mut self, Goal { event, lane, flips }: Goal, wanted: u128) {
        use BinaryOp::*;
        let (node, operands) = (self.node(event), self.record.operands(event));
        let width = node.ty.lane_bits();
        let Some(op) = Scalar::of(node, width).filter(|_| node.op.intrinsic().is_none()) else {
            return;
        };
        let first = operands[0];
        let last = self.bits(operands[op.arity() - 1], lane);
        let (amount, count) =
            ((last % u128::from(width)) as u32, (wanted % u128::from(width)) as u32);
        match node.op {
            Op::Unary(UnaryOp::ByteSwap | UnaryOp::BitReverse) => {
                self.flip(first, lane, op.value([flips, 0, 0]))
            }
            Op::Unary(UnaryOp::CountOnes) => self.aim(first, lane, ones(wanted.min(128) as u32)),
            Op::Unary(UnaryOp::LeadingZeros { .. }) => {
                self.aim(first, lane, sign_bit(width) >> count)
            }
            Op::Unary(UnaryOp::TrailingZeros { .. }) => self.aim(first, lane, 1 << count),
            Op::Funnel(direction) => {
                let from_low = if direction == Direction::Left { amount } else { width - amount };
                self.flip(first, lane, flips.unbounded_shr(from_low));
                self.flip(operands[1], lane, flips.unbounded_shl(width - from_low));
            }
            Op::Binary(Shl) => self.flip(first, lane, flips >> amount),
            Op::Binary(LShr | AShr) => self.flip(first, lane, flips << amount),
            Op::Binary(UDiv | SDiv) => self.aim(first, lane, wanted.wrapping_mul(last)),
            Op::Binary(
                binary @ (Add | UAddSat | SAddSat | Sub | USubSat | SSubSat | Mul | And | Or | Xor
                | UMin | UMax | SMin | SMax),
            ) => {
                let (free, other, is_first) = self.free_operand(event, lane);
                let bits = match binary {
                    Add | UAddSat | SAddSat => wanted.wrapping_sub(other),
                    Sub | USubSat | SSubSat if is_first => wanted.wrapping_add(other),
                    Sub | USubSat | SSubSat => other.wrapping_sub(wanted),
                    Mul => quotient(wanted, other),
                    And | Or | Xor => self.bits(free, lane) ^ flips,
                    _ => wanted,
                };
                self.aim(free, lane, bits);
            }
            _ => self.aim(first, lane, wanted),
        }
    }
}

/// A value that gives `product` when multiplied by `factor` with wrapping, if there is one.
fn quotient(product: u128, factor: u128) -> u128 {
    let twos = factor.trailing_zeros() % 128;
    let odd = factor >> twos;
    // An odd number is its own inverse in three bits, and each of Newton's steps doubles that.
    let inverse =
        (0..6).fold(odd, |it, _| it.wrapping_mul(2_u128.wrapping_sub(odd.wrapping_mul(it))));
    (product >> twos).wrapping_mul(inverse)
}
