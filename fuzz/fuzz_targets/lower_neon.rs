//! NEON code gives the oracle's lanes, and the model agrees with the hardware.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("lower-neon", bytes));
