//! One case on which a subject is at fault.

use std::sync::Arc;

use laneproof_exec::Runner;
use laneproof_oracle::{Counterexample, Judgement, Mismatch, Refutation, Verdict, Witness};
use serde::{Deserialize, Serialize};

/// One case on which a subject is at fault.
#[derive(Clone, Debug)]
pub struct Failure {
    /// How it failed.
    pub verdict: Verdict,
    /// What shows that.
    pub evidence: Evidence,
    /// What is known of its cause without a look at the case.
    pub cause: Option<Cause>,
    /// How it stands against the baseline, if there is one.
    pub change: Option<Change>,
    /// The pass, rules or instructions that were at work.
    pub pass: Option<String>,
    /// What the subject made: a language for the fence, and the text.
    pub output: Option<(&'static str, String)>,
    /// Where its code ran.
    pub machine: Machine,
    /// Which of the subject's forms of the case it is in.
    pub form: usize,
    /// For a kernel: a contract under which it seems to agree with its reference.
    pub contract: Option<String>,
    /// How the case fails in its other forms.
    pub others: Vec<Failure>,
}

/// What shows a failure.
#[derive(Clone, Debug)]
pub enum Evidence {
    /// An input on which the output is wrong.
    Example {
        /// The input, and the lanes.
        example: Box<Counterexample>,
        /// The parameters' names, unless they are the printer's.
        names: Vec<String>,
        /// Whether it breaks a rule of memory or of calls that a plain `main` does not watch.
        needs_harness: bool,
    },
    /// A compiler died or stalled.
    Stop {
        /// Its message, or its top frames.
        signature: String,
        /// What it keeps from one build to another.
        essence: String,
        /// Its message, or else the top frame that has a name.
        gist: Option<String>,
        /// Whether it is a hang that has not had its whole timeout yet.
        is_suspected: bool,
    },
    /// The words of what found it, such as a panic's message.
    Words(String),
}

/// What is known of a failure's cause.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// A crash's message or frames, which show it to be one bug with others, whatever their cases.
    Signature(String),
    /// A machine's known breach of IEEE 754, which does that too.
    IeeeBreach(&'static str),
    /// The rule at fault, or the signal or catch-all message of a crash. Two bugs may share it.
    Suspect(String),
}

/// Whether a crash's words only say what the compiler could not go on with, as LLVM's "Cannot select"
/// does. Any bug that leaves such a thing behind ends in them.
pub(crate) fn is_catch_all(message: &str) -> bool {
    ["LLVM ERROR: ", "extract_insn, at", "extract_constrain_insn, at"]
        .iter()
        .any(|it| message.contains(it))
}

impl Cause {
    /// What a crash's message or frames show.
    pub fn of_crash(words: String) -> Self {
        if is_catch_all(&words) { Self::Suspect(words) } else { Self::Signature(words) }
    }

    /// It in words.
    pub fn text(&self) -> &str {
        match self {
            Self::Signature(text) | Self::Suspect(text) => text,
            Self::IeeeBreach(text) => text,
        }
    }
}

/// Where machine code ran.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The emulator, or the host.
    pub runner: Option<Runner>,
    /// The length of scalable vectors, if the code uses any.
    pub vector_bits: Option<u32>,
    /// The registers that it was told to use, in words.
    pub registers: Option<String>,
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

impl Refutation for Failure {
    fn verdict(&self) -> Verdict {
        self.verdict
    }

    fn weight(&self) -> u8 {
        match self.change {
            Some(Change::Fixed) => 0,
            Some(Change::Old) => 1,
            Some(Change::New) | None => 2,
        }
    }
}

impl<Reason> From<Failure> for Judgement<Failure, Reason> {
    fn from(failure: Failure) -> Self {
        Self::Refuted(failure.into())
    }
}

impl Failure {
    /// One of which nothing else is known.
    pub fn new(verdict: Verdict, evidence: Evidence) -> Self {
        let (cause, change, pass, output, machine, form, contract, others) = Default::default();
        Self { verdict, evidence, cause, change, pass, output, machine, form, contract, others }
    }

