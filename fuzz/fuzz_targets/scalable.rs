//! Scalable code refines its copy, and no run contradicts a proof about it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("scalable", bytes));
