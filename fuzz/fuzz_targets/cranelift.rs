//! Cranelift's x86-64 and AArch64 code gives the oracle's lanes.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("cranelift", bytes));
