//! The intrinsics that are operations of the subset, in each release's spelling.

use std::borrow::Cow;

use super::attributes::MAX_ALIGN;
use super::body::BodyReader;

use super::{Parsed, malformed, unsupported};
use crate::constraint::{EXCEPTION_BEHAVIOURS, ROUNDING_MODES};
use crate::names::Form;
use crate::{
    BinaryOp, CallAttributes, Constant, Constraint, Direction, FloatOp, Intrinsic, Lane, Op,
    Operands, Shape, TargetIntrinsic, Traits, Type, UnaryOp, Value,
};

/// A call as it is written.
pub(super) struct Call<'a> {
    pub(super) callee: Cow<'a, str>,
    /// The type of its result, unless that is an aggregate.
    pub(super) result: Type,
    pub(super) operands: Operands,
    pub(super) attributes: CallAttributes,
    /// Its `metadata !"text"` arguments.
    pub(super) strings: Vec<&'a str>,
    /// Its literal arguments are the nodes from here on.
    pub(super) first_literal: usize,
}

/// What a call of an intrinsic stands for.
pub(super) enum Meaning {
    Op(Op),
    /// It is only a hint about its first operand.
    FirstOperand,
}

impl BodyReader<'_, '_> {
    /// What `call` does, if it is within the subset. Arguments that become part of the operation or
    /// of its attributes are taken out of the call.
    pub(super) fn meaning(&mut self, call: &mut Call<'_>) -> Parsed<Option<Meaning>> {
        let callee = call.callee.clone();
        let Some(name) = callee.strip_prefix("llvm.") else { return Ok(None) };
        let name = without_types(name.strip_prefix("experimental.").unwrap_or(name));
        if let Some(name) = name.strip_prefix("constrained.") {
            return Ok(constrained(name, call).map(Meaning::Op));
        }
        if name.starts_with("vp.") && Intrinsic::named(name).is_none() {
            return Ok(self.predicated(name, call)?.map(Meaning::Op));
        }
        if let Some(op) = UnaryOp::ALL.into_iter().find(|op| op.name() == name) {
            let last = call.operands.len().saturating_sub(1);
            let flag = op.poison_argument().map(|_| self.take_immediate(call, last)).transpose()?;
            return Ok(Some(Meaning::Op(Op::Unary(op.with_poison(flag > Some(0))))));
        }
        Ok(Some(Meaning::Op(match name {
            "expect" | "expect.with.probability" | "ssa.copy" => {
                return Ok(Some(Meaning::FirstOperand));
            }

            "vector.splice.left" | "vector.splice.right" => {
                self.splice(call, name.ends_with("right")).map(|()| Intrinsic::Splice.into())?
            }
            _ => match Intrinsic::named(name.strip_suffix(".inline").unwrap_or(name)) {
                Some(intrinsic) => self.normalize(intrinsic, call).map(|()| intrinsic.into())?,
                None => {
                    let reduced = name.strip_prefix("vector.reduce.").and_then(BinaryOp::named);
                    let op = (Direction::named(name).map(Op::Funnel))
                        .or_else(|| {
                            BinaryOp::named(name)
                                .filter(|op| op.row().is_intrinsic())
                                .map(Op::Binary)
                        })
                        .or_else(|| {
                            FloatOp::named(name).filter(|op| op.row().is_intrinsic()).map(Op::Float)
                        })
                        .or_else(|| reduced.filter(|op| op.reduces()).map(Op::Reduce))
                        .or_else(|| TargetIntrinsic::named(&callee).map(Op::Target));
                    return Ok(op.map(Meaning::Op));
                }
            },
        })))
    }

    /// The `vp` form of a plain operation, whose predicate or flag is taken out of the call.
    fn predicated(&mut self, name: &str, call: &mut Call<'_>) -> Parsed<Option<Op>> {
        // Releases differ in where the flag stands.
        let flag =
            call.operands.iter().skip(1).position(|&it| self.function[it].ty == Type::int(1));
        let detail = match flag.filter(|_| Form::named(name, Some("true")).is_some()) {
            Some(at) => {
                Some(if self.take_immediate(call, at + 1)? == 0 { "false" } else { "true" })
            }
            None => call.strings.first().copied(),
        };
        Ok(Form::named(name, detail))
    }

