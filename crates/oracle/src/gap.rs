//! What a `tested` verdict has left unchecked.

use std::fmt;

/// One thing that no input has checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    /// These blocks of the replacement never ran.
    Blocks(Vec<String>),
    /// These sides of its `select`s were not seen in any recorded run.
    Sides(Vec<String>),
    /// The functions differ in these keywords, which are not modelled.
    Keywords(Vec<Box<str>>),
    /// They have other calling conventions.
    Convention,
    /// A call of this function passes a vector between other target features than in the source.
    VectorAbi(String),
    /// The replacement promises this, which no run checks.
    Promise(&'static str),
    /// It promises that loops end, and the source took too long on some inputs.
    Progress,
    /// It could not be followed through this on some inputs.
    Unfollowed(&'static str),
    /// The source only ever ended in a callee, and otherwise for this reason.
    NoReturn(String),
    RepeatedAtomicLoad,
    /// There are both plain accesses and ones that synchronize.
    Synchronization,
    /// The largest `vscale` makes too long a vector.
    Vscale(u32),
}

fn some_of(all: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 4;
    let more = all.len().saturating_sub(SHOWN);
    let shown = Vec::from_iter(all.take(SHOWN)).join(", ");
    if more > 0 { format!("{shown} and {more} more") } else { shown }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blocks(labels) => {
                write!(f, "no input reached {} of the replacement", some_of(labels.iter().cloned()))
            }
            Self::Sides(sides) => write!(
                f,
                "no input was seen to take {} of the replacement",
                some_of(sides.iter().cloned())
            ),
            Self::Keywords(words) => {
                write!(f, "not modelled: {}", some_of(words.iter().map(|it| format!("`{it}`"))))
            }
            Self::Convention => f.write_str("the calling convention has changed"),
            Self::VectorAbi(callee) => write!(
                f,
                "a call of @{callee} passes a vector under other `target-features`, which may change its ABI"
            ),
            Self::Promise(promise) => write!(f, "not checked: {promise}"),
            Self::Progress => f.write_str(
                "not checked: `mustprogress` or `willreturn`, on inputs that take too long",
            ),
            Self::Unfollowed(reason) => {
                write!(f, "some inputs were left out, on which the replacement has {reason}")
            }
            Self::NoReturn(reason) => write!(f, "no input reached a return: {reason}"),
            Self::RepeatedAtomicLoad => {
                f.write_str("the replacement has more `unordered` loads, which may disagree")
            }
            Self::Synchronization => f.write_str(
                "not checked: the order of plain accesses around those that synchronize",
            ),
            Self::Vscale(largest) => {
                write!(f, "not tried at vscale {largest}, where a vector has too many lanes")
            }
        }
    }
}
