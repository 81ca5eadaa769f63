//! No input contradicts a proof about integers, whether by terms, by all values or by the solver.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("proofs", bytes));
