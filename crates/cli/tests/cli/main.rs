//! The command line, as scripts and people use it.

mod blame;
mod broken_tools;
mod browser;
mod c_input;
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
mod page;
mod planted;
mod run_lines;
mod send;
mod sources;
mod summaries;
mod support;
mod targets;
mod tools;
mod workflows;
