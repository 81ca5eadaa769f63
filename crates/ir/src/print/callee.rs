//! The names of intrinsics, with their types.

use super::Pointers;
use super::spelling::mangled;
use crate::table::Overload;
use crate::{Function, Intrinsic, Node, Op, Takes, Traits, Type, Value};

/// The function that the node calls, if LLVM writes it as a call.
pub(super) fn callee_name(function: &Function, value: Value, pointers: Pointers) -> Option<String> {
    let node = &function[value];
    let constraint = node.constraint();
    let overloads = match &node.op {
        Op::Call(_) | Op::TargetCall(_) => return node.op.callee().map(String::from),
        Op::Target(row) => return Some(row.name.into()),
        Op::Predicated(plain) if plain.is(Traits::REDUCES) => &[Overload::Operand(1)][..],
        Op::Predicated(plain) if plain.row().takes == Takes::Converted => {
            &[Overload::Result, Overload::Operand(0)]
        }
        Op::Predicated(_) => &[Overload::Operand(0)],
        op if constraint.is_some() && !op.row().is_intrinsic() => match op.row().takes {
            Takes::Converted => &[Overload::Result, Overload::Operand(0)][..],
            _ => &[Overload::Operand(0)],
        },
        op => op.row().overloads?,
    };
    let age = if node.op.is(Traits::EXPERIMENTAL) { "experimental." } else { "" };
    let mut name = match constraint {
        None => ["llvm.", age, node.op.name()].concat(),
        Some(it) => {
            let plain = node.op.name().split(' ').next().unwrap_or_default();
            ["llvm.experimental.constrained.", plain, if it.signals { "s" } else { "" }].concat()
        }
    };
    if let Op::Reduce(op) = node.op {
        name.extend([".", op.name()]);
    }
    for overload in overloads {
        let (ty, pointee) = match *overload {
            Overload::Result => (node.ty, Type::int(8)),
            Overload::Member => (function[function.members(value).next()?].ty, Type::int(8)),
            Overload::Operand(at) => {
                (function[*node.operands.get(at)?].ty, pointee(function, node, at))
            }
        };
        name.extend([".", &mangled(ty, (pointers == Pointers::Typed).then_some(pointee))]);
    }
    Some(name)
}

/// What a typed pointer that a call takes at this position points to.
pub(super) fn pointee(function: &Function, call: &Node, position: usize) -> Type {
    let Some(intrinsic) = call.op.intrinsic().filter(|it| it.masked_pointer() == Some(position))
    else {
        return Type::int(8);
    };
    let data = if position == 0 { call.ty } else { function[call.operands[0]].ty };
    match intrinsic {
        Intrinsic::MaskedLoad | Intrinsic::MaskedStore | Intrinsic::VpLoad | Intrinsic::VpStore => {
            data
        }
        _ => data.lane_type(),
    }
}
