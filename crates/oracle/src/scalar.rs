//! What each integer operation does to defined lanes. Everything else in the crate builds on this.

use laneproof_ir::{
    BinaryOp, CastOp, Direction, Flags, Intrinsic, Node, Op, Predicate, Traits, UnaryOp,
};

/// The lane of `width` bits that has them all set.
#[inline]
pub(crate) const fn ones(width: u32) -> u128 {
    match width {
        1..=64 => (u64::MAX >> (64 - width)) as u128,
        _ => u128::MAX.unbounded_shr(128_u32.saturating_sub(width)),
    }
}

/// The top bit of a lane of `width` bits.
#[inline]
pub(crate) const fn sign_bit(width: u32) -> u128 {
    if width <= 64 { (1_u64 << (width - 1)) as u128 } else { 1 << (width - 1) }
}

/// A lane of `width` bits, read as two's complement.
#[inline]
pub(crate) const fn signed(value: u128, width: u32) -> i128 {
    match width {
        ..=64 => ((((value as u64) << (64 - width)) as i64) >> (64 - width)) as i128,
        _ => ((value << (128 - width)) as i128) >> (128 - width),
    }
}

/// `value % width`, without a 128-bit division where none is needed.
#[inline]
fn remainder(value: u128, width: u32) -> u32 {
    match u64::try_from(value) {
        _ if width.is_power_of_two() => value as u32 & (width - 1),
        Ok(narrow) => (narrow % u64::from(width)) as u32,
        Err(_) => (value % u128::from(width)) as u32,
    }
}

/// An integer operation, without its types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Binary(BinaryOp),
    Unary(UnaryOp),
    Compare(Predicate),
    Cast(CastOp),
    Funnel(Direction),
    /// A lane-wise row. For one that reports overflow, this is the report.
    Intrinsic(Intrinsic),
}

/// An integer operation on one lane of each operand. Operands past its arity are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar {
    pub(crate) operation: Operation,
    pub(crate) flags: Flags,
    width: u8,
    result_width: u8,
}

impl Scalar {
    pub(crate) fn new(operation: Operation, width: u32, result_width: u32) -> Self {
        Self {
            operation,
            flags: Flags::empty(),
            width: width as u8,
            result_width: result_width as u8,
        }
    }

    pub(crate) fn binary(op: BinaryOp, width: u32) -> Self {
        Self::new(Operation::Binary(op), width, width)
    }

    /// What `node` does to each lane, if it is lane-wise integer arithmetic with one result.
    #[inline]
    pub(crate) fn of(node: &Node, operand_width: u32) -> Option<Self> {
        let operation = match node.op {
            Op::Binary(op) => Operation::Binary(op),
            Op::Unary(op) => Operation::Unary(op),
            Op::Compare(predicate) => Operation::Compare(predicate),
            Op::Cast(op) => Operation::Cast(op),
            Op::Funnel(direction) => Operation::Funnel(direction),
            Op::Intrinsic(it) if it.is(Traits::INT) && !it.is(Traits::OVERFLOW) => {
                Operation::Intrinsic(it)
            }
            _ => return None,
        };
        Some(Self::new(operation, operand_width, node.ty.lane_bits()).with_flags(node.flags))
    }

    pub(crate) fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// The same widths with another operation and other flags.
    #[inline(always)]
    pub(crate) fn of_kind(self, operation: Operation, flags: Flags) -> Self {
        Self { operation, flags, ..self }
    }

    #[inline]
    pub(crate) fn is_within_64_bits(self) -> bool {
        self.width.max(self.result_width) <= 64
    }

    /// Changes no width of 1 to 64 bits, but lets the compiler see that it is one.
    #[inline(always)]
    pub(crate) fn within_64_bits(self) -> Self {
        let narrow = |width: u8| width.wrapping_sub(1) % 64 + 1;
        Self { width: narrow(self.width), result_width: narrow(self.result_width), ..self }
    }

    /// The width of the operands.
    #[inline]
    pub(crate) fn width(self) -> u32 {
        self.width.into()
    }

    #[inline]
    pub(crate) fn result_width(self) -> u32 {
        self.result_width.into()
    }

    #[inline]
    pub(crate) fn arity(self) -> usize {
        match self.operation {
            Operation::Unary(_) | Operation::Cast(_) => 1,
            Operation::Binary(_) | Operation::Compare(_) => 2,
            Operation::Intrinsic(it) => it.row().arity().unwrap_or(2),
            Operation::Funnel(_) => 3,
        }
    }

