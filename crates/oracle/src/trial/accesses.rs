//! Holds the accesses of machine code against its source's volatile and atomic ones.
//!
//! Code may do as it likes with plain accesses, may split a volatile one of a type that the target lacks,
//! and may make a loop of an atomic one. So each rule asks only what none of those can explain.

use std::ops::Range;

use laneproof_ir::{Node, Op};

use super::Trial;
use crate::OrderedAccess;
use crate::interpret::Outputs;
use crate::program::{Program, Uses};

/// One load or store of machine code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeenAccess {
    /// The position of its object among those of the input.
    pub object: usize,
    /// Its bytes there.
    pub offsets: Range<i64>,
    /// Whether it writes.
    pub is_store: bool,
}

/// What some code's accesses say of the source's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kept {
    /// They are the same in number, width and order.
    Exactly,
    /// They differ, in a way that may be allowed.
    Perhaps,
    /// They do not keep them, as this says.
    Not(String),
}

/// The volatile and atomic accesses of one run, with what else the rules need.
#[derive(Clone, Debug)]
pub(super) struct Ordered {
    pub(super) accesses: Vec<OrderedAccess>,
    /// The objects with an access that is not volatile.
    mixed: Vec<usize>,
    /// Whether code may load what this run does not: a plain load of a branch that is not taken.
    may_speculate: bool,
    /// The widths at which a volatile access is surely of a type that the target has.
    whole_bytes: Vec<u32>,
}

impl Ordered {
    pub(super) fn of(source: Program<'_>, outputs: &Outputs) -> Self {
        let mut whole_bytes = vec![1, 2, 4, 8];
        whole_bytes.retain(|it| 8 * it <= source.interface.pointer_bits);
        let (callees, mut may_speculate) = (source.function.reachable().functions, false);
        for function in callees.into_values().chain([source.function]) {
            let is_plain_load = |it: &Node| matches!(it.op, Op::Load(_)) && !it.is_ordered();
            may_speculate |= source.uses(Uses::BLOCKS) && function.nodes.iter().any(is_plain_load);
            for node in function.nodes.iter().filter(|it| it.is_ordered()) {
                let is_store = matches!(node.op, Op::Store(_));
                let ty = if is_store { function[node.operands[0]].ty } else { node.ty };
                let ty = function.sized(ty);
                if ty.is_vector() || !ty.lane_bits().is_power_of_two() {
                    whole_bytes.retain(|&it| it as usize != ty.bytes());
                }
            }
        }
        let (accesses, mixed) = (outputs.ordered.clone(), outputs.mixed.clone());
        Self { accesses, mixed, may_speculate, whole_bytes }
    }

    /// Whether only these accesses can explain one of code's to an object, and none can be widened.
    fn is_all_known(&self, object: usize, is_store: bool) -> bool {
        let mut own = self.accesses.iter().filter(|it| it.place.is_some_and(|it| it.0 == object));
        !self.mixed.contains(&object)
            && (is_store || !self.may_speculate)
            && own.all(|it| it.ordering.is_none() && it.bytes.is_power_of_two())
    }
}

impl SeenAccess {
    fn of(access: &OrderedAccess) -> Option<Self> {
        let (object, offset) = access.place?;
        let offsets = offset..offset + i64::from(access.bytes);
        Some(Self { object, offsets, is_store: access.is_store })
    }

    fn meets(&self, other: &Self) -> bool {
        (self.object, self.is_store) == (other.object, other.is_store)
            && self.offsets.start < other.offsets.end
            && other.offsets.start < self.offsets.end
    }
}

impl Trial {
    /// Judges all of some code's accesses to the objects that have [ordered ones](Self::ordered_accesses).
    pub fn keeps_accesses(&self, seen: &[SeenAccess]) -> Kept {
        let Some(ordered) = &self.ordered else { return Kept::Exactly };
        let due = OrderedAccess::in_sequence(&ordered.accesses).into_iter();
        let due = Vec::from_iter(due.filter_map(|it| Some((it, SeenAccess::of(&it)?))));
        let seen = Vec::from_iter(seen.iter().filter(|it| due.iter().any(|due| due.1.meets(it))));
        if due.iter().map(|it| &it.1).eq(seen.iter().copied()) {
            return Kept::Exactly;
        }
        let mut is_all_exact = true;
        for (access, place) in &due {
            let is_known = ordered.is_all_known(place.object, place.is_store);
            let is_whole = access.ordering.is_some() || ordered.whole_bytes.contains(&access.bytes);
            is_all_exact &= is_known && is_whole;
            // Two atomic accesses may become one.
            let counts = |is_meant: &dyn Fn(&SeenAccess) -> bool| {
                let wanted = due.iter().filter(|it| it.0.is_volatile && is_meant(&it.1)).count();
                (seen.iter().filter(|it| is_meant(it)).count(), wanted.max(1))
            };
            for offset in place.offsets.clone() {
                let byte = SeenAccess { offsets: offset..offset + 1, ..place.clone() };
                let (made, wanted) = counts(&|it| it.meets(&byte));
                if made < wanted || made > wanted && is_known {
                    let verb = if place.is_store { "writes" } else { "reads" };
                    return Kept::Not(format!(
                        "the code does not keep {access}: it {verb} byte {offset} {}, and the source {}",
                        times(made),
                        times(wanted)
                    ));
                }
            }
            let (made, wanted) = counts(&|it| it == place);
            if is_whole && made < wanted {
                return Kept::Not(format!("the code makes {access} at another width"));
            }
        }
        match is_all_exact {
            true => Kept::Not("the code makes its volatile accesses in another order".into()),
            false => Kept::Perhaps,
        }
    }

    /// The first ordered access that code must make, although it leaves its object alone.
    pub fn dropped_access(&self, is_accessed: impl Fn(usize) -> bool) -> Option<OrderedAccess> {
        let due = OrderedAccess::in_sequence(self.ordered_accesses());
        due.into_iter().find(|it| it.place.is_some_and(|(object, _)| !is_accessed(object)))
    }
}

fn times(count: usize) -> String {
    match count {
        1 => "once".into(),
        _ => format!("{count} times"),
    }
}
