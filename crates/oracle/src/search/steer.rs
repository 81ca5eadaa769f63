//! Changes an input so that a value inside the function becomes interesting: the two sides of a
//! comparison meet, or a result lands on an edge. Random inputs almost never do that for wide lanes.
//!
//! The goal is carried back through the nodes to the parameters, undoing each operation with its
//! other operands held as they are. That is only a guess, and the next run shows what came of it.

use laneproof_ir::{BinaryOp, Direction, Lane, Node, Op, UnaryOp, Value};

use super::Sampler;
use crate::input::Input;
use crate::interpret::Interpreter;
use crate::movement::{Packing, pieces};
use crate::program::Program;
use crate::scalar::{Scalar, ones, sign_bit};

/// Larger functions are not steered. This is also too small for their values to share storage.
const MAX_WORK: usize = 1 << 12;
/// The most goals that one call follows.
const MAX_STEPS: usize = 512;

/// That these bits of a lane be flipped.
#[derive(Clone, Copy)]
struct Goal {
    value: Value,
    lane: usize,
    flips: u128,
}

/// Changes `input`, on which `interpreter` has just run `program` to its end.
pub(crate) fn steer(
    program: Program<'_>,
    interpreter: &Interpreter,
    sampler: &mut Sampler,
    input: &mut Input,
) {
    if program.work() > MAX_WORK {
        return;
    }
    let wants_comparison = sampler.rng.u8(..4) > 0;
    let nodes =
        |wanted: fn(&Node) -> bool| program.function.values().filter(move |(_, node)| wanted(node));
    let compares: fn(&Node) -> bool = is_comparison;
    let computes: fn(&Node) -> bool = |node| node.op.is_instruction() && node.ty.bits() > 0;
    let wanted =
        if wants_comparison && nodes(compares).next().is_some() { compares } else { computes };
    let Some((value, node)) = nodes(wanted).nth(sampler.rng.usize(..nodes(wanted).count().max(1)))
    else {
        return;
    };

    let mut steering =
        Steering { program, interpreter, sampler, pending: Vec::new(), is_exact: false };
    // Some conditions need every lane to agree, and others just one lane to differ.
    steering.is_exact = steering.sampler.rng.bool();
    let edge = steering.sampler.edge(node.ty.lane_bits());
    for lane in 0..node.ty.lanes() {
        match node.op {
            _ if is_comparison(node) => steering.meet(node, lane),
            _ if steering.is_exact || steering.sampler.rng.bool() => {
                steering.aim(value, lane, edge)
            }
            _ => {}
        }
    }
    for _ in 0..MAX_STEPS {
        let Some(goal) = steering.pending.pop() else { break };
        steering.follow(goal, input);
    }
}

pub(crate) fn is_comparison(node: &Node) -> bool {
    matches!(node.op, Op::Compare(_)) || matches!(node.op, Op::Float(op) if op.is_comparison())
}

struct Steering<'a> {
    program: Program<'a>,
    interpreter: &'a Interpreter,
    sampler: &'a mut Sampler,
    pending: Vec<Goal>,
    /// Whether comparisons meet exactly, rather than within one.
    is_exact: bool,
}

