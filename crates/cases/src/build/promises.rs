//! The attributes and metadata of a finished function.

use laneproof_ir::{
    AtomicOrdering, Attributes, Element, Extension, FloatClasses, FunctionFlags, Node, Op,
    PointerFlags, Range, Traits, Type,
};

use super::Builder;
use crate::Profile;

impl Builder<'_, '_> {
    /// Says now and then that pointers do not overlap, and what `vscale` can be.
    pub(super) fn promise_generally(&mut self) {
        let pointers = self.function.params().iter().filter(|it| it.ty == Type::POINTER).count();
        let rate = if pointers > 1 { self.dice.pick(&[0, 0, 50, 100]) } else { 0 };
        for node in self.function.nodes.iter_mut().filter(|it| it.ty == Type::POINTER) {
            if let Op::Param(attributes) = &mut node.op {
                attributes.pointer.set(PointerFlags::NOALIAS, self.dice.chance(rate));
            }
        }
        if let Some(least) = self.style.aim.least_vscale
            && self.function.is_scalable()
// A callee would have to say the same.
&& !self.function.instructions().any(|it| matches!(it.op, Op::Call(_)))
            && self.dice.chance(35)
        {
            let (from, to) = self.dice.pick(&[(1, 16), (1, 16), (1, 1), (2, 2), (2, 4)]);
            let range = least * from..=(least * to).min(16).max(least * from);
            self.function.header.get_or_insert_default().vscale_range = Some(range);
        }
    }

    /// Gives the function a quoted attribute, unless it has one of that name.
    pub(crate) fn quote(&mut self, key: &str, value: &str) {
        let header = self.function.header.get_or_insert_default();
        if header.string(key).is_none() {
            header.strings =
                format!("{} \"{key}\"=\"{value}\"", header.strings).trim_start().into();
        }
    }

    /// Makes a parameter promise something, which known-bits and poison analyses then use.
    pub(super) fn promise_of_parameter(&mut self) {
        let is_param = |_, node: &Node| matches!(node.op, Op::Param(_)) && node.ty.bits() > 1;
        let Some(param) = self.earlier(is_param) else { return };
        let promised = self.dice.chance(40).then(|| self.limits_of(self.ty(param))).flatten();
        if let Op::Param(attributes) = &mut self.function[param].op {
            match promised {
                Some(promised) => *attributes = promised,
                None => attributes.noundef = true,
            }
        }
    }

    /// A range or some classes of floats that a value keeps to. Most leave it enough to be judged on.
    fn limits_of(&mut self, ty: Type) -> Option<Attributes> {
        type Classes = FloatClasses;
        let (element, mut attributes) = (ty.element(), Attributes::default());
        self.style.aim.reads(19).then_some(())?;
        if element.is_float() {
            let (nans, infinities) = (Classes::SNAN | Classes::QNAN, Classes::PINF | Classes::NINF);
            let negative = Classes::NINF | Classes::NNORM | Classes::NSUB | Classes::NZERO;
            attributes.nofpclass =
                self.dice.pick(&[nans, nans | infinities, Classes::SNAN, Classes::NZERO, negative]);
        } else if let Element::Int(bits @ 2..) = element {
            let (bit, sign) = (1_u128 << self.dice.below(bits.into()), 1 << (bits - 1));
            let negative = bit.wrapping_neg() & element.all_ones();
            let (start, end) = self.dice.pick(&[
                (0, sign),
                (1, 0),
                (0, bit),
                (0, bit),
                (bit + 1, bit),
                (negative, bit),
            ]);
            attributes.range = (start != end).then(|| Box::new(Range { start, end }));
        }
        (attributes != Attributes::default()).then_some(attributes)
    }

    /// Adds now and then what a front end or an earlier pass would have: limits of values, the extension
    /// of narrow arguments, volatile and atomic accesses, and a wish for small code.
    pub(super) fn annotate(&mut self) {
        let (is_backend, poison) = (self.style.profile == Profile::Backend, self.style.aim.poison);
        match self.dice.below(64) {
            63 | 62 if poison => self.limit_result(),
            59..=61 if poison => self.limit_instruction(),
            58 | 57 if poison && is_backend => self.promise_of_parameter(),
            56 | 55 if is_backend => self.extend_arguments(),
            52..=54 => self.order_accesses(),
            _ => {}
        }
        if self.dice.chance(if is_backend { 6 } else { 2 }) {
            let size = FunctionFlags::OPTSIZE;
            self.function.header.get_or_insert_default().flags |=
                self.dice.pick(&[size, size | FunctionFlags::MINSIZE]);
        }
    }

    fn limit_result(&mut self) {
        let limits =
            self.function.results.first().copied().and_then(|it| self.limits_of(self.ty(it)));
        self.function.result_attributes = limits.unwrap_or_default();
    }

    /// Limits what a load or an intrinsic gives. A load can say less than a call.
    fn limit_instruction(&mut self) {
        let can_say = |_, node: &Node| match node.op {
            Op::Load(_) => node.ty.element().is_int(),
            Op::Unary(_) | Op::Funnel(_) | Op::Reduce(_) => true,
            Op::Binary(_) | Op::Float(_) => node.op.row().is_intrinsic(),
            _ => node.op.is(Traits::MASKED) && node.ty.bits() > 0,
        };
        let Some(value) = self.earlier(can_say) else { return };
        if let Some(limits) = self.limits_of(self.ty(value)) {
            self.function[value].attributes.get_or_insert_default().result = limits;
        }
    }

    fn extend_arguments(&mut self) {
        let is_narrow =
            |ty: Type| !ty.is_vector() && matches!(ty.element(), Element::Int(1 | 8 | 16 | 32));
        let mut extension =
            |ty| is_narrow(ty).then(|| self.dice.pick(&[Extension::Zero, Extension::Sign]));
        let result = self.function.result_types().next();
        self.function.result_attributes.extension = result.and_then(&mut extension);
        for node in &mut self.function.nodes {
            if let Op::Param(attributes) = &mut node.op {
                attributes.extension = extension(node.ty);
            }
        }
    }

    /// Makes some accesses volatile, or atomic if they are of an aligned scalar.
    fn order_accesses(&mut self) {
        use AtomicOrdering::*;
        for at in 0..self.function.nodes.len() {
            let node = &self.function.nodes[at];
            let (access, ty) = match node.op {
                Op::Load(access) => (access, node.ty),
                Op::Store(access) => (access, self.ty(node.operands[0])),
                _ => continue,
            };
            let is_whole = !ty.is_vector() && matches!(ty.bits(), 8 | 16 | 32 | 64);
            let is_atomic = is_whole && access.align as usize >= ty.bytes() && self.dice.chance(70);
            if is_atomic || self.dice.chance(50) {
                let attributes = self.function.nodes[at].attributes.get_or_insert_default();
                attributes.is_volatile = !is_atomic;
                attributes.ordering = is_atomic
                    .then(|| self.dice.pick(&[Unordered, Monotonic, Synchronizing, Sequential]));
            }
        }
    }
}
