//! The driver: one sweep that copies a function and offers each instruction to the rules.
//!
//! Rules see operands that are already rewritten, and the first that applies wins. A node is
//! offered a bounded number of times and never again afterwards, so rules that undo each other
//! cannot loop. Stores and calls match no rule, and so stay in order.

use laneproof_ir::{Constant, Function, Node, Op, Value};
use smallvec::SmallVec;

use crate::builder::Builder;
use crate::{Fired, Rewritten, Rule};

/// How many rules may fire, one after the other, on one instruction of the input.
const ROUNDS: usize = 4;

pub(crate) fn run(rules: &'static [Rule], source: &Function) -> Rewritten {
    let mut builder = Builder::with_signature_of(source);
    let mut fired = Fired::default();
    let mut renamed = SmallVec::<[Value; 32]>::with_capacity(source.nodes.len());
    for original in &source.nodes {
        let mut node = original.clone();
        node.operands.iter_mut().for_each(|operand| *operand = renamed[operand.index()]);
        builder.credit(&node);
        renamed.push(if node.op.is_instruction() {
            keep_index_in_range(&mut builder, &mut node, source, original);
            rewrite(&mut builder, node, rules, &mut fired)
        } else {
            builder.push(node)
        });
    }

    let mut function = builder.finish();
    function.results = source.results.iter().map(|result| renamed[result.index()]).collect();
    if !fired.is_empty() {
        function.tidy();
    }
    Rewritten { function, fired }
}

fn rewrite(b: &mut Builder, mut node: Node, rules: &'static [Rule], fired: &mut Fired) -> Value {
    for _ in 0..ROUNDS {
        let first_new = b.next_value();
        let Some((rule, value)) = first_to_apply(b, &node, rules) else { break };
        fired.record(rule);
        if value < first_new || !b[value].op.is_instruction() {
            return value;
        }
        if rule.is_final {
            b.remember_unconverted(value, node);
            return value;
        }
        match b.take_if_last(value) {
            Some(simpler) => node = simpler,
            None => return value,
        }
    }
    b.push(node)
}

fn first_to_apply(
    b: &mut Builder,
    node: &Node,
    rules: &'static [Rule],
) -> Option<(&'static Rule, Value)> {
    if b.is_over_budget() {
        return None;
    }
    let first_new = b.next_value();
    rules.iter().find_map(|rule| {
        let value = (rule.apply)(b, node);
        if value.is_none() {
            b.drop_from(first_new);
        }
        Some((rule, value?))
    })
}

/// A literal `undef` index gives poison, but a computed one may be too narrow to leave the vector.
/// So an index that has just been folded to `undef` takes one of its values instead.
fn keep_index_in_range(b: &mut Builder, node: &mut Node, source: &Function, original: &Node) {
    if let (Op::Insert | Op::Extract, [.., index], [.., old_index]) =
        (&node.op, &mut node.operands[..], &original.operands[..])
        && b.constant(*index) == Some(&Constant::UNDEF)
        && source.constant(*old_index).is_none()
    {
        *index = b.add_splat(b[*index].ty, 0);
    }
}
