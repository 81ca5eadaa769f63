//! Integer operations. Those of WebAssembly's SIMD are done on vectors, which every target lowers.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use laneproof_ir::{BinaryOp, CastOp, Direction, Element, Op, Predicate, Type, UnaryOp, Value};

use super::held::{Held, width};
use super::movement::pick;
use super::{Result, Translator};
use crate::error::unsupported;

impl Translator<'_> {
    pub(super) fn cast(&mut self, op: CastOp, from: &Held, ty: Type) -> Held {
        if ty.lane_bits() == 1 {
            let mask = self.map([from], true, |this, [lanes]| {
                let one = this.immediate(this.type_of(lanes), 1);
                let bit = this.cursor.ins().band(lanes, one);
                this.cursor.ins().ineg(bit)
            });
            return self.as_mask(mask);
        }
        let resized = self.resize(from, width(ty), op == CastOp::SExt || from.is_mask());
        let resized = Held { ty, ..resized };
        if from.is_mask() && op == CastOp::ZExt {
            return self.map([&resized], true, |this, [mask]| this.cursor.ins().ineg(mask));
        }
        resized
    }

    /// Takes lanes of all zeros or all ones as `i1`.
    fn as_mask(&mut self, held: Held) -> Held {
        let mask = Held { ty: held.ty.with_element(Element::Int(1)), ..held };
        if mask.is_packed() { mask } else { self.resize(&mask, 8, true) }
    }

    /// An `i1` that fills its lane is ordered as LLVM orders it, signed or not.
    pub(super) fn compare(&mut self, predicate: Predicate, left: &Held, right: &Held) -> Held {
        let condition = match predicate {
            Predicate::Eq => IntCC::Equal,
            Predicate::Ne => IntCC::NotEqual,
            Predicate::Ugt => IntCC::UnsignedGreaterThan,
            Predicate::Uge => IntCC::UnsignedGreaterThanOrEqual,
            Predicate::Ult => IntCC::UnsignedLessThan,
            Predicate::Ule => IntCC::UnsignedLessThanOrEqual,
            Predicate::Sgt => IntCC::SignedGreaterThan,
            Predicate::Sge => IntCC::SignedGreaterThanOrEqual,
            Predicate::Slt => IntCC::SignedLessThan,
            Predicate::Sle => IntCC::SignedLessThanOrEqual,
        };
        let right = self.resize(right, left.width, true);
        let mask = self.map([left, &right], true, |this, [left, right]| {
            let (ty, truth) = (this.type_of(left), this.cursor.ins().icmp(condition, left, right));
            if ty.is_vector() { truth } else { this.cursor.ins().bmask(ty, truth) }
        });
        self.as_mask(mask)
    }

    /// The scalar in every lane of a packed amount, if that can be seen.
    fn uniform(&mut self, amount: Value) -> Option<clif::Value> {
        let held = self.held[amount.index()].clone();
        match &self.function[amount].op {
            _ if !held.is_packed() => None,
            Op::Const(constant) => Some(self.immediate(types::I32, constant.as_splat()?.bits()?)),
            Op::Shuffle(mask) => {
                let first = Some(pick(mask, 0)?);
                (1..held.ty.lanes())
                    .all(|lane| pick(mask, lane) == first)
                    .then(|| self.lane(&held, 0))
            }
            _ => None,
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &Held,
        right: &Held,
        source: Value,
    ) -> Result<Held> {
        use BinaryOp::*;
        let op = for_lanes(op, left)?;
        if matches!(op, Shl | LShr | AShr)
            && let Some(amount) = self.uniform(source)
        {
            return Ok(self.map([left], true, |this, [lanes]| this.operate(op, lanes, amount)));
        }
        let is_native = match op {
            Shl | LShr | AShr | UDiv | SDiv | URem | SRem => false,
            UAddSat | SAddSat | USubSat | SSubSat => left.width <= 16,
            Mul => left.width >= 16,
            _ => true,
        };
        let right = self.resize(right, left.width, true);
        Ok(self.map([left, &right], is_native, |this, [left, right]| this.operate(op, left, right)))
    }

    fn operate(&mut self, op: BinaryOp, left: clif::Value, right: clif::Value) -> clif::Value {
        use BinaryOp::*;
        let is_vector = self.type_of(left).is_vector();
        let ins = self.cursor.ins();
        match op {
            Add => ins.iadd(left, right),
            Sub => ins.isub(left, right),
            Mul => ins.imul(left, right),
            UDiv => ins.udiv(left, right),
            SDiv => ins.sdiv(left, right),
            URem => ins.urem(left, right),
            SRem => ins.srem(left, right),
            And => ins.band(left, right),
            Or => ins.bor(left, right),
            Xor => ins.bxor(left, right),
            Shl => ins.ishl(left, right),
            LShr => ins.ushr(left, right),
            AShr => ins.sshr(left, right),
            UMin => ins.umin(left, right),
            UMax => ins.umax(left, right),
            SMin => ins.smin(left, right),
            SMax => ins.smax(left, right),
            UAddSat if is_vector => ins.uadd_sat(left, right),
            SAddSat if is_vector => ins.sadd_sat(left, right),
            USubSat if is_vector => ins.usub_sat(left, right),
            SSubSat if is_vector => ins.ssub_sat(left, right),
            UAddSat | SAddSat | USubSat | SSubSat => self.saturate(op, left, right),
        }
    }

    fn saturate(&mut self, op: BinaryOp, left: clif::Value, right: clif::Value) -> clif::Value {
        let (ty, ins) = (self.type_of(left), self.cursor.ins());
        let (wrapped, overflows) = match op {
            BinaryOp::UAddSat => ins.uadd_overflow(left, right),
            BinaryOp::USubSat => ins.usub_overflow(left, right),
            BinaryOp::SAddSat => ins.sadd_overflow(left, right),
            _ => ins.ssub_overflow(left, right),
        };
        let bound = match op {
            BinaryOp::UAddSat => self.immediate(ty, u128::MAX),
            BinaryOp::USubSat => self.immediate(ty, 0),
            // A signed overflow goes past the bound on the left operand's side.
            _ => {
                let top = self.immediate(types::I32, u128::from(ty.bits() - 1));
                let sign = self.cursor.ins().sshr(left, top);
                let greatest = self.immediate(ty, (1 << (ty.bits() - 1)) - 1);
                self.cursor.ins().bxor(sign, greatest)
            }
        };
        self.cursor.ins().select(overflows, bound, wrapped)
    }

    pub(super) fn reduce(&mut self, op: BinaryOp, vector: &Held) -> Result<Held> {
        let (ty, op) = (vector.ty.lane_type(), for_lanes(op, vector)?);
        let fills_one_register =
            vector.is_packed() && vector.ty.lanes() == vector.lanes_per_register();
        let scalar = if vector.is_mask() && fills_one_register && op != BinaryOp::Xor {
            let truth = match op {
                BinaryOp::And => self.cursor.ins().vall_true(vector.registers[0]),
                _ => self.cursor.ins().vany_true(vector.registers[0]),
            };
            self.cursor.ins().bmask(types::I8, truth)
        } else {
            let first = self.lane(vector, 0);
            (1..vector.ty.lanes()).fold(first, |total, index| {
                let lane = self.lane(vector, index);
                self.operate(op, total, lane)
            })
        };
        Ok(Held {
            ty,
            width: width(ty),
            registers: vec![self.resize_scalar(scalar, width(ty), true)],
        })
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Held) -> Held {
        let is_native =
            matches!((op, operand.width), (UnaryOp::Abs { .. }, _) | (UnaryOp::CountOnes, 8));
        self.map([operand], is_native, |this, [lanes]| {
            let ins = this.cursor.ins();
            match op {
                UnaryOp::ByteSwap => ins.bswap(lanes),
                UnaryOp::BitReverse => ins.bitrev(lanes),
                UnaryOp::CountOnes => ins.popcnt(lanes),
                UnaryOp::Abs { .. } => ins.iabs(lanes),
                UnaryOp::LeadingZeros { .. } => ins.clz(lanes),
                UnaryOp::TrailingZeros { .. } => ins.ctz(lanes),
            }
        })
    }

    pub(super) fn funnel(
        &mut self,
        direction: Direction,
        operands: [&Held; 3],
        source: Value,
    ) -> Held {
        let uniform = self.uniform(source);
        self.map(operands, uniform.is_some(), |this, [high, low, amount]| {
            let amount = uniform.unwrap_or(amount);
            let is_rotate = operands[0].registers == operands[1].registers && uniform.is_none();
            let (kept, entering, away, toward) = match direction {
                Direction::Left if is_rotate => return this.cursor.ins().rotl(high, amount),
                Direction::Right if is_rotate => return this.cursor.ins().rotr(high, amount),
                Direction::Left => (high, low, BinaryOp::Shl, BinaryOp::LShr),
                Direction::Right => (low, high, BinaryOp::LShr, BinaryOp::Shl),
            };
            // Cranelift's amounts wrap, so the shift by `width - amount` is done as 1 and `!amount`.
            let (one, rest) = (this.immediate(types::I32, 1), this.cursor.ins().bnot(amount));
            let kept = this.operate(away, kept, amount);
            let entering = this.operate(toward, entering, one);
            let entering = this.operate(toward, entering, rest);
            this.cursor.ins().bor(kept, entering)
        })
    }
}

/// The operation that does `op` on lanes as they are held: on a mask, a bitwise one.
fn for_lanes(op: BinaryOp, held: &Held) -> Result<BinaryOp> {
    use BinaryOp::*;
    Ok(match op {
        _ if !held.is_mask() => op,
        Add | Sub | Xor => Xor,
        Mul | And | UMin | SMax => And,
        Or | UMax | SMin | UAddSat | SAddSat => Or,
        _ => return Err(unsupported(format!("{} of i1", op.name()))),
    })
}
