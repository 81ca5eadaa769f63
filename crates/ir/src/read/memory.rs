//! Loads, stores, `alloca` and the address arithmetic before them.

use super::attributes::MAX_ALIGN;
use super::body::{BodyReader, Local};
use super::types::address_space;
use super::{Parsed, malformed, unsupported};
use crate::{
    Access, AtomicOrdering, BinaryOp, CallAttributes, CastOp, Constant, Element, Flags, Intrinsic,
    Lane, Node, Op, Operands, Shape, Treatment, Type, Value,
};

type Accesses = Vec<(Type, Access)>;
type Order = Option<Box<CallAttributes>>;

/// What one index of a `getelementptr` adds to the address.
pub(super) enum Step {
    Field { offset: u64 },
    Elements { stride: u64 },
}

impl Step {
    pub(super) fn bytes(&self, index: i64) -> i64 {
        match *self {
            Self::Field { offset } => offset as i64,
            Self::Elements { stride } => index.wrapping_mul(stride as i64),
        }
    }
}

impl BodyReader<'_, '_> {
    /// An aggregate is loaded member by member.
    pub(super) fn load(&mut self) -> Parsed<Local> {
        let (shape, mut order) = self.accessed_shape()?;
        let (pointer, (accesses, padding)) = self.accesses(&shape, &mut order)?;
        let mut load = |(ty, access)| {
            self.push(Node {
                attributes: order.clone(),
                ..Node::new(Op::Load(access), ty, &[pointer])
            })
        };
        // The bytes of the padding have to exist too.
        padding.into_iter().try_for_each(|it| load(it).map(drop))?;
        Ok(Local::of(shape, accesses.into_iter().map(load).collect::<Parsed<_>>()?))
    }

    pub(super) fn store(&mut self) -> Parsed<()> {
        let (shape, mut order) = self.accessed_shape()?;
        let mut values = self.members_of(&shape)?;
        let (pointer, (accesses, padding)) = self.accesses(&shape, &mut order)?;
        for &(ty, _) in &padding {
            values.push(self.function.add(Op::Const(Constant::splat(Lane::Undef)), ty, &[]));
        }
        values.into_iter().zip(accesses.into_iter().chain(padding)).try_for_each(
            |(value, (_, access))| {
                let store = Node::new(Op::Store(access), Type::VOID, &[value, pointer]);
                self.push(Node { attributes: order.clone(), ..store }).map(drop)
            },
        )
    }

    /// The type that is accessed, and the attributes of a volatile or atomic access.
    fn accessed_shape(&mut self) -> Parsed<(Shape, Order)> {
        let ordering = self.cursor.eat_word("atomic").then_some(AtomicOrdering::Unordered);
        let is_volatile = self.cursor.eat_word("volatile");
        match self.cursor.shape(self.context.outline)? {
            shape if !is_volatile && ordering.is_none() => Ok((shape, None)),
            shape @ Shape::Leaf(_) => Ok((
                shape,
                Some(CallAttributes { is_volatile, ordering, ..Default::default() }.into()),
            )),
            _ => unsupported("a volatile access to an aggregate"),
        }
    }

    /// Reads `syncscope("agent") acquire`.
    fn ordering(&mut self) -> Parsed<AtomicOrdering> {
        if self.cursor.eat_word("syncscope") {
            let start = self.cursor.here();
            self.cursor.skip_group()?;
            self.note("syncscope", self.cursor.since(start), Treatment::Noted);
        }
        let ordering = match self.cursor.peek_word() {
            "unordered" => AtomicOrdering::Unordered,
            "monotonic" => AtomicOrdering::Monotonic,
            "acquire" | "release" => AtomicOrdering::Synchronizing,
            "seq_cst" => AtomicOrdering::Sequential,
            _ => return self.cursor.expected("an ordering"),
        };
        self.cursor.word();
        Ok(ordering)
    }

