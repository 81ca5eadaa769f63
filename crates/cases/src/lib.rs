//! Generates, mutates and reduces vector functions.
