//! A loop refines its copy, and no run contradicts a proof about one.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("loops", bytes));
