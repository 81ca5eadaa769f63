//! How values lie in Cranelift's registers.

use cranelift_codegen::ir as clif;
use laneproof_ir::Type;

use crate::error::{Result, unsupported};

const MOST_LANES: usize = 256;

/// A value in registers. Lanes past its length hold anything.
#[derive(Clone, Debug)]
pub(super) struct Held {
    pub(super) ty: Type,
    /// The bits of a lane in the registers. An `i1` fills a lane of any width with its bit.
    pub(super) width: u32,
    pub(super) registers: Vec<clif::Value>,
}

impl Held {
    pub(super) fn nothing() -> Self {
        Self { ty: Type::VOID, width: 8, registers: Vec::new() }
    }

    pub(super) fn is_mask(&self) -> bool {
        self.ty.lane_bits() == 1
    }

    /// Whether the registers are vectors, and not one scalar for each lane.
    pub(super) fn is_packed(&self) -> bool {
        register_type(self.ty, self.width).is_vector()
    }

    pub(super) fn lanes_per_register(&self) -> usize {
        register_type(self.ty, self.width).lane_count() as usize
    }
}

pub(super) fn check(ty: Type) -> Result<()> {
    if !matches!(ty.lane_bits(), 0 | 1 | 8 | 16 | 32 | 64 | 128) {
        return Err(unsupported(format!("lanes of {}", ty.element())));
    }
    if ty.lanes() > MOST_LANES {
        return Err(unsupported(format!("more than {MOST_LANES} lanes")));
    }
    Ok(())
}

/// The width that a new value of this type gets.
pub(super) fn width(ty: Type) -> u32 {
    ty.lane_bits().max(8)
}

pub(super) fn int(width: u32) -> clif::Type {
    clif::Type::int(width as u16).expect("widths are checked before translation")
}

pub(super) fn register_type(ty: Type, width: u32) -> clif::Type {
    let lanes = if ty.is_vector() { 128 / width } else { 1 };
    int(width).by(lanes).expect("128 bits make a vector")
}
