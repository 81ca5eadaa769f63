//! Each pass keeps the lanes of the one before, and so does the lowering of the last.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("chain", bytes));
