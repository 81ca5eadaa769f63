//! The combine rules keep every lane.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("combine", bytes));
