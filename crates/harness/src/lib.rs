//! Laneproof's pipeline: cases go through a subject, the oracle judges what comes out, and a failure
//! is reduced to a finding.
//!
//! A [`Harness`] drives the pipeline over many cases on all cores, and a [`Property`] over one case
//! at a time for a fuzzer or a property test. Most programs want the `laneproof` crate instead.

mod case;
mod coverage;
mod drivers;
mod error;
mod finding;
mod panics;
mod subject;
mod text;
mod triage;
mod verdict;

pub use coverage::Coverage;
pub use drivers::{
    CFlags, Campaign, Changed, EmulatorFaults, Event, Harness, Property, Reasons, Replayed, Row,
    Shard, Source, Summary, Tally, replay,
};
pub use error::Error;
pub use finding::{
    Drawing, Finding, Fingerprint, Known, Rank, Record, Status, Stored, Tier, group_leaders,
    markdown, pass_of, printable, target_of,
};
pub use subject::{
    Builtin, Closure, Registers, Settings, Signature, Spec, ValuesFn, intrinsics, vscales,
};
pub use text::decode;
pub use triage::{Bucket, TriageOptions};
pub use verdict::{Change, Failure, Kind, Verdict};
