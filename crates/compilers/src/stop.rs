//! A crash or a hang of a compiler.

/// Where and how a compiler crashed or hung.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    /// One line that cases of the same bug share on one build: the message without its numbers
    /// and names, or else the signal and the top frames. For a hang it is only the pass and phase.
    pub signature: String,
    /// How much that tells.
    pub(crate) identified: Identified,
    /// What the same failure keeps in another build: the signature without the frames that only
    /// have an address, and with the pass if there is no message.
    pub essence: String,
    /// What a title says of it: its message, or else the top frame that has a name.
    pub(crate) gist: Option<String>,
    /// The pass that was running.
    pub pass: Option<String>,
    /// The backtrace from the top, as far as the dynamic symbols name it.
    pub frames: Vec<String>,
    /// What it printed. [`Compiler::backtrace`](crate::Compiler::backtrace) gives more names.
    pub stderr: String,
}

/// How much a signature tells of a failure's cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Identified {
    /// It tells this crash from others, unless it is a catch-all.
    Cause,
    /// It does together with this place, since many assertions share their words.
    CauseAt(String),
    /// It is a bare signal.
    Signal,
    /// It is a hang's, or the verifier's complaint, which is about whatever first used a bad value.
    Nothing,
}
