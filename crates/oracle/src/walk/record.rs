//! A walk written down: each node that ran, with its lanes and where its operands came from.
//!
//! Phis, parameters of callees, their results and loads of what was just stored are the values that they
//! stand for. So a record is one straight line, through loops and calls.

use std::ops::Range;

use laneproof_ir::{Op, Type, Value};
use rustc_hash::FxHashMap;

use super::{Domain, Frame, Pause, Step, Walker};

/// A walk goes on unrecorded after so many lanes.
const MAX_LANES: usize = 1 << 13;

/// A node, by the [number](crate::program::Slots::number) of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) function: usize,
    pub(crate) value: Value,
}

/// The position of one run of a node in its record.
pub(crate) type Event = usize;

struct Entry {
    place: Place,
    operands: Range<usize>,
    lanes: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Record {
    /// Whether runs are recorded.
    pub(crate) is_on: bool,
    entries: Vec<Entry>,
    operands: Vec<Event>,
    /// A lane that is not defined is zero here.
    bits: Vec<u128>,
    /// For each open call, the last event of each of its nodes.
    latest: Vec<Vec<Option<Event>>>,
    /// The value that was last stored at each address, and its type.
    stored: FxHashMap<u128, (Event, Type)>,
}

impl Record {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.operands.clear();
        self.bits.clear();
        self.latest.clear();
        self.stored.clear();
    }

    pub(crate) fn events(&self) -> Range<Event> {
        0..self.entries.len()
    }

    pub(crate) fn place(&self, event: Event) -> Place {
        self.entries[event].place
    }

    /// None for a value that was not seen being computed.
    pub(crate) fn operands(&self, event: Event) -> &[Event] {
        &self.operands[self.entries[event].operands.clone()]
    }

    pub(crate) fn lanes(&self, event: Event) -> &[u128] {
        &self.bits[self.entries[event].lanes.clone()]
    }

    fn latest(&mut self, value: Value) -> &mut Option<Event> {
        let depth = self.latest.len() - 1;
        &mut self.latest[depth][value.index()]
    }
}

impl<'a, D: Domain> Walker<'a, D> {
    /// As [`Self::run`], adding to a record if that is on.
    #[inline]
    pub(crate) fn run_onto(&mut self, domain: &mut D, record: &mut Record) -> Step<Pause<'a>> {
        while record.is_on && record.bits.len() < MAX_LANES {
            if let Some(pause) = self.advance_onto(domain, record)? {
                return Ok(pause);
            }
        }
        self.run(domain)
    }

    #[inline(never)]
    fn advance_onto(&mut self, domain: &mut D, record: &mut Record) -> Step<Option<Pause<'a>>> {
        let (frame, depth) = (self.frame, self.callers.len());
        if record.latest.is_empty() {
            record.latest.push(vec![None; frame.function.nodes.len()]);
            for param in 0..frame.function.params().len() {
                self.event_of(domain, record, Value::at(param));
            }
        }
        let Some(value) = frame.upcoming() else { return self.leave_onto(domain, record) };
        let (node, first) = (&frame.function[value], record.operands.len());
        for &operand in &node.operands {
            let event = self.event_of(domain, record, operand);
            record.operands.push(event);
        }
        let (operands, pause) = (first..record.operands.len(), self.advance(domain)?);
        *record.latest(value) = None;
        let address = |operand: usize| record.lanes(record.operands[first + operand])[0];
        match &node.op {
            _ if self.callers.len() > depth => {
                let mut own = Vec::from_iter(record.operands[operands].iter().copied().map(Some));
                own.resize(self.frame.function.nodes.len(), None);
                record.latest.push(own);
            }
            Op::Store(access) => {
                let stored = (record.operands[first], frame.function[node.operands[0]].ty);
                record.stored.insert(address(1) + u128::from(access.offset), stored);
            }
            _ if pause.is_some() || node.ty == Type::VOID || !node.op.is_instruction() => {}
            op => {
                let forwarded = match op {
                    Op::Load(access) => {
                        record.stored.get(&(address(0) + u128::from(access.offset)))
                    }
                    _ => None,
                };
                let forwarded = forwarded.filter(|it| it.1 == node.ty).map(|it| it.0);
                let event = forwarded.unwrap_or_else(|| self.note(domain, record, value, operands));
                *record.latest(value) = Some(event);
            }
        }
        Ok(pause)
    }

    /// Takes the exit of a block.
    fn leave_onto(&mut self, domain: &mut D, record: &mut Record) -> Step<Option<Pause<'a>>> {
        let (Frame { function, block: from, .. }, depth) = (self.frame, self.callers.len());
        let pause = self.advance(domain)?;
        if self.callers.len() < depth {
            let own = record.latest.pop().unwrap_or_default();
            let result = function.results.first().and_then(|it| own[it.index()]);
            *record.latest(Value::at(self.frame.next - 1)) = result;
        } else if pause.is_none() {
            let heads = function.blocks[self.frame.block.0].nodes.start..self.frame.next;
            let incoming = Vec::from_iter(heads.map(Value::at).filter_map(|phi| {
                let Op::Phi(blocks) = &function[phi].op else { return None };
                let operand = function[phi].operands[blocks.iter().position(|&it| it == from)?];
                Some((phi, *record.latest(operand)))
            }));
            incoming.into_iter().for_each(|(phi, event)| *record.latest(phi) = event);
        }
        Ok(pause)
    }

    fn event_of(&self, domain: &D, record: &mut Record, value: Value) -> Event {
        let event =
            (*record.latest(value)).unwrap_or_else(|| self.note(domain, record, value, 0..0));
        *record.latest(value) = Some(event);
        event
    }

    fn note(&self, domain: &D, record: &mut Record, value: Value, operands: Range<usize>) -> Event {
        let start = record.bits.len();
        let lanes = &self.lanes[self.frame.span(value)];
        record.bits.extend(lanes.iter().map(|it| domain.known(it).unwrap_or(0)));
        let place = Place { function: self.frame.slots.number, value };
        record.entries.push(Entry { place, operands, lanes: start..record.bits.len() });
        record.entries.len() - 1
    }
}
