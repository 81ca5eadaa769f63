//! What a source gave on a trial, in little room. Most runs of machine code agree with it, and the
//! source then need not be run again.

use std::ops::Range;

use laneproof_ir::{ByteOrder, Observed};

use crate::Region;
use crate::interpret::{Cell, Interpreter, Site};
use crate::program::Program;
use crate::scalar::ones;

/// The most lanes and grains of outputs that a trial keeps.
const MOST_KEPT: usize = 1 << 12;

/// Some of the values that a lane may have: those with these `bits` where `fixed` is set.
#[derive(Clone, Copy, Debug)]
struct Pattern<T> {
    bits: T,
    fixed: T,
}

#[derive(Clone, Debug)]
pub(super) struct Expected {
    results: Vec<Pattern<u64>>,
    /// The stretches that it writes, each by its region and its positions in that.
    stretches: Vec<(usize, Range<usize>)>,
    bytes: Vec<Pattern<u8>>,
}

impl Expected {
    /// `run` is the source's on `regions`. With `is_joint`, frozen values must agree from lane to lane,
    /// which no pattern can say.
    pub(super) fn of(
        source: Program<'_>,
        regions: &[Region],
        run: &Interpreter,
        is_joint: bool,
    ) -> Option<Self> {
        let (outputs, interface) = (&run.outputs, source.interface);
        let is_tied = is_joint && run.lanes.frozen.iter().any(|it| it.unknown != 0);
        let is_too_wide = source.function.result_types().any(|ty| ty.lane_bits() > 64);
        if outputs.cells.len() > MOST_KEPT
            || is_too_wide
            || is_tied && !outputs.cells.iter().all(|it| it.poison || it.is_defined())
        {
            return None;
        }
        let pattern = |cell: &Cell, all: u64| match run.lanes.some_values(cell) {
            _ if cell.poison => Pattern { bits: 0, fixed: 0 },
            known => Pattern { bits: known.bits as u64, fixed: !known.unknown as u64 & all },
        };
        let (mut cells, mut results) =
            (&outputs.cells[..], Vec::with_capacity(outputs.result_lanes));
        for ty in source.function.result_types() {
            let all = ones(interface.width(ty.element())) as u64;
            results.extend(cells.split_off(..ty.lanes())?.iter().map(|cell| pattern(cell, all)));
        }
        let append = |high: Pattern<u64>, grain: &Cell| {
            let (low, by) = (pattern(grain, ones(interface.grain) as u64), interface.grain);
            Pattern { bits: high.bits << by | low.bits, fixed: high.fixed << by | low.fixed }
        };
        let byte = |grains: &[Cell]| {
            let none = Pattern { bits: 0, fixed: 0 };
            let Pattern { bits, fixed } = match source.function.byte_order {
                ByteOrder::Little => grains.iter().rfold(none, append),
                ByteOrder::Big => grains.iter().fold(none, append),
            };
            Pattern { bits: bits as u8, fixed: fixed as u8 }
        };
        let mut stretches = Vec::new();
        for section in &outputs.sections {
            let Site::Memory { object, offset, .. } = section.site else { return None };
            let bytes = (section.span.len() / interface.grains_per_byte()) as i64;
            stretches.push(Region::locate(regions, object, offset..offset + bytes)?);
        }
        Some(Self {
            results,
            stretches,
            bytes: cells.chunks(interface.grains_per_byte()).map(byte).collect(),
        })
    }

    /// Whether it surely allows what was observed. If not, only a run of the source can tell.
    pub(super) fn allows(&self, observed: &Observed) -> bool {
        let (mut results, mut bytes) = (&self.results[..], &self.bytes[..]);
        let fits_result = |lanes: &Vec<u128>| {
            let patterns = results.split_off(..lanes.len());
            patterns.is_some_and(|it| {
                it.iter().zip(lanes).all(|(it, &lane)| lane as u64 & it.fixed == it.bits)
            })
        };
        let fits_stretch = |(region, span): &(usize, Range<usize>)| {
            let found = observed.buffers.get(*region).and_then(|it| it.get(span.clone()));
            let both = found.zip(bytes.split_off(..span.len()));
            both.is_some_and(|(found, patterns)| {
                patterns.iter().zip(found).all(|(it, byte)| byte & it.fixed == it.bits)
            })
        };
        observed.results.iter().all(fits_result)
            && results.is_empty()
            && self.stretches.iter().all(fits_stretch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::agreement::generated;
    use crate::trial::Trial;
    use crate::{Judgement, Oracle};

    /// Every bit that the patterns leave free is drawn, and a run of the source must allow the outcome.
    #[test]
    fn what_a_pattern_allows_the_source_allows() {
        let (mut oracle, mut random, mut checked) =
            (Oracle::default(), fastrand::Rng::with_seed(1), 0);
        for function in generated() {
            for trial in oracle.trials(&function, 4).unwrap_or_default() {
                let Some(expected) = &trial.expected else { continue };
                let mut lanes =
                    expected.results.iter().map(|it| it.bits | random.u64(..) & !it.fixed);
                let results = function
                    .result_types()
                    .map(|ty| lanes.by_ref().take(ty.lanes()).map(u128::from).collect())
                    .collect();
                let mut buffers = Vec::from_iter(trial.regions.iter().map(|it| it.bytes.clone()));
                let places = expected
                    .stretches
                    .iter()
                    .flat_map(|(object, span)| span.clone().map(|at| (*object, at)));
                for ((object, at), it) in places.zip(&expected.bytes) {
                    buffers[object][at] = it.bits | random.u8(..) & !it.fixed;
                }
                let observed = Observed { results, buffers };
                assert!(expected.allows(&observed), "{function}");
                let bare = Trial { expected: None, ..trial.clone() };
                assert_eq!(
                    oracle.check_run(&function, &bare, &observed),
                    Judgement::tested(1),
                    "{function}"
                );
                checked += 1;
            }
        }
        assert!(checked > 10_000, "{checked} trials had patterns");
    }
}
