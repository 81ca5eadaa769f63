//! Commute, compose, widen and narrow keep a mask's lanes.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("mask", bytes));
