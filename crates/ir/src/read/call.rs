//! Calls, and the intrinsics that are operations of the subset.

use super::body::{BodyReader, Local};
use super::cursor::unescape;
use super::header::Header;
use super::{ItemKind, Parsed, malformed, unsupported};
use crate::{
    Attributes, BinaryOp, CallAttributes, Direction, FloatOp, Node, Op, Operands, Shape,
    TargetIntrinsic, Type, UnaryOp,
};

impl BodyReader<'_, '_> {
    /// Reads what follows `call`, and returns the result if there is one.
    pub(super) fn call(&mut self) -> Parsed<Option<Local>> {
        let flags = self.cursor.flags();
        let (_, result) = self.cursor.before_result_type()?;
        let shape = self.cursor.shape(self.context.outline)?;
        let (ty, members) = match &shape {
            Shape::Leaf(ty) => (*ty, Vec::new()),
            aggregate => Self::members(aggregate).map(|members| (members[0], members))?,
        };
        if self.cursor.peek() == Some(b'(') {
            self.cursor.skip_group()?;
        }
        if self.cursor.peek() != Some(b'@') {
            return unsupported("an indirect call or inline assembly");
        }
        let callee = unescape(self.cursor.name(b'@')?);
        if callee.starts_with("llvm.dbg.") {
            self.cursor.skip_group()?;
            return self.cursor.function_attributes(self.context.outline).map(|_| None);
        }

        let first_argument = self.function.nodes.len();
        let mut attributes = CallAttributes { result, operands: Vec::new() };
        let mut operands = self.arguments(&mut attributes.operands)?;
        let mut frees_calls = self.cursor.function_attributes(self.context.outline)?.frees_calls;
        let item = self.context.outline.globals.get(callee.as_ref()).copied();
        match item.and_then(|item| self.context.declarations.get(&item)) {
            Some(Ok(declared)) => {
                frees_calls |= declared.frees_calls;
                inherit(&mut attributes, declared);
            }
            Some(Err(reason)) => return unsupported(format!("a call of @{callee}, with {reason}")),
            // Recent releases declare intrinsics by themselves.
            None if item.is_some() || callee.starts_with("llvm.") => {}
            None => return malformed(self.start, format!("@{callee} is not declared")),
        }

        let op = self.intrinsic(&callee, &mut operands, first_argument)?.unwrap_or_else(|| {
            let only_observes = ty == Type::VOID
                && !frees_calls
                && !callee.starts_with("llvm.")
                && item
                    .is_some_and(|item| self.context.outline.items[item].kind == ItemKind::Declare)
                && operands.iter().all(|&operand| self.function[operand].ty != Type::POINTER);
            if !only_observes {
                self.needs_routine(|| format!("a call of @{callee}"));
            }
            Op::Call(callee.as_ref().into())
        });
        attributes.operands.truncate(operands.len());
        while attributes.operands.pop_if(|last| *last == Attributes::default()).is_some() {}
        let attributes = (attributes != CallAttributes::default()).then(|| attributes.into());
        let value = self.push(Node { op, ty, operands, flags, attributes })?;
        let Some((_, later)) = members.split_first() else {
            return Ok((ty != Type::VOID).then_some(Local::Value(value)));
        };
        self.needs_routine(|| format!("a call of @{callee}"));
        let later = later.iter().map(|&ty| self.function.add(Op::Call("".into()), ty, &[]));
        Ok(Some(Local::Aggregate((shape, [value].into_iter().chain(later).collect()).into())))
    }

    fn arguments(&mut self, attributes: &mut Vec<Attributes>) -> Parsed<Operands> {
        let mut operands = Operands::new();
        self.cursor.expect(b'(')?;
        while !self.cursor.eat(b')') {
            if !operands.is_empty() {
                self.cursor.expect(b',')?;
            }
            let (ty, mut promised) = (self.ty()?, Attributes::default());
            self.cursor.value_attributes(&mut promised, &mut Default::default())?;
            attributes.push(promised);
            operands.push(self.operand(ty)?);
        }
        Ok(operands)
    }

    /// The operation that `callee` is, if it is one. A trailing `i1` argument becomes part of it.
    /// The call's literal arguments are the nodes from `first_argument` on.
    fn intrinsic(
        &mut self,
        callee: &str,
        operands: &mut Operands,
        first_argument: usize,
    ) -> Parsed<Option<Op>> {
        let Some(name) = callee.strip_prefix("llvm.") else { return Ok(None) };
        let name = without_types(name.strip_prefix("experimental.").unwrap_or(name));
        let mut poison_argument = || {
            let last = operands.pop().filter(|last| last.index() >= first_argument);
            let flag = last.and_then(|last| self.function.constant(last)?.lane(0).bits());
            let Some(flag) = flag else {
                return malformed(self.start, format!("@{callee} ends with a constant i1"));
            };
            // It is the last node, and nothing else uses it.
            self.function.nodes.pop();
            Ok(flag != 0)
        };
        let unary = match name {
            "bswap" => UnaryOp::ByteSwap,
            "bitreverse" => UnaryOp::BitReverse,
            "ctpop" => UnaryOp::CountOnes,
            "abs" => UnaryOp::Abs { minimum_is_poison: poison_argument()? },
            "ctlz" => UnaryOp::LeadingZeros { zero_is_poison: poison_argument()? },
            "cttz" => UnaryOp::TrailingZeros { zero_is_poison: poison_argument()? },
            _ => {
                let reduced = name.strip_prefix("vector.reduce.").and_then(BinaryOp::named);
                return Ok((Direction::named(name).map(Op::Funnel))
                    .or_else(|| {
                        BinaryOp::named(name).filter(|op| op.is_intrinsic()).map(Op::Binary)
                    })
                    .or_else(|| FloatOp::named(name).filter(|op| op.is_intrinsic()).map(Op::Float))
                    .or_else(|| reduced.filter(|op| op.reduces()).map(Op::Reduce))
                    .or_else(|| TargetIntrinsic::named(callee).map(Op::Target)));
            }
        };
        Ok(Some(Op::Unary(unary)))
    }
}

/// An intrinsic's name without the types that overload it, such as `.v4i32`.
fn without_types(mut name: &str) -> &str {
    let is_type = |part: &str| {
        let digits = part.trim_start_matches(['v', 'i', 'f', 'b']);
        digits.len() < part.len() && digits.starts_with(|first: char| first.is_ascii_digit())
    };
    while let Some((rest, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = rest;
    }
    name
}

/// Adds what the callee's declaration promises to what the call does.
fn inherit(call: &mut CallAttributes, declared: &Header<'_>) {
    let params = declared.params.iter().map(|param| &param.attributes);
    let pairs = call.operands.iter_mut().zip(params);
    for (own, declared) in pairs.chain([(&mut call.result, &declared.result_attributes)]) {
        own.noundef |= declared.noundef;
        own.nofpclass |= declared.nofpclass;
        own.range = own.range.take().or_else(|| declared.range.clone());
    }
}
