//! Freeze in a proof. The replacement's choices are arbitrary, so it is traced first; the source then
//! makes choices of its own that are meant to match. Any legal choice is sound, however it was guessed.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::conditions::Causes;
use super::terms::{Base, Kind, Sym, SymLane, Terms, Undefness};

/// The most pairs of terms that are compared, for one lane, to guess the source's choices.
const MAX_GUESSING: usize = 256;

/// The replacement's freezes of one value.
#[derive(Default)]
struct Instances {
    /// What each gave, and when its operand was poison.
    frozen: SmallVec<[SymLane; 2]>,
    /// How many freezes of the value the source has met.
    taken: usize,
}

#[derive(Default)]
pub(super) struct Freezes {
    by_value: FxHashMap<Sym, Instances>,
    /// The inputs whose bits stand for a choice of the replacement.
    spoken_for: FxHashSet<u32>,
    /// What the replacement's freezes of plain poison and undef gave, in order.
    arbitrary: Vec<Sym>,
    /// For each lane of each freeze in the source: its choice, where it has a free one.
    choices: Vec<Option<Sym>>,
    met: usize,
    /// Whether `choices` holds guesses, rather than being filled.
    is_guessed: bool,
}

impl Freezes {
    pub(super) fn clear(&mut self) {
        self.by_value.clear();
        self.by_value.shrink_to(256);
        self.spoken_for.clear();
        self.spoken_for.shrink_to(256);
        self.arbitrary.clear();
        self.choices.clear();
        (self.met, self.is_guessed) = (0, false);
    }

    pub(super) fn in_replacement(&mut self, terms: &mut Terms, lane: SymLane) -> Sym {
        if lane.poison == Sym::NEVER && lane.value.is_fixed() {
            return lane.value;
        }
        let mut fresh = || {
            let serial = terms.serial();
            terms.intern(Kind::Frozen, lane.value.width(), &[lane.value, serial, lane.poison])
        };
        if is_arbitrary(lane) {
            self.arbitrary.push(fresh());
            return self.arbitrary[self.arbitrary.len() - 1];
        }
        // The bits of a poison input mean nothing, so they can stand for the choice of one freeze.
        let input = lane.value.id() as u32;
        let is_input = lane.value
            == Sym::new(Base::Input, input, lane.value.width(), Undefness::Fixed)
            && lane.poison == Sym::new(Base::Input, input, 0, Undefness::Fixed);
        let value = if is_input && self.spoken_for.insert(input) { lane.value } else { fresh() };
        self.by_value.entry(lane.value).or_default().frozen.push(SymLane { value, ..lane });
        value
    }

    pub(super) fn in_source(
        &mut self,
        terms: &mut Terms,
        causes: &mut Causes,
        lane: SymLane,
    ) -> Sym {
        let ordinal = self.met;
        self.met += 1;
        if !self.is_guessed {
            self.choices.push(None);
        }
        if lane.poison == Sym::NEVER && lane.value.is_fixed() {
            return lane.value;
        }
        let width = lane.value.width();
        if is_arbitrary(lane) {
            return self.choice(terms, ordinal, width);
        }
        if let Some(instances) = self.by_value.get_mut(&lane.value) {
            let theirs = instances.frozen[instances.taken.min(instances.frozen.len() - 1)];
            instances.taken += 1;
            if causes.implies(terms, theirs.poison, lane.poison).is_ok() {
                return theirs.value;
            }
        }
        if lane.value.is_fixed() {
            return lane.value;
        }
        let choice = self.choice(terms, ordinal, width);
        let settled = terms.joined(|runs, terms| {
            let mut offset = 0;
            for run in terms.runs(lane.value) {
                match run.base() {
                    Base::Undef => runs.push_slice(terms, choice, offset, run.width()),
                    _ => runs.push(terms, run),
                }
                offset += run.width();
            }
        });
        if settled.is_fixed() {
            return settled;
        }
        let serial = terms.serial();
        terms.intern(Kind::Frozen, width, &[settled, serial])
    }

    fn choice(&mut self, terms: &mut Terms, ordinal: usize, width: u32) -> Sym {
        if !self.is_guessed {
            self.choices[ordinal] =
                Some(terms.intern(Kind::Choice, width, &[Sym::small(ordinal as u32, 32)]));
        }
        self.choices[ordinal].unwrap_or(Sym::small(0, width))
    }

    /// Replaces the source's free choices by guesses from the replacement's lanes, for a second trace.
    /// Returns whether there are any.
    pub(super) fn guess(
        &mut self,
        terms: &mut Terms,
        source: &[SymLane],
        replacement: &[SymLane],
    ) -> bool {
        if self.choices.iter().all(Option::is_none) {
            return false;
        }
        let mut in_order = self.arbitrary.iter();
        for choice in self.choices.iter_mut().flatten() {
            let theirs = in_order.next().filter(|it| it.width() == choice.width());
            *choice = theirs.copied().unwrap_or(Sym::small(0, choice.width()));
        }
        for (ours, theirs) in
            source.iter().zip(replacement).filter(|(ours, _)| ours.poison != Sym::ALWAYS)
        {
            let mut pending = vec![(ours.value, theirs.value)];
            for _ in 0..MAX_GUESSING {
                let Some((ours, theirs)) = pending.pop() else { break };
                self.align(terms, ours, theirs, &mut pending);
            }
        }
        self.by_value.values_mut().for_each(|instances| instances.taken = 0);
        (self.met, self.is_guessed) = (0, true);
        true
    }

    /// Guesses so that `ours` becomes `theirs`, or adds the pairs of parts that have to.
    fn align(&mut self, terms: &mut Terms, ours: Sym, theirs: Sym, pending: &mut Vec<(Sym, Sym)>) {
        if ours == theirs || ours.width() != theirs.width() || !theirs.is_fixed() {
            return;
        }
        match (terms.kind(ours), terms.kind(theirs)) {
            (Some(Kind::Join), _) => {
                let mut offset = 0;
                for run in terms.runs(ours) {
                    pending.push((run, terms.slice(theirs, offset, run.width())));
                    offset += run.width();
                }
            }
            (Some(Kind::Choice), _) => {
                let Some(old) = &mut self.choices[terms.arguments(ours)[0].id()] else { return };
                let part = if ours.is_inverted() { terms.not(theirs) } else { theirs };
                let width = if ours.is_repeated() { 1 } else { ours.width() };
                let end = ours.offset() + width;
                *old = terms.joined(|runs, terms| {
                    runs.push_slice(terms, *old, 0, ours.offset());
                    runs.push_slice(terms, part, 0, width);
                    runs.push_slice(terms, *old, end, old.width() - end);
                });
            }
            (_, Some(Kind::Frozen)) if terms.whole(theirs) == theirs => {
                pending.push((ours, terms.arguments(theirs)[0]))
            }
            (Some(kind), other) if other == Some(kind) => {
                // Operands are sorted, so those that both have may stand in different places.
                let (ours, theirs) = (terms.arguments(ours), terms.arguments(theirs));
                if ours.len().max(theirs.len()) <= MAX_GUESSING {
                    let only_theirs = theirs.iter().filter(|it| !ours.contains(it)).copied();
                    pending.extend(
                        ours.iter().filter(|it| !theirs.contains(it)).copied().zip(only_theirs),
                    );
                }
            }
            _ => {}
        }
    }
}

/// Whether a freeze of the lane can give any value at all.
fn is_arbitrary(lane: SymLane) -> bool {
    lane.poison == Sym::ALWAYS || lane.value.base() == Base::Undef
}
