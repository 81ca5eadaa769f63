//! Volatile and atomic accesses, which keep their number, order and width.

use std::fmt;
use std::ops::Range;

use laneproof_ir::AtomicOrdering;

use super::Pointee;
use super::overlaps::{Log, Span};
use crate::interpret::Cell;
use crate::program::Transfer;
use crate::walk::{Step, Trap};

/// One volatile or atomic access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OrderedAccess {
    /// The position of its object among those of the input, and its offset there. `None` for a local.
    pub place: Option<(usize, i64)>,
    /// Its width.
    pub bytes: u32,
    /// Whether it writes.
    pub is_store: bool,
    /// Whether it is volatile.
    pub is_volatile: bool,
    /// That of an atomic one.
    pub ordering: Option<AtomicOrdering>,
}

impl OrderedAccess {
    /// Whether `other` will do in its place.
    fn is_kept_by(&self, other: &Self) -> bool {
        (self.place, self.bytes, self.is_store) == (other.place, other.bytes, other.is_store)
            && self.is_volatile == other.is_volatile
            && self.ordering <= other.ordering
    }

    /// Those that can be told from outside, in order. Nothing orders an `unordered` access, and an atomic
    /// one may stand for its twin beside it.
    pub(crate) fn in_sequence(all: &[Self]) -> Vec<Self> {
        let is_seen = |it: &&Self| it.is_volatile || it.ordering > Some(AtomicOrdering::Unordered);
        let mut sequence = Vec::from_iter(all.iter().filter(is_seen).copied());
        sequence.dedup_by(|a, b| a == b && !a.is_volatile);
        sequence
    }

    /// The first position at which a replacement's accesses are not its source's, with what each has there.
    pub(crate) fn first_difference(
        source: &[Self],
        replacement: &[Self],
    ) -> Option<(usize, [Option<Self>; 2])> {
        let [source, replacement] = [source, replacement].map(Self::in_sequence);
        let pair = |at: usize| (at, [source.get(at).copied(), replacement.get(at).copied()]);
        let mut pairs = (0..source.len().max(replacement.len())).map(pair);
        pairs.find(|(_, [ours, theirs])| !ours.zip(*theirs).is_some_and(|(a, b)| a.is_kept_by(&b)))
    }
}

impl fmt::Display for OrderedAccess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ordering = match self.ordering {
            None => "",
            Some(AtomicOrdering::Unordered) => "plainly atomic ",
            Some(AtomicOrdering::Monotonic) => "monotonic ",
            Some(AtomicOrdering::Synchronizing) if self.is_store => "releasing ",
            Some(AtomicOrdering::Synchronizing) => "synchronizing ",
            Some(AtomicOrdering::Sequential) => "seq_cst ",
        };
        let volatile = if self.is_volatile { "volatile " } else { "" };
        let kind = if self.is_store { "store" } else { "load" };
        write!(f, "a {volatile}{ordering}{kind} of {} bytes", self.bytes)?;
        self.place.map_or(Ok(()), |(_, offset)| write!(f, " at offset {offset}"))
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) accesses: Vec<OrderedAccess>,
    /// The objects with an access that is not volatile.
    pub(in crate::interpret) mixed: Vec<usize>,
    /// The grains of all volatile stores.
    pub(in crate::interpret) stored: Vec<Cell>,
    /// How many of the accesses are volatile.
    pub(super) volatile: usize,
    atomic: Vec<Span>,
    plain: Log,
    /// The bytes that the source only accesses atomically, by address. Other threads may be writing them.
    racing: Vec<Range<u64>>,
}

impl Journal {
    pub(in crate::interpret) fn start(&mut self, racing: &[Range<u64>]) {
        *self = Self { racing: racing.into(), ..Self::default() };
    }

    pub(in crate::interpret) fn is_empty(&self) -> bool {
        self.racing.is_empty() && self.accesses.is_empty()
    }

    pub(super) fn note(
        &mut self,
        transfer: &Transfer,
        (span, offset): (Span, i64),
        is_store: bool,
    ) -> Step {
        let Transfer { bytes, is_volatile, ordering, .. } = *transfer;
        let place =
            if let Pointee::Object(object) = span.0 { Some((object, offset)) } else { None };
        if is_store && self.torn(transfer, &span.1).next().is_some() {
            return Err(Trap::Race.into());
        }
        self.volatile += usize::from(is_volatile);
        if let Some((object, _)) = place.filter(|it| !is_volatile && !self.mixed.contains(&it.0)) {
            self.mixed.push(object);
        }
        // No other thread can see a local.
        if is_volatile || ordering.is_some() && place.is_some() {
            self.accesses.push(OrderedAccess { place, bytes, is_store, is_volatile, ordering });
        }
        match ordering {
            _ if place.is_none() => {}
            Some(_) => self.atomic.push(span),
            None => self.plain.add(span.0, span.1),
        }
        Ok(())
    }

    /// The racing bytes that an access touches, but not whole and atomically.
    pub(super) fn torn(
        &self,
        transfer: &Transfer,
        bytes: &Range<u64>,
    ) -> impl Iterator<Item = &Range<u64>> {
        let later = self.racing[self.racing.partition_point(|it| it.end <= bytes.start)..].iter();
        let is_whole = |it: &Range<u64>| {
            transfer.ordering.is_some() && bytes.start <= it.start && it.end <= bytes.end
        };
        later.take_while(|it| it.start < bytes.end).filter(move |it| !is_whole(it))
    }

    /// The places that this run has only accessed atomically and at one width, in ascending order.
    pub(in crate::interpret) fn only_atomic(&mut self) -> Vec<Range<u64>> {
        let mut atomic = Log::default();
        self.atomic.iter().for_each(|(pointee, bytes)| atomic.add(*pointee, bytes.clone()));
        let mixed = Log::shared([&atomic, &self.plain], [0; 2]);
        let mut places = Vec::from_iter(self.atomic.drain(..).map(|it| it.1));
        places.sort_unstable_by_key(|it| (it.start, it.end));
        places.dedup();
        let meets = |a: &Range<u64>, b: &Range<u64>| a.start < b.end && b.start < a.end;
        let alone = places
            .chunk_by(meets)
            .filter_map(|it| if let [only] = it { Some(only.clone()) } else { None });
        alone.filter(|it| !mixed.iter().any(|(_, bytes)| meets(it, bytes))).collect()
    }
}
