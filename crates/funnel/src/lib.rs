//! Funnel shifts and rotates at any width, and each instruction set's variant.
//!
//! [`Width`] has the generic operations, which are LLVM's `fshl` and `fshr`. Instruction sets
//! disagree with them, and with each other, on direction, on operand order and on what a large
//! count means. Each [`Variant`] has a model of its own, and converts to and from a [`Funnel`].
//!
//! ```
//! use laneproof_funnel::{Direction, Funnel, Operands, Variant, Width};
//!
//! // The amount is a true remainder, not a mask.
//! let seven = Width::new(7).unwrap();
//! assert_eq!(seven.fshl(1, 0, 9), 4);
//!
//! // AArch64 shifts only right.
//! let (direction, width) = (Direction::Left, Width::W32);
//! let shift = Funnel { direction, width, high: 0x1122_3344, low: 0xaabb_ccdd, amount: 8 };
//! let extr = Variant::named("aarch64.extr.32").unwrap();
//! let operands = extr.operands_for(shift).unwrap();
//! assert_eq!(operands, Operands { first: 0x1122_3344, second: 0xaabb_ccdd, count: 24 });
//! assert_eq!(extr.run(operands), Some(0x2233_44aa));
//! ```

#![no_std]

mod check;
mod generic;
mod instructions;
mod variant;

pub use check::Mismatch;
pub use generic::{Direction, Funnel, Width};
pub use variant::{Operands, Variant};
