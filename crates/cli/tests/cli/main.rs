//! The command line, as scripts and people use it.

mod broken_tools;
mod campaigns;
mod compilers;
mod contract;
mod files;
mod findings;
mod gates;
mod github;
mod intrinsics;
mod kernels;
mod live_bugs;
mod planted;
mod send;
mod support;
mod targets;
mod tools;
mod workflows;
