//! All that decides how a function is called.

use std::sync::Arc;

use laneproof_exec::Target;
use laneproof_ir::{ByteOrder, Constant, Frame, Function, PointerFlags, Shape, Type};

use super::caller::Call;
use super::lengths::LONGEST;
use super::prototype::{Passed, Preamble, Prototype, Subtarget, leaves, stored};

/// How one function is called.
#[derive(Debug)]
pub(super) struct Signature {
    pub(super) prototype: Prototype,
    pub(super) subtarget: Subtarget,
    pub(super) frame: Frame,
    pub(super) call: Arc<Call>,
}

impl Signature {
    pub(super) fn of(
        function: &Function,
        subtarget: Subtarget,
        attributes: String,
        preamble: &Preamble,
    ) -> Self {
        Self::new(Self::prototype(function, attributes, preamble), subtarget)
    }

    pub(super) fn prototype(
        function: &Function,
        attributes: String,
        preamble: &Preamble,
    ) -> Prototype {
        let params = function.values().take(function.params().len()).map(|(value, node)| {
            let extension = function.param_attributes(value).and_then(|it| it.extension);
            let is_sret = function
                .param_attributes(value)
                .is_some_and(|it| it.pointer.contains(PointerFlags::SRET));
            let in_register = function.param_attributes(value).is_some_and(|it| it.in_register);
            Passed { ty: node.ty, extension, is_sret, in_register }
        });
        let result = match (&function.result_shape, &function.results[..]) {
            (Some(shape), _) => Shape::clone(shape),
            (None, []) => Shape::Leaf(Type::VOID),
            (None, &[only]) => Shape::Leaf(function[only].ty),
            (None, _) => Shape::Struct(function.result_types().map(Shape::Leaf).collect()),
        };
        Prototype {
            params: params.collect(),
            result,
            result_extension: function.result_attributes.extension,
            attributes,
            convention: function.attributes().convention.clone(),
            preamble: Arc::clone(preamble),
        }
    }

    pub(super) fn new(prototype: Prototype, subtarget: Subtarget) -> Self {
        let mut called = prototype.clone();
        if let Some((_, ty)) = prototype.extended_result() {
            let bits = ty.lane_bits().max(subtarget.target.extended_bits);
            (called.result, called.result_extension) = (Shape::Leaf(Type::int(bits as u8)), None);
        }
        let params = called.params.iter().map(|param| param.ty);
        let frame =
            layout(subtarget.target, params, leaves(&called.result).into_iter().map(|it| it.1));
        let call = Call::new(called, subtarget, &frame).into();
        Self { prototype, subtarget, frame, call }
    }
}

/// The frame for these parameters and results.
pub(super) fn layout(
    target: &Target,
    params: impl Iterator<Item = Type>,
    results: impl Iterator<Item = Type>,
) -> Frame {
    let mut function = Function::new("");
    function.byte_order = if target.is_big_endian { ByteOrder::Big } else { ByteOrder::Little };
    let vscale = target.scalable.map_or(1, |it| LONGEST / it.bits_per_vscale);
    let slot = |ty| stored(ty).at_vscale(vscale);
    params.for_each(|ty| _ = function.add_param(slot(ty)));
    function.results = results.map(|ty| function.add_const(slot(ty), Constant::ZERO)).collect();
    Frame::of(&function)
}
