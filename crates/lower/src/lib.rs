//! Lowers shuffles and funnel shifts to AVX2 and NEON.
//!
//! Data movement is flattened into one map from result bytes to source bytes, so the code depends
//! on what a function does and not on how it is spelled. Instructions are selected from that map.
//!
//! ```
//! use laneproof_ir::Function;
//! use laneproof_lower::{Budget, Target, lower};
//!
//! let function: Function = "
//!     define <4 x i64> @f(<4 x i64> %a, <4 x i64> %b) {
//!       %r = shufflevector <4 x i64> %a, <4 x i64> %b, <4 x i32> <i32 6, i32 3, i32 0, i32 5>
//!       ret <4 x i64> %r
//!     }"
//! .parse()?;
//! let lowered = lower(&function, Target::Avx2, Budget::Full)?;
//! assert_eq!(lowered.cost(), 2);
//! assert!(lowered.mnemonics().eq(["vpblendd", "vpermq"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod avx2;
mod back;
mod cost;
mod dialect;
mod effect;
mod error;
mod front;
mod graph;
mod isa;
mod lowered;
mod model;
mod neon;
mod row;
mod select;
mod target;
#[cfg(test)]
mod tests;

use laneproof_ir::Function;

pub use cost::{AssemblyFunction, assembly_cost, assembly_functions};
pub use error::LowerError;
pub use lowered::Lowered;
pub use select::Budget;
pub use target::Target;

/// Lowers a function that [`Function::verify_straight_line`] accepts.
///
/// # Errors
/// Names the first thing in the function that is not lowered.
pub fn lower(function: &Function, target: Target, budget: Budget) -> Result<Lowered, LowerError> {
    let isa = target.isa();
    if function.name.is_empty() || function.name.contains(char::is_control) {
        return Err(LowerError::Name);
    }
    let signature = back::signature::Signature::of(function, isa)?;
    let mut selector = select::Selector::new(isa, budget, &signature);
    let results = front::translate(function, &signature, &mut selector)?;
    let schedule = back::schedule::Schedule::new(&selector.graph, &results, &signature);
    let code = back::allocate::allocate(function.name.clone(), isa, &schedule, &signature)?;
    Ok(Lowered::new(target, signature, schedule, code))
}
