//! A crash or a hang of a compiler.

/// Where and how a compiler crashed or hung.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// One line that cases of the same bug share on one build: the message without its numbers
    /// and names, or else the signal and the top frames. For a hang it is only the pass and phase.
    pub signature: String,
    /// Whether the signature tells this crash from others. A bare signal does not, and nor does the
    /// verifier's complaint, which is about whatever first used a bad value.
    pub names_cause: bool,
    /// What the same failure keeps in another build: the signature without the frames that only
    /// have an address, and with the pass if there is no message.
    pub essence: String,
    /// The pass that was running.
    pub pass: Option<String>,
    /// The backtrace from the top, as far as the dynamic symbols name it.
    pub frames: Vec<String>,
    /// What it printed. [`Compiler::backtrace`](crate::Compiler::backtrace) gives more names.
    pub stderr: String,
}
