//! Lowers shuffles and funnel shifts to AVX2 and NEON.
