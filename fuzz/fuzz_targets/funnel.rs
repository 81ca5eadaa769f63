//! The funnel rules keep every lane, and each instruction set's variant converts both ways.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("funnel", bytes));
