//! AVX2 and NEON code agree on every defined lane.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("avx2-neon", bytes));
