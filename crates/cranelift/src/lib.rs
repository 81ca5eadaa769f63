//! Compiles vector functions with Cranelift, in this process.
//!
//! Everything is behind the feature `codegen`, which needs Rust 1.95 and minutes to build.
//!
//! A vector with 8- to 64-bit lanes lies in 128-bit registers, as many as it needs, and a vector of
//! `i1` is a mask in such lanes. An operation that Cranelift has only for scalars is done a lane at
//! a time. Other widths and float arithmetic are unsupported. Undef and poison become fixed values.
#![cfg(feature = "codegen")]

mod compile;
mod error;
mod translate;

pub use compile::{Code, Options, X86Level, clif, compile, compile_with, disassembly};
pub use error::CompileError;
