//! The type rules.

use crate::{
    Attributes, BinaryOp, CastOp, Element, Flags, FloatOp, Function, Node, Op, Type, UnaryOp,
};

/// Why a function breaks the type rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

impl Function {
    /// The most bytes that a buffer may have.
    pub const MAX_BUFFER_BYTES: usize = 1 << 16;

    /// Checks that operands come before their uses and that all types fit. Every function that the
    /// reader gives passes, and the other crates assume it.
    pub fn validate(&self) -> Result<(), Invalid> {
        let params = self.params().len();
        for (index, node) in self.nodes.iter().enumerate() {
            let placed = match &node.op {
                Op::Param(_) if index >= params => Err("parameters come first".into()),
                Op::Phi(_) | Op::Address { .. } => Err("only a routine may have this".into()),
                Op::Call(_) if node.ty != Type::VOID => Err("a call returns nothing".into()),
                Op::Load(_) | Op::Store(_) | Op::Param(_) => Ok(()),
                _ if node.ty == Type::POINTER => Err("only a parameter is a pointer".into()),
                _ => Ok(()),
            };
            (placed.and_then(|()| check_node(node, &self.nodes[..index])))
                .map_err(|cause| Invalid(format!("node {index}: {cause}")))?;
        }
        let is_data = |node: &Node| node.ty.bits() > 0;
        if !self.results.iter().all(|result| self.nodes.get(result.index()).is_some_and(is_data)) {
            return Err(Invalid("a result is not a scalar or a vector of this function".into()));
        }
        if !self.result_types().all(|ty| attributes_fit(&self.result_attributes, ty)) {
            return Err(Invalid("the range of the result does not fit its type".into()));
        }
        match &self.result_shape {
            Some(shape) if !shape.leaves().into_iter().eq(self.result_types()) => {
                Err(Invalid("the results do not fill their aggregate".into()))
            }
            _ => Ok(()),
        }
    }
}

/// Checks one node against the nodes before it.
pub(crate) fn check_node(node: &Node, earlier: &[Node]) -> Result<(), String> {
    let mut operands = smallvec::SmallVec::<[Type; 4]>::new();
    for operand in &node.operands {
        operands.push(earlier.get(operand.index()).ok_or("an operand comes after its use")?.ty);
    }
    let name = node.op.name();
    if !is_well_formed(node.ty) || !types_fit(&node.op, node.ty, &operands) {
        let operands: Vec<_> = operands.iter().map(Type::to_string).collect();
        return Err(format!("{name} cannot make {} from ({})", node.ty, operands.join(", ")));
    }
    if !node.flags.is_empty() && !node.op.allowed_flags(node.ty).contains(node.flags) {
        return Err(format!("{name} does not take these flags"));
    }
    if let Some(promised) = &node.attributes {
        let mut pairs = promised.operands.iter().zip(operands).chain([(&promised.result, node.ty)]);
        if !pairs.all(|(attributes, ty)| attributes_fit(attributes, ty)) {
            return Err(format!("a range on this {name} does not fit its type"));
        }
    }
    if let Op::Load(access) | Op::Store(access) = &node.op
        && (!access.align.is_power_of_two() || access.offset as usize > Function::MAX_BUFFER_BYTES)
    {
        return Err(format!("{name} has a bad alignment or offset"));
    }
    Ok(())
}

fn is_well_formed(ty: Type) -> bool {
    match ty.element() {
        Element::Pointer | Element::Void => !ty.is_vector(),
        _ => (1..=128).contains(&ty.lane_bits()) && ty.lanes() <= Type::MAX_LANES,
    }
}

