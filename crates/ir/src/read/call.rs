//! Calls.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::body::{BodyReader, Local};
use super::cursor::{Cursor, unescape};
use super::header::{Header, Prefix};
use super::intrinsics::{Call, Meaning};
use super::metadata::TWO_RANGES;
use super::{ItemKind, Outline, Parsed, malformed, unsupported};
use crate::{
    Attributes, CallAttributes, Callee, FunctionAttributes, FunctionFlags, Node, Op, Operands,
    PointerFlags, Shape, Type,
};

/// Intrinsics that give nothing and change nothing that a function can see.
const IDLE: [&str; 6] = [
    "llvm.dbg.",
    "llvm.experimental.noalias.scope.decl",
    "llvm.donothing",
    "llvm.sideeffect",
    "llvm.prefetch",
    "llvm.pseudoprobe",
];

impl<'a> BodyReader<'a, '_> {
    /// Reads what follows `call`, and returns the result if there is one.
    pub(super) fn call(&mut self) -> Parsed<Option<Local>> {
        let (mut flags, outline) = (self.cursor.flags(), self.context.outline);
        let Prefix { result, convention, .. } = self.cursor.before_result_type(outline)?;
        let shape = self.cursor.shape(outline)?;
        if self.cursor.peek() == Some(b'(') {
            self.cursor.skip_group()?;
        }
        if self.cursor.peek() != Some(b'@') {
            return unsupported("an indirect call or inline assembly");
        }
        let callee = unescape(self.cursor.name(b'@')?);
        if IDLE.iter().any(|name| callee.starts_with(name)) {
            self.cursor.skip_group()?;
            return self.cursor.function_attributes(outline).map(|_| None);
        }

        let attributes = CallAttributes { result, operands: Vec::new() };
        let first_literal = self.function.nodes.len();
        let mut call = Call {
            callee,
            result: if let Shape::Leaf(ty) = shape { ty } else { Type::VOID },
            operands: Operands::new(),
            attributes,
            strings: Vec::new(),
            first_literal,
        };
        self.arguments(&mut call)?;
        let mut at_site = self.cursor.function_attributes(outline)?;
        at_site.convention = convention.into();
        let op = match self.meaning(&mut call)? {
            Some(Meaning::Op(op)) => op,
            Some(Meaning::FirstOperand) => {
                return Ok(call.operands.first().copied().map(Local::Value));
            }
            None => {
                self.declare_callee(&mut call, &at_site)?;
                Op::call(call.callee.as_ref())
            }
        };

        let Call { operands, mut attributes, .. } = call;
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
                .check_call(crate::Value::at(self.function.nodes.len() - 1))
                .and_then(|()| self.function.check_call(value))
                .or_else(|cause| malformed(self.start, cause))?;
        }
        Ok((types[0] != Type::VOID).then(|| Local::of(shape, members)))
    }

    fn arguments(&mut self, call: &mut Call<'a>) -> Parsed<()> {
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
            self.cursor.value_attributes(self.context.outline, &mut promised)?;
            if promised.pointer.contains(PointerFlags::BYVAL) {
                return unsupported("an argument that is passed byval");
            }
            call.operands.extend(self.members_of(&shape)?);
            call.attributes.operands.resize(call.operands.len(), promised);
        }
        Ok(())
    }

    /// Adds a callee to the module's symbols, and what its declaration promises to the call.
    fn declare_callee(&mut self, call: &mut Call<'a>, at_site: &FunctionAttributes) -> Parsed<()> {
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
        let added = at_site.flags - declared.attributes.flags;
        let differs = added.contains(FunctionFlags::NORETURN)
            || !at_site.memory.contains(declared.attributes.memory)
            || at_site.convention != declared.attributes.convention;
        if differs && !name.starts_with("llvm.") {
            return unsupported(format!("a call that says more of @{name} than its declaration"));
        } else if declared.initializes {
            return unsupported(format!("a call of @{name}, with `initializes`"));
        } else if !inherit(&mut call.attributes, declared) {
            return unsupported(TWO_RANGES);
        }
        // All calls are held to what any of them promises, so that a callee never does too much.
        let entry = self.symbols.callees.entry(name.into());
        if let Callee::Declared(all) =
            entry.or_insert_with(|| Callee::Declared(declared.attributes.clone()))
        {
            all.memory &= at_site.memory;
            all.flags |= at_site.flags;
            self.names_symbols |= *all != FunctionAttributes::default();
        }
        Ok(())
    }
}

/// Adds what the callee's declaration promises to what the call does.
fn inherit(call: &mut CallAttributes, declared: &Header<'_>) -> bool {
    let members = |shape: &Shape| BodyReader::members(shape).unwrap_or_default();
    let params = declared
        .params
        .iter()
        .flat_map(|it| members(&it.shape).into_iter().map(|ty| (ty, &it.attributes)));
    let result = members(&declared.result)
        .first()
        .map(|&ty| (&mut call.result, (ty, &declared.result_attributes)));
    let mut pairs = call.operands.iter_mut().zip(params).chain(result);
    pairs.all(|(own, (ty, declared))| own.merge(declared.clone(), ty.lane_bits()))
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
