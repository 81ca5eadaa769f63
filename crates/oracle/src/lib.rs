//! Decides whether one vector function keeps the lanes of another.
