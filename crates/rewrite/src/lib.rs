//! Reference rewrites of shuffles and funnel shifts.
