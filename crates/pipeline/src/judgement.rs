//! What is said of one case, and why one is not judged.

use laneproof_cases::Case;
use laneproof_findings::Failure;

/// The outcome of putting one function through one subject.
pub type Judgement = laneproof_oracle::Judgement<Failure, Reason>;

/// Why a case is not judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    /// The oracle cannot follow this, or has nothing to compare.
    #[error("{0}")]
    Outside(String),
    /// The subject makes nothing of the function, and says this.
    #[error("{0}")]
    Declined(String),
    /// There is code, but it was not run.
    #[error("compiled but not run: {0}")]
    NotRun(Obstacle),
    /// Something went wrong, for which this may be to blame and not the subject.
    #[error("{0}")]
    Doubtful(String),
    /// It is one side of a pair.
    #[error("it has no counterpart: {file} does not define @{name}")]
    Unpaired {
        /// The other side's file.
        file: String,
        /// What that would call it.
        name: String,
    },
}

/// What keeps code from running.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// This machine lacks something, as this says.
    #[error("{0}")]
    Machine(String),
    /// The CPU, or else this emulator, lacks an instruction.
    #[error("{}", lacks(emulator, name))]
    Instruction {
        /// Its mnemonic, or its first bytes.
        name: String,
        /// The emulator's name and version.
        emulator: Option<String>,
    },
    /// It calls this, which nothing defines.
    #[error("the code needs {0}")]
    Routine(String),
    /// Its caller could not be made.
    #[error("llc cannot compile a call of this signature")]
    NoCaller,
    /// Something else in the function, which would keep it from running on any machine.
    #[error("{0}")]
    Function(&'static str),
}

fn lacks(emulator: &Option<String>, what: &str) -> String {
    match emulator {
        Some(it) => format!("{it} lacks {what}: it is too old for these flags, or has another CPU"),
        None => format!("this CPU or emulator lacks {what}"),
    }
}

impl Obstacle {
    /// Its words without the names, of which a summary would have dozens.
    pub(crate) fn gist(&self) -> String {
        match self {
            Self::Instruction { emulator, .. } => lacks(emulator, "an instruction"),
            Self::Routine(_) => "the code needs a library routine".into(),
            _ => self.to_string(),
        }
    }
}

impl Reason {
    /// Its word in JSON.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Outside(_) => "outside",
            Self::Declined(_) => "declined",
            Self::NotRun(_) => "not-run",
            Self::Doubtful(_) => "doubtful",
            Self::Unpaired { .. } => "unpaired",
        }
    }

    /// The words under which it is counted.
    pub fn gist(&self) -> String {
        match self {
            Self::Unpaired { .. } => "it has no counterpart".into(),
            Self::NotRun(it @ Obstacle::Instruction { .. }) => {
                format!("compiled but not run: {}", it.gist())
            }
            _ => self.to_string(),
        }
    }

    /// Whether the subject got through the function, and so did not crash or hang on it.
    pub fn has_output(&self) -> bool {
        !matches!(self, Self::Declined(_))
    }
}

impl From<Reason> for Judgement {
    fn from(reason: Reason) -> Self {
        Self::Unsupported(reason)
    }
}

impl From<Obstacle> for Judgement {
    fn from(obstacle: Obstacle) -> Self {
        Reason::NotRun(obstacle).into()
    }
}

/// The oracle's judgement, with the case's names for the parameters.
pub fn judgement_on(case: Case, judgement: laneproof_oracle::Judgement) -> Judgement {
    use laneproof_oracle::Judgement::*;
    match judgement {
        Proved => Proved,
        Tested(extent) => Tested(extent),
        Unsupported(reason) => Reason::Outside(reason).into(),
        Refuted(example) => Failure::refuted(example, &case.param_names(), false).into(),
    }
}

/// Fills in the judgements of the cases that are still open, in order, from one batched step.
pub fn settle<T>(open: Vec<Result<T, Judgement>>, judgements: Vec<Judgement>) -> Vec<Judgement> {
    let mut judgements = judgements.into_iter();
    open.into_iter().filter_map(|case| case.err().or_else(|| judgements.next())).collect()
}
