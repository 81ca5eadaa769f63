//! Calls.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::body::{BodyReader, Local};
use super::cursor::{Cursor, unescape};
use super::header::{Header, Prefix};
use super::intrinsics::{Call, Meaning};

use super::{ItemKind, Outline, Parsed, malformed, unsupported};
use crate::{
    Attributes, Bearer, BinaryOp, CallAttributes, Callee, Element, FunctionAttributes,
    FunctionFlags, Intrinsic, Node, Op, Operands, PointerFlags, Position, Shape, Treatment, Type,
    Unmodelled, Value,
};

impl<'a> BodyReader<'a, '_> {
    /// Reads what follows `call`, and returns the result if there is one.
    pub(super) fn call(&mut self, is_tail: bool) -> Parsed<Option<Local>> {
        let (mut flags, outline) = (self.cursor.flags(), self.context.outline);
        let Prefix { result, convention, mut unmodelled, .. } =
            self.cursor.before_result_type(outline)?;
        let shape = self.cursor.shape(outline)?;
        if self.cursor.peek() == Some(b'(') {
            self.cursor.skip_group()?;
        }
        if self.cursor.peek() != Some(b'@') {
            return unsupported("an indirect call or inline assembly");
        }
        let callee = unescape(self.cursor.name(b'@')?);
        if shape == Shape::Leaf(Type::VOID) && self.marker(&callee)? {
            return Ok(None);
        }
        let attributes = CallAttributes { result, ..CallAttributes::default() };
        let first_literal = self.function.nodes.len();
        let mut call = Call {
            callee,
            result: if let Shape::Leaf(ty) = shape { ty } else { Type::VOID },
            operands: Operands::new(),
            attributes,
            strings: Vec::new(),
            first_literal,
        };
        self.arguments(&mut call, &mut unmodelled)?;
        let mut site = self.cursor.function_attributes(outline, &mut unmodelled)?;
        site.convention = convention.into();
        self.note_all(unmodelled);
        let op = match self.meaning(&mut call)? {
            Some(Meaning::Op(op)) => op,
            Some(Meaning::FirstOperand)
                if call.attributes == CallAttributes::default() && flags.is_empty() =>
            {
                return Ok(call.operands.first().copied().map(Local::Value));
            }
            Some(Meaning::FirstOperand) => self.identity(&mut call)?,
            None => {
                self.declare_callee(&mut call)?;
                Op::call(call.callee.as_ref())
            }
        };
        let Call { operands, mut attributes, .. } = call;
        let takes_pointer = operands.iter().any(|&it| self.function[it].ty.holds_pointers());
        if !matches!(op, Op::Call(_)) {
            // Whatever else a call says of an intrinsic is true of it, and a `tail` is about pointers.
            let (flags, memory) = (site.flags & FunctionFlags::NORETURN, site.memory);
            site = FunctionAttributes { flags, ..FunctionAttributes::default() };
            site.memory = if takes_pointer { memory } else { site.memory };
        }

        attributes.is_tail =
            is_tail && (takes_pointer || matches!(op, Op::Call(_)) && self.has_allocas);
        attributes.site = (site != FunctionAttributes::default()).then(|| site.into());
        attributes.operands.truncate(operands.len());
        while attributes.operands.pop_if(|last| *last == Attributes::default()).is_some() {}
        let attributes = (attributes != CallAttributes::default()).then(|| attributes.into());
        let types = if shape == Shape::Leaf(Type::VOID) {
            vec![Type::VOID]
        } else {
            Self::members(&shape)?
        };
        if !call.strings.is_empty() {
            flags &= op.allowed_flags(types[0]);
        }
        let is_call = op.is_call_like();
        let value = self.push(Node { op, ty: types[0], operands, flags, attributes })?;
        let later = types[1..].iter().map(|&ty| self.function.add(Op::Member, ty, &[value]));
        let members = [value].into_iter().chain(later).collect();
        if is_call || types.len() > 1 {
            self.function
                .check_call(Value::at(self.function.nodes.len() - 1))
                .and_then(|()| self.function.check_call(value))
                .or_else(|cause| malformed(self.start, cause))?;
        }
        Ok((types[0] != Type::VOID).then(|| Local::of(shape, members)))
    }

    /// Reads the rest of a call, if it is of an intrinsic that only marks its place.
    fn marker(&mut self, callee: &str) -> Parsed<bool> {
        let name = callee.strip_prefix("llvm.prefetch").map_or(callee, |_| "llvm.prefetch");
        let Some(treatment) =
            Treatment::listed(Position::Marker, name).filter(|_| name.starts_with("llvm."))
        else {
            return Ok(false);
        };
        let mut arguments = self.cursor;
        self.cursor.skip_group()?;
        self.cursor.function_attributes(self.context.outline, &mut Vec::new())?;
        match treatment {
            Treatment::Harmless(_) => {}
            Treatment::Modelled => {
                arguments.expect(b'(')?;
                arguments.expect_word("metadata")?;
                if let aliasing @ Some(_) = self.declared_scope(arguments.metadata_node()?) {
                    let attributes =
                        Some(CallAttributes { aliasing, ..CallAttributes::default() }.into());
                    self.push(Node {
                        attributes,
                        ..Node::new(Intrinsic::DeclareScope.into(), Type::VOID, &[])
                    })?;
                }
            }
            _ => self.note(name, "", treatment),
        }
        Ok(true)
    }

    /// An operation that gives the first operand of a hint, and can carry the hint's attributes.
    fn identity(&mut self, call: &mut Call<'a>) -> Parsed<Op> {
        let (Some(&value), Element::Int(_)) = (call.operands.first(), call.result.element()) else {
            return unsupported(format!("attributes on @{}", call.callee));
        };
        call.operands = Operands::from_slice(&[value, self.integer(call.result, 0)]);
        call.attributes.operands.truncate(1);
        Ok(Op::Binary(BinaryOp::UMax))
    }

    fn arguments(&mut self, call: &mut Call<'a>, unmodelled: &mut Vec<Unmodelled>) -> Parsed<()> {
        self.cursor.expect(b'(')?;
        while !self.cursor.eat(b')') {
            if !call.operands.is_empty() {
                self.cursor.expect(b',')?;
            }
            let mut ahead = self.cursor;
            if ahead.eat_word("metadata") && ahead.eat(b'!') && ahead.peek() == Some(b'"') {
                call.strings.push(ahead.string()?);
                self.cursor = ahead;
                continue;
            }
            let (shape, mut promised) =
                (self.cursor.shape(self.context.outline)?, Attributes::default());
            self.cursor.value_attributes(
                (self.context.outline, false),
                &mut promised,
                unmodelled,
            )?;
            if promised.pointer.contains(PointerFlags::BYVAL) {
                return unsupported("an argument that is passed byval");
            }
            call.operands.extend(self.members_of(&shape)?);
            call.attributes.operands.resize(call.operands.len(), promised);
        }
        Ok(())
    }

    /// Adds a callee to the module's symbols, and what its declaration promises to the call.
    fn declare_callee(&mut self, call: &mut Call<'a>) -> Parsed<()> {
        let (name, outline) = (call.callee.as_ref(), self.context.outline);
        if !call.strings.is_empty() {
            return unsupported(format!("a call of @{name}"));
        }
        let item = outline.globals.get(name).copied();
        let declared = match item
            .map(|item| (outline.items[item].kind, self.context.declarations.get(&item)))
        {
            Some((_, Some(Ok(declared)))) => declared,
            Some((_, Some(Err(reason)))) => {
                return unsupported(format!("a call of @{name}, with {reason}"));
            }
            Some((ItemKind::Define, _)) => {
                self.names_symbols = true;
                self.symbols.callees.entry(name.into()).or_insert(Callee::Unread(String::new()));
                return Ok(());
            }
            Some(_) => return unsupported(format!("a call of @{name}, which is no function")),
            // Recent releases declare intrinsics by themselves.
            None if name.starts_with("llvm.") => return Ok(()),
            None => return malformed(self.start, format!("@{name} is not declared")),
        };
        inherit(&mut call.attributes, declared)?;
        if !name.starts_with("llvm.") {
            let bearer = Bearer::Callee(name.into());
            for word in &declared.unmodelled {
                let word = Unmodelled { bearer: bearer.clone(), ..word.clone() };
                if !self.function.unmodelled.contains(&word) {
                    self.function.unmodelled.push(word);
                }
            }
            // Which threads make the call together is not followed.
            if declared.attributes.flags.contains(FunctionFlags::CONVERGENT)
                && !self.blocks.is_empty()
            {
                self.note("convergent", name, Treatment::Noted);
            }
        }
        let entry = self.symbols.callees.entry(name.into());
        entry.or_insert_with(|| Callee::Declared(declared.attributes.clone()));
        self.names_symbols |= declared.attributes != FunctionAttributes::default();
        Ok(())
    }
}

