//! The families of masks that compilers match. One formula both makes and recognises each.

use std::fmt;

use laneproof_mask::{Mask, Pick};
use smallvec::SmallVec;

macro_rules! families {
    ($($(#[$doc:meta])* $variant:ident $name:literal $weight:literal,)*) => {
        /// A kind of mask. A mask stays in its family when lanes become poison, when its operands
        /// are swapped, and when both are the same vector.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum MaskFamily {
            $($(#[$doc])* $variant,)*
        }

        impl MaskFamily {
            /// Every family, the most particular first.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The word for it in an [`Aim`](crate::Aim).
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// Each family gets code of its own, with its formula in line.
            fn holds(self, picks: &Picks) -> bool {
                match self {
                    $(Self::$variant => Self::$variant.test(picks),)*
                }
            }

            /// How often it is drawn.
            pub(crate) const fn weight(self) -> u8 {
                match self {
                    $(Self::$variant => $weight,)*
                }
            }
        }
    };
}

families! {
    /// One operand as it is, padded with poison if the result is longer.
    Identity "identity" 1,
    /// Both operands end to end.
    Concat "concat" 3,
    /// Consecutive lanes of a longer operand.
    Extract "extract" 4,
    /// One lane everywhere.
    Broadcast "broadcast" 2,
    /// Lanes backwards, over the whole vector or within groups.
    Reverse "reverse" 2,
    /// The even or the odd lanes of the two operands in turn.
    Transpose "transpose" 1,
    /// Lanes of the two operands in turn, over the whole vector or within blocks.
    Zip "zip" 4,
    /// Every second, third, fourth or eighth lane, over the whole vector or within blocks.
    Unzip "unzip" 4,

    /// Each lane stays in its place and comes from either operand.
    Blend "blend" 4,
    /// One operand rotated, as a whole or within groups.
    Rotate "rotate" 3,
    /// A window on both operands, over the whole vector or within blocks.
    Slide "slide" 2,
    /// Groups shifted and filled from the second operand, which is often zero.
    Shift "shift" 2,
    /// Lanes spaced out and filled from the second operand, as a zero extension does.
    ZeroFill "zero-fill" 3,
    /// Each lane several times in a row.
    Replicate "replicate" 1,
    /// One lane of each group copied over that group.
    Duplicate "duplicate" 1,
    /// One group of lanes over and over.
    Tile "tile" 1,
    /// Lane `i` takes lane `i ^ k`.
    Butterfly "butterfly" 1,
    /// Two to eight runs of lanes, interleaved.
    Interleave "interleave" 1,
    /// One operand with a lane or an aligned group replaced.
    Insert "insert" 3,
    /// Any mask that moves whole pairs of lanes, or larger groups.
    Coarse "coarse" 3,
    /// The same pattern within every block.
    Repeated "repeated" 3,
    /// No lane leaves its half of the vector.
    InBlock "in-block" 1,
    /// Any mask of one operand.
    Permute "permute" 1,
    /// Any mask.
    Random "random" 2,
}

impl fmt::Display for MaskFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl MaskFamily {
    pub(crate) fn named(word: &str) -> Option<Self> {
        match word {
            "splat" => Some(Self::Broadcast),
            "select" => Some(Self::Blend),
            "splice" => Some(Self::Slide),
            "deinterleave" => Some(Self::Unzip),
            _ => Self::ALL.iter().copied().find(|family| family.name() == word),
        }
    }

    /// The most particular family that `mask` belongs to.
    pub fn of(mask: &Mask) -> Self {
        let picks = Picks::of(mask);
        Self::ALL.iter().copied().find(|family| family.holds(&picks)).unwrap_or(Self::Random)
    }

    /// Whether `mask` belongs to this family. A mask may belong to several.
    pub fn contains(self, mask: &Mask) -> bool {
        self.holds(&Picks::of(mask))
    }

    #[inline(always)]
    fn test(self, picks: &Picks) -> bool {
        let Picks { source, lanes, .. } = *picks;
        let within = |group: usize| picks.all(|lane, pick| pick % source / group == lane / group);
        match self {
            Self::Blend => return source == lanes && within(1),
            Self::Permute => return picks.single_source,
            Self::Random => return true,
            _ => {}
        }
        for group in sizes_of_groups(lanes) {
            let place = |pick| (pick >= source, pick % group);
            let holds = match self {
                _ if !self.has_group(source, lanes, group) => false,
                Self::InBlock => within(group),
                Self::Repeated => {
                    within(group) && picks.agree(group, |lane, pick| (lane % group, place(pick)))
                }
                Self::Coarse => {
                    picks.all(|lane, pick| lane % group == pick % group)
                        && picks.agree(lanes / group, |lane, pick| (lane / group, pick / group))
                }
                // It has too many members to try them all, and each moves the lanes of one group.
                Self::Insert if picks.moved > group => false,
                _ => picks.are_among(Pattern { family: self, source, lanes, group }),
            };
            if holds {
                return true;
            }
        }
        false
    }

    /// The sizes of group with which the family exists at these lengths; none if it does not.
    pub(crate) fn groups(self, source: usize, lanes: usize) -> SmallVec<[usize; 8]> {
        sizes_of_groups(lanes).filter(|&group| self.has_group(source, lanes, group)).collect()
    }

    #[inline(always)]
    fn has_group(self, source: usize, lanes: usize, group: usize) -> bool {
        let same = source == lanes;
        let whole = group == lanes;
        let part = || group > 1 && group < lanes && lanes.is_multiple_of(group);
        let block = || whole || same && part();
        match self {
            Self::Identity => whole && lanes >= source,
            Self::Concat => whole && lanes == 2 * source,
            Self::Extract => whole && lanes < source,
            Self::Broadcast | Self::Permute | Self::Random => whole,
            Self::Blend => whole && same,
            Self::Transpose => whole && same && lanes.is_multiple_of(2),
            Self::Butterfly => whole && same && lanes > 1 && lanes.is_power_of_two(),
            Self::Reverse => lanes > 1 && lanes <= 2 * source && (whole || part()),
            Self::Rotate | Self::Shift | Self::Slide => same && lanes > 1 && block(),
            Self::Zip => group.is_multiple_of(2) && lanes <= 2 * source && block(),
            Self::Unzip => lanes <= source && block(),
            Self::ZeroFill | Self::Replicate => {
                group > 1 && group <= lanes.min(8) && lanes.div_ceil(group) <= source
            }
            Self::Interleave => lanes <= 2 * source && group <= 8 && part(),
            Self::Duplicate | Self::Repeated => same && part(),
            Self::InBlock => same && part() && (lanes / group).is_multiple_of(2),
            Self::Tile => group <= source && part(),
            Self::Coarse => source.is_multiple_of(group) && part(),
            Self::Insert => same && (group == 1 && lanes > 1 || part()),
        }
    }
}

/// The whole vector, and then the usual parts of it.
#[inline(always)]
fn sizes_of_groups(lanes: usize) -> impl Iterator<Item = usize> {
    let sizes = [lanes, 1, 2, 3, 4, 8, 16, 32];
    (0..sizes.len()).take_while(move |&at| at == 0 || sizes[at] < lanes).map(move |at| sizes[at])
}

/// A family that follows a formula, at fixed sizes. A step picks one of its members.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub(super) family: MaskFamily,
    pub(super) source: usize,
    pub(super) lanes: usize,
    pub(super) group: usize,
}

/// The stride and the first lane of each way to unzip, the shortest stride first.
const STRIDES: [(usize, usize); 11] =
    [(2, 0), (2, 1), (3, 0), (3, 1), (3, 2), (4, 0), (4, 1), (4, 2), (4, 3), (8, 0), (8, 7)];

impl Pattern {
    /// The number of members.
    #[inline(always)]
    pub(super) fn steps(self) -> usize {
        use MaskFamily::*;
        let Self { family, source, lanes, group } = self;
        match family {
            Extract => source - lanes + 1,
            Broadcast => source,
            Zip if group == lanes => 2 * source / lanes,
            Zip | Transpose => 2,
            Unzip if group == lanes => {
                STRIDES.iter().take_while(|(stride, _)| stride * lanes <= 2 * source).count()
            }
            Unzip => 2,
            Slide | Rotate | Butterfly => group - 1,
            Shift => 2 * (group - 1),
            ZeroFill => 2 * (source / lanes.div_ceil(group)),
            Replicate => source / lanes.div_ceil(group),
            Duplicate => group,
            Tile => source / group,
            Insert => 2 * (lanes / group) * (lanes / group).min(16),
            _ => 1,
        }
    }

    /// What `lane` picks in the member `step`. Past both operands it is poison.
    #[inline(always)]
    pub(super) fn pick(self, step: usize, lane: usize) -> usize {
        use MaskFamily::*;
        let Self { family, source, lanes, group } = self;
        let (block, offset) = if group == lanes { (0, lane) } else { (lane / group, lane % group) };
        let base = lane - offset;
        // Lane `index` of this block of both operands laid end to end.
        let across =
            |index: usize| base + if index < group { index } else { index - group + source };
        match family {
            Identity if lane >= source => usize::MAX,
            Extract => step + lane,
            Broadcast => step,
            Reverse => base + group - 1 - offset,
            Zip => base + step * (group / 2) + offset / 2 + offset % 2 * source,
            Unzip if group == lanes => STRIDES[step].0 * lane + STRIDES[step].1,
            Unzip => across(2 * offset + step),
            Transpose => (lane & !1) + step + lane % 2 * source,
            Slide => across(offset + step + 1),
            Rotate => base + (offset + step + 1) % group,
            Shift => {
                let by = step / 2 + 1;
                let from =
                    if step.is_multiple_of(2) { offset + by } else { offset.wrapping_sub(by) };
                if from < group { base + from } else { source + lane }
            }
            ZeroFill if offset == step % 2 * (group - 1) => {
                step / 2 * lanes.div_ceil(group) + block
            }
            ZeroFill => source + lane % source,
            Replicate => step * lanes.div_ceil(group) + block,
            Duplicate => base + step,
            Tile => step * group + offset,
            Butterfly => lane ^ (step + 1),
            Interleave => offset * (lanes / group) + block,
            Insert if block == step % (lanes / group) => {
                (source + step / (lanes / group) * group + offset) % (2 * source)
            }
            _ => lane,
        }
    }
}

/// The lanes of a mask that are not poison, each with its pick, the most telling first.
struct Picks {
    source: usize,
    lanes: usize,
    defined: SmallVec<[(usize, usize); 32]>,
    single_source: bool,
    /// How many of them leave their place.
    moved: usize,
}

impl Picks {
    fn of(mask: &Mask) -> Self {
        let source = mask.source_lanes();
        let defined = |(lane, pick): (usize, &Pick)| Some((lane, pick.index()?));
        let mut defined: SmallVec<[_; 32]> =
            mask.picks().iter().enumerate().filter_map(defined).collect();
        let other_operand =
            defined.iter().position(|&(_, pick)| (pick < source) != (defined[0].1 < source));
        let moves = |&(lane, pick): &(usize, usize)| {
            pick != lane && pick != lane + source || lane >= source
        };
        let moved = defined.iter().filter(|it| moves(it)).count();
        // Shifts and inserts have members for each lane, which leave long runs in place. With the
        // first lane, these refute all but a few at once; in order, each would cost a whole run.
        let telling = [defined.iter().position(moves), other_operand, defined.len().checked_sub(1)];
        let mut telling: SmallVec<[_; 3]> = telling.into_iter().flatten().collect();
        telling.retain(|&mut at| at > 0);
        telling.sort_unstable();
        telling.dedup();
        (1..).zip(telling).for_each(|(front, at)| defined.swap(front, at));
        Self { source, lanes: mask.lanes(), defined, single_source: other_operand.is_none(), moved }
    }

    fn all(&self, holds: impl Fn(usize, usize) -> bool) -> bool {
        self.defined.iter().all(|&(lane, pick)| holds(lane, pick))
    }

    /// Whether lanes with the same key, which is below `keys`, have the same value.
    fn agree<T: Copy + Eq>(&self, keys: usize, entry: impl Fn(usize, usize) -> (usize, T)) -> bool {
        let mut seen = SmallVec::<[Option<T>; 32]>::from_elem(None, keys);
        let mut entries = self.defined.iter().map(|&(lane, pick)| entry(lane, pick));
        entries.all(|(key, value)| *seen[key].get_or_insert(value) == value)
    }

    #[inline(always)]
    fn are_among(&self, pattern: Pattern) -> bool {
        for step in 0..pattern.steps() {
            if self.follow(
                #[inline(always)]
                |lane| pattern.pick(step, lane),
            ) {
                return true;
            }
        }
        false
    }

    /// Whether the picks are those of `formula`, on its operands in either order or on one twice.
    #[inline(always)]
    fn follow(&self, formula: impl Fn(usize) -> usize) -> bool {
        let (mut straight, mut swapped) = (true, true);
        for &(lane, pick) in &self.defined {
            let wanted = formula(lane);
            let other_side = wanted < 2 * self.source && wanted.abs_diff(pick) == self.source;
            straight &= wanted == pick;
            swapped &= other_side;
            if !(straight || swapped || self.single_source && (wanted == pick || other_side)) {
                return false;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn recognising_a_family_takes_work_linear_in_the_lanes() {
        const N: usize = 2048;
        let near_identities: [fn(usize) -> Option<usize>; 5] = [
            |lane| Some(if lane == N - 2 { N + 100 } else { lane }),
            |lane| Some(if lane == N - 2 { 100 } else { N + lane }),
            |lane| Some(if lane == N - 2 { N + lane } else { lane }),
            |lane| (lane > N / 2).then_some(if lane == N - 2 { N + lane } else { lane }),
            Some,
        ];
        for (number, pick) in near_identities.into_iter().enumerate() {
            let picks = Picks::of(&Mask::from_fn(N, N, pick).unwrap());
            for &family in MaskFamily::ALL {
                for group in family.groups(N, N) {
                    let (pattern, work) =
                        (Pattern { family, source: N, lanes: N, group }, Cell::new(0));
                    (0..pattern.steps()).find(|&step| {
                        picks.follow(|lane| {
                            work.set(work.get() + 1);
                            pattern.pick(step, lane)
                        })
                    });
                    assert!(work.get() < 200 * N, "{family} on mask {number}: {work:?}");
                }
            }
        }
    }
}
