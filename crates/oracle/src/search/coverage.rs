//! What a search has really compared: the lanes, and the blocks of the target.

use laneproof_ir::{Exit, Function};
use rustc_hash::FxHashMap;

use crate::interpret::{Cell, Outputs, Site};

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
    /// For each block of the target, whether it has run.
    blocks: Vec<bool>,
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

    /// The labels of the blocks that have not run, but for those that no input should lead to.
    pub(super) fn missed_blocks<'a>(&self, target: &'a Function) -> Vec<&'a str> {
        let mut is_reachable = vec![false; target.blocks.len()];
        let mut missed = Vec::new();
        for (index, block) in target.blocks.iter().enumerate() {
            if index > 0 && !is_reachable[index] || block.exit == Exit::Unreachable {
                continue;
            }
            missed.extend((self.blocks.get(index) != Some(&true)).then_some(&*block.label));
            let constant =
                block.exit.condition().and_then(|it| target.constant(it)?.lane(0).bits());
            match (&block.exit, constant) {
                (Exit::Branch { taken, otherwise, .. }, Some(bit)) => {
                    is_reachable[if bit == 1 { taken } else { otherwise }.0] = true
                }
                (exit, _) => exit.successors().for_each(|next| is_reachable[next.0] = true),
            }
        }
        missed
    }
}
