//! The property that ties a variant's model to its conversions, for fuzzers and tests.

use core::fmt;

use crate::{Direction, Funnel, Operands, Variant};

/// An instruction and the generic shift that it was converted to or from disagree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{variant} {operands:x?} gives {}, but stands for {}", ShownResult(*.found), Meaning(*.generic))]
#[non_exhaustive]
pub struct Mismatch {
    /// The instruction's name.
    pub variant: &'static str,
    /// What the instruction was given.
    pub operands: Operands,
    /// What its model gave.
    pub found: Option<u64>,
    /// The shift that it should have done.
    pub generic: Option<Funnel>,
}

impl Variant {
    /// Checks both conversions against the model: from these operands to a generic shift, and from
    /// the generic shifts and rotates of the same three numbers to operands.
    #[expect(clippy::result_large_err, reason = "there is no allocator to box it with")]
    pub fn check(&self, operands: Operands) -> Result<(), Mismatch> {
        self.compare(operands, self.to_generic(operands))?;
        let Operands { first, second, count } = operands;
        for direction in [Direction::Left, Direction::Right] {
            for low in [second, first] {
                let [high, low, amount] = [first, low, count].map(u128::from);
                let funnel = Funnel { direction, width: self.width, high, low, amount };
                if let Some(converted) = self.operands_for(funnel) {
                    self.compare(converted, Some(funnel))?;
                }
            }
        }
        Ok(())
    }

    #[expect(clippy::result_large_err, reason = "there is no allocator to box it with")]
    fn compare(&self, operands: Operands, generic: Option<Funnel>) -> Result<(), Mismatch> {
        let found = self.run(operands);
        if found == generic.map(Funnel::value) {
            return Ok(());
        }
        Err(Mismatch { variant: self.name, operands, found: found.map(|it| it as u64), generic })
    }
}

struct ShownResult(Option<u64>);

impl fmt::Display for ShownResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(value) => write!(f, "{value:#x}"),
            None => f.write_str("no defined result"),
        }
    }
}

struct Meaning(Option<Funnel>);

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(funnel) => write!(f, "{funnel} = {:#x}", funnel.value()),
            None => f.write_str("no generic shift"),
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::string::ToString;

    use super::*;
    use crate::variant::{Count, Sources};

    const SAMPLE: Operands = Operands { first: 0x1122_3344, second: 0xaabb_ccdd, count: 40 };

    fn failure(variant: Variant, operands: Operands) -> std::string::String {
        variant.check(operands).unwrap_err().to_string()
    }

    #[test]
    fn ptx_operands_in_llvms_order_are_caught() {
        let right = *Variant::named("ptx.shf.l.wrap.32").unwrap();
        assert_eq!(right.check(SAMPLE), Ok(()));
        assert!(failure(Variant { sources: Sources::HighThenLow, ..right }, SAMPLE).ends_with(
            "gives 0xbbccdd11, but stands for fshl.i32(0x11223344, 0xaabbccdd, 8) = 0x223344aa"
        ));
    }

    #[test]
    fn clamp_taken_for_wrap_is_caught() {
        let right = *Variant::named("ptx.shf.r.clamp.32").unwrap();
        assert_eq!(right.check(SAMPLE), Ok(()));
        assert!(failure(Variant { count: Count::Wrapped, ..right }, SAMPLE).ends_with(
            "gives 0xaabbccdd, but stands for fshr.i32(0xaabbccdd, 0x11223344, 8) = 0xdd112233"
        ));
    }

    #[test]
    fn a_sixteen_bit_count_taken_modulo_sixteen_is_caught() {
        let wrong = Variant { count: Count::Wrapped, ..*Variant::named("x86.shld.16").unwrap() };
        assert!(failure(wrong, Operands { count: 17, ..SAMPLE }).contains("no defined result"));
    }

    #[test]
    fn a_wrong_conversion_from_the_generic_shift_is_caught() {
        // These operands are undefined by both accounts, so only the way back can fail.
        let wrong =
            Variant { direction: Direction::Left, ..*Variant::named("aarch64.extr.32").unwrap() };
        assert!(failure(wrong, SAMPLE).contains("fshl.i32(0x11223344, 0xaabbccdd, 40)"));
    }
}
