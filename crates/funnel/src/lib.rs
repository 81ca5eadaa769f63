//! Funnel shifts and rotates at any width, and each instruction set's variant.
