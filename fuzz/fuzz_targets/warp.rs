//! CUDA's and HIP's lowerings agree with the warp model and the scalar oracle.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| laneproof::own::fuzz("warp", bytes));
