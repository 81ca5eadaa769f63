//! Drives opt, llc, C compilers and rustc over batches of functions.
//!
//! ```no_run
//! use laneproof_ir::Module;
//! use laneproof_llvm::{Compiler, Hangs, Options, Outcome, Unit};
//!
//! let llc = Compiler::new(&["llc-22".into(), "-mattr=+avx2".into()], Options::default())?;
//! let module = Module::parse(std::fs::read_to_string("shuffles.ll")?)?;
//! let units = Vec::from_iter(module.definitions().iter().map(Unit::written));
//! for outcome in llc.compile(&units, &|subset| module.extract(subset), Hangs::Confirm)? {
//!     if let Outcome::Crash(failure) = outcome {
//!         println!("{}", failure.signature);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alone;
mod batch;
mod blame;
mod call;
mod compiler;
mod diagnosis;
mod error;
mod explain;
mod failure;
mod flags;
mod harmless;
mod health;
mod invocation;
mod listing;
mod mismatch;
mod missing;
mod outcome;
mod output;
mod probe;
mod run;
mod source;
mod stamps;
mod tokens;
mod tool;
mod unit;
mod watch;

pub use alone::Declaration;
pub use call::{Executable, remembered};
pub use compiler::Compiler;
pub use error::CompilerError;
pub use failure::Failure;
pub use harmless::reaching_flag;
pub use invocation::Options;
pub use listing::without_noise;
pub use outcome::{Compiled, Optimized, Outcome};
pub use run::time_for;
pub use source::{Excerpt, Program, read_bitcode, read_c};
pub use tool::{Tool, programs_on_path, releases_on_path};
pub use unit::{Hangs, Unit};