    /// Reads `, ptr %p, align 4`, and gives the access to each member of `shape`, and to its padding.
    fn accesses(
        &mut self,
        shape: &Shape,
        order: &mut Order,
    ) -> Parsed<(Value, (Accesses, Accesses))> {
        let (pointer, layout) = (self.next_operand()?, &self.context.outline.layout);
        if let Some(ordering) = order.as_mut().and_then(|it| it.ordering.as_mut()) {
            *ordering = self.ordering()?;
        }
        let (types, mut offsets) = (Self::members(shape)?, Vec::new());
        if types.len() > 1 && types.iter().any(|ty| ty.is_scalable()) {
            return unsupported("an aggregate of scalable vectors in memory");
        }
        let align =
            self.stated_align()?.unwrap_or(layout.extent(shape).align.min(MAX_ALIGN as u64) as u32);
        layout.leaf_offsets(shape, 0, &mut offsets);
        if offsets.last().is_some_and(|&last| last > crate::Function::MAX_BUFFER_BYTES as u64) {
            return unsupported("so large an aggregate in memory");
        }
        let access = |offset: u64| Access {
            offset: offset as u32,
            align: 1 << (offset as u32 | align).trailing_zeros(),
        };
        let mut padding = Vec::new();
        if !matches!(shape, Shape::Leaf(_)) && !is_scalable(shape) {
            let ends = types.iter().zip(&offsets).map(|(&ty, offset)| {
                offset
                    + match ty.holds_pointers() {
                        true => {
                            layout.extent(&Shape::Leaf(Type::POINTER)).stride * ty.lanes() as u64
                        }
                        false => (ty.bits() as u64).div_ceil(8),
                    }
            });
            let starts = offsets.iter().skip(1).copied().chain([layout.extent(shape).stride]);
            for (from, to) in ends.zip(starts).filter(|(from, to)| from < to) {
                if to - from > Type::MAX_LANES as u64 {
                    return unsupported("so large an aggregate in memory");
                }
                padding.push((Type::vector(Element::Int(8), (to - from) as usize), access(from)));
            }
        }
        Ok((pointer, (types.into_iter().zip(offsets.into_iter().map(access)).collect(), padding)))
    }

    fn stated_align(&mut self) -> Parsed<Option<u32>> {
        let mut ahead = self.cursor;
        if !(ahead.eat(b',') && ahead.eat_word("align")) {
            return Ok(None);
        }
        self.cursor = ahead;
        self.cursor.alignment().map(Some)
    }

    pub(super) fn alloca(&mut self) -> Parsed<Node> {
        self.has_allocas = true;
        if let word @ ("inalloca" | "swifterror") = self.cursor.peek_word() {
            return unsupported(word);
        }
        let (shape, layout) =
            (self.cursor.shape(self.context.outline)?, &self.context.outline.layout);
        let mut ahead = self.cursor;
        let mut count = match ahead.eat(b',') && ahead.starts_type() {
            true => self.next_operand()?,
            false => self.integer(Type::int(32), 1),
        };
        if is_scalable(&shape) {
            count = self.times_vscale(count, CastOp::ZExt, Flags::empty())?;
        }
        let mut attributes = CallAttributes::default();
        let Ok(bytes) = layout.extent(&shape).stride.try_into() else {
            return unsupported("an alloca of 4 GiB or more");
        };
        attributes.result.dereferenceable = bytes;
        attributes.result.align = self
            .stated_align()?
            .unwrap_or(layout.preferred_align(&shape).min(MAX_ALIGN as u64) as u32);
        let mut ahead = self.cursor;
        if ahead.eat(b',') && ahead.eat_word("addrspace") {
            return unsupported("an alloca in another address space");
        }
        Ok(Node {
            attributes: Some(attributes.into()),
            ..Node::new(Intrinsic::Alloca.into(), Type::POINTER, &[count])
        })
    }

