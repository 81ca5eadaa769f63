//! Draws masks: members of a family, their near misses, and poison in lanes and whole halves.

mod every;
mod family;

use arbitrary::Unstructured;
use laneproof_mask::{Mask, Pick};

pub use every::{EveryMask, every_mask};
pub use family::MaskFamily;
use family::Pattern;

use crate::Aim;
use crate::dice::Dice;

/// A mask over operands of `source_lanes` lanes that gives `lanes` lanes. A length that is `None`
/// is drawn too, and one outside 1 to [`Mask::MAX_LANES`] is brought into that range.
///
/// The mask is of the families of `aim`, if one of them exists at these lengths, and has poison
/// lanes only if `aim` allows them. It takes at most 48 bytes.
pub fn arbitrary_mask(
    source: &mut Unstructured,
    source_lanes: Option<usize>,
    lanes: Option<usize>,
    aim: &Aim,
) -> Mask {
    Dice::over(source, |dice| {
        let aimed = !aim.families.is_empty();
        let families = if aimed { &aim.families[..] } else { MaskFamily::ALL };
        let clamp = |length: usize| length.clamp(1, Mask::MAX_LANES);
        let drawn = dice.pick(&[2, 4, 4, 4, 8, 8, 8, 16, 16, 32, 64, 1, 3, 5, 6, 12]);
        let other = dice.between(1, 12);
        let ratio = dice.pick(&[0, 0, 0, 0, 0, 0, 1, 2, 3]);
        let choices = [drawn, 4].into_iter().flat_map(|drawn| {
            let given = clamp(source_lanes.or(lanes).unwrap_or(drawn));
            let others = [given, given * 2, given / 2, other].map(clamp);
            (0..others.len()).map(move |turn| match (source_lanes, others[(ratio + turn) % 4]) {
                (None, other) if lanes.is_some() => (other, given),
                (_, other) => (given, lanes.map_or(other, clamp)),
            })
        });
        let exists = |&(source, lanes): &(usize, usize)| {
            let pads = |family| family == MaskFamily::Identity && lanes > source;
            let mut usable = families.iter().filter(|&&family| aim.mask_holes() || !pads(family));
            usable.any(|family| !family.groups(source, lanes).is_empty())
        };
        let (source, lanes) =
            choices.clone().find(exists).or(choices.take(1).last()).unwrap_or((1, 1));
        let plan = MaskPlan { source, lanes, block: lanes };
        let mut picks = plan.draw(dice, families).unwrap_or_else(|| plan.random(dice)).1;
        plan.disturb(dice, &mut picks, !aimed, if aim.mask_holes() { 25 } else { 0 });
        plan.finish(picks)
    })
}

/// The sizes of a mask to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct MaskPlan {
    /// The length of each operand.
    pub(crate) source: usize,
    /// The length of the result.
    pub(crate) lanes: usize,
    /// The size of group to favour: the lanes in 128 bits.
    pub(crate) block: usize,
}

impl MaskPlan {
    /// A member of one of `families`, unless none exists at these sizes.
    pub(crate) fn draw(
        self,
        dice: &mut Dice,
        families: &[MaskFamily],
    ) -> Option<(MaskFamily, Vec<Pick>)> {
        let start = dice.below(families.len());
        let stream = &mut dice.fork();
        let redrawn = [(); 4].map(|()| stream.below(families.len()));
        let mut tries = [start].into_iter().chain(redrawn).chain(0..families.len());
        tries.find_map(|index| {
            let family = *families.get(index)?;
            Some((family, self.member(stream, family)?))
        })
    }

    fn random(self, dice: &mut Dice) -> (MaskFamily, Vec<Pick>) {
        let stream = &mut dice.fork();
        (MaskFamily::Random, self.picks(|_| stream.below(2 * self.source)))
    }

