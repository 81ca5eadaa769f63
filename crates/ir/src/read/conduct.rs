//! What a function's attributes say that it does not do.
//!
//! A function that does it anyway is undefined. Functions do not keep these attributes, so such a
//! one is not judged: it would be a false alarm as a source, and a false proof as a target.

use crate::{Function, Op, Value};

/// The promises of a function, or of one of its parameters.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Conduct {
    never_reads: bool,
    never_writes: bool,
    never_returns: bool,
    is_returned: bool,
}

impl Conduct {
    /// Takes note of an attribute, with the text in its brackets.
    pub(super) fn note(&mut self, word: &str, brackets: &str) {
        let lacks = |access| word == "memory" && !brackets.contains(access);
        self.never_reads |= matches!(word, "readnone" | "writeonly") || lacks("read");
        self.never_writes |= matches!(word, "readnone" | "readonly") || lacks("write");
        self.never_returns |= word == "noreturn";
        self.is_returned |= word == "returned";
    }

    /// What `function` does against these promises, which are `param`'s or else its own.
    pub(super) fn breach(self, function: &Function, param: Option<Value>) -> Option<&'static str> {
        let concerns = |pointer: Value| param.is_none_or(|param| param == pointer);
        let any = |does: &dyn Fn(&Op, &[Value]) -> bool| {
            function.nodes.iter().any(|node| does(&node.op, &node.operands))
        };
        if self.never_reads && any(&|op, with| matches!(op, Op::Load(_)) && concerns(with[0])) {
            Some("a load that an attribute rules out")
        } else if self.never_writes
            && any(&|op, with| matches!(op, Op::Store(_)) && concerns(with[1]))
        {
            Some("a store that an attribute rules out")
        } else if self.is_returned && function.results.first() != param.as_ref() {
            Some("a result other than the `returned` argument")
        } else {
            self.never_returns.then_some("`ret` in a `noreturn` function")
        }
    }
}
