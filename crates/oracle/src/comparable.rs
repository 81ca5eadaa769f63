//! Whether two functions can be compared at all, and whether they need to be.

use laneproof_ir::{
    Attributes, Callee, Flags, Function, FunctionAttributes, FunctionFlags, MemoryEffects, Op,
    PointerFlags, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::environment::REWRITE_FLAGS;
use crate::program::{Program, Uses};
use crate::unchecked::with_callees;

pub(crate) fn is_same(before: &Function, after: &Function) -> bool {
    let have_same_symbols = || {
        let (ours, theirs) = (before.reachable(), after.reachable());
        let is_declared_alike = |name: &&str| {
            before.callee(name) == after.callee(name)
                && !matches!(before.callee(name), Some(Callee::Unread(_)))
        };
        ours == theirs && ours.unknown.iter().all(is_declared_alike)
    };
    before.results == after.results
        && (before.byte_order, before.pointer_width) == (after.byte_order, after.pointer_width)
        && before.result_attributes == after.result_attributes
        && before.nodes == after.nodes
        && before
            .blocks
            .iter()
            .map(|it| (&it.nodes, &it.exit, it.must_progress))
            .eq(after.blocks.iter().map(|it| (&it.nodes, &it.exit, it.must_progress)))
        && before.header == after.header
        && before.unmodelled == after.unmodelled
        && (before.symbols.is_none() && after.symbols.is_none() || have_same_symbols())
}

/// Checks that both functions take and give the same things.
pub(crate) fn check_comparable(before: &Function, after: &Function) -> Result<(), String> {
    fn param_types(function: &Function) -> impl Iterator<Item = Type> {
        function.params().iter().map(|node| node.ty)
    }
    if !param_types(before).eq(param_types(after))
        || !before.result_types().eq(after.result_types())
    {
        let list = |types: &mut dyn Iterator<Item = Type>| {
            types.map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
        };
        let signature = |it: &Function| {
            format!("({}) -> ({})", list(&mut param_types(it)), list(&mut it.result_types()))
        };
        return Err(format!(
            "the signatures differ: {} before, {} after",
            signature(before),
            signature(after)
        ));
    }
    let [old, new] = [before, after].map(|it| it.result_attributes.extension);
    if old.is_some() && old != new {
        return Err("the signatures differ: the result's zeroext or signext is not kept".into());
    }
    for param in (0..before.params().len()).map(Value::at) {
        let [Some(old), Some(new)] = [before, after].map(|it| it.param_attributes(param)) else {
            continue;
        };
        if new.extension.is_some() && old.extension != new.extension
            || old.in_register != new.in_register
            || (old.pointer ^ new.pointer).contains(PointerFlags::BYVAL)
        {
            return Err(
                "the signatures differ: a parameter's zeroext, signext, inreg or byval".into()
            );
        }
    }
    if before.byte_order != after.byte_order {
        return Err("the byte orders differ".into());
    }
    match [before, after].map(|it| it.attributes().vscale_range.clone()) {
        [old, Some(new)]
            if old
                .as_ref()
                .is_none_or(|old| !new.contains(old.start()) || !new.contains(old.end())) =>
        {
            Err("a vscale_range that the source does not promise".into())
        }
        _ => Ok(()),
    }
}

/// Checks that the replacement promises nothing beyond its source that runs do not hold it to.
pub(crate) fn check_promises(source: Program<'_>, replacement: Program<'_>) -> Result<(), String> {
    if source.uses(Uses::UNKNOWN_CALLS) {
        check_extensions(source.function, replacement.function)?;
        check_declarations(source.function, replacement.function)?;
    }
    if source.uses(Uses::FAST_MATH) && !rewrite_flags(source).contains(rewrite_flags(replacement)) {
        return Err("a flag that allows inexact rewrites, which the source does not have".into());
    }
    if !source.uses(Uses::POINTERS) {
        return Ok(());
    } else if source.function.pointer_width != replacement.function.pointer_width {
        return Err("the pointers' widths differ".into());
    }
    let unchecked = PointerFlags::DEAD_ON_UNWIND
        | PointerFlags::WRITABLE
        | PointerFlags::DEAD_ON_RETURN
        | PointerFlags::SRET;
    for param in 0..source.interface.params.len() {
        let added =
            (replacement.promises(param).pointer - source.promises(param).pointer) & unchecked;
        if let Some((name, _)) = added.iter_names().next() {
            return Err(format!(
                "`{}` on a parameter that lacks it in the source",
                name.to_ascii_lowercase()
            ));
        }
    }
    if fresh_results(replacement.function) > fresh_results(source.function) {
        return Err("`noalias` on a result that lacks it in the source".into());
    } else if source.function.symbols.is_none() {
        return Ok(());
    }
    // A compiler that sees every use of a variable may drop it, with the stores to it.
    let (ours, theirs) = (source.function.reachable(), replacement.function.reachable());
    let is_changed = |(name, it): &(&&str, &&laneproof_ir::Global)| {
        it.is_internal
            && !it.is_constant
            && theirs.globals.get(**name).is_none_or(|other| {
                other.content != it.content || other.is_constant || other.bytes() != it.bytes()
            })
    };
    match ours.globals.iter().find(is_changed) {
        Some((name, _)) => Err(format!(
            "the internal variable @{name}, which the replacement has changed or dropped"
        )),
        None => Ok(()),
    }
}

/// Each argument of each call but an intrinsic's: the callee, the position, and the attributes there.
fn arguments(function: &Function) -> Vec<(&str, usize, Option<&Attributes>)> {
    let nodes = with_callees(function).into_iter().flat_map(|it| &it.nodes);
    let calls = nodes.filter_map(|node| Some((node.op.callee()?, node)));
    let each = calls.flat_map(|(name, call)| {
        let promises = |at: usize| call.attributes.as_ref().and_then(|it| it.operands.get(at));
        (0..call.operands.len()).map(move |at| (name, at, promises(at)))
    });
    each.collect()
}

fn rewrite_flags(program: Program<'_>) -> Flags {
    let nodes = with_callees(program.function).into_iter().flat_map(|it| &it.nodes);
    let computing = nodes.filter(|it| matches!(it.op, Op::Float(_)) || it.op.is_call_like());
    computing.fold(program.layout.slots.floats.flags, |all, it| all | it.flags) & REWRITE_FLAGS
}

/// Checks that unknown functions get their narrow arguments as they do from the source.
fn check_extensions(source: &Function, replacement: &Function) -> Result<(), String> {
    let [ours, theirs] = [source, replacement].map(|function| {
        let all = arguments(function).into_iter();
        FxHashMap::from_iter(all.map(|(name, at, it)| {
            ((name, at), it.map_or((None, false), |it| (it.extension, it.in_register)))
        }))
    });
    match theirs.iter().any(|(argument, new)| ours.get(argument).is_some_and(|old| old != new)) {
        true => Err("an argument's zeroext, signext or inreg is not kept".into()),
        false => Ok(()),
    }
}

/// A compiler knows hundreds of library functions by name, and says in their declarations what they do.
fn check_declarations(source: &Function, replacement: &Function) -> Result<(), String> {
    let none = FunctionAttributes::default();
    for name in replacement.reachable().unknown {
        let [old, new] = [source, replacement].map(|it| match it.callee(name) {
            Some(Callee::Declared(declared)) => declared,
            _ => &none,
        });
        let mut implied = old.flags | FunctionFlags::MUSTPROGRESS;
        if !old.memory.intersects(MemoryEffects::WRITES) {
            implied |= FunctionFlags::NOFREE | FunctionFlags::NOSYNC | FunctionFlags::WILLRETURN;
        }
        if !implied.contains(new.flags) || !new.memory.contains(old.memory) {
            return Err(format!("a declaration that says more of @{name} than the source's"));
        }
    }
    Ok(())
}

/// How many results of a function, its callees and their calls are `noalias`.
fn fresh_results(function: &Function) -> usize {
    let functions = with_callees(function);
    let calls = functions
        .iter()
        .flat_map(|it| &it.nodes)
        .filter_map(|it| Some(&it.attributes.as_ref()?.result));
    let results = calls.chain(functions.iter().map(|it| &it.result_attributes));
    results.filter(|it| it.pointer.contains(PointerFlags::NOALIAS)).count()
}
