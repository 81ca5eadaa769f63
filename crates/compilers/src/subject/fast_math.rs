//! What `-ffinite-math-only` and `-fno-signed-zeros` make of a function. In C they speak of each float
//! wherever it occurs, and not just where it is computed with.

use std::borrow::Cow;
use std::sync::Arc;

use laneproof_ir::{
    Attributes, Callee, Constant, Element, Flags, FloatClasses, Function, Lane, Node, Op, Type,
    Value,
};

/// `function`, undefined on the inputs that give any float a value which `licences` rule out, and
/// with the freedom that they leave to the sign of a zero.
pub(super) fn restricted(
    mut function: Cow<'_, Function>,
    licences: Flags,
) -> Result<Cow<'_, Function>, String> {
    let mut classes = FloatClasses::empty();
    classes.set(FloatClasses::SNAN | FloatClasses::QNAN, licences.contains(Flags::NNAN));
    classes.set(FloatClasses::NINF | FloatClasses::PINF, licences.contains(Flags::NINF));
    if classes.is_empty() && !licences.contains(Flags::NSZ) {
        return Ok(function);
    }
    let restrict = |function: &mut Function| {
        if !classes.is_empty() {
            forbid(function, classes)?;
        }
        if licences.contains(Flags::NSZ) {
            free_zeros(function);
        }
        Ok::<_, String>(())
    };
    let own = function.to_mut();
    let callees = own.reachable().functions.into_iter().map(|(name, it)| (name.into(), it.clone()));
    for (name, mut callee) in Vec::from_iter(callees) {
        restrict(&mut callee)?;
        Arc::make_mut(own.symbols.get_or_insert_default())
            .callees
            .insert(name, Callee::Defined(callee));
    }
    restrict(own).map(|()| function)
}

/// Passes each parameter and constant that may be a zero through a `select` that may change its sign.
fn free_zeros(function: &mut Function) {
    let may_be_zero = |node: &Node| match &node.op {
        _ if !node.ty.element().is_float() => false,
        Op::Const(it) => {
            let magnitude = node.ty.element().all_ones() >> 1;
            it.stored_lanes().iter().any(|it| it.bits().is_some_and(|bits| bits & magnitude == 0))
        }
        op => matches!(op, Op::Param(_)),
    };
    let old = Vec::from_iter(function.values().filter(|it| may_be_zero(it.1)).map(|it| it.0));
    if old.is_empty() {
        return;
    }
    // The condition, and for each value the places of its copy and of its `select`.
    let places = vec![(Type::int(1), Constant::splat(Lane::Bits(1))); 1 + 2 * old.len()];
    let new = function.insert_constants(places);
    let (&always, pairs) = (&new[0], new[1..].chunks(2));
    for (old, pair) in old.into_iter().zip(pairs) {
        let (copy, freed) = (pair[0], pair[1]);
        let (old, first) = match old < always {
            true => (old, old),
            false => (Value::at(old.index() + new.len()), copy),
        };
        if first == copy {
            function.nodes[copy.index()] = function[old].clone();
        }
        function.replace_uses(old, freed);
        function.nodes[freed.index()] =
            Node::new(Op::Select, function[old].ty, &[always, first, first]).with_flags(Flags::NSZ);
    }
}

fn forbid(function: &mut Function, classes: FloatClasses) -> Result<(), String> {
    let promise = |it: &mut Attributes| (it.nofpclass, it.noundef) = (it.nofpclass | classes, true);
    for node in function.nodes.iter_mut().filter(|node| node.ty.element().is_float()) {
        let is_finite = |bits: u128| match node.ty.element() {
            Element::Float => f32::from_bits(bits as u32).is_finite(),
            _ => f64::from_bits(bits as u64).is_finite(),
        };
        match &mut node.op {
            Op::Param(attributes) => promise(attributes),
            Op::Const(it)
                if !it.stored_lanes().iter().filter_map(|it| it.bits()).all(is_finite) =>
            {
                return Err(
                    "a NaN or an infinity, under flags that allow only finite floats".into()
                );
            }
            // These only move lanes, some of which may be poison and go unused.
            Op::Const(_) | Op::Phi(_) | Op::Shuffle(_) | Op::Insert | Op::Extract => {}
            _ => promise(&mut node.attributes.get_or_insert_default().result),
        }
    }
    Ok(())
}
