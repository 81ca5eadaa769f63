//! The subjects that need no outside program. Each is one file here and one row of [`Builtin`].

mod both_targets;
mod builtin;
#[cfg(feature = "cranelift")]
mod cranelift;
mod lowering;
mod rewrites;
mod warp;

pub use builtin::Builtin;
