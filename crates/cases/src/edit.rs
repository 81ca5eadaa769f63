//! Small edits of a function, for the reducer and the mutator.
//!
//! An edit may append the parameters and constants that it needs; [`normalized`] puts them in place.

use laneproof_ir::{Function, Op, Type, Value};

/// Makes every use of `old` a use of `new`.
pub(crate) fn replace_uses(function: &mut Function, old: Value, new: Value) {
    let operands = function.nodes.iter_mut().flat_map(|node| &mut node.operands);
    operands.chain(&mut function.results).filter(|it| **it == old).for_each(|it| *it = new);
}

/// A call that observes values of these types. Its name tells them, so no two declarations clash.
pub(crate) fn observer(types: &[Type]) -> Op {
    let suffix = |ty: &Type| match ty.is_vector() {
        true => format!(".v{}{}", ty.lanes(), ty.element()),
        false => format!(".{ty}"),
    };
    Op::Call(format!("use{}", types.iter().map(suffix).collect::<String>()).into())
}

/// `function` without dead instructions, and with a constant of its own for each use. Unless it
/// keeps its signature, it has only the parameters that it uses, in the order of their first use.
pub(crate) fn normalized(function: &Function, keep_signature: bool) -> Function {
    let mut live: Vec<bool> = function.nodes.iter().map(|node| node.op.has_effect()).collect();
    function.results.iter().for_each(|result| live[result.index()] = true);
    for (value, node) in function.values().rev() {
        if live[value.index()] {
            node.operands.iter().for_each(|operand| live[operand.index()] = true);
        }
    }
    let values = || (0..live.len()).map(Value::at);
    let instructions =
        || values().filter(|&it| live[it.index()] && function[it].op.is_instruction());

    let mut new = Function::new(function.name.clone());
    let mut moved = vec![None; live.len()];
    let uses = instructions().flat_map(|it| &function[it].operands).chain(&function.results);
    for value in values().filter(|_| keep_signature).chain(uses.copied()) {
        if matches!(function[value].op, Op::Param(_)) && moved[value.index()].is_none() {
            moved[value.index()] = Some(new.push(function[value].clone()));
        }
    }
    for value in instructions() {
        let mut node = function[value].clone();
        for operand in &mut node.operands {
            *operand =
                moved[operand.index()].unwrap_or_else(|| new.push(function[*operand].clone()));
        }
        moved[value.index()] = Some(new.push(node));
    }
    for &result in &function.results {
        let result = moved[result.index()].unwrap_or_else(|| new.push(function[result].clone()));
        new.results.push(result);
    }
    new.result_shape.clone_from(&function.result_shape);
    new.result_attributes.clone_from(&function.result_attributes);
    new.byte_order = function.byte_order;
    new
}
