//! Work shared between the registers of a long vector.
//!
//! Twin instructions such as `zip1` and `zip2` turn two registers into two others and lose no
//! byte. Undoing a pair of them on two wanted registers leaves two simpler ones, and repeating
//! that finds the butterfly networks of transposes, interleaves and bit reversals.

use std::sync::OnceLock;

use super::goal::{ZERO, position_of, source_of};
use super::ledger::{Score, UNIT};
use super::patterns::{Pattern, Patterns};
use super::{Byte, Selector, Wanted, sources_of};
use crate::graph::Id;
use crate::isa::Isa;
use crate::model::MAX_WIDTH;
use crate::target::Target;

type Twins = [&'static Pattern; 2];
/// The most sources of an operand, then the estimated score.
type Rank = (usize, Score);

/// Four layers connect sixteen registers, the most that a value has.
const MAX_LAYERS: usize = 4;

/// The pairs of patterns that between them keep every byte of both operands.
fn all_twins(isa: &'static Isa) -> &'static [Twins] {
    static TWINS: [OnceLock<Vec<Twins>>; Target::ALL.len()] =
        [const { OnceLock::new() }; Target::ALL.len()];
    TWINS[Target::of(isa) as usize].get_or_init(|| {
        let kept = |pattern: &Pattern| {
            pattern
                .picks
                .iter()
                .filter(|&&from| from < ZERO)
                .fold(0_u64, |set, from| set | 1 << from)
        };
        let halves: Vec<_> = (Patterns::of(isa).all.iter())
            .filter(|pattern| pattern.is_small && pattern.needs_zero == 0)
            .map(|pattern| (pattern, kept(pattern)))
            .filter(|(_, set)| {
                [*set as u32, (set >> 32) as u32].map(u32::count_ones) == [isa.width as u32 / 2; 2]
            })
            .collect();
        let pairs =
            halves.iter().flat_map(|first| halves.iter().map(move |second| (first, second)));
        pairs.filter(|(a, b)| a.1 & b.1 == 0).map(|(a, b)| [a.0, b.0]).collect()
    })
}

/// What the operands of twins must hold for them to give two wanted registers.
fn undo(twins: Twins, wanted: [&Wanted; 2], width: usize) -> [Wanted; 2] {
    let mut operands = [[Byte::Any; MAX_WIDTH]; 2];
    for (pattern, bytes) in twins.into_iter().zip(wanted) {
        for (&from, &byte) in pattern.picks[..width].iter().zip(bytes) {
            operands[source_of(from)][position_of(from)] = byte;
        }
    }
    operands
}

impl Selector {
    /// Meets the wanted registers through layers of twins, or `None` if no layer helps.
    pub(super) fn jointly(&mut self, wanted: &[Wanted]) -> Option<Vec<Id>> {
        let mut wanted = wanted.to_vec();
        let mut layers = Vec::new();
        while layers.len() < MAX_LAYERS {
            let layer = self.peel(&mut wanted);
            if layer.is_empty() {
                break;
            }
            layers.push(layer);
        }
        if layers.is_empty() {
            return None;
        }
        let mut ids = self.one_by_one(&wanted);
        for (places, twins) in layers.into_iter().rev().flatten() {
            let operands = places.map(|place| ids[place]);
            for (place, pattern) in places.into_iter().zip(twins) {
                ids[place] = self.graph.add(pattern.on(operands));
                self.pay(ids[place]);
            }
        }
        Some(ids)
    }

    /// Replaces pairs of wanted registers that have the same sources by the operands of twins.
    fn peel(&mut self, wanted: &mut [Wanted]) -> Vec<([usize; 2], Twins)> {
        let isa = self.graph.isa;
        let sources: Vec<_> = wanted.iter().map(sources_of).collect();
        let mut layer: Vec<([usize; 2], Twins)> = Vec::new();
        for first in (0..wanted.len()).filter(|&first| sources[first].len() >= 2) {
            let is_free = |place| layer.iter().all(|(places, _)| !places.contains(&place));
            if !is_free(first) {
                continue;
            }
            // With many sources, what counts is that the operands have fewer; with two, the score.
            let count = sources[first].len();
            let mut best: Option<(Rank, _, _, _)> = None;
            let alone = self.estimate(&wanted[first]);
            for second in
                (first + 1..wanted.len()).filter(|&at| is_free(at) && sources[at] == sources[first])
            {
                let before = alone + self.estimate(&wanted[second]);
                for &twins in all_twins(isa) {
                    let operands = undo(twins, [&wanted[first], &wanted[second]], isa.width);
                    let most = operands.iter().map(|it| sources_of(it).len()).max().unwrap_or(0);
                    if most > 2 && most >= count {
                        continue;
                    }
                    let after =
                        2 * UNIT + self.estimate(&operands[0]) + self.estimate(&operands[1]);
                    let rank = (if count > 2 { most } else { 0 }, after);
                    if (count > 2 || after < before)
                        && best.as_ref().is_none_or(|(old, ..)| rank < *old)
                    {
                        best = Some((rank, second, twins, operands));
                    }
                }
            }
            if let Some((_, second, twins, operands)) = best {
                [wanted[first], wanted[second]] = operands;
                layer.push(([first, second], twins));
            }
        }
        layer
    }

    /// The score of a register without search.
    fn estimate(&mut self, wanted: &Wanted) -> Score {
        let reserve = std::mem::take(&mut self.reserve);
        let id = self.place(wanted);
        self.reserve = reserve.saturating_sub(4).max(1);
        self.score(id, &[])
    }
}
