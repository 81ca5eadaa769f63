//! The register that holds a target's rounding mode and status flags.

use laneproof_float::Rounding::{self, *};
use laneproof_ir::Exceptions;

/// The word that a port's `exchange_floats` takes and gives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatRegister {
    /// Its value as a program starts.
    usual: u32,
    /// The modes, in the order of their numbers.
    modes: &'static [Rounding],
    /// The lowest bit of that number.
    mode_bit: u32,
    /// The bits for invalid, division by zero, overflow, underflow and inexact.
    flag_bits: [u32; 5],
}

impl FloatRegister {
    /// MXCSR
    pub(super) const X86: Self = Self {
        usual: 0x1f80,
        modes: &[NearestEven, Down, Up, TowardZero],
        mode_bit: 13,
        flag_bits: [0, 2, 3, 4, 5],
    };
    /// FPSCR
    pub(super) const ARM: Self = Self {
        usual: 0,
        modes: &[NearestEven, Up, Down, TowardZero],
        mode_bit: 22,
        flag_bits: [0, 1, 2, 3, 4],
    };
    /// The same with `LTPSIZE` at 4, which turns tail predication off.
    pub(super) const MVE: Self = Self { usual: 4 << 16, ..Self::ARM };
    /// `fcsr`
    pub(super) const RISCV: Self = Self {
        usual: 0,
        modes: &[NearestEven, TowardZero, Down, Up, NearestAway],
        mode_bit: 5,
        flag_bits: [4, 3, 2, 1, 0],
    };
    /// The low word of FPSCR.
    pub(super) const POWER: Self = Self {
        usual: 0,
        modes: &[NearestEven, TowardZero, Up, Down],
        mode_bit: 0,
        flag_bits: [29, 26, 28, 27, 25],
    };
    /// `fcsr0`
    pub(super) const LOONGARCH: Self =
        Self { mode_bit: 8, flag_bits: [20, 19, 18, 17, 16], ..Self::POWER };
    /// FPC
    pub(super) const Z: Self = Self { flag_bits: [23, 22, 21, 20, 19], ..Self::POWER };

    /// Its value with this mode and no flag, if it has the mode.
    pub(crate) fn set_to(self, mode: Rounding) -> Option<u32> {
        let number = self.modes.iter().position(|&it| it == mode)?;
        Some(self.usual | (number as u32) << self.mode_bit)
    }

    /// The flags that a value has set.
    pub(crate) fn raised(self, value: u32) -> Exceptions {
        let flags = Exceptions::all().iter().zip(self.flag_bits);
        flags.filter(|(_, bit)| value >> bit & 1 == 1).map(|(flag, _)| flag).collect()
    }
}