    /// Gives a call the operands that its row lists.
    fn normalize(&mut self, intrinsic: Intrinsic, call: &mut Call<'_>) -> Parsed<()> {
        use Intrinsic::*;
        match (intrinsic, call.operands.len(), intrinsic.masked_pointer()) {
            (MemCpy | MemMove | MemSet, 4 | 5, _) => {
                if self.take_immediate(call, call.operands.len() - 1)? != 0 {
                    return unsupported("a volatile copy");
                }
                // The oldest spelling has an alignment for both pointers.
                if call.operands.len() == 4 {
                    self.take_immediate(call, 3)?;
                }
            }
            (LifetimeStart | LifetimeEnd, 2, _) => _ = self.take_immediate(call, 0)?,
            (_, 4, Some(pointer)) if intrinsic.is(Traits::ALIGN_OPERAND) => {
                let align = match self.take_immediate(call, pointer + 1)? {
                    0 => {
                        let data =
                            self.function[call.operands[if pointer == 0 { 2 } else { 0 }]].ty;
                        self.context
                            .outline
                            .layout
                            .extent(&Shape::Leaf(data.lane_type()))
                            .align
                            .into()
                    }
                    align => align,
                };
                if !align.is_power_of_two() || align > MAX_ALIGN as u128 {
                    return unsupported(format!("an alignment of {align}"));
                }
                call.attributes.operands[pointer].align = align as u32;
            }
            (_, count, Some(pointer)) if intrinsic.is(Traits::LENGTH) && count > pointer => {
                let data =
                    if pointer == 0 { call.result } else { self.function[call.operands[0]].ty };
                let unit =
                    if matches!(intrinsic, VpLoad | VpStore) { data } else { data.lane_type() };
                let promised = &mut call.attributes.operands[pointer].align;
                if *promised == 0 {
                    *promised = self
                        .context
                        .outline
                        .layout
                        .extent(&Shape::Leaf(unit))
                        .align
                        .min(MAX_ALIGN as u64) as u32;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives a splice the signed offset of releases up to 21, which have one intrinsic for both ways.
    fn splice(&mut self, call: &mut Call<'_>, is_right: bool) -> Parsed<()> {
        let &[_, _, literal] = &call.operands[..] else { return Ok(()) };
        let constant =
            self.function.constant(literal).filter(|_| literal.index() >= call.first_literal);
        let Some(offset) = constant.and_then(|it| it.lane(0).bits()) else {
            return unsupported("a splice by a variable offset");
        };
        if is_right && offset == 0 {
            call.operands.swap(0, 1);
            call.attributes.operands.swap(0, 1);
        } else if is_right {
            let negated = Lane::Bits((offset as u32).wrapping_neg().into());
            self.function.nodes[literal.index()].op = Op::Const(Constant::splat(negated));
        }
        Ok(())
    }

    /// Takes a constant argument out of a call, with its node.
    fn take_immediate(&mut self, call: &mut Call<'_>, position: usize) -> Parsed<u128> {
        let literal =
            call.operands.get(position).copied().filter(|it| it.index() >= call.first_literal);
        let Some((literal, bits)) =
            literal.and_then(|it| Some((it, self.function.constant(it)?.lane(0).bits()?)))
        else {
            return malformed(
                self.start,
                format!("argument {} of @{} must be a constant", position + 1, call.callee),
            );
        };
        call.operands.remove(position);
        call.attributes.operands.remove(position);
        // Only this call's other literals come after it.
        self.function.nodes.remove(literal.index());
        call.operands
            .iter_mut()
            .filter(|it| **it > literal)
            .for_each(|it| *it = Value::at(it.index() - 1));
        Ok(bits)
    }
}

/// The plain operation of a constrained one, whose constraint goes into the call's attributes.
fn constrained(name: &str, call: &mut Call<'_>) -> Option<Op> {
    fn named<T: Copy>(table: &[(&str, T)], strings: &[&str]) -> Option<T> {
        table.iter().find(|(name, _)| strings.contains(name)).map(|it| it.1)
    }
    let op = match (name, call.strings.first()) {
        ("fcmp" | "fcmps", Some(predicate)) => {
            Op::Float(FloatOp::named(&format!("fcmp {predicate}"))?)
        }
        _ => {
            FloatOp::named(name).map(Op::Float).or_else(|| Intrinsic::named(name).map(Op::from))?
        }
    };
    call.attributes.constraint = Some(Constraint {
        rounding: named(&ROUNDING_MODES, &call.strings),
        exceptions: named(&EXCEPTION_BEHAVIOURS, &call.strings)?,
        signals: name == "fcmps",
    });
    Some(op)
}

/// An intrinsic's name without the types that overload it, such as `.v4i32`.
fn without_types(mut name: &str) -> &str {
    let is_type = |part: &str| {
        let digits =
            part.strip_prefix("nx").unwrap_or(part).trim_start_matches(['v', 'i', 'f', 'b', 'p']);
        digits.len() < part.len() && digits.starts_with(|first: char| first.is_ascii_digit())
    };
    while let Some((rest, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = rest;
    }
    name
}
