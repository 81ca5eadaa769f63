//! x86-64 assembly in AT&T syntax.

use super::registers::{RDI, base_register, memory_operand};
use crate::back::code::{Address, Code, Operation, Step};
use crate::effect::Effect;

pub(super) fn print(step: &Step, code: &Code) -> String {
    let at = |address| memory(address, code);
    let mover = |bytes| if bytes == 8 { "vmovq" } else { "vmovdqu" };
    match *step {
        Step::Operation(ref operation) => print_operation(operation, code),
        Step::Load { register, bytes, from } => {
            format!("{} {}, {}", mover(bytes), at(from), vector(register, bytes == 32))
        }
        Step::Store { register, bytes, to } => {
            format!("{} {}, {}", mover(bytes), vector(register, bytes == 32), at(to))
        }
        Step::LoadScalar { register, from } => {
            format!("movq {}, {}", at(from), scalar(register, 8))
        }
        Step::StoreScalar { register, to } => format!("movq {}, {}", scalar(register, 8), at(to)),
        Step::MoveScalar { to, from } => format!("movq {}, {}", scalar(from, 8), scalar(to, 8)),
        Step::PointAtResult(address) => format!("leaq {}, {}", at(address), scalar(RDI, 8)),
        Step::MoveStack(bytes) => {
            format!("{} ${}, %rsp", if bytes < 0 { "subq" } else { "addq" }, bytes.unsigned_abs())
        }
        Step::ClearUpperHalves => "vzeroupper".into(),
        Step::Return => "retq".into(),
    }
}

fn print_operation(operation: &Operation, code: &Code) -> String {
    let Operation { row, wide, .. } = *operation;
    let (effect, size) = (row.effect, row.effect.lane_bytes());
    let result = match effect.writes_scalar() {
        true => scalar(operation.result, size),
        false => vector(operation.result, effect.writes_wide(wide)),
    };
    let mut parts = vec![result; if effect == Effect::Zero { 3 } else { 1 }];
    for (index, &register) in operation.operands[..effect.arity()].iter().enumerate() {
        parts.push(match operation.memory {
            Some(address) if memory_operand(effect) == Some(index) => memory(address, code),
            _ if effect.reads_scalar(index) => scalar(register, size),
            _ => vector(register, effect.reads_wide(wide, index)),
        });
    }
    parts.extend(effect.has_immediate().then(|| format!("${}", operation.immediate)));
    parts.reverse();
    format!("{} {}", row.mnemonic(), parts.join(", "))
}

fn vector(register: u8, wide: bool) -> String {
    format!("%{}mm{register}", if wide { 'y' } else { 'x' })
}

fn scalar(register: u8, bytes: usize) -> String {
    let first_eight = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
    match (first_eight.get(usize::from(register)), bytes) {
        (Some(name), 8) => format!("%r{name}"),
        (Some(name), _) => format!("%e{name}"),
        (None, 8) => format!("%r{register}"),
        (None, _) => format!("%r{register}d"),
    }
}

fn memory(address: Address, code: &Code) -> String {
    match (base_register(address.base), address.offset) {
        (None, offset) => format!("{}(%rip)", code.label(offset)),
        (Some(base), 0) => format!("({})", scalar(base, 8)),
        (Some(base), offset) => format!("{offset}({})", scalar(base, 8)),
    }
}
