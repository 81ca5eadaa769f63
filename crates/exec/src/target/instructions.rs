//! The little that the rows need to read of machine code.

use std::collections::BTreeSet;

use iced_x86::{
    Decoder, DecoderOptions, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register,
};
use laneproof_ir::Exceptions;

use super::{FlagSlips, Misrounding};

pub(super) fn x86<const BITS: u32>(code: &[u8]) -> Option<String> {
    match Decoder::new(BITS, code, DecoderOptions::NONE).decode().mnemonic() {
        Mnemonic::INVALID | Mnemonic::Ud0 | Mnemonic::Ud1 | Mnemonic::Ud2 => None,
        mnemonic => Some(format!("{mnemonic:?}").to_lowercase()),
    }
}

/// Nothing for a masked access, a gather or a string instruction, whose bytes the code does not tell.
pub(super) fn x86_memory_operand<const BITS: u32>(code: &[u8]) -> Option<(u32, &'static [bool])> {
    let instruction = Decoder::new(BITS, code, DecoderOptions::NONE).decode();
    let operand = instruction.op_kinds().position(|it| it == OpKind::Memory)?;
    let is_masked = instruction.op_mask() != Register::None
        || format!("{:?}", instruction.mnemonic()).contains("askmov");
    let bytes = instruction.memory_size().size() as u32;
    (!is_masked && !instruction.is_vsib() && bytes > 0).then_some(())?;
    match InstructionInfoFactory::new().info(&instruction).op_access(operand as u32) {
        OpAccess::Read => Some((bytes, &[false])),
        OpAccess::Write => Some((bytes, &[true])),
        OpAccess::ReadWrite | OpAccess::ReadCondWrite => Some((bytes, &[false, true])),
        _ => None,
    }
}

/// Whether 32-bit code computes in x87 registers, rather than only passing floats through them.
pub(crate) fn computes_in_x87(code: &[u8]) -> bool {
    use Mnemonic::*;
    let mut instructions = Decoder::new(32, code, DecoderOptions::NONE).into_iter();
    instructions.any(|it| {
        matches!(
            it.mnemonic(),
            Fadd | Faddp
                | Fiadd
                | Fsub
                | Fsubp
                | Fsubr
                | Fsubrp
                | Fisub
                | Fisubr
                | Fmul
                | Fmulp
                | Fimul
                | Fdiv
                | Fdivp
                | Fdivr
                | Fdivrp
                | Fidiv
                | Fidivr
                | Fsqrt
                | Fchs
                | Fabs
                | Fild
                | Fucom
                | Fucomi
                | Fucomip
                | Fucomp
                | Fucompp
        )
    })
}

/// qemu 10 reads a whole register's worth for some instructions whose memory operand is narrower,
/// such as `vinserti128`. Plain moves are not among them.
pub(super) fn x86_narrow_load<const BITS: u32>(code: &[u8]) -> Option<String> {
    let instruction = Decoder::new(BITS, code, DecoderOptions::NONE).decode();
    let register_bits = match instruction.op0_register() {
        register if (Register::XMM0..=Register::XMM31).contains(&register) => "128",
        register if (Register::YMM0..=Register::YMM31).contains(&register) => "256",
        _ => return None,
    };
    // The sizes are named like `Packed128_Float32`.
    let is_narrow = !format!("{:?}", instruction.memory_size()).contains(register_bits);
    let is_move = |name: &String| name.trim_start_matches('v').starts_with("mov");
    x86::<BITS>(code).filter(|name| is_narrow && !is_move(name))
}

/// An instruction of AMD's XOP, whose first byte is that of `pop`. qemu 7.2 runs it as one.
pub(super) fn xop<const BITS: u32>(code: &[u8]) -> Option<String> {
    const ESCAPE: u8 = 0x8f;
    const PREFIXES: [u8; 7] = [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x67];
    code.contains(&ESCAPE).then_some(())?;
    Decoder::new(BITS, code, DecoderOptions::NONE).into_iter().find_map(|instruction| {
        let bytes = &code[instruction.ip() as usize..];
        let is_escaped = bytes.iter().find(|it| !PREFIXES.contains(it)) == Some(&ESCAPE);
        (is_escaped && instruction.mnemonic() != Mnemonic::Pop).then(|| x86::<BITS>(bytes))?
    })
}

/// The instruction's bytes in the order of memory, as `llvm-mc --disassemble` takes them.
fn unless(code: &[u8], is_trap: impl Fn(u32) -> bool) -> Option<String> {
    let bytes: [u8; 4] = *code.first_chunk()?;
    let spelled = || bytes.map(|byte| format!("{byte:#04x}")).join(" ");
    (!is_trap(u32::from_le_bytes(bytes))).then(spelled)
}

pub(super) fn unless_zero(code: &[u8]) -> Option<String> {
    unless(code, |word| word == 0)
}

/// `udf`
pub(super) fn aarch64(code: &[u8]) -> Option<String> {
    unless(code, |word| word >> 16 == 0)
}

/// `udf`, in Arm and in Thumb.
pub(super) fn arm(code: &[u8]) -> Option<String> {
    unless(code, |word| word & 0xfff0_00f0 == 0xe7f0_00f0 || word & 0xff00 == 0xde00)
}

/// `unimp`, whole and compressed.
pub(super) fn riscv(code: &[u8]) -> Option<String> {
    unless(code, |word| word == 0xc000_1073 || word & 0xffff == 0)
}

