//! Whether accesses overlap that alias metadata has promised apart.
//!
//! In a source that is undefined behaviour. LLVM speculates loads with their metadata, so in a replacement
//! only two stores are, and a load gives poison. That takes a second run, since the store may be later.

use std::ops::Range;

use super::Pointee;
use crate::program::{Class, Classes};
use crate::walk::{Step, Trap};

/// How many of the latest spans an access may extend.
const RECENT: usize = 4;

/// Some bytes of one allocation.
pub(super) type Span = (Pointee, Range<u64>);

/// The bytes that some loads have read, or some stores written.
#[derive(Clone, Default)]
pub(super) struct Log {
    spans: Vec<Span>,
    /// The spans before this are not extended.
    sealed: usize,
    /// A bit for each allocation, which some share.
    pointees: u64,
}

impl Log {
    #[inline]
    pub(super) fn add(&mut self, pointee: Pointee, bytes: Range<u64>) {
        let (Pointee::Object(index) | Pointee::Local(index)) = pointee;
        self.pointees |= 1 << (index % 64);
        let mut recent = self.spans[self.sealed..].iter_mut().rev().take(RECENT);
        match recent
            .find(|(own, it)| *own == pointee && it.start <= bytes.end && bytes.start <= it.end)
        {
            Some((_, it)) => *it = it.start.min(bytes.start)..it.end.max(bytes.end),
            None => self.spans.push((pointee, bytes)),
        }
    }

    /// The bytes that are in both, leaving out so many of the first spans of each.
    pub(super) fn shared(logs: [&Self; 2], skipped: [usize; 2]) -> Vec<Span> {
        let mut shared = Vec::new();
        if logs[0].pointees & logs[1].pointees == 0 {
            return shared;
        }
        let sides = (0..2)
            .flat_map(|side| logs[side].spans[skipped[side]..].iter().map(move |it| (it, side)));
        let mut all = Vec::from_iter(sides);
        all.sort_unstable_by_key(|((pointee, bytes), _)| (*pointee, bytes.start));
        for spans in all.chunk_by(|a, b| a.0.0 == b.0.0) {
            let mut ends = [0; 2];
            for &((pointee, bytes), side) in spans {
                let common = bytes.start..bytes.end.min(ends[1 - side]);
                shared.extend((!common.is_empty()).then_some((*pointee, common)));
                ends[side] = ends[side].max(bytes.end);
            }
        }
        shared
    }
}

#[derive(Default)]
pub(crate) struct Overlaps {
    /// The loads and the stores of each class.
    logs: Vec<[Log; 2]>,
    /// For each exclusion and each of its classes, the spans of an earlier instance of its scope.
    skipped: Vec<[[usize; 2]; 2]>,
    /// The bytes that a replacement's loads of a class have read against a promise.
    pub(super) found: Vec<(Class, Span)>,
    /// Those of an earlier run on the same input, which now give poison.
    pub(super) spoiled: Vec<(Class, Span)>,
}

impl Overlaps {
    pub(super) fn start(&mut self, classes: &Classes) {
        self.found.clear();
        self.skipped.clear();
        self.skipped.resize(classes.exclusions.len(), Default::default());
        self.logs.resize_with(
            if classes.exclusions.is_empty() { 0 } else { classes.count() },
            Default::default,
        );
        for log in self.logs.iter_mut().flatten() {
            log.spans.clear();
            (log.sealed, log.pointees) = (0, 0);
        }
    }

    #[inline]
    pub(super) fn note(&mut self, class: Class, (pointee, bytes): Span, is_store: bool) {
        self.logs[usize::from(class)][usize::from(is_store)].add(pointee, bytes);
    }

    /// Checks an exclusion against the accesses since it was last checked.
    pub(super) fn settle(
        &mut self,
        classes: &Classes,
        exclusion: usize,
        is_replacement: bool,
    ) -> Step {
        let (pair, skipped) = (classes.exclusions[exclusion].classes, self.skipped[exclusion]);
        let logs = pair.map(|it| &self.logs[usize::from(it)]);
        for kinds in [[1, 1], [0, 1], [1, 0]] {
            let shared = Log::shared(
                [0, 1].map(|it| &logs[it][kinds[it]]),
                [0, 1].map(|it| skipped[it][kinds[it]]),
            );
            match kinds.iter().position(|&it| it == 0) {
                _ if shared.is_empty() => {}
                Some(loading) if is_replacement => {
                    self.found.extend(shared.into_iter().map(|it| (pair[loading], it)))
                }
                _ => return Err(Trap::Aliasing.into()),
            }
        }
        self.skipped[exclusion] = pair.map(|class| {
            self.logs[usize::from(class)].each_mut().map(|log| {
                log.sealed = log.spans.len();
                log.sealed
            })
        });
        Ok(())
    }

    /// Makes what the last run found give poison in the next, and says whether there is any.
    pub(crate) fn spoil_found(&mut self) -> bool {
        self.spoiled = std::mem::take(&mut self.found);
        !self.spoiled.is_empty()
    }

    pub(crate) fn forget_spoiled(&mut self) {
        self.spoiled.clear();
    }
}