    /// The rest of a cast from one pointer type to another, which changes nothing.
    pub(super) fn pointer_cast(&mut self, from: Type) -> Parsed<Local> {
        let pointer = self.operand(from)?;
        self.cursor.expect_word("to")?;
        match self.ty()? {
            to if to == from => Ok(Local::Value(pointer)),
            to if to.holds_pointers() => {
                unsupported("a cast between a pointer and a vector of one")
            }
            other => malformed(self.start, format!("a pointer cannot be bitcast to {other}")),
        }
    }

    /// What follows `getelementptr`. Each index that can move the address is a node with its flags,
    /// since those speak of every step.
    pub(super) fn element_pointer(&mut self) -> Parsed<Local> {
        let flags = self.cursor.flags();
        // The first index steps over whole values of the type, as if they were an array.
        let mut shape = Shape::Array(0, self.cursor.shape(self.context.outline)?.into());
        let (start, mut pointer) = (self.cursor.offset(), self.next_operand()?);
        let (layout, mut steps) = (&self.context.outline.layout, Vec::new());
        self.function.has_odd_indices |=
            layout.has_odd_indices(address_space(self.cursor.since(start)));
        if !self.function[pointer].ty.holds_pointers() {
            return malformed(
                self.start,
                format!("expected a pointer, not {}", self.function[pointer].ty),
            );
        }
        loop {
            let mut ahead = self.cursor;
            if !ahead.eat(b',') || ahead.peek() == Some(b'!') {
                return self.with_sum_checked(pointer, &steps, flags).map(Local::Value);
            }
            let first_new = self.function.nodes.len();
            let mut index = self.next_operand()?;
            let index_type = self.function[index].ty;
            let constant = self.function.constant(index).and_then(|it| it.as_splat()?.bits());
            let constant = constant.map(|bits| sign_extend(bits, index_type));
            let step = self.step_into(&mut shape, constant)?;
            let widest =
                if index_type.is_vector() { index_type } else { self.function[pointer].ty };
            let ty = widest.with_element(crate::Element::Pointer);
            let is_idle =
                constant.is_some_and(|it| step.bytes(it) == 0) && ty == self.function[pointer].ty;
            if is_idle || matches!(step, Step::Field { .. }) {
                self.function.nodes.truncate(first_new);
            }
            let stride = match step {
                _ if is_idle => continue,
                Step::Field { offset } => {
                    index = self.integer(index_type.with_element(crate::Element::Int(64)), offset);
                    1
                }
                Step::Elements { stride } => stride,
            };
            if is_scalable(&shape) {
                index = self.times_vscale(index, CastOp::SExt, flags)?;
            }
            let stride = match stride.try_into() {
                Ok(stride) => stride,
                Err(_) => {
                    index = self.offset_of(index, stride, flags)?;
                    1
                }
            };
            steps.push((index, stride));
            pointer = self
                .push(Node::new(Op::Address { stride }, ty, &[pointer, index]).with_flags(flags))?;
        }
    }

    /// `nusw` also says that the offsets add up without a signed wrap, which within one object they do.
    /// A step by no bytes passes on the poison of their sum.
    fn with_sum_checked(
        &mut self,
        pointer: Value,
        steps: &[(Value, u32)],
        flags: Flags,
    ) -> Parsed<Value> {
        let [(index, stride), others @ ..] = steps else { return Ok(pointer) };
        if others.is_empty() || !flags.contains(Flags::NUSW) || flags.contains(Flags::INBOUNDS) {
            return Ok(pointer);
        }
        let mut sum = self.offset_of(*index, (*stride).into(), Flags::NUSW)?;
        for &(index, stride) in others {
            let offset = self.offset_of(index, stride.into(), Flags::NUSW)?;
            let ty = self.function[sum].ty;
            if self.function[offset].ty != ty {
                return unsupported("`nusw` over scalar and vector indices");
            }
            sum = self.push(
                Node::new(Op::Binary(BinaryOp::Add), ty, &[sum, offset]).with_flags(Flags::NSW),
            )?;
        }
        self.push(Node::new(Op::Address { stride: 0 }, self.function[pointer].ty, &[pointer, sum]))
    }

