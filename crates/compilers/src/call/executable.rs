//! A compiled function with all that a call of it needs.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use laneproof_cases::Case;
use laneproof_exec::{Abi, Code, FlagSlips, Image, Job, KeptVectors, Misrounding, Segment, Target};
use laneproof_ir::{Exceptions, Extension, FloatOp, Frame, Function, Node, Op};
use laneproof_oracle::Oracle;
use laneproof_pipeline::{Insight, Reason, Trials};

use super::helpers::Helper;
use super::signature::Signature;

/// Compiled code, ready for an [`Executor`](laneproof_exec::Executor).
///
/// Before blaming the function for a wrong result or a fault, ask [`fault_in_call`](crate::Compiler::fault_in_call).
#[derive(Clone, Debug)]
pub struct Executable {
    pub(super) image: Arc<Image>,
    pub(super) caller: u64,
    pub(super) callee: u64,
    pub(super) kept: KeptVectors,
    /// Whether it is held to the volatile and atomic accesses of its IR.
    pub(super) keeps_accesses: bool,
    pub(super) signature: Arc<Signature>,
    /// Those that it or its caller may use.
    pub(super) helpers: Vec<&'static Helper>,
    pub(super) vector_bits: RangeInclusive<u32>,
    pub(super) uses_scalable_vectors: bool,
    pub(super) computes_in_x87: bool,
    /// The globals that have another symbol than their name.
    pub(super) globals: Vec<(Box<str>, String)>,
    pub(super) flag_slips: FlagSlips,
    pub(super) misroundings: BTreeSet<Misrounding>,
}

impl Executable {
    /// The target of the code, whose byte order the source must be read in. A file's own
    /// `target triple` can make it differ from [`Compiler::target`](crate::Compiler::target).
    pub fn target(&self) -> &'static Target {
        self.image.target()
    }

    /// How it is called.
    pub fn abi(&self) -> Abi {
        self.signature.subtarget.abi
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

    /// What the usual emulator rounds wrongly in it.
    pub fn misroundings(&self) -> &BTreeSet<Misrounding> {
        &self.misroundings
    }

    /// What a run shows of it, as the code of `function`.
    fn insight(&self, function: &Function) -> Insight {
        let FlagSlips { mut spurious, mut lost } = self.flag_slips;
        // LangRef does not say that one which is out of range is invalid, and llc converts to a wider type.
        let converts =
            |it: &Node| matches!(it.op.plain(), Op::Float(FloatOp::ToSigned | FloatOp::ToUnsigned));
        let callees = function.symbols.as_ref().map(|_| function.reachable().functions);
        let mut all = callees.into_iter().flat_map(|it| it.into_values()).chain([function]);
        if all.any(|it| it.nodes.iter().any(converts)) {
            lost |= Exceptions::INVALID;
        }
        if self.helpers.iter().any(|it| it.has_floats()) {
            lost = Exceptions::all();
        }
        // Other results overflow or are inexact in x87's extra precision.
        if self.computes_in_x87 {
            (spurious, lost) = (Exceptions::all(), Exceptions::all());
        }
        Insight { target: Some(self.target()), spurious, lost, keeps_accesses: self.keeps_accesses }
    }

    /// The inputs on which it is run.
    pub(crate) fn trials<'a>(
        &self,
        oracle: &mut Oracle,
        source: (Case<'a>, &'a Function),
    ) -> Result<Trials<'a>, Reason> {
        let insight = self.insight(source.1);
        let trials = Trials::in_frame(oracle, source, self.frame().clone(), insight, |name| {
            self.global(name)
        })?;
        Ok(trials.through_caller(self.result_extension()))
    }

    /// Its entry, as the stub takes it. Those of one batch share their code.
    pub fn code(&self) -> Code<'_> {
        Code::Linked {
            image: &self.image,
            entry: self.caller,
            callee: self.callee,
            kept: self.kept,
        }
    }

    /// The job that calls it on each of these frames, with these segments for each or for none.
    pub fn job<'a>(&'a self, frames: &'a [u8], memory: &'a [Vec<Segment>]) -> Job<'a> {
        Job {
            code: self.code(),
            frames,
            frame_bytes: self.frame().bytes(),
            memory,
            conditions: &[],
        }
    }
}