impl Steering<'_> {
    fn bits(&self, value: Value, lane: usize) -> u128 {
        self.interpreter.last_value(self.program, value, lane).known.bits
    }

    fn aim(&mut self, value: Value, lane: usize, bits: u128) {
        self.flip(value, lane, bits ^ self.bits(value, lane));
    }

    fn flip(&mut self, value: Value, lane: usize, flips: u128) {
        let ty = self.program.function[value].ty;
        let flips = flips & ty.element().all_ones();
        if flips != 0 && lane < ty.lanes() {
            self.pending.push(Goal { value, lane, flips });
        }
    }

    /// One of two operands that is not a constant, with the other's bits and whether it is the first.
    fn free_operand(&mut self, node: &Node, lane: usize) -> (Value, u128, bool) {
        let is_constant =
            |index: usize| self.program.function.constant(node.operands[index]).is_some();
        let is_first = is_constant(1) || (!is_constant(0) && self.sampler.rng.bool());
        (
            node.operands[usize::from(!is_first)],
            self.bits(node.operands[usize::from(is_first)], lane),
            is_first,
        )
    }

    fn meet(&mut self, comparison: &Node, lane: usize) {
        let (free, other, _) = self.free_operand(comparison, lane);
        let nudge = if self.is_exact { 0 } else { self.sampler.rng.i8(-1..=1) };
        self.aim(free, lane, other.wrapping_add(nudge as u128));
    }

    fn follow(&mut self, goal @ Goal { value, lane, flips }: Goal, input: &mut Input) {
        let Program { function, interface, .. } = self.program;
        let node = &function[value];
        let wanted = self.bits(value, lane) ^ flips;
        let set = |lane: &mut Lane, flips: u128, wanted: u128| {
            *lane = Lane::Bits(lane.bits().unwrap_or(0) & !flips | wanted & flips)
        };
        let index =
            |at: usize| usize::try_from(self.bits(node.operands[at], 0)).unwrap_or(usize::MAX);
        let parts = |from: Packing| {
            pieces(from, node.ty.into(), function.byte_order).filter(move |it| it.to_lane == lane)
        };
        match &node.op {
            Op::Param(_) => {
                set(&mut input.lanes[interface.params[value.index()].start + lane], flips, wanted)
            }
            Op::Load(access) => {
                let pointer = self.interpreter.last_value(self.program, node.operands[0], 0);
                let Some(start) = self.interpreter.memory.locate(self.program, &pointer) else {
                    return;
                };
                let offset = start.offset
                    + i64::from(access.offset)
                    + (lane * node.ty.lane_bits() as usize / 8) as i64;
                let datum = crate::input::Datum {
                    object: start.object,
                    offset,
                    element: node.ty.element(),
                };
                if let Some(index) = input.data.iter().position(|it| *it == datum) {
                    set(&mut input.lanes[interface.param_lanes + index], flips, wanted);
                }
            }
            Op::Bitcast => {
                for piece in parts(function[node.operands[0]].ty.into()) {
                    self.flip(node.operands[0], piece.from_lane, piece.backwards(flips));
                }
            }
            Op::Shuffle(mask) => {
                if let Some(index) = mask.picks()[lane].index() {
                    self.flip(
                        node.operands[index / mask.source_lanes()],
                        index % mask.source_lanes(),
                        flips,
                    );
                }
            }
            Op::Insert if index(2) == lane => self.flip(node.operands[1], 0, flips),
            Op::Extract => self.flip(node.operands[0], index(1), flips),
            Op::Insert | Op::Freeze | Op::Cast(_) => self.flip(node.operands[0], lane, flips),
            Op::Select => {
                let condition = lane % function[node.operands[0]].ty.lanes();
                let arm = node.operands[2 - self.bits(node.operands[0], condition) as usize];
                if function.constant(arm).is_some() {
                    self.flip(node.operands[0], condition, 1)
                } else {
                    self.flip(arm, lane, flips)
                }
            }
            _ if is_comparison(node) => self.meet(node, lane),
            Op::Phi(_) => node
                .operands
                .iter()
                .filter(|it| **it < value)
                .for_each(|&it| self.flip(it, lane, flips)),
            Op::Reduce(BinaryOp::Add) => {
                let rest = self.bits(value, 0).wrapping_sub(self.bits(node.operands[0], 0));
                self.aim(node.operands[0], 0, wanted.wrapping_sub(rest));
            }
            Op::Reduce(BinaryOp::Xor) => self.flip(node.operands[0], 0, flips),
            Op::Float(laneproof_ir::FloatOp::Neg | laneproof_ir::FloatOp::Abs) => {
                self.flip(node.operands[0], lane, flips)
            }
            Op::Reduce(_) => (0..function[node.operands[0]].ty.lanes())
                .for_each(|lane| self.aim(node.operands[0], lane, wanted)),
            _ => self.undo_arithmetic(node, goal, wanted),
        }
    }

    fn undo_arithmetic(&mut self, node: &Node, Goal { lane, flips, .. }: Goal, wanted: u128) {
        use BinaryOp::*;
        let width = node.ty.lane_bits();
        let Some(op) = Scalar::of(node, width).filter(|_| node.op.intrinsic().is_none()) else {
            return;
        };
        let first = node.operands[0];
        let last = self.bits(node.operands[op.arity() - 1], lane);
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
                self.flip(node.operands[1], lane, flips.unbounded_shl(width - from_low));
            }
            Op::Binary(Shl) => self.flip(first, lane, flips >> amount),
            Op::Binary(LShr | AShr) => self.flip(first, lane, flips << amount),
            Op::Binary(UDiv | SDiv) => self.aim(first, lane, wanted.wrapping_mul(last)),
            Op::Binary(
                binary @ (Add | UAddSat | SAddSat | Sub | USubSat | SSubSat | Mul | And | Or | Xor
                | UMin | UMax | SMin | SMax),
            ) => {
                let (free, other, is_first) = self.free_operand(node, lane);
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
