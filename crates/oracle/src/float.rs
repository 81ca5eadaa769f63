//! The little that the oracle knows about floats: their classes, and which operations can poison.

use laneproof_ir::{Element, Flags, FloatClasses, FloatOp};

use crate::scalar::{ones, sign_bit};

fn fraction_bits(element: Element) -> u32 {
    match element {
        Element::Half => 10,
        Element::BFloat => 7,
        Element::Float => 23,
        _ => 52,
    }
}

/// The bit that tells a quiet NaN from a signalling one.
pub(crate) fn quiet_bit(element: Element) -> u128 {
    sign_bit(fraction_bits(element))
}

/// Positive infinity, which is also the mask of the exponent.
pub(crate) fn infinity(element: Element) -> u128 {
    ones(element.bits() - 1) & !ones(fraction_bits(element))
}

/// The one class that a float belongs to.
pub(crate) fn class(element: Element, bits: u128) -> FloatClasses {
    let (exponent, fraction) = (bits & infinity(element), bits & ones(fraction_bits(element)));
    let by_sign =
        |positive, negative| if bits & sign_bit(element.bits()) == 0 { positive } else { negative };
    match (exponent, fraction) {
        (0, 0) => by_sign(FloatClasses::PZERO, FloatClasses::NZERO),
        (0, _) => by_sign(FloatClasses::PSUB, FloatClasses::NSUB),
        _ if exponent != infinity(element) => by_sign(FloatClasses::PNORM, FloatClasses::NNORM),
        (_, 0) => by_sign(FloatClasses::PINF, FloatClasses::NINF),
        _ if fraction & quiet_bit(element) != 0 => FloatClasses::QNAN,
        _ => FloatClasses::SNAN,
    }
}

/// The classes that these fast-math flags turn into poison.
pub(crate) fn forbidden_by(flags: Flags) -> FloatClasses {
    let mut classes = FloatClasses::empty();
    classes.set(FloatClasses::SNAN | FloatClasses::QNAN, flags.contains(Flags::NNAN));
    classes.set(FloatClasses::PINF | FloatClasses::NINF, flags.contains(Flags::NINF));
    classes
}

/// Whether some defined operands make `op` poison even without a flag.
pub(crate) fn is_partial(op: FloatOp) -> bool {
    matches!(op, FloatOp::ToSigned | FloatOp::ToUnsigned)
}

/// The flags that can make a float operation poison.
pub(crate) const POISON_FLAGS: Flags = Flags::NNAN.union(Flags::NINF).union(Flags::NNEG);
