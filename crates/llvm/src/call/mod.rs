//! Calls llc's output.
//!
//! The function stays as it was written. A caller for its signature loads the arguments from a
//! frame, calls through a pointer and stores the results. Callers are compiled apart and kept.

mod caller;
mod echo;
mod helpers;
mod lengths;
mod link;
mod signature;
mod soundness;
mod source;
mod support;
mod written;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use laneproof_exec::{Code, Image, Job, Segment, Target};
use laneproof_ir::{Extension, Frame};

use self::helpers::Helper;
pub(crate) use self::link::link;
use self::signature::Signature;
pub(crate) use self::source::Source;
pub(crate) use self::support::Support;
pub(crate) use self::written::{frame, link_written};
use crate::run::Limits;
use crate::{Compiler, CompilerError};

/// Compiled code, ready for an [`Executor`](laneproof_exec::Executor).
///
/// Before blaming the function for a wrong result or a fault, ask [`Compiler::fault_in_call`].
#[derive(Clone, Debug)]
pub struct Executable {
    image: Arc<Image>,
    caller: u64,
    callee: u64,
    signature: Arc<Signature>,
    /// Those that it or its caller may use.
    helpers: Vec<&'static Helper>,
    vector_bits: RangeInclusive<u32>,
    uses_scalable_vectors: bool,
    computes_in_x87: bool,
    /// The globals that have another symbol than their name.
    globals: Vec<(Box<str>, String)>,
    rounded_twice: Option<&'static str>,
}

impl Executable {
    /// The target of the code, whose byte order the source must be read in. A file's own
    /// `target triple` can make it differ from [`Compiler::target`].
    pub fn target(&self) -> &'static Target {
        self.image.target()
    }

    /// The layout of its calls. Use this, not [`Frame::of`] the function: odd widths are stored in
    /// whole bytes, and a pointer is an address of 64 bits. A scalable vector has room for the longest
    /// length, of which it takes the first lanes.
    pub fn frame(&self) -> &Frame {
        &self.signature.frame
    }

    /// How its result must be extended, if it promises that. The result's slot in the frame then has
    /// all the bits for which the target's calling convention keeps the promise.
    pub fn result_extension(&self) -> Option<Extension> {
        self.signature.prototype.extended_result().map(|(extension, _)| extension)
    }

    /// The addresses of a writable global. One that is only declared has up to 1 MiB.
    pub fn global(&self, name: &str) -> Option<Range<u64>> {
        let renamed = self.globals.iter().find(|it| *it.0 == *name);
        self.image.global(renamed.map_or(name, |it| &it.1))
    }

    /// The attributes that a caller of it needs, as LLVM spells them.
    pub fn attributes(&self) -> &str {
        &self.signature.prototype.attributes
    }

    /// The routines of a runtime library that it may call.
    pub fn helpers(&self) -> impl Iterator<Item = &str> {
        self.helpers.iter().map(|helper| helper.name.as_str())
    }

    /// The lengths of scalable vectors that llc's flags and the function's attributes allow.
    pub fn vector_bits(&self) -> RangeInclusive<u32> {
        self.vector_bits.clone()
    }

    /// Whether it or its caller has instructions whose effect depends on that length.
    pub fn uses_scalable_vectors(&self) -> bool {
        self.uses_scalable_vectors
    }

    /// Whether it may compute floats in x87's extra precision.
    pub fn computes_in_x87(&self) -> bool {
        self.computes_in_x87
    }

    /// An instruction of it with which the usual emulator rounds a wide integer twice.
    pub fn rounded_twice(&self) -> Option<&'static str> {
        self.rounded_twice
    }

    /// The job that calls it on each of these frames, with these segments for each or for none.
    /// Those of one batch share their code.
    pub fn job<'a>(&'a self, frames: &'a [u8], memory: &'a [Vec<Segment>]) -> Job<'a> {
        let code = Code::Linked { image: &self.image, entry: self.caller, callee: self.callee };
        Job { code, frames, frame_bytes: self.frame().bytes(), memory }
    }
}

impl Compiler {
    /// Machine IR, which starts with `module` as llc has read it.
    pub(crate) fn as_read(&self, module: &str) -> Result<String, CompilerError> {
        let stop = ["-stop-after=pre-isel-intrinsic-lowering"];
        let run = self.invocation.run(module, &stop, Limits::total(self.alone_limit()), false)?;
        Ok(String::from_utf8_lossy(&run.stdout).into_owned())
    }

    /// The `target datalayout` in which llc compiled this, whatever its module said. Finding that out
    /// takes one run for each triple.
    pub fn data_layout(&self, executable: &Executable) -> Result<Option<String>, CompilerError> {
        if let Some(dialect) = self.invocation.reader.map(|it| it.dialect) {
            let (order, bits) =
                (if executable.target().is_big_endian { 'E' } else { 'e' }, dialect.pointer_bits);
            return Ok(Some(format!("{order}-p:{bits}:{bits}")));
        }
        let preamble = &executable.signature.prototype.preamble;
        support::remembered(&self.support.layouts, Arc::clone(preamble), || {
            let output = self.as_read(preamble)?;
            let line = output.lines().find(|it| it.trim_start().starts_with("target datalayout"));
            Ok(line.and_then(|line| line.split('"').nth(1)).map(Into::into))
        })
    }
}
