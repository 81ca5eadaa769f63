//! What is said of one case: a word, and the grounds for it.

use serde::{Deserialize, Serialize};

use crate::{Counterexample, Extent, Flaw};

/// What came of one case. Later releases may add to these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The lanes are kept for every input.
    Proved,
    /// The lanes were kept for the inputs tried.
    Tested,
    /// It was not judged: the code under test declined it, or the oracle cannot follow it.
    Unsupported,
    /// A defined lane changed.
    WrongValue,
    /// A lane became poison or undef that was better defined.
    MorePoison,
    /// Undefined behaviour, or a trap, where the source had none.
    NewUb,
    /// The code under test died.
    Crash,
    /// The code under test did not finish.
    Hang,
}

impl Verdict {
    /// Its word in reports and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Tested => "tested",
            Self::Unsupported => "unsupported",
            Self::WrongValue => "wrong-value",
            Self::MorePoison => "more-poison",
            Self::NewUb => "new-ub",
            Self::Crash => "crash",
            Self::Hang => "hang",
        }
    }

    /// Whether the code under test is at fault.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Proved | Self::Tested | Self::Unsupported)
    }

    /// Whether the code under test finished, with a wrong result.
    pub fn is_miscompile(self) -> bool {
        matches!(self, Self::WrongValue | Self::MorePoison | Self::NewUb)
    }
}

impl From<Flaw> for Verdict {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::WrongValue => Self::WrongValue,
            Flaw::MorePoison => Self::MorePoison,
            Flaw::NewUb => Self::NewUb,
        }
    }
}

/// What shows that a case fails.
pub trait Refutation {
    /// How it fails.
    fn verdict(&self) -> Verdict;

    /// Of two for one case, the heavier stands.
    fn weight(&self) -> u8 {
        0
    }
}

impl Refutation for Counterexample {
    fn verdict(&self) -> Verdict {
        self.flaw.into()
    }
}

/// A verdict with its grounds. Those of the oracle are a counterexample, or the name of what it
/// cannot follow; a pipeline has more of each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement<Failure = Counterexample, Reason = String> {
    /// The lanes are kept for every input.
    Proved,
    /// No input that was tried showed otherwise.
    Tested(Extent),
    /// The case was not judged.
    Unsupported(Reason),
    /// It fails.
    Refuted(Box<Failure>),
}

impl<Failure: Refutation, Reason> Judgement<Failure, Reason> {
    /// A pass on so many inputs, which have left nothing out.
    pub fn tested(inputs: usize) -> Self {
        Self::Tested(Extent::of_inputs(inputs))
    }

    /// How far it has got, if it is `tested`.
    pub fn extent(&self) -> Option<&Extent> {
        if let Self::Tested(extent) = self { Some(extent) } else { None }
    }

    /// What a `tested` verdict has left unchecked, if anything.
    pub fn note(&self) -> Option<String> {
        self.extent()?.note()
    }

    /// Whether it is `proved`, or `tested` without a note.
    pub fn is_full_pass(&self) -> bool {
        matches!(self, Self::Proved) || self.extent().is_some_and(|it| it.gaps.is_empty())
    }

    /// Its verdict alone.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Proved => Verdict::Proved,
            Self::Tested(_) => Verdict::Tested,
            Self::Unsupported(_) => Verdict::Unsupported,
            Self::Refuted(failure) => failure.verdict(),
        }
    }

    /// Why the case was not judged, if it was not.
    pub fn reason(&self) -> Option<&Reason> {
        if let Self::Unsupported(reason) = self { Some(reason) } else { None }
    }

    /// Whether something was checked, with any result.
    pub fn is_judged(&self) -> bool {
        self.reason().is_none()
    }

    /// How the case fails, if it does.
    pub fn failure(&self) -> Option<&Failure> {
        if let Self::Refuted(failure) = self { Some(failure) } else { None }
    }

    /// The same, by value.
    pub fn into_failure(self) -> Option<Failure> {
        if let Self::Refuted(failure) = self { Some(*failure) } else { None }
    }

    /// Adds to a failure; any other stays as it is.
    pub fn annotated(mut self, annotate: impl FnOnce(&mut Failure)) -> Self {
        if let Self::Refuted(failure) = &mut self {
            annotate(failure);
        }
        self
    }

    /// That on a case which needs both checks: a failure, or else the weaker claim. What one of them
    /// did not judge is not judged.
    pub fn and(self, other: Self) -> Self {
        let weight = |judgement: &Self| match judgement {
            Self::Proved => 0,
            Self::Tested(_) => 1,
            Self::Unsupported(_) => 2,
            Self::Refuted(failure) => 3 + failure.weight(),
        };
        match (self, other) {
            (Self::Tested(mut ours), Self::Tested(theirs)) => {
                ours.add(theirs);
                Self::Tested(ours)
            }
            (ours, theirs) => {
                if weight(&theirs) > weight(&ours) {
                    theirs
                } else {
                    ours
                }
            }
        }
    }
}
