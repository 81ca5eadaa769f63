//! One instruction: its name, its opcode, its operands and its metadata.

use super::body::{BodyReader, Local};
use super::metadata::TWO_RANGES;
use super::opcodes::{OTHER_OPCODES, OTHER_TERMINATORS, simple_op};
use super::{Parsed, malformed, unsupported};
use crate::verify::check_node;
use crate::{Element, Flags, FloatOp, Intrinsic, Node, Op, Predicate, Type, Value};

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
        if let Some(promised) = self.metadata()? {
            // The members of an aggregate are accessed apart.
            for value in (first..self.function.nodes.len()).map(Value::at) {
                let node = &mut self.function[value];
                let takes_promises =
                    !matches!(node.op, Op::Const(_) | Op::Phi(_) | Op::Address { .. });
                if takes_promises && !node.op.is_member() {
                    let attributes = node.attributes.get_or_insert_default();
                    if !attributes.result.merge(promised.clone(), node.ty.lane_bits()) {
                        return unsupported(TWO_RANGES);
                    }
                    check_node(&self.function[value], &self.function.nodes)
                        .or_else(|cause| malformed(self.start, cause))?;
                }
            }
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
            "bitcast" | "addrspacecast" => match self.ty()? {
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
            "call" => return self.call(),
            "tail" | "musttail" | "notail" => {
                return self.cursor.expect_word("call").and_then(|()| self.call());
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
