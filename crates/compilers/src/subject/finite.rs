//! What `-ffinite-math-only` makes of a function. In C a NaN or an infinity is then undefined
//! behaviour wherever it occurs, and not just poison where it is computed with.

use std::borrow::Cow;
use std::sync::Arc;

use laneproof_ir::{Attributes, Callee, Element, Flags, FloatClasses, Function, Op};

/// `function`, undefined on the inputs that give any float a value which `licences` rule out.
pub(super) fn restricted(
    mut function: Cow<'_, Function>,
    licences: Flags,
) -> Result<Cow<'_, Function>, String> {
    let mut classes = FloatClasses::empty();
    classes.set(FloatClasses::SNAN | FloatClasses::QNAN, licences.contains(Flags::NNAN));
    classes.set(FloatClasses::NINF | FloatClasses::PINF, licences.contains(Flags::NINF));
    if classes.is_empty() {
        return Ok(function);
    }
    let own = function.to_mut();
    let callees = own.reachable().functions.into_iter().map(|(name, it)| (name.into(), it.clone()));
    for (name, mut callee) in Vec::from_iter(callees) {
        forbid(&mut callee, classes)?;
        Arc::make_mut(own.symbols.get_or_insert_default())
            .callees
            .insert(name, Callee::Defined(callee));
    }
    forbid(own, classes).map(|()| function)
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
