//! One lane's claim, as a small program over bit vectors.

use laneproof_ir::{Element, FloatClasses};

use crate::float::FloatScalar;
use crate::scalar::{Operation, Scalar};

/// The position of a step.
pub(crate) type Id = usize;

/// The step that stands for the operands which an operation does not have.
pub(crate) const ABSENT: Id = 0;

/// A value that earlier ones give. A condition is a value of one bit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    /// Any value. The number is its position among the leaves.
    Leaf(usize),
    Constant(u128),
    /// The bits of a value from an offset up, or the one bit there again and again.
    Run {
        of: Id,
        offset: u32,
        is_inverted: bool,
        is_repeated: bool,
    },
    /// `[low, high]`
    Join([Id; 2]),
    Scalar(Scalar, [Id; 3]),
    /// Whether the operation gives poison.
    Poisons(Scalar, [Id; 2]),
    /// `[bit, if_set, if_clear]`
    Select([Id; 3]),
    /// `[selector, past_end, entries...]`
    Pick(Box<[Id]>),
    /// An operation without flags. Where it gives a NaN, that is any.
    Float(FloatScalar, [Id; 3]),
    /// Whether a conversion to an integer is out of range.
    Overflows(FloatScalar, Id),
    InClasses(FloatClasses, Element, Id),
}

impl Step {
    pub(crate) fn operands(&self) -> &[Id] {
        match self {
            Self::Leaf(_) | Self::Constant(_) => &[],
            Self::Run { of, .. } | Self::Overflows(_, of) | Self::InClasses(.., of) => {
                std::slice::from_ref(of)
            }
            Self::Join(pair) | Self::Poisons(_, pair) => pair,
            Self::Scalar(_, three) | Self::Select(three) | Self::Float(_, three) => three,
            Self::Pick(all) => all,
        }
    }

    pub(super) fn operands_mut(&mut self) -> &mut [Id] {
        match self {
            Self::Leaf(_) | Self::Constant(_) => &mut [],
            Self::Run { of, .. } | Self::Overflows(_, of) | Self::InClasses(.., of) => {
                std::slice::from_mut(of)
            }
            Self::Join(pair) | Self::Poisons(_, pair) => pair,
            Self::Scalar(_, three) | Self::Select(three) | Self::Float(_, three) => three,
            Self::Pick(all) => all,
        }
    }
}

/// That for all leaves, unless `excused` holds, `poison` does not and `actual` is `expected`.
///
/// It does not name the inputs that its leaves stand for, so most lanes of a vector share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Obligation {
    /// Each with its width.
    pub(crate) steps: Vec<(Step, u32)>,
    /// The bits of each leaf that matter.
    pub(crate) leaves: Vec<u128>,
    pub(crate) excused: Id,
    pub(crate) poison: Id,
    pub(crate) expected: Id,
    pub(crate) actual: Id,
    /// Whether a NaN that the source computes may be chosen for this lane alone.
    pub(crate) chooses_nans: bool,
}

impl Default for Obligation {
    fn default() -> Self {
        let (steps, leaves) = (vec![(Step::Constant(0), 1)], Vec::new());
        Self {
            steps,
            leaves,
            excused: ABSENT,
            poison: ABSENT,
            expected: ABSENT,
            actual: ABSENT,
            chooses_nans: false,
        }
    }
}

impl Obligation {
    pub(crate) fn push(&mut self, step: Step, width: u32) -> Id {
        self.steps.push((step, width));
        self.steps.len() - 1
    }

    pub(crate) fn width(&self, id: Id) -> u32 {
        self.steps[id].1
    }

    pub(crate) fn constant(&self, id: Id) -> Option<u128> {
        if let Step::Constant(bits) = self.steps[id].0 { Some(bits) } else { None }
    }

    /// The bits of its leaves that matter.
    pub(crate) fn bits(&self) -> u32 {
        self.leaves.iter().map(|used| used.count_ones()).sum()
    }

    /// The leaf that the amount of a wide shift comes from, if there is one, and how many of its low bits count.
    pub(super) fn amount(&self) -> Option<(usize, u32)> {
        self.steps.iter().find_map(|(step, width)| {
            let Step::Scalar(op, operands) = step else { return None };
            let is_shift = op.shifts() || matches!(op.operation, Operation::Funnel(_));
            let mut id = operands[op.arity() - 1];
            (is_shift && *width > 16).then_some(())?;
            loop {
                match self.steps[id] {
                    (Step::Leaf(leaf), own) => {
                        return Some((leaf, own.min(width.next_power_of_two().ilog2())));
                    }
                    (ref step, _) => {
                        id = *step.operands().iter().find(|&&it| self.constant(it).is_none())?
                    }
                }
            }
        })
    }

    pub(super) fn has_floats(&self) -> bool {
        self.steps.iter().any(|(step, _)| matches!(step, Step::Float(..) | Step::Overflows(..)))
    }

    pub(super) fn is_trivial(&self) -> bool {
        self.expected == self.actual && self.constant(self.poison) == Some(0)
    }
}
