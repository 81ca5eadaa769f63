//! Integer operations on one lane. The oracle has its own, so that each checks the other.

use laneproof_funnel::Width;
use laneproof_ir::{BinaryOp, CastOp, Direction, Flags, Lane, Node, Op, Predicate, Type, UnaryOp};

/// The integers of one width. Its operations give `None` for poison.
#[derive(Clone, Copy)]
pub(super) struct Integers(Width);

impl Integers {
    pub(super) fn of(ty: Type) -> Option<Self> {
        Width::new(ty.lane_bits()).map(Self)
    }

    /// A value that the lane can have, or `None` for poison.
    pub(super) fn value_of(lane: Lane) -> Option<u128> {
        (lane != Lane::Poison).then(|| lane.bits().unwrap_or(0))
    }

    /// One lane of `node` from its operands' lanes, or `None` for undefined behaviour.
    pub(super) fn evaluate(self, node: &Node, lanes: [Lane; 3]) -> Option<Lane> {
        let values = lanes.map(Self::value_of);
        if matches!(node.op, Op::Binary(op) if self.divides_badly(op, values[0], values[1])) {
            return None;
        }
        let [Some(x), Some(y), Some(z)] = values else { return Some(Lane::Poison) };
        let result = match node.op {
            Op::Binary(op) => self.binary(op, node.flags, x, y),
            Op::Compare(predicate) => self.compare(predicate, node.flags, x, y),
            Op::Cast(op) => self.cast(op, node.flags, Self::of(node.ty)?, x),
            Op::Unary(op) => self.unary(op, x),
            Op::Funnel(Direction::Left) => Some(self.0.fshl(x, y, z)),
            Op::Funnel(Direction::Right) => Some(self.0.fshr(x, y, z)),
            _ => return None,
        };
        Some(result.map_or(Lane::Poison, Lane::Bits))
    }

    fn divides_badly(self, op: BinaryOp, dividend: Option<u128>, divisor: Option<u128>) -> bool {
        let overflows = matches!(op, BinaryOp::SDiv | BinaryOp::SRem)
            && divisor == Some(self.all_ones())
            && dividend.is_none_or(|dividend| self.signed(dividend) == self.least());
        op.divides() && (divisor.is_none_or(|divisor| divisor == 0) || overflows)
    }

    /// A division must not be one that [`Self::divides_badly`].
    pub(super) fn binary(self, op: BinaryOp, flags: Flags, x: u128, y: u128) -> Option<u128> {
        use BinaryOp::*;
        let (sx, sy) = (self.signed(x), self.signed(y));
        let keeps = |flag, holds: bool| (holds || !flags.contains(flag)).then_some(());
        let wrapping = |result: u128, unsigned: Option<u128>, signed: Option<i128>| {
            let result = self.0.truncate(result);
            keeps(Flags::NUW, unsigned == Some(result))?;
            keeps(Flags::NSW, signed == Some(self.signed(result))).map(|()| result)
        };
        let exact = |result: u128, lost: u128| keeps(Flags::EXACT, lost == 0).map(|()| result);
        let saturated = |result: i128| result.clamp(self.least(), !self.least()) as u128;
        let result = match op {
            Add => wrapping(x.wrapping_add(y), x.checked_add(y), sx.checked_add(sy))?,
            Sub => wrapping(x.wrapping_sub(y), x.checked_sub(y), sx.checked_sub(sy))?,
            Mul => wrapping(x.wrapping_mul(y), x.checked_mul(y), sx.checked_mul(sy))?,
            UDiv => exact(x / y, x % y)?,
            SDiv => exact((sx / sy) as u128, (sx % sy) as u128)?,
            URem => x % y,
            SRem => (sx % sy) as u128,
            And => x & y,
            Or => keeps(Flags::DISJOINT, x & y == 0).map(|()| x | y)?,
            Xor => x ^ y,
            Shl | LShr | AShr if y >= self.0.bits().into() => return None,
            Shl => {
                let result = self.0.truncate(x << y);
                keeps(Flags::NUW, result >> y == x)?;
                keeps(Flags::NSW, self.signed(result) >> y == sx).map(|()| result)?
            }
            LShr => exact(x >> y, x % (1 << y))?,
            AShr => exact((sx >> y) as u128, x % (1 << y))?,
            UMin => x.min(y),
            UMax => x.max(y),
            SMin => sx.min(sy) as u128,
            SMax => sx.max(sy) as u128,
            UAddSat => x.saturating_add(y).min(self.all_ones()),
            USubSat => x.saturating_sub(y),
            SAddSat => saturated(sx.saturating_add(sy)),
            SSubSat => saturated(sx.saturating_sub(sy)),
        };
        Some(self.0.truncate(result))
    }

    fn compare(self, predicate: Predicate, flags: Flags, x: u128, y: u128) -> Option<u128> {
        use Predicate::*;
        let (sx, sy) = (self.signed(x), self.signed(y));
        let holds = match predicate {
            Eq => x == y,
            Ne => x != y,
            Ugt => x > y,
            Uge => x >= y,
            Ult => x < y,
            Ule => x <= y,
            Sgt => sx > sy,
            Sge => sx >= sy,
            Slt => sx < sy,
            Sle => sx <= sy,
        };
        (!flags.contains(Flags::SAMESIGN) || (sx < 0) == (sy < 0)).then_some(holds.into())
    }

    fn cast(self, op: CastOp, flags: Flags, to: Self, x: u128) -> Option<u128> {
        let result = to.0.truncate(if op == CastOp::SExt { self.signed(x) as u128 } else { x });
        let is_broken = flags.contains(Flags::NUW) && result != x
            || flags.contains(Flags::NSW) && to.signed(result) != self.signed(x)
            || flags.contains(Flags::NNEG) && self.signed(x) < 0;
        (!is_broken).then_some(result)
    }

    fn unary(self, op: UnaryOp, x: u128) -> Option<u128> {
        use UnaryOp::*;
        Some(match op {
            Abs { minimum_is_poison: true } if self.signed(x) == self.least() => return None,
            LeadingZeros { zero_is_poison: true } | TrailingZeros { zero_is_poison: true }
                if x == 0 =>
            {
                return None;
            }
            ByteSwap => x.swap_bytes() >> self.spare_bits(),
            BitReverse => x.reverse_bits() >> self.spare_bits(),
            CountOnes => x.count_ones().into(),
            Abs { .. } => self.signed(x).unsigned_abs(),
            LeadingZeros { .. } => (x.leading_zeros() - self.spare_bits()).into(),
            TrailingZeros { .. } => x.trailing_zeros().min(self.0.bits()).into(),
        })
    }

    fn spare_bits(self) -> u32 {
        128 - self.0.bits()
    }

    fn all_ones(self) -> u128 {
        self.0.truncate(u128::MAX)
    }

    fn signed(self, x: u128) -> i128 {
        (x << self.spare_bits()) as i128 >> self.spare_bits()
    }

    fn least(self) -> i128 {
        i128::MIN >> self.spare_bits()
    }
}
