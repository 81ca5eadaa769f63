//! What a search has really compared: the lanes, the blocks of the replacement, and the sides of choices.

use std::collections::BTreeMap;

use laneproof_ir::{Exit, Function, Op};
use rustc_hash::FxHashMap;

use super::steer::chooses;
use crate::gap::Gap;
use crate::interpret::{Cell, Outputs, Site};
use crate::unchecked::with_callees;
use crate::walk::{Place, Record};

/// The grains of an object that are told apart. Those of later iterations count as these.
const MEMORY_PERIOD: usize = 64;

/// Whether a lane's value has ever been compared.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum LaneStatus {
    #[default]
    AlwaysPoison,
    Opaque,
    Compared,
}

impl LaneStatus {
    fn of(expected: &Cell, actual: &Cell) -> Self {
        match expected.poison {
            true if !expected.opaque => Self::AlwaysPoison,
            _ if expected.opaque || actual.opaque => Self::Opaque,
            _ => Self::Compared,
        }
    }
}

/// All memory of one object is one site here.
fn key(site: Site) -> Site {
    match site {
        Site::Memory { object, .. } => Site::Memory { object, offset: 0, call: None },
        argument => argument,
    }
}

#[derive(Default)]
pub(crate) struct Coverage {
    results: Vec<LaneStatus>,
    /// For the arguments of calls, and for each object.
    others: FxHashMap<Site, Vec<LaneStatus>>,
    /// For each block of the replacement and its callees, whether it has run.
    blocks: Vec<bool>,
    /// For the source and for the replacement, whether each comparison or `select` was seen false, and true.
    sides: [BTreeMap<Place, [bool; 2]>; 2],
}

impl Coverage {
    /// Notes a comparison of the source's outputs with these cells.
    pub(crate) fn note(&mut self, expected: &Outputs, actual: &[Cell], grains_per_byte: usize) {
        self.results.resize(expected.result_lanes, LaneStatus::AlwaysPoison);
        let mut lanes = expected
            .cells
            .iter()
            .zip(actual)
            .map(|(expected, actual)| LaneStatus::of(expected, actual));
        self.results
            .iter_mut()
            .zip(lanes.by_ref())
            .for_each(|(status, now)| *status = now.max(*status));
        for sections in expected.sections.chunk_by(|a, b| key(a.site) == key(b.site)) {
            let statuses = self.others.entry(key(sections[0].site)).or_default();
            for section in sections {
                let (length, first, wrap) = match section.site {
                    Site::Memory { offset, .. } => {
                        (MEMORY_PERIOD, offset as usize, MEMORY_PERIOD - 1)
                    }
                    _ => (section.span.len(), 0, usize::MAX),
                };
                statuses.resize(statuses.len().max(length), LaneStatus::AlwaysPoison);
                for (lane, now) in (0..section.span.len()).zip(lanes.by_ref()) {
                    let status = &mut statuses
                        [first.wrapping_mul(grains_per_byte).wrapping_add(lane) & wrap];
                    *status = now.max(*status);
                }
            }
        }
    }

    /// Whether some lane was only ever opaque. `is_proved` says which lanes of the results need no look.
    pub(crate) fn has_uncompared_lane(&self, is_proved: impl Fn(usize) -> bool) -> bool {
        let mut results = self.results.iter().enumerate();
        results.any(|(lane, &status)| status == LaneStatus::Opaque && !is_proved(lane))
            || self.others.values().flatten().any(|&it| it == LaneStatus::Opaque)
    }

    pub(super) fn note_visits(&mut self, visits: &[u32]) {
        self.blocks.resize(visits.len(), false);
        self.blocks.iter_mut().zip(visits).for_each(|(has_run, &count)| *has_run |= count > 0);
    }

    /// Notes the choices in a record of the source, or of the replacement.
    pub(super) fn note_sides(&mut self, root: &Function, record: &Record, is_replacement: bool) {
        let functions = with_callees(root);
        for event in record.events().filter(|&it| !record.operands(it).is_empty()) {
            let place = record.place(event);
            let node = &functions[place.function][place.value];
            let is_select = node.op == Op::Select;
            if chooses(node)
                && !(is_select && functions[place.function].constant(node.operands[0]).is_some())
            {
                let sides = self.sides[usize::from(is_replacement)].entry(place).or_default();
                let condition = if is_select { record.operands(event)[0] } else { event };
                record.lanes(condition).iter().for_each(|&bit| sides[bit as usize & 1] = true);
            }
        }
    }

    /// The choices of the source, or of the replacement, that were only seen to go one way.
    pub(super) fn one_sided(&self, is_replacement: bool) -> impl Iterator<Item = Place> {
        self.sides[usize::from(is_replacement)]
            .iter()
            .filter(|it| it.1[0] != it.1[1])
            .map(|it| *it.0)
    }

    /// What of the replacement and its callees no input has reached.
    pub(super) fn gaps(&self, replacement: &Function, counts_selects: bool) -> Vec<Gap> {
        let (functions, mut has_run, mut missed) =
            (with_callees(replacement), &self.blocks[..], Vec::new());
        for (number, function) in functions.iter().enumerate() {
            let own = has_run.split_off(..function.blocks.len()).unwrap_or_default();
            // The block that calls it is named, if it never was.
            if number == 0 || own.first() == Some(&true) {
                missed.extend(missed_blocks(function, own).into_iter().map(|label| match number {
                    0 => format!("%{label}"),
                    _ => format!("%{label} in @{}", function.name),
                }));
            }
        }
        let selects =
            self.sides[1].iter().filter(|(_, sides)| counts_selects && sides[0] != sides[1]);
        let selects = Vec::from_iter(selects.filter_map(|(place, &[_, was_true])| {
            let function = functions[place.function];
            let selects =
                function.nodes[..=place.value.index()].iter().filter(|it| it.op == Op::Select);
            let within =
                if place.function > 0 { format!(" in @{}", function.name) } else { String::new() };
            (function[place.value].op == Op::Select)
                .then(|| format!("the {} side of `select` {}{within}", !was_true, selects.count()))
        }));
        let blocks = (!missed.is_empty()).then_some(Gap::Blocks(missed));
        blocks.into_iter().chain((!selects.is_empty()).then_some(Gap::Sides(selects))).collect()
    }
}

/// The labels of the blocks that have not run, but for those that no input should lead to.
fn missed_blocks<'a>(replacement: &'a Function, has_run: &[bool]) -> Vec<&'a str> {
    let mut is_reachable = vec![false; replacement.blocks.len()];
    let mut missed = Vec::new();
    for (index, block) in replacement.blocks.iter().enumerate() {
        if index > 0 && !is_reachable[index] || block.exit == Exit::Unreachable {
            continue;
        }
        missed.extend((has_run.get(index) != Some(&true)).then_some(&*block.label));
        let constant =
            block.exit.condition().and_then(|it| replacement.constant(it)?.lane(0).bits());
        match (&block.exit, constant) {
            (Exit::Branch { taken, otherwise, .. }, Some(bit)) => {
                is_reachable[if bit == 1 { taken } else { otherwise }.0] = true
            }
            (exit, _) => exit.successors().for_each(|next| is_reachable[next.0] = true),
        }
    }
    missed
}
