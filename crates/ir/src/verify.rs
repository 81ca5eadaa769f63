//! The type rules, and those on where values can be used.

use crate::dominance::Dominators;

use crate::{
    Attributes, BlockId, Callee, CastOp, Element, Exit, Flags, FloatOp, Function, Intrinsic, Node,
    Op, Shape, Traits, Type, UnaryOp, Value, is_target_intrinsic,
};

/// Why a function breaks the type rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

impl Function {
    /// The most bytes that a buffer of [straight-line code](Self::straight_line) may have.
    pub const MAX_BUFFER_BYTES: usize = 1 << 16;

    /// Checks that it passes [`Self::verify`], and is [straight-line code](Self::straight_line) as
    /// it stands.
    pub fn verify_straight_line(&self) -> Result<(), Invalid> {
        self.verify()?;
        self.straight_line()
            .map_err(|reason| Invalid(format!("not straight-line code: {reason}")))?;
        match self.nodes.iter().position(|node| matches!(node.op, Op::Address { .. })) {
            Some(index) => {
                Err(Invalid(format!("node {index}: straight-line code computes no address")))
            }
            None => Ok(()),
        }
    }

    /// Checks that each value is defined on every path to its uses, and that all types fit. Every
    /// function that the reader gives passes, and the other crates assume it.
    pub fn verify(&self) -> Result<(), Invalid> {
        let params = self.params().len();
        for (value, node) in self.values() {
            let index = value.index();
            let checked = match &node.op {
                Op::Param(_) if index >= params => Err("parameters come first".into()),
                Op::Phi(_) if self.blocks.is_empty() => Err("a phi needs predecessors".into()),
                Op::Phi(_) => check_node(node, &self.nodes),
                op if op.is_call_like() || op.is_member() => {
                    check_node(node, &self.nodes[..index]).and_then(|()| self.check_call(value))
                }
                Op::Const(it)
                    if it.as_address().is_some_and(|(name, _)| self.global(name).is_none()) =>
                {
                    Err("its global variable is not declared".into())
                }
                _ => check_node(node, &self.nodes[..index]),
            };
            checked.map_err(|cause| Invalid(format!("node {index}: {cause}")))?;
        }
        let is_data = |node: &Node| node.ty != Type::VOID;
        if !self.results.iter().all(|result| self.nodes.get(result.index()).is_some_and(is_data)) {
            return Err(Invalid("a result is not a scalar or a vector of this function".into()));
        }
        self.check_blocks().map_err(Invalid)?;
        if !self.result_types().all(|ty| attributes_fit(&self.result_attributes, ty)) {
            return Err(Invalid("the range of the result does not fit its type".into()));
        }
        match &self.result_shape {
            Some(shape)
                if shape.any(Shape::is_packed)
                    || !shape.leaves().into_iter().eq(self.result_types()) =>
            {
                Err(Invalid("the results do not fill their aggregate".into()))
            }
            _ => Ok(()),
        }
    }

    /// Checks what a call needs of the nodes around it, and of its callee.
    pub(crate) fn check_call(&self, call: Value) -> Result<(), String> {
        let node = &self[call];
        let members = || self.members(call).map(|member| self[member].ty);
        let fits = match (&node.op, node.op.callee().and_then(|name| self.callee(name))) {
            // Its exponent may be any integer.
            (Op::Intrinsic(Intrinsic::Frexp), _) => members()
                .map(|it| (it.element().is_int(), it.with_element(node.ty.element())))
                .eq([(true, node.ty)]),
            (Op::Intrinsic(intrinsic), _) => members().eq(intrinsic.later_members(node.ty)),
            (Op::Predicated(_), _) => members().next().is_none(),
            (_, Some(Callee::Defined(callee))) => {
                let returned =
                    [node.ty].into_iter().filter(|&ty| ty != Type::VOID).chain(members());
                let arguments = node.operands.iter().map(|&argument| self[argument].ty);
                returned.eq(callee.result_types())
                    && arguments.eq(callee.params().iter().map(|it| it.ty))
            }
            (Op::Member, _) => matches!(node.operands[..], [head]
                if self[head].ty != Type::VOID
                    && self[head].op.is_call_like()
                    && self.members(head).any(|member| member == call)),
            _ => true,
        };
        if fits { Ok(()) } else { Err("this call does not fit the type of its callee".into()) }
    }

