//! Tests of the rewrite crate.

mod examples;
mod identities;
mod packed;
mod scale;