    #[inline]
    pub(crate) fn divides(self) -> bool {
        matches!(self.operation, Operation::Binary(op) if op.divides())
    }

    #[inline]
    pub(crate) fn divides_signed(self) -> bool {
        matches!(self.operation, Operation::Binary(BinaryOp::SDiv | BinaryOp::SRem))
    }

    #[inline]
    pub(crate) fn shifts(self) -> bool {
        matches!(self.operation, Operation::Binary(op) if op.is(Traits::SHIFTS))
    }

    /// Whether some defined operands give poison even without a flag.
    #[inline]
    pub(crate) fn is_partial(self) -> bool {
        match self.operation {
            Operation::Unary(op) => op.poison_argument() == Some(true),
            Operation::Intrinsic(it) => it.is(Traits::SHIFTS),
            _ => self.shifts(),
        }
    }

    /// The result. It is arbitrary where the operation is poison or undefined behaviour.
    #[inline(always)]
    pub(crate) fn value(self, [a, b, c]: [u128; 3]) -> u128 {
        let width = self.width();
        let value = match self.operation {
            Operation::Binary(op) => binary(op, width, a, b),
            Operation::Unary(op) => unary(op, width, a),
            Operation::Compare(predicate) => compare(predicate, width, a, b).into(),
            Operation::Cast(CastOp::Trunc | CastOp::ZExt) => a,
            Operation::Cast(CastOp::SExt) => signed(a, width) as u128,
            Operation::Intrinsic(it) => intrinsic(it, width, [a, b, c]),
            Operation::Funnel(direction) => match (direction, remainder(c, width)) {
                (Direction::Left, 0) => a,
                (Direction::Right, 0) => b,
                (Direction::Left, amount) => a << amount | b >> (width - amount),
                (Direction::Right, amount) => a << (width - amount) | b >> amount,
            },
        };
        value & ones(self.result_width())
    }

    /// Whether these defined operands give poison.
    #[inline(always)]
    pub(crate) fn is_poison(self, [a, b, _]: [u128; 3]) -> bool {
        let out_of_domain = self.is_partial()
            && match self.operation {
                Operation::Unary(UnaryOp::Abs { .. }) => a == sign_bit(self.width()),
                Operation::Unary(_) => a == 0,
                _ => b >= self.width().into(),
            };
        out_of_domain || (!self.flags.is_empty() && self.breaks_flag(a, b))
    }

    /// Whether these defined operands are undefined behaviour.
    #[inline]
    pub(crate) fn traps(self, [a, b, _]: [u128; 3]) -> bool {
        let width = self.width();
        self.divides()
            && (b == 0 || (self.divides_signed() && a == sign_bit(width) && b == ones(width)))
    }

    #[inline(always)]
    fn breaks_flag(self, a: u128, b: u128) -> bool {
        use BinaryOp::*;
        let width = self.width();
        let result = self.value([a, b, 0]);
        let (sa, sb) = (signed(a, width), signed(b, width));
        let signed_result = signed(result, self.result_width());
        let has = |flag| self.flags.contains(flag);
        // A result wrapped if it is not the true one.
        let wrapped = |unsigned: Option<u128>, signed: Option<i128>| {
            (has(Flags::NUW) && unsigned != Some(result))
                || (has(Flags::NSW) && signed != Some(signed_result))
        };
        match self.operation {
            Operation::Binary(Add) => wrapped(a.checked_add(b), sa.checked_add(sb)),
            Operation::Binary(Sub) => wrapped(a.checked_sub(b), sa.checked_sub(sb)),
            Operation::Binary(Mul) => wrapped(a.checked_mul(b), sa.checked_mul(sb)),
            Operation::Binary(Shl) => {
                (has(Flags::NUW) && result >> b != a)
                    || (has(Flags::NSW) && signed_result >> b != sa)
            }
            Operation::Binary(LShr | AShr) => has(Flags::EXACT) && a & ones(b as u32) != 0,
            Operation::Binary(UDiv) => has(Flags::EXACT) && binary(URem, width, a, b) != 0,
            Operation::Binary(SDiv) => has(Flags::EXACT) && binary(SRem, width, a, b) != 0,
            Operation::Binary(Or) => has(Flags::DISJOINT) && a & b != 0,
            Operation::Cast(CastOp::Trunc) => wrapped(Some(a), Some(sa)),
            Operation::Cast(CastOp::ZExt) => has(Flags::NNEG) && sa < 0,
            Operation::Compare(_) => has(Flags::SAMESIGN) && (sa < 0) != (sb < 0),
            _ => false,
        }
    }
}

