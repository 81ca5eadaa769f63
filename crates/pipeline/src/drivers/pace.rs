//! Cuts a round into slices, between which a run can end. What a case costs varies a thousandfold
//! with its lanes, its subject and the machine, so each slice is sized by the one before.

use std::time::Duration;

use laneproof_cases::Case;

/// The size of the first slice and of the smallest: a hundred usual cases, or one very wide one.
const LEAST_SIZE: f64 = 16_384.0;
/// For each second of a slice, however quick the last one was: cases that need testing may follow a
/// round that was all proved.
const MOST_SIZE: f64 = 16.0 * LEAST_SIZE;
const MOST_GROWTH: f64 = 8.0;

pub(super) struct Pace {
    /// How long a slice should take.
    time: Duration,
    size: f64,
}

impl Pace {
    pub(super) fn new(time: Duration) -> Self {
        Self { time, size: LEAST_SIZE }
    }

    /// The first of these cases that make a slice.
    pub(super) fn slice<'a, 'b>(&self, cases: &'a [Case<'b>]) -> &'a [Case<'b>] {
        let mut size = 0.0;
        let last = cases.iter().position(|case| {
            size += case.size() as f64;
            size >= self.size
        });
        // A short rest is not worth another start of a compiler.
        let leaves_much = |last: &usize| 4 * (cases.len() - last - 1) > last + 1;
        last.filter(leaves_much).map_or(cases, |last| &cases[..=last])
    }

    pub(super) fn learn(&mut self, slice: &[Case], took: Duration) {
        let size = slice.iter().map(|case| case.size()).sum::<usize>() as f64;
        let fitting = size * self.time.div_duration_f64(took).min(MOST_GROWTH);
        // The short end of a round says little about a full slice, unless it was slow.
        let least = if took < self.time { self.size } else { LEAST_SIZE };
        self.size = fitting.clamp(least, MOST_SIZE * self.time.as_secs_f64().max(1.0));
    }
}

#[cfg(test)]
mod tests {
    use laneproof_ir::{Element, Function, Type};

    use super::*;

    #[test]
    fn slices_of_wide_cases_stay_short_after_quick_ones_and_shrink_after_a_slow_one() {
        let mut wide = Function::new("wide");
        wide.add_param(Type::vector(Element::Int(8), 4096));
        let (cases, mut pace) = ([Case::Built(&wide); 2048], Pace::new(Duration::from_secs(1)));
        let lengths = [0, 0, 0, 60, 0].map(|seconds| {
            let slice = pace.slice(&cases);
            pace.learn(slice, Duration::from_secs(seconds));
            slice.len()
        });
        assert_eq!(lengths, [4, 32, 64, 64, 4]);
    }
}