    /// Checks the edges and the phis, and that definitions dominate their uses.
    pub(crate) fn check_blocks(&self) -> Result<(), String> {
        let Some(last) = self.blocks.len().checked_sub(1) else { return Ok(()) };
        let mut start = 0;
        for (index, block) in self.blocks.iter().enumerate() {
            let condition =
                block.exit.condition().map(|it| self.nodes.get(it.index()).map(|node| node.ty));
            let is_sound = block.nodes.start == start
                && block.nodes.end >= start.max(self.params().len())
                && (index < last || block.nodes.end == self.nodes.len())
                && block.exit.successors().all(|next| (1..=last).contains(&next.0))
                && match (&block.exit, condition.flatten()) {
                    (Exit::Return, _) => index == last,
                    _ if index == last => false,
                    (Exit::Branch { .. }, ty) => ty == Some(Type::int(1)),
                    (Exit::Switch { cases, .. }, ty) => ty.is_some_and(|ty| {
                        let fits = |&(case, _): &(u128, _)| case <= ty.element().all_ones();
                        ty.element().is_int() && !ty.is_vector() && cases.iter().all(fits)
                    }),
                    _ => true,
                };
            if !is_sound {
                return Err(format!("%{} has a bad extent or exit", block.label));
            }
            start = block.nodes.end;
        }

        let mut predecessors = self.predecessors();
        predecessors.iter_mut().for_each(Vec::dedup);
        // A function that never returns still has its last block.
        let is_stray = |&index: &usize| predecessors[index].first().is_none_or(|it| it.0 >= index);
        if let Some(index) = (1..last).find(is_stray) {
            return Err(format!("no earlier block leads to %{}", self.blocks[index].label));
        }
        let dominators = Dominators::of(&predecessors);
        let reaches = |value: Value, user: BlockId| match self.block_of(value) {
            home if self.constant(value).is_some() || dominators.dominates(home, user) => Ok(()),
            home => {
                let [home, user] = [home, user].map(|it| &self.blocks[it.0].label);
                Err(format!("%{user} uses a value of %{home}, but can be reached without it"))
            }
        };
        for (index, block) in self.blocks.iter().enumerate() {
            let mut is_past_phis = false;
            for node in self.nodes[block.nodes.clone()].iter().filter(|it| it.op.is_instruction()) {
                let Op::Phi(from) = &node.op else {
                    is_past_phis = true;
                    node.operands.iter().try_for_each(|&it| reaches(it, BlockId(index)))?;
                    continue;
                };
                let mut sorted = from.to_vec();
                sorted.sort_unstable();
                if is_past_phis || from.is_empty() || sorted != predecessors[index] {
                    return Err(format!(
                        "a phi of %{} is late, or does not match its predecessors",
                        block.label
                    ));
                }
                node.operands.iter().zip(from).try_for_each(|(&it, &from)| reaches(it, from))?;
            }
            block.exit.condition().map_or(Ok(()), |it| reaches(it, BlockId(index)))?;
        }
        self.results.iter().try_for_each(|&result| reaches(result, BlockId(last)))
    }
}

