//! What is said of one case.

use std::sync::Arc;

use laneproof_exec::Runner;
use laneproof_ir::Lane;
use laneproof_oracle::{Counterexample, Flaw, Judgement, Mismatch, Region, Witness};
use laneproof_source::Form;
use serde::{Deserialize, Serialize};

/// The outcome of putting one function through one subject.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// The lanes are kept for every input.
    Proved,
    /// The lanes were kept for the inputs tried.
    Tested,
    /// The same, but those inputs left something out, which this says.
    PartlyTested(String),
    /// The case was not judged, for this reason.
    Unsupported(String),
    /// The subject is at fault.
    Failed(Box<Failure>),
}

impl Verdict {
    /// The oracle's judgement, with these names for the parameters.
    pub fn of(judgement: Judgement, param_names: &[&str]) -> Self {
        match judgement {
            Judgement::Proved => Self::Proved,
            Judgement::Tested => Self::Tested,
            Judgement::PartlyTested(gap) => Self::PartlyTested(gap),
            Judgement::Unsupported(reason) => Self::Unsupported(reason),
            Judgement::Refuted(example) => Failure::refuted(*example, param_names).into(),
        }
    }

    /// Its word in reports and JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Tested | Self::PartlyTested(_) => "tested",
            Self::Unsupported(_) => "unsupported",
            Self::Failed(failure) => failure.kind.name(),
        }
    }

    /// The failure, if it is one.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    pub(crate) fn into_failure(self) -> Option<Failure> {
        match self {
            Self::Failed(failure) => Some(*failure),
            _ => None,
        }
    }

    /// Adds to a failure; other verdicts stay as they are.
    pub(crate) fn annotated(mut self, annotate: impl FnOnce(&mut Failure)) -> Self {
        if let Self::Failed(failure) = &mut self {
            annotate(failure);
        }
        self
    }

    /// Whether something was checked, with any result.
    pub fn is_judged(&self) -> bool {
        !matches!(self, Self::Unsupported(_))
    }

    /// The verdict on a case that needs both checks: a failure, or else the weaker claim. What one
    /// of them did not judge is not judged.
    pub(crate) fn and(self, other: Self) -> Self {
        let weight = |verdict: &Self| match verdict {
            Self::Proved => 0,
            Self::Tested => 1,
            Self::PartlyTested(_) => 2,
            Self::Unsupported(_) => 3,
            Self::Failed(failure) => match failure.change {
                Some(Change::Fixed) => 4,
                Some(Change::Old) => 5,
                Some(Change::New) | None => 6,
            },
        };
        if weight(&other) > weight(&self) { other } else { self }
    }

    /// Its failure that `is_wanted`, in the form of `like` if there is a choice.
    pub(crate) fn failure_where(
        self,
        like: &Failure,
        is_wanted: impl Fn(&Failure) -> bool,
    ) -> Option<Failure> {
        let failures = self.into_failure()?.each().into_iter().filter(is_wanted);
        failures.min_by_key(|failure| failure.form != like.form)
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure.into())
    }
}

/// The ways in which a subject fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A defined lane changed.
    WrongValue,
    /// A lane became poison or undef that was better defined.
    MorePoison,
    /// Undefined behaviour, or a trap, where the source had none.
    NewUb,
    /// The subject died.
    Crash,
    /// The subject did not finish.
    Hang,
}

impl Kind {
    /// Its word in reports and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongValue => "wrong-value",
            Self::MorePoison => "more-poison",
            Self::NewUb => "new-ub",
            Self::Crash => "crash",
            Self::Hang => "hang",
        }
    }

    /// Whether the subject finished, with a wrong result.
    pub(crate) fn is_miscompile(self) -> bool {
        !matches!(self, Self::Crash | Self::Hang)
    }
}

/// How a failure stands against a baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// The baseline does not have it.
    New,
    /// Both have it.
    Old,
    /// Only the baseline has it.
    Fixed,
}

impl Change {
    /// Its word in reports and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Old => "old",
            Self::Fixed => "fixed",
        }
    }
}

