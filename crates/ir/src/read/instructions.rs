//! One instruction: its name, its opcode, its operands and its metadata.

use super::body::{BodyReader, Local};
use super::metadata::Attached;
use super::opcodes::{OTHER_OPCODES, OTHER_TERMINATORS, simple_op};
use super::{Parsed, malformed, unsupported};
use crate::verify::check_node;
use crate::{
    Element, Flags, FloatOp, Intrinsic, Node, Op, Predicate, Traits, Treatment, Type, Value,
};

impl BodyReader<'_, '_> {
    pub(super) fn instruction(&mut self) -> Parsed<()> {
        let name = match self.cursor.peek() {
            Some(b'%') => {
                let name = self.cursor.name(b'%')?;
                self.cursor.expect(b'=')?;
                Some(name)
            }
            // A debug record.
            Some(b'#') => return self.cursor.name(b'#').and_then(|_| self.cursor.skip_group()),
            _ => None,
        };
        let first = self.function.nodes.len();
        let local = self.operation()?;
        let attached = self.metadata()?;
        if attached.promised.is_some() || attached.aliasing.is_some() {
            self.attach(&attached, first)?;
        }
        match (local, name) {
            (Some(local), _) => {
                let name = self.name_or_number(name);
                self.define(name, local)
            }
            (None, Some(name)) => malformed(self.start, format!("%{name} is given no value")),
            (None, None) => Ok(()),
        }
    }

    /// Gives metadata to the nodes from `first` on, since the members of an aggregate are accessed apart.
    fn attach(&mut self, attached: &Attached, first: usize) -> Parsed<()> {
        for value in (first..self.function.nodes.len()).map(Value::at) {
            let node = &mut self.function.nodes[value.index()];
            let accesses = matches!(node.op, Op::Load(_) | Op::Store(_));
            if matches!(
                node.op,
                Op::Const(_)
                    | Op::Phi(_)
                    | Op::Address { .. }
                    | Op::Member
                    | Op::Intrinsic(Intrinsic::DeclareScope)
            ) {
                continue;
            }
            if let Some(promised) = &attached.promised {
                node.attributes
                    .get_or_insert_default()
                    .result
                    .merge(promised.clone(), node.ty.lane_bits())?;
            }
            if attached.aliasing.is_some()
                && (accesses || node.op.is(Traits::EFFECT | Traits::MASKED))
            {
                node.attributes.get_or_insert_default().aliasing.clone_from(&attached.aliasing);
            }
            if matches!(node.op, Op::Call(_)) && node.aliasing().is_some_and(|it| it.tag.is_some())
            {
                self.note("!tbaa", "", Treatment::Licence);
            }
            check_node(&self.function[value], &self.function.nodes)
                .or_else(|cause| malformed(self.start, cause))?;
        }
        Ok(())
    }

    /// Reads from the opcode on, and returns the result if there is one.
    fn operation(&mut self) -> Parsed<Option<Local>> {
        let mut before = self.cursor;
        let node = match self.cursor.word() {
            "shufflevector" => self.shuffle()?,
            "insertelement" => {
                let operands = [self.typed_operand()?, self.next_operand()?, self.next_operand()?];
                Node::new(Op::Insert, self.function[operands[0]].ty, &operands)
            }
            "extractelement" => {
                let operands = [self.typed_operand()?, self.next_operand()?];
                Node::new(Op::Extract, self.function[operands[0]].ty.lane_type(), &operands)
            }
            "addrspacecast" => {
                let (start, from) = (self.cursor.here(), self.ty()?);
                let pointer = self.pointer_cast(from)?;
                self.note(
                    "addrspacecast",
                    &super::types::address_space(self.cursor.since(start)).to_string(),
                    Treatment::Noted,
                );
                return Ok(Some(pointer));
            }
            "bitcast" => match self.ty()? {
                from if from.holds_pointers() => return self.pointer_cast(from).map(Some),
                from => self.cast(Op::Bitcast, from)?,
            },
            "ptrtoint" => self.ty().and_then(|from| self.cast(Intrinsic::PtrToInt.into(), from))?,
            "inttoptr" => self.ty().and_then(|from| self.cast(Intrinsic::IntToPtr.into(), from))?,
            "freeze" => {
                let value = self.typed_operand()?;
                Node::new(Op::Freeze, self.function[value].ty, &[value])
            }
            "select" => return self.select().map(Some),
            keyword @ ("icmp" | "fcmp") => self.compare(keyword)?,
            "insertvalue" => return self.insert_member().map(Some),
            "extractvalue" => return self.extract_member().map(Some),
            "getelementptr" => return self.element_pointer().map(Some),
            "alloca" => self.alloca()?,
            "load" => return self.load().map(Some),
            "store" => return self.store().map(|()| None),
            "phi" => return self.phi().map(Some),
            "call" => return self.call(false),
            marker @ ("tail" | "musttail" | "notail") => {
                if marker == "musttail" {
                    self.note(marker, "", Treatment::Noted);
                }
                return self
                    .cursor
                    .expect_word("call")
                    .and_then(|()| self.call(marker != "notail"));
            }
            word => match simple_op(word) {
                Some(op) => self.simple(op)?,
                None if OTHER_OPCODES.contains(&word) || OTHER_TERMINATORS.contains(&word) => {
                    return unsupported(word);
                }
                None => return before.expected("an instruction"),
            },
        };
        self.push(node).map(|value| Some(Local::Value(value)))
    }