/// Checks one node against the nodes before it.
pub(crate) fn check_node(node: &Node, earlier: &[Node]) -> Result<(), String> {
    let mut operands = smallvec::SmallVec::<[Type; 4]>::new();
    for operand in &node.operands {
        operands.push(earlier.get(operand.index()).ok_or("an operand comes after its use")?.ty);
    }
    let name = || node.op.name();
    if !is_well_formed(node.ty) || !types_fit(&node.op, node.ty, &operands) {
        let operands: Vec<_> = operands.iter().map(Type::to_string).collect();
        return Err(format!("{} cannot make {} from ({})", name(), node.ty, operands.join(", ")));
    }
    if !node.flags.is_empty() && !node.op.allowed_flags(node.ty).contains(node.flags) {
        return Err(format!("{} does not take these flags", name()));
    }
    if let Some(promised) = &node.attributes {
        let mut pairs = promised.operands.iter().zip(operands).chain([(&promised.result, node.ty)]);
        if !pairs.all(|(attributes, ty)| attributes_fit(attributes, ty)) {
            return Err(format!("a range on this {} does not fit its type", name()));
        }
    }
    if let Some(intrinsic) = node.op.plain().intrinsic() {
        check_intrinsic(intrinsic, node, earlier)?;
    }
    if let Op::Load(access) | Op::Store(access) = &node.op
        && (!access.align.is_power_of_two() || access.offset as usize > Function::MAX_BUFFER_BYTES)
    {
        return Err(format!("{} has a bad alignment or offset", name()));
    }
    Ok(())
}

/// Checks the constants that an intrinsic takes.
fn check_intrinsic(intrinsic: Intrinsic, node: &Node, earlier: &[Node]) -> Result<(), String> {
    let operand = |index: usize| &earlier[node.operands[index].index()];
    let constant = |&index: &usize| match &operand(index).op {
        Op::Const(constant) => constant.lane(0).bits(),
        _ => None,
    };
    let immediate = intrinsic.immediates().first().and_then(constant);
    let lies_within = |part: Type, whole: Type, index: u128| {
        index.is_multiple_of(part.lanes() as u128)
            && (part.is_scalable() != whole.is_scalable()
                || index + part.lanes() as u128 <= whole.lanes() as u128)
    };
    let fits = match (intrinsic, immediate) {
        (Intrinsic::Alloca, _) => {
            node.attributes.as_ref().is_some_and(|it| it.result.align.is_power_of_two())
        }
        _ if intrinsic.immediates().iter().any(|it| constant(it).is_none()) => false,
        (Intrinsic::VectorLength, Some(lanes)) => (1..=Type::MAX_LANES as u128).contains(&lanes),
        (Intrinsic::VectorInsert, Some(index)) => lies_within(operand(1).ty, node.ty, index),
        (Intrinsic::VectorExtract, Some(index)) => lies_within(node.ty, operand(0).ty, index),
        (Intrinsic::Splice, Some(offset)) => {
            let lanes = node.ty.lanes() as i32;
            node.ty.is_scalable() || (-lanes..lanes).contains(&(offset as i32))
        }
        (_, Some(scale)) if intrinsic.is(Traits::FIXED) => {
            scale + u128::from(intrinsic.is(Traits::SIGNED)) <= node.ty.lane_bits().into()
        }
        (Intrinsic::IsFpClass, Some(classes)) => classes < 1 << 10,
        _ => true,
    };
    if fits { Ok(()) } else { Err(format!("{} has a bad constant", intrinsic.name())) }
}

fn is_well_formed(ty: Type) -> bool {
    match ty.element() {
        Element::Void => !ty.is_vector(),
        Element::Pointer => ty.lanes() <= Type::MAX_LANES,
        _ => (1..=128).contains(&ty.lane_bits()) && ty.lanes() <= Type::MAX_LANES,
    }
}

