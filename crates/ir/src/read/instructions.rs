//! One instruction: its name, its opcode, its operands and its metadata.

use super::body::{BodyReader, Local};
use super::cursor::Cursor;
use super::{Parsed, malformed, unsupported};
use crate::validate::check_node;
use crate::{
    Attributes, BinaryOp, CastOp, Element, Flags, FloatOp, Node, Op, Predicate, Range, Type, Value,
};

/// Opcodes that LLVM has and the subset lacks.
const OTHER_OPCODES: &[&str] = &[
    "alloca",
    "fence",
    "cmpxchg",
    "atomicrmw",
    "ptrtoint",
    "ptrtoaddr",
    "inttoptr",
    "va_arg",
    "invoke",
    "callbr",
    "indirectbr",
    "resume",
    "landingpad",
    "catchswitch",
    "catchret",
    "catchpad",
    "cleanupret",
    "cleanuppad",
    "uselistorder",
];

/// Opcodes of the subset that no enum spells.
const PLAIN_OPCODES: &[&str] = &[
    "shufflevector",
    "insertelement",
    "extractelement",
    "insertvalue",
    "extractvalue",
    "bitcast",
    "addrspacecast",
    "freeze",
    "select",
    "icmp",
    "fcmp",
    "load",
    "store",
    "getelementptr",
    "phi",
    "call",
    "tail",
    "musttail",
    "notail",
    "ret",
    "br",
    "switch",
    "unreachable",
];

pub(super) fn is_opcode(word: &str) -> bool {
    !word.is_empty()
        && (PLAIN_OPCODES.contains(&word)
            || OTHER_OPCODES.contains(&word)
            || simple_op(word).is_some())
}

/// The operation of a keyword that takes flags and then operands of one type.
fn simple_op(word: &str) -> Option<Op> {
    (CastOp::named(word).map(Op::Cast))
        .or_else(|| BinaryOp::named(word).filter(|op| !op.is_intrinsic()).map(Op::Binary))
        .or_else(|| FloatOp::named(word).filter(|op| !op.is_intrinsic()).map(Op::Float))
}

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
        let may_promise = matches!(self.cursor.peek_word(), "load" | "call" | "tail");
        let local = self.operation()?;
        let promised = self.metadata()?.filter(|_| may_promise);
        if let (Some(Local::Value(value)), Some(promised)) = (&local, promised) {
            let attributes = self.function[*value].attributes.get_or_insert_default();
            attributes.result.noundef |= promised.noundef;
            attributes.result.range = promised.range.or(attributes.result.range.take());
            check_node(&self.function[*value], &self.function.nodes)
                .or_else(|cause| malformed(self.start, cause))?;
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
                Type::POINTER => return self.pointer_cast().map(Some),
                from => self.cast(Op::Bitcast, from)?,
            },
            "freeze" => {
                let value = self.data_operand()?;
                Node::new(Op::Freeze, self.function[value].ty, &[value])
            }
            "select" => self.select()?,
            keyword @ ("icmp" | "fcmp") => self.compare(keyword)?,
            "insertvalue" => return self.insert_member().map(Some),
            "extractvalue" => return self.extract_member().map(Some),
            "getelementptr" => return self.element_pointer().map(Some),
            "load" => self.load()?,
            "store" => return self.store().map(|()| None),
            "phi" => return self.phi().map(Some),
            "call" => return self.call(),
            "tail" | "musttail" | "notail" => {
                return self.cursor.expect_word("call").and_then(|()| self.call());
            }
            word => match simple_op(word) {
                Some(op) => self.simple(op)?,
                None if OTHER_OPCODES.contains(&word) => return unsupported(word),
                None => return before.expected("an instruction"),
            },
        };
        self.push(node).map(|value| Some(Local::Value(value)))
    }

    /// A typed operand of an instruction that LLVM also allows on pointers.
    fn data_operand(&mut self) -> Parsed<Value> {
        match self.ty()? {
            Type::POINTER => unsupported("a pointer used as data"),
            ty => self.operand(ty),
        }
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

    fn select(&mut self) -> Parsed<Node> {
        let (flags, condition) = (self.cursor.flags(), self.typed_operand()?);
        self.cursor.expect(b',')?;
        let operands = [condition, self.typed_operand()?, self.next_operand()?];
        if self.function[operands[1]].ty == Type::POINTER {
            self.needs_routine(|| "a pointer used as data".into());
        }
        Ok(Node::new(Op::Select, self.function[operands[1]].ty, &operands).with_flags(flags))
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
        let left = self.data_operand()?;
        let ty = self.function[left].ty;
        self.cursor.expect(b',')?;
        Ok(Node::new(op, ty, &[left, self.operand(ty)?]).with_flags(flags))
    }

    /// Takes each `, !name !node`, and returns what `!range` and `!noundef` promise.
    pub(super) fn metadata(&mut self) -> Parsed<Option<Attributes>> {
        let mut promised: Option<Attributes> = None;
        while self.cursor.eat(b',') {
            let kind = self.cursor.name(b'!')?;
            let mut node = self.cursor;
            self.cursor.expect(b'!')?;
            let name = self.cursor.word();
            if matches!(self.cursor.rest().first(), Some(b'(' | b'{')) {
                self.cursor.skip_group()?;
            }
            match kind {
                "noundef" => promised.get_or_insert_default().noundef = true,
                "range" => {
                    let mut named = self.context.outline.right_side(b'!', name);
                    let Some(range) = one_range(named.as_mut().unwrap_or(&mut node)) else {
                        return unsupported("!range with other than one interval");
                    };
                    promised.get_or_insert_default().range = Some(range.into());
                }
                "nofpclass" | "invariant.load" => return unsupported(format!("!{kind}")),
                _ => {}
            }
        }
        Ok(promised)
    }
}

/// Reads `!{i8 1, i8 5}`.
fn one_range(cursor: &mut Cursor<'_>) -> Option<Range> {
    (cursor.eat(b'!') && cursor.eat(b'{')).then_some(())?;
    let element = cursor.element().ok()?;
    let start = cursor.lane(element).ok()?.bits()?;
    cursor.expect(b',').ok()?;
    let end = cursor.typed_lane(element).ok()?.bits()?;
    cursor.eat(b'}').then_some(Range { start, end })
}