    /// A crash that these words describe.
    pub fn crash(words: impl Into<String>) -> Self {
        Self::new(Verdict::Crash, Evidence::Words(words.into()))
    }

    /// That which a counterexample shows, with these names for the parameters.
    pub fn refuted(example: Box<Counterexample>, names: &[&str], needs_harness: bool) -> Self {
        let names = names.iter().map(|&it| it.into()).collect();
        Self::new(example.verdict(), Evidence::Example { example, names, needs_harness })
    }

    /// Its counterexample, if it has one.
    pub fn example(&self) -> Option<&Counterexample> {
        if let Evidence::Example { example, .. } = &self.evidence { Some(example) } else { None }
    }

    /// The wrong lane, if there is one.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.example()?.mismatch.as_ref()
    }

    /// The input, as the oracle can try it again.
    pub fn witness(&self) -> Option<Arc<Witness>> {
        self.example().map(|it| Arc::clone(&it.witness))
    }

    /// What shows it to be one bug with others, whatever their cases.
    pub fn signature(&self) -> Option<&str> {
        self.cause.as_ref().filter(|it| !matches!(it, Cause::Suspect(_))).map(Cause::text)
    }

    /// Whether it is only a machine's known breach of IEEE 754.
    pub fn is_ieee_breach(&self) -> bool {
        matches!(self.cause, Some(Cause::IeeeBreach(_)))
    }

    /// Whether it is a hang that has not had its whole timeout yet.
    pub fn is_suspected(&self) -> bool {
        matches!(self.evidence, Evidence::Stop { is_suspected: true, .. })
    }

    /// Whether `other`, which another build shows on the same function, is the same crash or hang.
    pub fn recurs_as(&self, other: &Self) -> bool {
        let (Evidence::Stop { essence, .. }, Evidence::Stop { essence: its, .. }) =
            (&self.evidence, &other.evidence)
        else {
            return false;
        };
        (self.verdict, essence) == (other.verdict, its)
    }

    /// Whether `other` may be the same bug on another function.
    pub fn resembles(&self, other: &Self) -> bool {
        (self.verdict, self.change) == (other.verdict, other.change)
            && (self.cause == other.cause
                || self.cause.is_none() && self.verdict.is_miscompile() && !other.is_ieee_breach())
    }

    /// Itself and the failures of the case's other forms.
    pub fn each(mut self) -> Vec<Self> {
        let others = std::mem::take(&mut self.others);
        [self].into_iter().chain(others).collect()
    }

    /// That of [each](Self::each) which `is_wanted`, in the form of `like` if there is a choice.
    pub fn pick(self, like: &Self, is_wanted: impl Fn(&Self) -> bool) -> Option<Self> {
        self.each().into_iter().filter(is_wanted).min_by_key(|failure| failure.form != like.form)
    }

    /// Its evidence as a person reads it.
    pub fn describe(&self) -> String {
        let mut lines = vec![match (&self.evidence, self.verdict) {
            (Evidence::Example { example, names, .. }, _) => {
                example.render(&Vec::from_iter(names.iter().map(String::as_str)))
            }
            (Evidence::Stop { signature, .. }, Verdict::Hang) => {
                format!("the compiler does not finish: {signature}")
            }
            (Evidence::Stop { signature, .. }, _) => format!("the compiler crashes: {signature}"),
            (Evidence::Words(words), _) => words.clone(),
        }];
        if let Some(Cause::IeeeBreach(breach)) = self.cause {
            lines.push(format!("this is explained if {breach}"));
        }
        lines.extend(
            self.machine.vector_bits.map(|bits| format!("with scalable vectors of {bits} bits")),
        );
        lines.extend(self.machine.registers.clone());
        let advice =
            |it| format!("if its callers promise or allow that, this contract says so:\n  {it}");
        lines.extend(self.contract.as_ref().map(advice));
        lines.join("\n")
    }
}
