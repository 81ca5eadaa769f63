//! The expressions that compilers know an identity for. Each is written with near misses.

use laneproof_ir::{
    BinaryOp, CastOp, Direction, Element, FloatOp, Op, Predicate, Type, UnaryOp, Value,
};

use super::conversions::floats_like;
use super::lanewise::{bounded_amount, condition};
use crate::build::{Builder, fraction_bits};

/// An expression over one type and its conditions.
enum Term {
    Leaf(Leaf),
    Apply { op: Op, operands: &'static [Term] },
}

/// What stands for the same value throughout an expression. In the tables each has its name in lower case.
#[derive(Clone, Copy, PartialEq)]
enum Leaf {
    X,
    Y,
    Z,
    /// A condition.
    When,
    /// A variable amount below the width.
    N,
    /// Any constants.
    C,
    D,
    /// A constant without a zero.
    Divisor,
    /// A constant amount, the width less that, the bit at it, and ones below the width less it.
    K,
    Rest,
    Bit,
    Low,
    /// The width less one, and the sign bit.
    Top,
    Sign,
    Number(i8),
}

/// Operators are unsigned. Other integer operations are written as `(Name …)`, and those on floats as
/// `[Name …]`.
#[rustfmt::skip]
macro_rules! term {
    (@ $op:expr; $($operand:tt)*) => { Term::Apply { op: $op, operands: &[$(term!($operand)),*] } };
    (x) => { Term::Leaf(Leaf::X) };
    (y) => { Term::Leaf(Leaf::Y) };
    (z) => { Term::Leaf(Leaf::Z) };
    (when) => { Term::Leaf(Leaf::When) };
    (n) => { Term::Leaf(Leaf::N) };
    (c) => { Term::Leaf(Leaf::C) };
    (d) => { Term::Leaf(Leaf::D) };
    (divisor) => { Term::Leaf(Leaf::Divisor) };
    (k) => { Term::Leaf(Leaf::K) };
    (rest) => { Term::Leaf(Leaf::Rest) };
    (bit) => { Term::Leaf(Leaf::Bit) };
    (low) => { Term::Leaf(Leaf::Low) };
    (top) => { Term::Leaf(Leaf::Top) };
    (sign) => { Term::Leaf(Leaf::Sign) };
    ((- $number:literal)) => { Term::Leaf(Leaf::Number(-$number)) };
    ($number:literal) => { Term::Leaf(Leaf::Number($number)) };
    ((! $a:tt)) => { term!(($a ^ (-1))) };
    (($a:tt + $b:tt)) => { term!((Add $a $b)) };
    (($a:tt - $b:tt)) => { term!((Sub $a $b)) };
    (($a:tt * $b:tt)) => { term!((Mul $a $b)) };
    (($a:tt / $b:tt)) => { term!((UDiv $a $b)) };
    (($a:tt % $b:tt)) => { term!((URem $a $b)) };
    (($a:tt & $b:tt)) => { term!((And $a $b)) };
    (($a:tt | $b:tt)) => { term!((Or $a $b)) };
    (($a:tt ^ $b:tt)) => { term!((Xor $a $b)) };
    (($a:tt << $b:tt)) => { term!((Shl $a $b)) };
    (($a:tt >> $b:tt)) => { term!((LShr $a $b)) };
    (($a:tt == $b:tt)) => { term!(@ Op::Compare(Predicate::Eq); $a $b) };
    (($a:tt != $b:tt)) => { term!(@ Op::Compare(Predicate::Ne); $a $b) };
    (($a:tt < $b:tt)) => { term!(@ Op::Compare(Predicate::Ult); $a $b) };
    ((Slt $a:tt $b:tt)) => { term!(@ Op::Compare(Predicate::Slt); $a $b) };
    ((if $when:tt $yes:tt $no:tt)) => { term!(@ Op::Select; $when $yes $no) };
    ((Fshl $($operand:tt)*)) => { term!(@ Op::Funnel(Direction::Left); $($operand)*) };
    ((ZExt $a:tt)) => { term!(@ Op::Cast(CastOp::ZExt); $a) };
    ((SExt $a:tt)) => { term!(@ Op::Cast(CastOp::SExt); $a) };
    ((Abs $a:tt)) => { term!(@ Op::Unary(UnaryOp::Abs { minimum_is_poison: false }); $a) };
    ((Ctlz $a:tt)) => { term!(@ Op::Unary(UnaryOp::LeadingZeros { zero_is_poison: false }); $a) };
    ((Cttz $a:tt)) => { term!(@ Op::Unary(UnaryOp::TrailingZeros { zero_is_poison: false }); $a) };
    (($name:ident $a:tt)) => { term!(@ Op::Unary(UnaryOp::$name); $a) };
    (($name:ident $a:tt $b:tt)) => { term!(@ Op::Binary(BinaryOp::$name); $a $b) };
    ([$name:ident $($operand:tt)*]) => { term!(@ Op::Float(FloatOp::$name); $($operand)*) };
}

macro_rules! terms {
    ($($term:tt)*) => { &[$(term!($term)),*] };
}

#[rustfmt::skip]
const INTEGERS: &[Term] = terms! {
    // The lowest set bit, and masks up to a bit.
    (x & (x - 1))  (x & (0 - x))  (x ^ (x - 1))  ((!x) & (x - 1))  (y & (!(x ^ (x + (-1)))))  (x | (x + 1))
    ((y & x) & (x + (-1)))  (x & ((1 << n) - 1))  (x & (!((-1) << n)))  (x & ((-1) >> n))  ((x << n) >> n)
    (x ^ (1 << n))  (x & (!(1 << n)))  ((x >> n) & 1)  ((x >> k) & c)  ((x & c) >> k)  ((x + c) << k)
    // Counts.
    ((Ctlz x) ^ top)  (top - (Ctlz (x | 1)))  (c - ((Ctlz (x | 1)) ^ top))  ((Ctlz x) >> k)  ((Ctlz (x & bit)) >> k)
    (if (x == 0) c (Cttz x))  (if (x == 0) c (Ctlz x))  (CountOnes ((!x) & (x - 1)))  ((CountOnes x) & 1)  (x << (Cttz y))
    // Averages, and sums that saturate.
    ((x & y) + ((x ^ y) >> 1))  ((x | y) - ((x ^ y) >> 1))  ((x & y) + (AShr (x ^ y) 1))  ((x | y) - (AShr (x ^ y) 1))
    ((UMax x y) - y)  (x - (UMin x y))  ((UMax x c) - c)  ((UMin x (!y)) + y)  (if ((!x) < y) (-1) (x + y))
    (if (c < x) (x + (0 - c)) 0)  (if ((!c) < x) (-1) (x + c))  (if (Slt x 0) (x ^ sign) 0)  ((x ^ sign) & (AShr x top))
    ((SMax x y) - (SMin x y))  ((UMax x y) - (UMin x y))  ((x + (AShr x top)) ^ (AShr x top))  (0 - (Abs x))
    // Quotients and remainders.
    (x - ((x / (y | 1)) * (y | 1)))  (x - ((SDiv x divisor) * divisor))  ((x / divisor) + (x % divisor))  (x / (1 << n))
    (x / (bit << n))  (x % (1 << n))  (x / (if when bit 2))  (x / (if when divisor 1))  (SDiv (x * divisor) divisor)
    (x * (1 << n))  (x * (if when bit 1))  ((x * c) & low)  ((x * c) + (x * d))  ((x + c) * d)
    // Rotates whose shifts have been merged with their neighbours.
    ((x * (c << k)) | ((x * c) >> rest))  ((x + x) | (x >> top))  (((x << 1) << k) | ((x << 1) >> rest))
    (((x / divisor) << rest) | (x / (divisor << k)))  ((Fshl x y n) | (x << n))  ((Fshl x y k) | (y >> rest))
    // Carries and selects.
    (x + (ZExt (y < z)))  (x - (ZExt (y < z)))  ((x + y) + (ZExt ((x + y) < x)))  (x + (SExt (y == 0)))  ((x - y) - (ZExt (x < y)))
    (x + (if when y 0))  (x & (if when y (-1)))  (x * (if when y 1))  (x & (if when (x - 1) (-1)))  (x ^ (if when (x - 1) 0))
    (if when (x + 1) x)  (if when c d)  (c + (if when d 0))  (if (Slt x 0) c d)  (if ((x & bit) == 0) y z)  ((SExt when) | c)
    // Logic that can be regrouped.
    ((ByteSwap x) & (ByteSwap y))  (ByteSwap (x ^ (ByteSwap y)))  (ByteSwap (x << k))  (BitReverse ((BitReverse x) >> n))
    ((x << n) | (y << n))  ((x & y) | (x ^ y))  ((x | y) - (x & y))  ((!x) + y)  ((x - y) + (y - z))  ((x & c) | (y & (!c)))
    ((x ^ y) & (!(x & z)))  ((x + y) - (x | y))  (!(x + c))  ((x | c) & d)  (SMin (SMax x c) d)  (UMin (x + c) x)
};

#[rustfmt::skip]
const INTEGER_TESTS: &[Term] = terms! {
    // Divisibility, which has a lane for each kind of divisor.
    ((x % divisor) == 0)  ((SRem x divisor) == 0)  ((x % divisor) != 0)  ((SRem x divisor) != 0)  ((x % divisor) == 1)
    ((SRem x divisor) == 0)  ((x % divisor) == (c & 7))  (((x & bit) % divisor) == 0)  ((x % (1 << n)) == 0)
    // Powers of two, single bits, and parts that are equal.
    ((CountOnes x) == 1)  ((CountOnes x) < 2)  (1 < (CountOnes x))  ((x & (x - 1)) == 0)  ((x & (0 - x)) == x)
    ((x & (1 << n)) == 0)  (((c << n) & x) == 0)  (((c >> n) & x) != 0)  ((x & y) == y)  ((x | y) == x)  ((x >> k) == 0)
    ((x & low) == (x >> k))  ((x & (!(bit - 1))) == (x << k))  (x == (Fshl x x k))  ((Fshl x x n) == 0)  ((Fshl (x | y) x k) == 0)
    // Ranges and overflow.
    ((x == c) | (x == (0 - c)))  ((x == c) | (x == (c + 1)))  ((x != c) & (x != (c + bit)))  ((x == 0) | (x == (-1)))
    ((Abs x) == c)  ((x + bit) < (bit << 1))  ((AShr (x << k) k) == x)  ((x + y) < x)  (x < (x - y))  ((x ^ y) == x)
    ((x < z) & (y < z))  ((Slt x z) | (Slt y z))  ((x == y) & (z == c))  (Slt (x | y) 0)  ((x * c) == d)  ((UMin x y) == x)
};

#[rustfmt::skip]
const FLOATS: &[Term] = terms! {
    // Estimates and shared divisors.
    [Div 1 [Sqrt x]]  [Div y [Sqrt x]]  [Div x [Sqrt x]]  [Div z [Mul y [Sqrt x]]]  [Div z [Mul [Abs y] [Sqrt x]]]  [Sqrt x]
    [Mul [Sqrt x] [Sqrt x]]  [Div 1 x]  [Div x c]  [Div c x]  [Add [Div x z] [Div y z]]  [Div [Div x y] y]  [Div [Neg x] [Neg y]]
    // Products and sums that fuse.
    [Mul [Add x 1] y]  [Mul [Add x (-1)] y]  [Mul [Sub 1 x] y]  [Mul [Sub (-1) x] y]  [Mul [Sub x 1] y]  [Mul [Sub x (-1)] y]
    [Add [Mul x z] [Mul [Sub 1 z] y]]  [Add [Fma x y [Mul z z]] x]  [Sub [Fma x y [Mul z x]] y]  [Sub x [Fma y z [Mul x x]]]
    [Sub [Neg [Mul x y]] z]  [Sub z [Mul x y]]  [Sub [Mul x y] [Mul z x]]  [Add [Add [Mul x y] [Mul z y]] x]  [Neg [Fma x y [Neg z]]]
    [Fma x c [Mul x d]]  [Fma [Mul x c] d y]  [Fma x 1 y]  [Fma x (-1) y]  [Fma x c x]  [Fma x c [Neg x]]  [Fma [Neg x] [Neg y] z]
    // Constants and terms that meet.
    [Mul [Mul x c] d]  [Add [Add x c] d]  [Mul [Add x x] c]  [Add [Mul x c] x]  [Add [Mul x c] [Add x x]]  [Add [Add x x] x]
    [Add [Add x x] [Add x x]]  [Sub x [Add x y]]  [Sub [Add x y] x]  [Add x [Neg x]]  [Add x [Neg y]]  [Sub x [Neg y]]  [Add x [Mul y (-2)]]
    [Mul x 2]  [Mul x (-1)]  [Mul x 0]  [Sub 0 x]  [Sub x x]  [Mul [Neg x] [Neg y]]  [Neg [Sub x y]]  [Mul [Div x y] y]
    [Mul x (if [Ogt x 0] 1 (-1))]  [Add x (if when y 0)]  [Mul x (if when y 1)]  [MinNum [MinNum x c] d]  [CopySign [Abs x] [Neg y]]
};

#[rustfmt::skip]
const FLOAT_TESTS: &[Term] = terms! {
    ([Olt x z] & [Olt y z])  ([Ogt x z] | [Ogt y z])  ([Ord x 0] & [Ord y 0])  ([Uno x x] | [Olt x y])  ([Oeq x y] ^ [Olt z c])
    ([Olt x c] & [Ogt x d])  ([Oeq x c] | [Oeq x [Neg c]])  [Olt [Abs x] c]  [Olt [Sub x y] 0]  [Oeq [Floor x] x]  [Ogt [Neg x] [Neg y]]
};

/// One expression as it is written.
struct Instance {
    ty: Type,
    amount: u32,
    leaves: Vec<(Leaf, Value)>,
}

pub(super) fn value(b: &mut Builder, ty: Type) -> Option<Value> {
    write(b, ty, if ty.element().is_float() { FLOATS } else { INTEGERS })
}

pub(super) fn test(b: &mut Builder, ty: Type) -> Option<Value> {
    match b.dice.chance(15) {
        true => floats_like(b, ty, |_| true).and_then(|ty| write(b, ty, FLOAT_TESTS)),
        false => b
            .same_shape(ty, |it| it.is_int() && it.bits() > 1)
            .and_then(|ty| write(b, ty, INTEGER_TESTS)),
    }
}

fn write(b: &mut Builder, ty: Type, table: &'static [Term]) -> Option<Value> {
    let (term, width) = (b.dice.find(table.iter())?, ty.lane_bits());
    let any = b.dice.between(1, width as usize - 1) as u32;
    let amount =
        b.dice.pick(&[width / 2, width / 2, 8, width.ilog2(), any, any]).clamp(1, width - 1);
    let mut instance = Instance { ty, amount, leaves: vec![(Leaf::X, b.input(ty))] };
    let first = b.function.nodes.len();
    let value = instance.write(b, term)?;
    if ty.element().is_float() && b.dice.chance(70) {
        let flags = b.fast_math();
        b.relax(first, flags);
    }
    Some(value)
}

impl Instance {
    fn write(&mut self, b: &mut Builder, term: &Term) -> Option<Value> {
        let (op, operands) = match term {
            Term::Apply { op, operands } => (op, *operands),
            &Term::Leaf(leaf) => {
                if let Some(known) = self.leaves.iter().find(|it| it.0 == leaf) {
                    return Some(known.1);
                }
                let value = self.leaf(b, leaf)?;
                self.leaves.push((leaf, value));
                return Some(value);
            }
        };
        let mut values: Vec<_> =
            operands.iter().map(|it| self.write(b, it)).collect::<Option<_>>()?;
        let is_test =
            matches!(op, Op::Compare(_)) || matches!(op, Op::Float(it) if it.is_comparison());
        let ty = match op {
            _ if is_test => self.ty.with_element(Element::Int(1)),
            Op::Cast(_) => self.ty,
            Op::Unary(UnaryOp::ByteSwap) if !self.ty.lane_bits().is_multiple_of(16) => return None,
            _ => b.ty(values[values.len() - 1]),
        };
        let commutes = matches!(op, Op::Binary(it) if it.reduces())
            || matches!(op, Op::Float(FloatOp::Add | FloatOp::Mul));
        if commutes && b.function.constant(values[1]).is_none() && b.dice.chance(30) {
            values.swap(0, 1);
        }
        let op = if b.dice.chance(3) { b.sibling(op, ty) } else { op.clone() };
        // Back ends take a division by a variable apart lane by lane, which is slow and teaches little.
        let divides = matches!(op, Op::Binary(it) if it.divides());
        (!divides || ty.lanes() <= 8 || b.function.constant(values[1]).is_some()).then_some(())?;
        b.emit(op, ty, &values)
    }

