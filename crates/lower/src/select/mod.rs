//! Selects instructions that put wanted bytes into registers.

mod direct;
mod goal;
mod joint;
mod ledger;
mod moves;
mod patterns;
mod scalars;
mod score;
mod search;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::goal::{ANY, Goal, Knowledge, MAX_SOURCES, ZERO, pick};
use self::ledger::Ledger;
use self::patterns::Patterns;
use crate::back::signature::{Location, Signature};
use crate::effect::Effect;
use crate::graph::{Graph, Id, Literal, Node};
use crate::isa::Isa;
use crate::model::{BLOCK, MAX_WIDTH};

/// The goals that the search may look at for a whole function. Later registers get the general
/// sequence.
const STEPS_PER_FUNCTION: u32 = 20_000;

/// How hard selection looks for a short sequence. Every budget gives the right lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Budget {
    /// One-instruction matches, and otherwise the general sequence: microseconds.
    Quick,
    /// A bounded search on top of that: a fraction of a millisecond for each register.
    Full,
}

/// Where one byte of a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Byte {
    /// Undef or poison.
    Any,
    /// Any value, but the same wherever this number appears. Selection never sees one.
    Frozen(u32),
    Constant(u8),
    /// A byte of a node.
    Of(Id, u8),
}

/// The bytes that one register should hold.
type Wanted = [Byte; MAX_WIDTH];

/// Adds instructions to a graph.
pub(crate) struct Selector {
    pub(crate) graph: Graph,
    patterns: &'static Patterns,
    /// The inputs that are in general registers, with their sizes.
    scalars: SmallVec<[(Id, u8); 8]>,
    /// The steps left for the function, and for the current register.
    reserve: u32,
    steps: u32,
    known: FxHashMap<Goal, Knowledge>,
    ledger: Ledger,
}

impl Selector {
    pub(crate) fn new(isa: &'static Isa, budget: Budget, signature: &Signature) -> Self {
        let inputs = (0..).zip(&signature.inputs);
        let scalars = inputs.filter(|(_, part)| matches!(part.place, Location::Scalar(_)));
        Self {
            graph: Graph::new(isa, signature.inputs.len()),
            patterns: Patterns::of(isa),
            scalars: scalars.map(|(id, part)| (id, part.bytes)).collect(),
            reserve: if budget == Budget::Full { STEPS_PER_FUNCTION } else { 0 },
            steps: 0,
            known: FxHashMap::default(),
            ledger: Ledger::default(),
        }
    }

    /// A register that starts with these bytes.
    pub(crate) fn register(&mut self, bytes: &[Byte]) -> Id {
        self.paid(&padded(bytes))
    }

