//! Funnel shifts and rotates. A rotate is a funnel shift whose halves are one value, and `w` is the
//! width of a lane.

pub(crate) mod amounts;
pub(crate) mod bytes;
pub(crate) mod directions;
pub(crate) mod idioms;
pub(crate) mod rotates;
mod shift;
pub(crate) mod shifts;
