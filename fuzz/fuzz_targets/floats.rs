//! The oracle's floats agree with this CPU, and its verdicts on float code are consistent.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("floats", bytes));
