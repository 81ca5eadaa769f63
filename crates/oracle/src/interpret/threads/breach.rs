//! Which `noundef` a step has broken.

use laneproof_ir::{Attributes, Callee, Node, Value};

use super::origin::ThreadWalker;
use super::{BlockName, Concrete, Word};
use crate::walk::Frame;

/// A broken `noundef`. That is undefined behaviour, but the thread goes on.
#[derive(Debug)]
pub struct Breach<'a> {
    /// What has the attribute, as in `argument 1 of @f`.
    pub subject: String,
    /// A lane that is not defined.
    pub word: Word,
    /// Where it is passed or returned.
    pub place: BlockName<'a>,
}

pub(super) fn first_breach(run: &mut Concrete<'_, '_>) -> Option<Word> {
    run.lanes.breaches.as_mut()?.drain(..).next().map(Word)
}

pub(super) fn callee(node: &Node) -> String {
    node.op.callee().map_or_else(|| node.op.name().into(), |name| format!("@{name}"))
}

/// The breach of the step from `before`, or else of the thread's start.
#[inline]
pub(super) fn take_breach<'a>(
    run: &mut Concrete<'a, 'static>,
    walker: &mut ThreadWalker<'a>,
    before: Option<Frame<'a>>,
) -> Option<Breach<'a>> {
    let (word, frame) = (first_breach(run)?, before.unwrap_or(walker.frame));
    let function = frame.function;
    // Of the arguments that promise it, one that is undefined itself, or else one that a range spoils.
    let mut culprit = |promising: Vec<(usize, Value)>, is_argument: bool| {
        let is_undefined = |it: &&(usize, Value)| {
            walker.lanes_of(frame, it.1).iter().any(|it| it.poison || it.undef)
        };
        let found = promising.iter().find(is_undefined);
        found.or(promising.first().filter(|_| is_argument)).map(|it| it.0 + 1)
    };
    let is_noundef = |promises: Option<&Attributes>| promises.is_some_and(|it| it.noundef);
    let subject = match before.map(|it| it.upcoming()) {
        None => {
            let params = (0..function.params().len()).map(|it| (it, Value::at(it)));
            let promising = params.filter(|it| is_noundef(function.param_attributes(it.1)));
            format!("argument {} of @{}", culprit(promising.collect(), true)?, function.name)
        }
        Some(None) => format!("the result of @{}", function.name),
        Some(Some(value)) => {
            let node = &function[value];
            let defined = match node.op.callee().and_then(|it| run.program.function.callee(it)) {
                Some(Callee::Defined(callee)) => Some(callee),
                _ => None,
            };
            let promises = |&(index, _): &(usize, Value)| {
                is_noundef(node.attributes.as_ref().and_then(|it| it.operands.get(index)))
                    || is_noundef(defined.and_then(|it| it.param_attributes(Value::at(index))))
            };
            let promising = node.operands.iter().copied().enumerate().filter(promises);
            match culprit(promising.collect(), node.op.is_call_like()) {
                Some(number) => format!("argument {number} of {}", callee(node)),
                None => format!("the result of {}", callee(node)),
            }
        }
    };
    Some(Breach { subject, word, place: BlockName::of(frame) })
}
