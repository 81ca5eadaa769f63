//! AArch64 assembly.

use super::registers::{FRAME_POINTER, RESULT_POINTER, SP, base_register, overwrites};
use crate::back::code::{Address, Code, Operation, Step};
use crate::effect::Effect;

pub(super) fn print(step: &Step, code: &Code) -> String {
    let at = |address: Address| match base_register(address.base) {
        None => code.label(address.offset),
        Some(SP) => format!("[sp, #{}]", address.offset),
        Some(base) => format!("[x{base}, #{}]", address.offset),
    };
    match *step {
        Step::Operation(ref operation) => print_operation(operation),
        Step::Load { register, bytes, from } => {
            format!("ldr {}{register}, {}", letter(bytes.into()), at(from))
        }
        Step::Store { register, bytes, to } => {
            format!("str {}{register}, {}", letter(bytes.into()), at(to))
        }
        Step::LoadScalar { register, from } => format!("ldr x{register}, {}", at(from)),
        Step::StoreScalar { register, to } => format!("str x{register}, {}", at(to)),
        Step::MoveScalar { to, from } => format!("mov x{to}, x{from}"),
        Step::PointAtResult(Address { offset, .. }) => {
            let (to, pages, rest) = (RESULT_POINTER, offset & !0xfff, offset & 0xfff);
            format!("add x{to}, x{FRAME_POINTER}, #{pages}; add x{to}, x{to}, #{rest}")
        }
        Step::MoveStack(bytes) => {
            format!("{} sp, sp, #{}", if bytes < 0 { "sub" } else { "add" }, bytes.unsigned_abs())
        }
        Step::ClearUpperHalves => String::new(),
        Step::Return => "ret".into(),
    }
}

fn print_operation(operation: &Operation) -> String {
    use Effect::*;
    let Operation { row, wide, immediate, result, .. } = *operation;
    let (effect, size) = (row.effect, row.effect.lane_bytes());
    let inputs = &operation.operands[usize::from(overwrites(effect))..effect.arity()];
    let whole = |register| vector(register, size, wide);
    let lane = |register: u8, index: u8| format!("v{register}.{}[{index}]", letter(size));
    let scalar = |register: u8| format!("{}{register}", if size == 8 { 'x' } else { 'w' });
    let number = |value: usize| format!("#{value}");
    let parts = match effect {
        Zero => vec![vector(result, 8, true), number(0)],
        ClearByte(_) => vec![whole(result), number(255), format!("lsl #{}", 8 * immediate)],
        Broadcast(_) => vec![whole(result), lane(inputs[0], immediate)],
        Insert(_) => vec![lane(result, immediate % 16), lane(inputs[0], immediate / 16)],
        Extend { .. } | Raise(..) => vec![
            vector(result, 2 * size, true),
            vector(inputs[0], size, effect.reads_wide(wide, 0)),
            number(if matches!(effect, Raise(..)) { 8 * size } else { 0 }),
        ],
        Table(_) | TableOr(_) => {
            let table: Vec<_> = inputs[1..].iter().map(|&part| vector(part, 1, true)).collect();
            vec![whole(result), format!("{{ {} }}", table.join(", ")), whole(inputs[0])]
        }
        FromScalar(_) => vec![format!("{}{result}", letter(size)), scalar(inputs[0])],
        ToScalar(_) => vec![scalar(result), format!("{}{}", letter(size), inputs[0])],
        BroadcastScalar(_) => vec![whole(result), scalar(inputs[0])],
        InsertScalar(_) => vec![lane(result, immediate), scalar(inputs[0])],
        ExtractScalar(_) => vec![scalar(result), lane(inputs[0], immediate)],
        _ => ([result].iter().chain(inputs).map(|&register| whole(register)))
            .chain(effect.has_immediate().then(|| number(immediate.into())))
            .collect(),
    };
    format!("{} {}", row.mnemonic(), parts.join(", "))
}

fn vector(register: u8, size: usize, wide: bool) -> String {
    format!("v{register}.{}{}", if wide { 16 } else { 8 } / size, letter(size))
}

fn letter(bytes: usize) -> char {
    ['b', 'h', 's', 'd', 'q'][bytes.trailing_zeros() as usize]
}
