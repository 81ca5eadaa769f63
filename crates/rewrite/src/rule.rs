//! Named rules, and the record of which ones fired.

use std::fmt;

use laneproof_ir::{Function, Node, Value};
use smallvec::SmallVec;

use crate::builder::Builder;

/// Gives a value that refines the node, or declines. The node itself is not in the builder yet;
/// its operands are. What a rule has added before it declines is dropped.
pub(crate) type Apply = fn(&mut Builder, &Node) -> Option<Value>;

/// One identity, applied from left to right.
#[derive(Clone, Copy)]
pub struct Rule {
    name: &'static str,
    pub(crate) apply: Apply,
    /// Whether the result is left as it is, because some rule could undo it.
    pub(crate) is_final: bool,
}

impl Rule {
    /// A rule that makes progress, so that other rules may go on from its result.
    pub(crate) const fn simplify(name: &'static str, apply: Apply) -> Self {
        Self { name, apply, is_final: false }
    }

    /// A rule that trades one form for another, and so has the last word on its node.
    pub(crate) const fn convert(name: &'static str, apply: Apply) -> Self {
        Self { name, apply, is_final: true }
    }

    /// Its name, which no other rule of any pass has.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// What a pass or a rule made of a function.
#[derive(Clone, Debug)]
pub struct Rewritten {
    /// The new function. If no rule fired, it equals the old one.
    pub function: Function,
    /// The rules that made it.
    pub fired: Fired,
}

/// Which rules fired, and how often. It prints as a list of their names.
#[derive(Clone, Debug, Default)]
pub struct Fired(SmallVec<[(&'static Rule, u32); 4]>);

impl Fired {
    /// Whether no rule fired.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each rule that fired with its count, in the order of their first firing.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Rule, u32)> {
        self.0.iter().copied()
    }

    pub(crate) fn record(&mut self, rule: &'static Rule) {
        match self.0.iter_mut().find(|(seen, _)| std::ptr::eq(*seen, rule)) {
            Some((_, count)) => *count += 1,
            None => self.0.push((rule, 1)),
        }
    }
}

impl fmt::Display for Fired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|(rule, _)| rule.name).collect::<Vec<_>>().join(", "))
    }
}