    fn member(self, dice: &mut Dice, family: MaskFamily) -> Option<Vec<Pick>> {
        let Self { source, lanes, block } = self;
        let groups = family.groups(source, lanes);
        let group = match groups[..] {
            [] => return None,
            [first, ..] if dice.chance(25) => first,
            _ if groups.contains(&block) && dice.chance(40) => block,
            _ => dice.pick(&groups),
        };
        Some(match family {
            MaskFamily::Blend => {
                let run = dice.pick(&[1, 1, 1, 2, 4, lanes.div_ceil(2)]);
                let period = dice.pick(&[64, 64, 2, 4, 8]);
                let sides = dice.bits(64);
                self.picks(|lane| lane + (sides >> (lane / run % period) & 1) as usize * source)
            }
            MaskFamily::Coarse => {
                let mut from = 0;
                self.picks(|lane| {
                    if lane % group == 0 {
                        from = dice.below(2 * source / group) * group;
                    }
                    from + lane % group
                })
            }
            MaskFamily::Repeated | MaskFamily::InBlock => {
                let sides = dice.below(4);
                let mut pattern = [0; 32];
                self.picks(|lane| {
                    let offset = lane % group;
                    if lane < group || family == MaskFamily::InBlock {
                        let side = [0, 2 * offset / group, offset % 2, dice.below(2)][sides];
                        pattern[offset] = side * source + dice.below(group);
                    }
                    lane - offset + pattern[offset]
                })
            }
            MaskFamily::Permute => {
                let reach = dice.pick(&[source, source, source.div_ceil(2)]);
                self.picks(|_| dice.below(reach))
            }
            MaskFamily::Random => self.picks(|_| dice.below(2 * source)),
            _ => {
                let pattern = Pattern { family, source, lanes, group };
                let steps = pattern.steps();
                let step = match family {
                    MaskFamily::Extract if dice.chance(80) => dice.below(source / lanes) * lanes,
                    MaskFamily::Broadcast if dice.chance(30) => 0,
                    MaskFamily::Unzip if dice.chance(40) => 0,
                    _ => dice.below(steps),
                };
                self.picks(|lane| pattern.pick(step, lane))
            }
        })
    }

    /// The picks that `formula` gives; poison where it is past both operands.
    pub(crate) fn picks(self, mut formula: impl FnMut(usize) -> usize) -> Vec<Pick> {
        let pick = |index| if index < 2 * self.source { Pick::lane(index) } else { Pick::POISON };
        (0..self.lanes).map(|lane| pick(formula(lane))).collect()
    }

    /// Now and then swaps the operands, takes both from one, makes a near miss, and, `holes` times
    /// in a hundred, poisons lanes.
    pub(crate) fn disturb(self, dice: &mut Dice, picks: &mut [Pick], miss: bool, holes: u8) {
        let source = self.source;
        match dice.below(16) {
            8..=9 => self
                .map(picks, |index| if index < source { index + source } else { index - source }),
            10..=11 => self.fold(picks),
            12.. if miss => self.miss(dice, picks),
            _ => {}
        }
        if dice.chance(holes) {
            self.punch(dice, picks);
        }
        if holes == 0 {
            for (lane, pick) in picks.iter_mut().enumerate().filter(|(_, pick)| pick.is_poison()) {
                *pick = Pick::lane(lane % (2 * source));
            }
        }
    }

    /// Takes every lane from the first operand.
    pub(crate) fn fold(self, picks: &mut [Pick]) {
        self.map(picks, |index| if index < self.source { index } else { index - self.source });
    }

    fn map(self, picks: &mut [Pick], change: impl Fn(usize) -> usize) {
        picks.iter_mut().for_each(|pick| *pick = pick.index().map(&change).into());
    }

    /// Spoils the pattern in the ways that a hasty matcher overlooks.
    pub(crate) fn miss(self, dice: &mut Dice, picks: &mut [Pick]) {
        let (dice, source, lanes) = (&mut dice.fork(), self.source, self.lanes);
        let lane = if dice.chance(30) { dice.pick(&[0, lanes - 1]) } else { dice.below(lanes) };
        let moved = |by: usize| move |index: usize| (index + by) % (2 * source);
        match dice.below(8) {
            0 | 1 => picks[lane] = Pick::lane(dice.below(2 * source)),
            2 => self.map(&mut picks[lane..=lane], moved(source)),
            3 => self
                .map(&mut picks[lane..=lane], moved(dice.pick(&[1, 2 * source - 1, source / 2]))),
            4 => picks.swap(lane, dice.below(lanes)),
            5 => self.map(&mut picks[lanes / 2..], moved(dice.pick(&[source, source / 2, 1]))),
            6 => picks.rotate_left(dice.pick(&[lanes / 2, 1, lanes / 4])),
            _ => picks.copy_within(..lanes / 2, lanes.div_ceil(2)),
        }
    }

    /// Poisons single lanes, every other lane, a half, a quarter or a tail.
    pub(crate) fn punch(self, dice: &mut Dice, picks: &mut [Pick]) {
        let (dice, lanes) = (&mut dice.fork(), self.lanes);
        let (kind, at) = (dice.below(10), dice.below(lanes));
        for (lane, pick) in picks.iter_mut().enumerate() {
            let hole = match kind {
                0 | 1 => lane == at,
                2 => lane == 0,
                3 | 4 => lane == at || dice.chance(20),
                5 => 2 * lane >= lanes,
                6 => 2 * lane / lanes == at % 2,
                7 => 4 * lane / lanes == at % 4,
                8 => lane % 2 == at % 2,
                _ => lane > at,
            };
            if hole {
                *pick = Pick::POISON;
            }
        }
    }

    /// The mask of `picks`, which this plan made.
    pub(crate) fn finish(self, picks: Vec<Pick>) -> Mask {
        Mask::new(self.source, picks).expect("a plan has valid lengths and makes picks in range")
    }
}