    /// The bytes of so many strides, as an integer of the pointers' width.
    fn offset_of(&mut self, mut index: Value, stride: u64, flags: Flags) -> Parsed<Value> {
        let (from, bits) = (self.function[index].ty, self.function.pointer_width.bits());
        let (ty, wraps) = (from.with_element(Element::Int(bits)), wrap_flags(flags));
        if from != ty {
            let is_wider = from.lane_bits() > bits.into();
            let (cast, flags) =
                if is_wider { (CastOp::Trunc, wraps) } else { (CastOp::SExt, Flags::empty()) };
            index = self.push(Node::new(Op::Cast(cast), ty, &[index]).with_flags(flags))?;
        }
        let stride = self.integer(ty, stride & ty.element().all_ones() as u64);
        self.push(Node::new(Op::Binary(BinaryOp::Mul), ty, &[index, stride]).with_flags(wraps))
    }

    /// Replaces `shape` by the member that an index selects.
    pub(super) fn step_into(&self, shape: &mut Shape, index: Option<i64>) -> Parsed<Step> {
        let layout = &self.context.outline.layout;
        let (member, offset) = match &*shape {
            Shape::Array(_, member) => (Shape::clone(member), None),
            Shape::Leaf(ty) if ty.is_vector() => {
                let lane = Shape::Leaf(ty.lane_type());
                if layout.extent(&lane).stride * 8 != u64::from(ty.lane_bits()) {
                    return unsupported(format!("the address of a lane of {ty}"));
                }
                (lane, None)
            }
            _ if is_scalable(shape) => {
                return unsupported("an aggregate of scalable vectors in memory");
            }
            _ => match index.and_then(|index| layout.fields(shape).nth(index.try_into().ok()?)) {
                Some((offset, member, _)) => (member.clone(), Some(offset)),
                None => return malformed(self.start, format!("{shape} has no such member")),
            },
        };
        *shape = member;
        Ok(offset.map_or_else(
            || Step::Elements { stride: layout.extent(shape).stride },
            |offset| Step::Field { offset },
        ))
    }

    pub(super) fn integer(&mut self, ty: Type, value: u64) -> Value {
        self.function.add_const(ty, Constant::splat(Lane::Bits(value.into())))
    }

    /// A count of scalable vectors, as a count of their parts of fixed size.
    fn times_vscale(&mut self, mut count: Value, extension: CastOp, flags: Flags) -> Parsed<Value> {
        let (wide, ty) = (Type::int(64), self.function[count].ty);
        if ty.is_vector() || ty.lane_bits() > 64 {
            return unsupported(format!("an index of {ty} over scalable vectors"));
        } else if ty != wide {
            count = self.push(Node::new(Op::Cast(extension), wide, &[count]))?;
        }
        let operands =
            Operands::from_slice(&[count, self.function.add(Intrinsic::VScale.into(), wide, &[])]);
        self.push(
            Node::new(Op::Binary(BinaryOp::Mul), wide, &operands).with_flags(wrap_flags(flags)),
        )
    }
}

/// What the flags of a `getelementptr` promise of the arithmetic on its offsets.
fn wrap_flags(flags: Flags) -> Flags {
    let is_signed = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
    flags & Flags::NUW | if is_signed { Flags::NSW } else { Flags::empty() }
}

pub(super) fn sign_extend(bits: u128, ty: Type) -> i64 {
    let spare = 128 - ty.lane_bits().clamp(1, 128);
    ((bits << spare) as i128 >> spare) as i64
}

fn is_scalable(shape: &Shape) -> bool {
    shape.any(|it| matches!(it, Shape::Leaf(ty) if ty.is_scalable()))
}
