//! Tests of the lowering through its public interface.

mod costs;
mod funnel;
mod lanes;
mod linked;
mod refusals;
mod support;
