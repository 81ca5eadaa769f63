//! The drivers of the pipeline: campaigns, files, sweeps, properties and replays.

mod campaign;
mod changed;
mod failures;
mod files;
mod harness;
mod pace;
mod property;
mod replay;
mod run_lines;
mod source;
mod summary;
mod trust;
mod worker;

pub use campaign::{Campaign, Shard};
pub use changed::Changed;

pub use harness::{Event, Harness, Row};
pub use property::Property;
pub use replay::{Replayed, replay};
pub use source::{CFlags, Source};
pub use summary::{EmulatorFaults, Reasons, Summary, Tally};