/// A trap is a jump into its own offset, which is opcode zero.
pub(super) fn s390x(code: &[u8]) -> Option<String> {
    unless(code, |word| word & 0xff == 0)
}

/// qemu 10 sets inexact for a `vfi` that is told to suppress it. It takes `ltebr` and `ltdbr` for moves, so they
/// raise nothing for a signalling NaN.
pub(super) fn s390x_flag_slips(code: &[u8]) -> FlagSlips {
    let has = |length: usize, is_it: fn(&[u8]) -> bool| code.windows(length).step_by(2).any(is_it);
    let mut slips = FlagSlips::default();
    slips
        .spurious
        .set(Exceptions::INEXACT, has(6, |it| (it[0], it[5]) == (0xe7, 0xc7) && it[3] & 4 != 0));
    slips.lost.set(Exceptions::INVALID, has(4, |it| matches!(it, [0xb3, 0x02 | 0x12, 0, _])));
    slips
}

/// SVE has a quarter of a quarter of the encodings to itself.
pub(super) fn has_sve(code: &[u8]) -> bool {
    code.chunks_exact(4).any(|word| word[3] >> 1 & 0xf == 0b0010)
}

/// Each instruction. A compressed one is the low half of its word.
fn riscv_words(mut code: &[u8]) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bytes = code.split_off(..if code.first()? & 3 == 3 { 4 } else { 2 })?;
        Some(bytes.iter().rfold(0, |high, &byte| high << 8 | u32::from(byte)))
    })
}

/// Whether there is an `OP-V` instruction, a vector load or store, or a read of `vlenb`.
pub(super) fn has_riscv_vectors(code: &[u8]) -> bool {
    riscv_words(code).any(|word| match (word & 0x7f, word >> 12 & 7) {
        (0x57, _) | (0x07 | 0x27, 0 | 5..) => true,
        (0x73, _) => word >> 20 == 0xc22,
        _ => false,
    })
}

/// Some extensions take over the encodings of F and D, which the stub needs.
pub(super) fn riscv_rivals(code: &[u8]) -> Vec<&'static str> {
    let rivals = |word: u32| -> &[_] {
        match (word & 3, word & 0x7f, word >> 13 & 7) {
            (3, 0x43 | 0x47 | 0x4b | 0x4f | 0x53, _) => &["zfinx", "zdinx", "zhinx", "zhinxmin"],
            // `c.fld` and `c.fsd`, and `c.flw` and `c.fsw`, with their forms for the stack.
            (0 | 2, _, 1 | 5) => &["zcmp", "zcmt", "zce", "xqccmp", "xqciac", "xqcicm", "xwchc"],
            (0 | 2, _, 3 | 7) => &["zclsd"],
            _ => &[],
        }
    };
    Vec::from_iter(BTreeSet::from_iter(riscv_words(code).flat_map(rivals).copied()))
}

/// An x86 displacement counts from the end of its instruction, which the addend makes up for.
pub(super) fn x86_64_instruction_end(function: &[u8], field: usize) -> usize {
    let mut decoder = Decoder::new(64, function, DecoderOptions::NONE);
    while decoder.position() <= field && decoder.can_decode() {
        let _ = decoder.decode();
    }
    decoder.position().saturating_sub(field)
}

pub(super) fn x86_64_unpadded_length(function: &[u8]) -> usize {
    let instructions = Decoder::new(64, function, DecoderOptions::NONE).into_iter();
    let real = instructions.filter(|it| it.mnemonic() != Mnemonic::Nop);
    real.last().map_or(0, |it| it.next_ip() as usize).min(function.len())
}

/// Arm's and Thumb's, from before and after either had an instruction for it.
pub(super) const ARM_NO_OPS: &[&[u8]] =
    &[&[0x00, 0xf0, 0x20, 0xe3], &[0x00, 0x00, 0xa0, 0xe1], &[0x00, 0xbf], &[0xc0, 0x46]];

pub(super) fn length_without(mut code: &[u8], suffixes: &[&[u8]]) -> usize {
    while let Some(shorter) = suffixes.iter().find_map(|it| code.strip_suffix(*it)) {
        code = shorter;
    }
    code.len()
}

pub(super) fn power_misroundings(code: &[u8], is_big_endian: bool) -> BTreeSet<Misrounding> {
    const VSX: u32 = 60;
    let read = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    let misrounding = |word: u32| match word >> 26 {
        // `xscvuxdsp` and `xscvsxdsp`.
        VSX if matches!(word >> 2 & 0x1ff, 296 | 312) => Some(Misrounding::WideInteger),
        // The sixteen from `xsnmaddasp` to `xvnmsubmdp`.
        VSX if word >> 3 & 0x87 == 0x81 => Some(Misrounding::NegatedMultiplyAdd),
        // `fnmsub` and `fnmadd`, in both precisions.
        59 | 63 if word >> 1 & 0x1f >= 30 => Some(Misrounding::NegatedMultiplyAdd),
        _ => None,
    };
    code.as_chunks().0.iter().filter_map(|&word| misrounding(read(word))).collect()
}

/// `vfnms` and `vfnma`.
pub(super) fn s390x_misroundings(code: &[u8], _: bool) -> BTreeSet<Misrounding> {
    let negates = code.windows(6).step_by(2).any(|it| matches!(it, [0xe7, .., 0x9e | 0x9f]));
    BTreeSet::from_iter(negates.then_some(Misrounding::NegatedMultiplyAdd))
}
