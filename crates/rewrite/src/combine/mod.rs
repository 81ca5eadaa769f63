//! Shuffles merged with each other and moved across their neighbours. Freeze is a barrier.

pub(crate) mod bitcasts;
pub(crate) mod elements;
pub(crate) mod intrinsics;
pub(crate) mod lane_wise;
pub(crate) mod shuffles;
