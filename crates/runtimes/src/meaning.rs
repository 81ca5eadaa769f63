//! A function by a language's own rules.

use std::borrow::Cow;

use laneproof_ir::{CastOp, Constant, Element, FloatOp, Function, Lane, Node, Op, Type, Value};

use crate::Language;

/// The integers that a vector of conditions is stored as.
pub(crate) fn stored(ty: Type) -> Type {
    match ty.element() {
        Element::Int(1) if ty.lanes() > 1 => {
            ty.with_element(Element::Int((128 / ty.lanes().next_power_of_two()).clamp(8, 64) as u8))
        }
        _ => ty,
    }
}

impl Language {
    /// What the code that is written for `function` has to compute.
    ///
    /// A mask is returned as whole lanes, each bit of which must be right. Only WebAssembly says which
    /// NaN the negation or the magnitude of a NaN is, so elsewhere those count as arithmetic. So does
    /// any move of a scalar float or the making of a signalling constant, which those languages may quiet.
    /// Java has but one NaN, so there every move of floats does.
    pub fn meaning(self, function: &Function) -> Cow<'_, Function> {
        let is_java = self == Self::Java;
        let is_loose = |node: &Node| match &node.op {
            _ if self == Self::WebAssembly || !node.ty.element().is_float() => false,
            Op::Float(FloatOp::Neg | FloatOp::Abs) => true,
            Op::Param(_)
            | Op::Shuffle(_)
            | Op::Insert
            | Op::Extract
            | Op::Bitcast
            | Op::Select
            | Op::Float(FloatOp::CopySign) => is_java || node.ty.lanes() == 1,
            Op::Const(constant) => constant
                .stored_lanes()
                .iter()
                .any(|it| it.bits().is_some_and(|it| signals(node.ty.element(), it))),
            _ => false,
        };
        let is_changed = function.nodes.iter().any(is_loose)
            || function.result_types().any(|ty| stored(ty) != ty);
        if !is_changed || !function.blocks.is_empty() {
            return Cow::Borrowed(function);
        }
        let mut meant = function.clone();
        meant.nodes.clear();
        let mut values = Vec::<Value>::new();
        for node in &function.nodes {
            let mut copy = node.clone();
            copy.operands.iter_mut().for_each(|it| *it = values[it.index()]);
            let mut value = meant.push(copy);
            if is_loose(node) {
                let one = Constant::splat(Lane::Bits(float_bits(node.ty.element(), 1.0)));
                let one = meant.add_const(node.ty, one);
                value = meant.add(Op::Float(FloatOp::Mul), node.ty, &[value, one]);
            }
            values.push(value);
        }
        for at in 0..meant.results.len() {
            let value = values[meant.results[at].index()];
            meant.results[at] = match meant[value].ty {
                ty if stored(ty) == ty => value,
                ty => {
                    meant.result_shape = None;
                    meant.add(Op::Cast(CastOp::SExt), stored(ty), &[value])
                }
            };
        }
        meant.tidy();
        Cow::Owned(meant)
    }
}

fn signals(element: Element, bits: u128) -> bool {
    match element {
        Element::Float => f32::from_bits(bits as u32).is_nan() && bits >> 22 & 1 == 0,
        Element::Double => f64::from_bits(bits as u64).is_nan() && bits >> 51 & 1 == 0,
        _ => false,
    }
}

/// The bits of a number that both `float` and `double` hold exactly.
pub(crate) fn float_bits(element: Element, number: f64) -> u128 {
    match element {
        Element::Float => (number as f32).to_bits().into(),
        _ => number.to_bits().into(),
    }
}