    /// A register for each piece of a long value, sharing work between them where that helps.
    pub(crate) fn registers<'a>(
        &mut self,
        pieces: impl Iterator<Item = &'a [Byte]>,
    ) -> SmallVec<[Id; 8]> {
        if self.reserve == 0 {
            return pieces.map(|piece| self.register(piece)).collect();
        }
        let wanted: Vec<_> = pieces.map(padded).collect();
        let mark = self.ledger.mark();
        let joint = if wanted.len() > 1 { self.jointly(&wanted) } else { None };
        let joint_score = self.ledger.refund(mark);
        let apart = self.one_by_one(&wanted);
        let apart_score = self.ledger.refund(mark);
        let ids = joint.filter(|_| joint_score < apart_score).unwrap_or(apart);
        ids.iter().for_each(|&id| self.pay(id));
        ids.into()
    }

    fn one_by_one(&mut self, wanted: &[Wanted]) -> Vec<Id> {
        wanted.iter().map(|wanted| self.paid(wanted)).collect()
    }

    fn paid(&mut self, wanted: &Wanted) -> Id {
        let id = self.place(wanted);
        if self.reserve > 0 {
            self.pay(id);
        }
        id
    }

    fn place(&mut self, wanted: &Wanted) -> Id {
        let mut sources = sources_of(wanted);
        if sources.iter().any(|&id| self.scalar_bytes(id).is_some()) {
            return self.place_scalars(wanted);
        }
        let mut wanted = *wanted;
        // Constants other than zero are one more source, with every byte in place.
        if wanted.iter().any(|byte| matches!(byte, Byte::Constant(1..))) {
            let literal = Literal::from_fn(self.graph.isa.width, |at| match wanted[at] {
                Byte::Constant(value) => Some(value),
                _ => None,
            });
            let id = self.graph.add(Node::Literal(literal));
            sources.push(id);
            take_in_place(&mut wanted, id, |byte| matches!(byte, Byte::Constant(_)));
        }
        if sources.len() > MAX_SOURCES && self.graph.isa.find(Effect::TableOr(4)).is_some() {
            return self.by_tables(&wanted, &sources);
        }
        while sources.len() > MAX_SOURCES {
            let group: SmallVec<[Id; MAX_SOURCES]> = sources.drain(..MAX_SOURCES).collect();
            let is_in_group = |byte: &Byte| matches!(byte, Byte::Of(id, _) if group.contains(id));
            let part = wanted.map(|byte| if is_in_group(&byte) { byte } else { Byte::Any });
            let id = self.best(&goal_of(&part, &group));
            sources.push(id);
            take_in_place(&mut wanted, id, is_in_group);
        }
        self.best(&goal_of(&wanted, &sources))
    }

    /// Looks up the first sources in one table, and each further few in another.
    fn by_tables(&mut self, wanted: &Wanted, sources: &[Id]) -> Id {
        // The first table takes three when four would leave one over.
        let (first, later) = sources.split_at(if sources.len() % 4 == 1 { 3 } else { 4 });
        let is_later = |byte: &Byte| matches!(byte, Byte::Of(id, _) if later.contains(id));
        let start = wanted.map(|byte| if is_later(&byte) { Byte::Any } else { byte });
        let start = self.best(&goal_of(&start, first));
        later.chunks(4).fold(start, |so_far, table| {
            let index = self.graph.constant(|at| match wanted[at] {
                Byte::Any => None,
                Byte::Of(id, position) => Some(match table.iter().position(|&it| it == id) {
                    Some(register) => (BLOCK * register) as u8 + position,
                    None => u8::MAX,
                }),
                _ => Some(u8::MAX),
            });
            let operands: SmallVec<[Id; 6]> =
                [so_far, index].iter().chain(table).copied().collect();
            self.graph.apply(Effect::TableOr(table.len() as u8), &operands)
        })
    }
}

fn padded(bytes: &[Byte]) -> Wanted {
    let mut wanted = [Byte::Any; MAX_WIDTH];
    wanted[..bytes.len()].copy_from_slice(bytes);
    wanted
}

/// The nodes that give bytes, in ascending order.
fn sources_of(wanted: &Wanted) -> SmallVec<[Id; 8]> {
    let (mut sources, mut last) = (SmallVec::new(), Id::MAX);
    for byte in wanted {
        if let Byte::Of(id, _) = *byte
            && std::mem::replace(&mut last, id) != id
            && !sources.contains(&id)
        {
            sources.push(id);
        }
    }
    sources.sort_unstable();
    sources
}

/// Takes the chosen bytes from the same positions of `source`.
fn take_in_place(wanted: &mut Wanted, source: Id, chosen: impl Fn(&Byte) -> bool) {
    for (at, byte) in wanted.iter_mut().enumerate().filter(|(_, byte)| chosen(byte)) {
        *byte = Byte::Of(source, at as u8);
    }
}

/// The goal for bytes that are zero or come from these few sources.
fn goal_of(wanted: &Wanted, sources: &[Id]) -> Goal {
    let picks = wanted.map(|byte| match byte {
        Byte::Of(id, at) => pick(sources.iter().take_while(|&&it| it != id).count(), at.into()),
        Byte::Any => ANY,
        Byte::Constant(_) | Byte::Frozen(_) => ZERO,
    });
    Goal::new(picks, sources)
}
