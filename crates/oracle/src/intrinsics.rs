//! A target's intrinsic needs no model: the oracle's user runs it alone, and says what it gave.

use std::sync::Arc;

use laneproof_ir::TargetCall;

/// Gives the lanes of all results of one call from those of all its operands, or `None` if the run
/// failed.
pub type Evaluator = Arc<dyn Fn(&[u128]) -> Option<Vec<u128>> + Send + Sync>;

/// Evaluates the intrinsics of targets.
pub trait Intrinsics: Send + Sync {
    /// The way to evaluate `call`. There must be none unless its result is a function of its operands
    /// alone. The error completes "a call of @name, which".
    fn evaluator(&self, call: &TargetCall) -> Result<Evaluator, String>;
}