/// Adds what the callee's declaration promises to what the call does.
fn inherit(call: &mut CallAttributes, declared: &Header<'_>) -> Parsed<()> {
    let members = |shape: &Shape| BodyReader::members(shape).unwrap_or_default();
    let params = declared
        .params
        .iter()
        .flat_map(|it| members(&it.shape).into_iter().map(|ty| (ty, &it.attributes)));
    let result = members(&declared.result)
        .first()
        .map(|&ty| (&mut call.result, (ty, &declared.result_attributes)));
    let mut pairs = call.operands.iter_mut().zip(params).chain(result);
    pairs.try_for_each(|(own, (ty, declared))| own.merge(declared.clone(), ty.lane_bits()))
}

/// Writes a `declare` line for each of the `wanted` functions that `definition` calls, with the
/// types that the call spells.
pub(super) fn declare_callees(
    definition: &str,
    outline: &Outline,
    wanted: &BTreeSet<Cow<'_, str>>,
    lines: &mut BTreeMap<String, String>,
) {
    let mut cursor = Cursor::new(definition, 0);
    while cursor.peek().is_some() {
        if cursor.eat_word("call") {
            if let Ok((name, line)) = { cursor }.declaration(outline)
                && wanted.contains(name)
            {
                lines.entry(name.into()).or_insert(line);
            }
        } else if cursor.skip_token().is_err() {
            return;
        }
    }
}

impl<'a> Cursor<'a> {
    /// The callee of the call that starts here, and a declaration that fits the call.
    fn declaration(&mut self, outline: &Outline) -> Parsed<(&'a str, String)> {
        let spelled_type = |cursor: &mut Self| {
            let start = cursor.here();
            if !cursor.eat_word("metadata") {
                cursor.shape(outline)?;
            }
            Parsed::Ok(cursor.since(start))
        };
        self.flags();
        self.before_result_type(outline)?;
        let (result, name, mut params) = (spelled_type(self)?, self.name(b'@')?, Vec::new());
        self.expect(b'(')?;
        while !self.eat(b')') {
            params.push(spelled_type(self)?);
            while !self.eat(b',') && self.peek() != Some(b')') {
                self.skip_group()?;
            }
        }
        Ok((name, format!("declare {result} @{name}({})", params.join(", "))))
    }
}