    fn shuffle(&mut self) -> Parsed<Node> {
        let operands = [self.typed_operand()?, self.next_operand()?];
        self.cursor.expect(b',')?;
        let (source, mask_type) = (self.function[operands[0]].ty, self.ty()?);
        let mask = self.cursor.mask(mask_type, source.lanes())?;
        Ok(Node::new(Op::Shuffle(mask), source.with_lanes(mask_type.lanes()), &operands))
    }

    fn cast(&mut self, op: Op, from: Type) -> Parsed<Node> {
        let value = self.operand(from)?;
        self.cursor.expect_word("to")?;
        Ok(Node::new(op, self.ty()?, &[value]))
    }

    /// An aggregate is selected member by member.
    fn select(&mut self) -> Parsed<Local> {
        let (flags, condition) = (self.cursor.flags(), self.typed_operand()?);
        self.cursor.expect(b',')?;
        let shape = self.cursor.shape(self.context.outline)?;
        let if_true = self.members_of(&shape)?;
        self.cursor.expect(b',')?;
        let pairs = if_true.into_iter().zip(self.member_of_shape(&shape)?);
        let select = |(a, b): (Value, Value)| {
            self.push(
                Node::new(Op::Select, self.function[a].ty, &[condition, a, b]).with_flags(flags),
            )
        };
        Ok(Local::of(shape, pairs.map(select).collect::<Parsed<_>>()?))
    }

    fn compare(&mut self, keyword: &str) -> Parsed<Node> {
        let (flags, predicate) = (self.cursor.flags(), self.cursor.peek_word());
        let op = match keyword {
            "icmp" => Predicate::named(predicate).map(Op::Compare),
            _ => FloatOp::named(&format!("fcmp {predicate}")).map(Op::Float),
        };
        let Some(op) = op else { return self.cursor.expected("a predicate") };
        self.cursor.word();
        let node = self.pair(op, flags)?;
        Ok(Node { ty: node.ty.with_element(Element::Int(1)), ..node })
    }

    fn simple(&mut self, op: Op) -> Parsed<Node> {
        let flags = self.cursor.flags();
        let node = match op {
            Op::Float(FloatOp::Neg) => {
                let value = self.typed_operand()?;
                Node::new(op, self.function[value].ty, &[value])
            }
            Op::Binary(_) => return self.pair(op, flags),
            Op::Float(float) if !float.is_cast() => return self.pair(op, flags),
            _ => self.ty().and_then(|from| self.cast(op, from))?,
        };
        Ok(node.with_flags(flags))
    }

    /// One type and two operands.
    fn pair(&mut self, op: Op, flags: Flags) -> Parsed<Node> {
        let left = self.typed_operand()?;
        let ty = self.function[left].ty;
        self.cursor.expect(b',')?;
        Ok(Node::new(op, ty, &[left, self.operand(ty)?]).with_flags(flags))
    }
}