    fn leaf(&self, b: &mut Builder, leaf: Leaf) -> Option<Value> {
        let (ty, amount, ones) = (self.ty, self.amount, self.ty.element().all_ones());
        let top = u128::from(ty.lane_bits() - 1);
        Some(match leaf {
            Leaf::X | Leaf::Y | Leaf::Z => b.partner(self.leaves[0].1),
            Leaf::When => condition(b, ty.with_element(Element::Int(1))),
            Leaf::N => bounded_amount(b, ty)?,
            Leaf::C | Leaf::D => b.constant(ty),
            Leaf::Divisor => b.constant_divisor(ty),
            Leaf::K => b.near(ty, amount.into(), top),
            Leaf::Rest => b.near(ty, (ty.lane_bits() - amount).into(), top),
            Leaf::Bit => b.splat(ty, 1 << amount),
            Leaf::Low => b.near(ty, ones >> amount, ones),
            Leaf::Top => b.near(ty, top, top),
            Leaf::Sign => b.near(ty, 1 << top, ones),
            Leaf::Number(number) if ty.element().is_float() => {
                b.splat(ty, small_float(ty.element(), number))
            }
            // These may be amounts or divisors, so they stay as they are.
            Leaf::Number(number @ 1..) => b.splat(ty, number as u128),
            Leaf::Number(number) => b.near(ty, number as u128 & ones, ones),
        })
    }
}

/// The bits of zero, or of plus or minus one or two.
fn small_float(element: Element, number: i8) -> u128 {
    let two = 1 << (element.bits() - 2);
    let magnitude =
        [0, two - (1 << fraction_bits(element)), two][usize::from(number.unsigned_abs())];
    magnitude | u128::from(number < 0) << (element.bits() - 1)
}