/// One case on which a subject is at fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// How it failed.
    pub kind: Kind,
    /// The input with the expected and actual lanes, or the subject's last words.
    pub evidence: String,
    /// How it stands against the baseline, if there is one.
    pub change: Option<Change>,
    /// The input that shows it: the lanes of each argument, or the bytes of each buffer.
    pub arguments: Vec<Vec<Lane>>,
    /// The same with addresses for pointers, and the memory at those addresses.
    pub(crate) memory: (Vec<Vec<Lane>>, Vec<Region>),
    /// The wrong lane, if there is one.
    pub mismatch: Option<Mismatch>,
    /// For new undefined behaviour that is not that of an access to memory, what the target does.
    pub(crate) misuse: Option<&'static str>,
    /// The input, as the oracle can try it again.
    pub(crate) witness: Option<Arc<Witness>>,
    /// What shows it to be one bug with others, whatever their cases: a crash's message or frames, or
    /// the departure from IEEE 754 that explains it.
    pub(crate) signature: Option<String>,
    /// The rule at fault, or the signal of a crash. Two bugs may share it.
    pub(crate) culprit: Option<String>,
    /// What a crash or a hang of a compiler keeps from one build to another.
    pub(crate) essence: Option<String>,
    /// The pass, rules or instructions that were at work.
    pub(crate) place: Option<String>,
    /// What the subject made: a language for the fence, and the text.
    pub(crate) output: Option<(&'static str, String)>,
    /// Where llc's output ran.
    pub(crate) runner: Option<Runner>,
    /// The length of scalable vectors at which the code fails, if it uses any.
    pub(crate) vector_bits: Option<u32>,
    /// The form in which the case was written for a compiler of source.
    pub(crate) form: Option<Form>,
    /// Whether it breaks a rule of memory or of calls that a plain `main` does not watch.
    pub(crate) needs_harness: bool,
    /// Whether it is only a machine's known departure from IEEE 754.
    pub(crate) is_departure: bool,
    /// A hang that has not had its whole timeout yet.
    pub(crate) suspected: bool,
    /// How the case fails in its other forms.
    pub(crate) others: Vec<Failure>,
}

impl Failure {
    pub(crate) fn new(kind: Kind, evidence: impl Into<String>) -> Self {
        Self {
            kind,
            evidence: evidence.into(),
            change: None,
            arguments: Vec::new(),
            memory: Default::default(),
            mismatch: None,
            misuse: None,
            witness: None,
            signature: None,
            culprit: None,
            essence: None,
            place: None,
            output: None,
            runner: None,
            vector_bits: None,
            form: None,
            needs_harness: false,
            is_departure: false,
            suspected: false,
            others: Vec::new(),
        }
    }

    pub(crate) fn refuted(example: Counterexample, param_names: &[&str]) -> Self {
        let kind = match example.flaw {
            Flaw::WrongValue => Kind::WrongValue,
            Flaw::MorePoison => Kind::MorePoison,
            Flaw::NewUb => Kind::NewUb,
        };
        let failure = Self::new(kind, example.render(param_names));
        Self {
            arguments: example.arguments,
            memory: example.memory,
            mismatch: example.mismatch,
            misuse: example.misuse,
            witness: Some(example.witness),
            ..failure
        }
    }

    /// Whether the wrong lane is a NaN, in the place of another.
    pub(crate) fn changes_nan(&self) -> bool {
        self.mismatch.as_ref().is_some_and(Mismatch::changes_nan)
    }

    /// Whether `other`, which another build shows on the same function, is the same crash or hang.
    pub(crate) fn recurs_as(&self, other: &Self) -> bool {
        !self.kind.is_miscompile() && (self.kind, &self.essence) == (other.kind, &other.essence)
    }

    /// Whether `other` may be the same bug on another function.
    pub(crate) fn resembles(&self, other: &Self) -> bool {
        (self.kind, self.change) == (other.kind, other.change)
            && (self.cause() == other.cause()
                || self.cause().is_none() && self.kind.is_miscompile() && !other.is_departure)
    }

    /// The most that is known of its cause without a look at the case.
    pub(crate) fn cause(&self) -> Option<&String> {
        self.signature.as_ref().or(self.culprit.as_ref())
    }

    /// Itself and the failures of the case's other forms.
    pub(crate) fn each(mut self) -> Vec<Self> {
        let others = std::mem::take(&mut self.others);
        [self].into_iter().chain(others).collect()
    }
}