fn types_fit(op: &Op, ty: Type, operands: &[Type]) -> bool {
    let (is_int, is_data) = (ty.element().is_int(), ty.bits() > 0);
    let is_index = |index: Type| index.element().is_int() && !index.is_vector();
    let booleans = |of: Type| of.with_element(Element::Int(1));
    match (op, operands) {
        (Op::Param(attributes), []) => ty != Type::VOID && attributes_fit(attributes, ty),
        (Op::Const(constant), []) => {
            let lanes = constant.stored_lanes();
            let fits = |bits| bits <= ty.element().all_ones();
            is_data
                && (lanes.len() == 1 || lanes.len() == ty.lanes())
                && lanes.iter().all(|lane| lane.bits().is_none_or(fits))
        }
        (Op::Shuffle(mask), &[first, second]) => {
            first == second
                && first == ty.with_lanes(mask.source_lanes())
                && ty == first.with_lanes(mask.lanes())
        }
        (Op::Insert, &[vector, element, index]) => {
            ty.is_vector() && vector == ty && element == ty.lane_type() && is_index(index)
        }
        (Op::Extract, &[vector, index]) => {
            vector.is_vector() && ty == vector.lane_type() && is_index(index)
        }
        (Op::Bitcast, &[from]) => is_data && from.bits() == ty.bits(),
        (Op::Freeze, &[from]) => is_data && from == ty,
        (Op::Select, &[condition, a, b]) => {
            (is_data || ty == Type::POINTER)
                && [a, b] == [ty; 2]
                && [Type::int(1), booleans(ty)].contains(&condition)
        }
        (Op::Compare(_), &[a, b]) => a == b && a.element().is_int() && ty == booleans(a),
        (Op::Cast(cast), &[from]) => {
            let (from_bits, bits) = (from.lane_bits(), ty.lane_bits());
            is_int
                && from.element().is_int()
                && from.with_element(ty.element()) == ty
                && if *cast == CastOp::Trunc { bits < from_bits } else { bits > from_bits }
        }
        (Op::Unary(UnaryOp::ByteSwap), _) if !ty.lane_bits().is_multiple_of(16) => false,
        (Op::Unary(_), [_]) | (Op::Binary(_), [_, _]) | (Op::Funnel(_), [_, _, _]) => {
            is_int && operands.iter().all(|&operand| operand == ty)
        }
        (Op::Reduce(op), &[vector]) => {
            op.reduces() && is_int && vector.is_vector() && ty == vector.lane_type()
        }
        (Op::Float(op), &[first, ..]) => {
            operands.len() == op.arity()
                && operands.iter().all(|&operand| operand == first)
                && float_types_fit(*op, first, ty)
        }
        (Op::Target(row), _) => ty == row.result && operands == row.operands,
        (Op::Load(_), &[pointer]) => is_data && pointer == Type::POINTER,
        (Op::Store(_), &[value, pointer]) => {
            ty == Type::VOID && value.bits() > 0 && pointer == Type::POINTER
        }
        (Op::Call(_), _) => !operands.contains(&Type::VOID),
        (Op::Address { .. }, &[pointer, index]) => {
            [ty, pointer] == [Type::POINTER; 2] && is_index(index)
        }
        (Op::Phi(blocks), _) => {
            blocks.len() == operands.len() && operands.iter().all(|&operand| operand == ty)
        }
        _ => false,
    }
}

pub(crate) fn attributes_fit(attributes: &Attributes, ty: Type) -> bool {
    let range_fits = |range: &crate::Range| {
        ty.element().is_int() && range.start.max(range.end) <= ty.element().all_ones()
    };
    attributes.range.as_deref().is_none_or(range_fits)
}

fn float_types_fit(op: FloatOp, from: Type, to: Type) -> bool {
    let (source, target) = (from.element(), to.element());
    from.with_element(target) == to
        && match op {
            FloatOp::ToSigned | FloatOp::ToUnsigned => source.is_float() && target.is_int(),
            FloatOp::FromSigned | FloatOp::FromUnsigned => source.is_int() && target.is_float(),
            _ if !source.is_float() => false,
            FloatOp::Extend => target.is_float() && target.bits() > source.bits(),
            FloatOp::Truncate => target.is_float() && target.bits() < source.bits(),
            _ if op.is_comparison() => target == Element::Int(1),
            _ => target == source,
        }
}

impl Op {
    /// The flags that the current LLVM lets this operation carry, given its result type.
    pub fn allowed_flags(&self, ty: Type) -> Flags {
        use BinaryOp::*;
        match self {
            Self::Binary(Add | Sub | Mul | Shl) | Self::Cast(CastOp::Trunc) => {
                Flags::NUW | Flags::NSW
            }
            Self::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Self::Binary(Or) => Flags::DISJOINT,
            Self::Cast(CastOp::ZExt) | Self::Float(FloatOp::FromUnsigned) => Flags::NNEG,
            Self::Compare(_) => Flags::SAMESIGN,
            Self::Float(FloatOp::ToSigned | FloatOp::ToUnsigned | FloatOp::FromSigned) => {
                Flags::empty()
            }
            Self::Float(_) => Flags::FAST,
            Self::Select | Self::Phi(_) | Self::Call(_) | Self::Target(_)
                if ty.element().is_float() =>
            {
                Flags::FAST
            }
            _ => Flags::empty(),
        }
    }
}
