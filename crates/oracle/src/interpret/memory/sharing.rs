//! The initial contents and the log of accesses of memory that threads share.

use std::ops::Range;

use laneproof_ir::Lane;

/// The byte at an offset in the buffer of a parameter.
pub(in crate::interpret) type Contents = Box<dyn Fn(usize, i64) -> u8 + Send + Sync>;

/// A load from a buffer, or a store to one.
#[derive(Clone, Debug)]
pub struct Access {
    /// The parameter that points to the buffer.
    pub param: usize,
    /// The offsets of the bytes.
    pub bytes: Range<i64>,
    /// Whether it writes them.
    pub is_store: bool,
}

/// What memory keeps for threads.
pub(in crate::interpret) struct Sharing {
    /// The parameter of each object, in ascending order.
    params: Vec<usize>,
    contents: Contents,
    pub(in crate::interpret) accesses: Vec<Access>,
}

impl Sharing {
    pub(in crate::interpret) fn new(params: Vec<usize>, contents: Contents) -> Self {
        Self { params, contents, accesses: Vec::new() }
    }

    pub(super) fn note(&mut self, object: usize, bytes: Range<i64>, is_store: bool) {
        self.accesses.push(Access { param: self.params[object], bytes, is_store });
    }

    pub(super) fn initial_byte(&self, object: usize, offset: i64) -> Lane {
        Lane::Bits((self.contents)(self.params[object], offset).into())
    }
}
