//! One instruction, described once.

use crate::effect::Effect;

/// The register widths in which an instruction exists. Narrow is xmm or D; wide is ymm or Q.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Widths {
    Narrow,
    Wide,
    /// Both, and the narrow form gives the low half of what the wide form gives.
    Both,
    /// Both, with results that differ in the low half.
    Distinct,
}

/// A row of an instruction table.
#[derive(Debug)]
pub(crate) struct Row {
    /// The mnemonic, then a dot and a suffix if several rows share it.
    pub(crate) name: &'static str,
    pub(crate) effect: Effect,
    pub(crate) widths: Widths,
    /// The fixed bits of the encoding, in the form that the target's encoder reads.
    pub(crate) opcode: u32,
    /// How heavily it loads the vector ports. This breaks ties between sequences of equal cost.
    pub(crate) pressure: u8,
    /// The template of its intrinsic; see [`crate::back::intrinsics`].
    pub(crate) intrinsic: &'static str,
}

impl Row {
    pub(crate) const fn new(
        name: &'static str,
        effect: Effect,
        widths: Widths,
        opcode: u32,
        pressure: u8,
        intrinsic: &'static str,
    ) -> Self {
        Self { name, effect, widths, opcode, pressure, intrinsic }
    }

    pub(crate) fn mnemonic(&self) -> &'static str {
        self.name.split('.').next().unwrap_or(self.name)
    }

    /// Moves between registers are free; everything else costs one.
    pub(crate) fn cost(&self) -> u32 {
        u32::from(self.effect != Effect::Copy)
    }
}