fn types_fit(op: &Op, ty: Type, operands: &[Type]) -> bool {
    let (is_int, is_data) = (ty.element().is_int(), ty != Type::VOID);
    let is_index = |index: Type| index.element().is_int() && !index.is_vector();
    let booleans = |of: Type| of.with_element(Element::Int(1));
    match (op, operands) {
        (Op::Param(attributes), []) => ty != Type::VOID && attributes_fit(attributes, ty),
        (Op::Const(constant), []) if constant.as_address().is_some() => ty == Type::POINTER,
        (Op::Const(constant), []) => {
            let lanes = constant.stored_lanes();
            let fits = |bits| bits <= ty.element().all_ones();
            is_data
                && (lanes.len() == 1
                    || lanes.len() == if ty.is_scalable() { 2 } else { ty.lanes() })
                && lanes.iter().all(|lane| lane.bits().is_none_or(fits))
        }
        (Op::Shuffle(mask), &[first, second]) => {
            let is_splat = || {
                mask.picks().iter().all(|it| *it == mask.picks()[0] && it.index().unwrap_or(0) == 0)
            };
            first == second
                && (!ty.is_scalable() || is_splat())
                && first == ty.with_lanes(mask.source_lanes())
                && ty == first.with_lanes(mask.lanes())
        }
        (Op::Insert, &[vector, element, index]) => {
            ty.is_vector() && vector == ty && element == ty.lane_type() && is_index(index)
        }
        (Op::Extract, &[vector, index]) => {
            vector.is_vector() && ty == vector.lane_type() && is_index(index)
        }
        (Op::Bitcast, &[from]) => {
            ty.bits() > 0 && from.bits() == ty.bits() && from.is_scalable() == ty.is_scalable()
        }
        (Op::Freeze, &[from]) => is_data && from == ty,
        (Op::Select, &[condition, a, b]) => {
            is_data && [a, b] == [ty; 2] && [Type::int(1), booleans(ty)].contains(&condition)
        }
        (Op::Compare(_), &[a, b]) => {
            a == b && (a.element().is_int() || a.holds_pointers()) && ty == booleans(a)
        }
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
            ty == Type::VOID && value != Type::VOID && pointer == Type::POINTER
        }
        (Op::Intrinsic(intrinsic), _) => intrinsic.types_fit(ty, operands),
        (Op::Predicated(plain), _) => {
            plain.is(Traits::VP) && predicated_types_fit(plain, ty, operands)
        }
        (Op::Call(name), _) if is_target_intrinsic(name) => false,
        (Op::Call(_) | Op::TargetCall(_) | Op::Member, _) => !operands.contains(&Type::VOID),
        (Op::Address { .. }, &[pointer, index]) => {
            let fits = |it: Type| !it.is_vector() || it.with_element(Element::Pointer) == ty;
            let widest = if pointer.is_vector() { pointer } else { index };
            pointer.holds_pointers()
                && index.element().is_int()
                && fits(index)
                && ty == widest.with_element(Element::Pointer)
        }
        (Op::Phi(blocks), _) => {
            is_data
                && blocks.len() == operands.len()
                && operands.iter().all(|&operand| operand == ty)
        }
        _ => false,
    }
}

fn predicated_types_fit(plain: &Op, ty: Type, operands: &[Type]) -> bool {
    let [data @ .., mask, length] = operands else { return false };
    let reduces = plain.is(Traits::REDUCES);
    let Some(vector) = data.get(usize::from(reduces)) else { return false };
    let has_start = matches!(plain, Op::Intrinsic(Intrinsic::ReduceFAdd | Intrinsic::ReduceFMul));
    vector.is_vector()
        && [*mask, *length] == [vector.with_element(Element::Int(1)), Type::int(32)]
        && (!reduces || data[0] == ty)
        && types_fit(plain, ty, &data[usize::from(reduces && !has_start)..])
}

pub(crate) fn attributes_fit(attributes: &Attributes, ty: Type) -> bool {
    let range_fits = |range: &crate::Range| {
        ty.element().is_int() && range.start.max(range.end) <= ty.element().all_ones()
    };
    attributes.range.as_deref().is_none_or(range_fits)
        && attributes.intervals.iter().flat_map(|it| &it.0).all(range_fits)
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
    /// Whether it can make a value of `ty` from operands of these types.
    pub fn makes(&self, ty: Type, operands: &[Type]) -> bool {
        types_fit(self, ty, operands)
    }

    /// The flags that the current LLVM lets this operation carry, given its result type.
    pub fn allowed_flags(&self, ty: Type) -> Flags {
        let goes_by_type = self.is_call_like()
            || matches!(self, Self::Select | Self::Phi(_) | Self::Target(_) | Self::Member);
        // It returns a struct that has integers too.
        let is_mixed = self.intrinsic() == Some(Intrinsic::Frexp);
        if goes_by_type && !is_mixed && ty.element().is_float() {
            Flags::FAST
        } else {
            self.row().flags
        }
    }
}