/// The result, with arbitrary bits above `width`.
#[inline(always)]
fn binary(op: BinaryOp, width: u32, a: u128, b: u128) -> u128 {
    use BinaryOp::*;
    let signed = |value| signed(value, width);
    let saturate =
        |value: i128| value.clamp(signed(sign_bit(width)), ones(width - 1) as i128) as u128;
    match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv | SDiv | URem | SRem if b == 0 => 0,
        UDiv => a / b,
        URem => a % b,
        SDiv => signed(a).wrapping_div(signed(b)) as u128,
        SRem => signed(a).wrapping_rem(signed(b)) as u128,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl | LShr | AShr if b >= width.into() => 0,
        Shl => a << b,
        LShr => a >> b,
        AShr => (signed(a) >> b) as u128,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => signed(a).min(signed(b)) as u128,
        SMax => signed(a).max(signed(b)) as u128,
        UAddSat => a.saturating_add(b).min(ones(width)),
        USubSat => a.saturating_sub(b),
        SAddSat => saturate(signed(a).saturating_add(signed(b))),
        SSubSat => saturate(signed(a).saturating_sub(signed(b))),
    }
}

/// The operation whose result an intrinsic gives before it reports overflow, and the flag that
/// rules that overflow out.
pub(crate) fn checked_by(intrinsic: Intrinsic) -> Option<(BinaryOp, Flags)> {
    Some(match intrinsic {
        Intrinsic::SAddWithOverflow => (BinaryOp::Add, Flags::NSW),
        Intrinsic::UAddWithOverflow => (BinaryOp::Add, Flags::NUW),
        Intrinsic::SSubWithOverflow => (BinaryOp::Sub, Flags::NSW),
        Intrinsic::USubWithOverflow => (BinaryOp::Sub, Flags::NUW),
        Intrinsic::SMulWithOverflow => (BinaryOp::Mul, Flags::NSW),
        Intrinsic::UMulWithOverflow => (BinaryOp::Mul, Flags::NUW),
        _ => return None,
    })
}

#[inline(never)]
fn intrinsic(intrinsic: Intrinsic, width: u32, [a, b, _]: [u128; 3]) -> u128 {
    let breaks = |(op, flag)| Scalar::binary(op, width).with_flags(flag).is_poison([a, b, 0]);
    match intrinsic {
        Intrinsic::UCmp => a.cmp(&b) as u128,
        Intrinsic::SCmp => signed(a, width).cmp(&signed(b, width)) as u128,
        Intrinsic::UShlSat if breaks((BinaryOp::Shl, Flags::NUW)) => ones(width),
        Intrinsic::SShlSat if breaks((BinaryOp::Shl, Flags::NSW)) => {
            ones(width - 1) + (a >> (width - 1))
        }
        Intrinsic::UShlSat | Intrinsic::SShlSat => a << b,
        _ => checked_by(intrinsic).is_some_and(breaks).into(),
    }
}

fn unary(op: UnaryOp, width: u32, a: u128) -> u128 {
    match op {
        UnaryOp::ByteSwap => a.swap_bytes() >> (128 - width),
        UnaryOp::BitReverse => a.reverse_bits() >> (128 - width),
        UnaryOp::CountOnes => a.count_ones().into(),
        UnaryOp::Abs { .. } => signed(a, width).unsigned_abs(),
        UnaryOp::LeadingZeros { .. } => (a.leading_zeros() - (128 - width)).into(),
        UnaryOp::TrailingZeros { .. } => a.trailing_zeros().min(width).into(),
    }
}

#[inline(always)]
fn compare(predicate: Predicate, width: u32, a: u128, b: u128) -> bool {
    match predicate {
        Predicate::Eq => a == b,
        Predicate::Ne => a != b,
        Predicate::Ugt => a > b,
        Predicate::Uge => a >= b,
        Predicate::Ult => a < b,
        Predicate::Ule => a <= b,
        Predicate::Sgt => signed(a, width) > signed(b, width),
        Predicate::Sge => signed(a, width) >= signed(b, width),
        Predicate::Slt => signed(a, width) < signed(b, width),
        Predicate::Sle => signed(a, width) <= signed(b, width),
    }
}
