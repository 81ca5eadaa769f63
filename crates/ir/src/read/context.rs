//! What the definitions of one file share.

use rustc_hash::FxHashMap;

use super::Outline;
use super::cursor::Cursor;
use super::header::Header;
use crate::Unsupported;

pub(super) struct Context<'a> {
    pub(super) text: &'a str,
    pub(super) outline: &'a Outline,
    /// The header of each declared function, by its item.
    pub(super) declarations: FxHashMap<usize, Result<Header<'a>, Unsupported>>,
}

impl<'a> Context<'a> {
    pub(super) fn cursor_on(&self, item: usize) -> Cursor<'a> {
        let span = &self.outline.items[item].span;
        Cursor::new(&self.text[..span.end], span.start)
    }
}
