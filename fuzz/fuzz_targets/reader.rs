//! No text panics the reader, and what it reads survives printing.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("reader", bytes));
