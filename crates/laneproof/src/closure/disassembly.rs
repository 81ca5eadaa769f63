//! Machine code as a report shows it.

use std::fmt::Write;

use iced_x86::{Code, Decoder, DecoderOptions, FastFormatter, Mnemonic};

use crate::Arch;

/// A listing of one function that is entered at its first byte, and whose constants follow it.
/// x86 is in Intel's syntax. AArch64 is in words, which its assemblers take.
pub(super) fn disassemble(arch: Arch, code: &[u8]) -> String {
    let mut text = String::new();
    let end = if arch == Arch::X86_64 { x86(code, &mut text) } else { aarch64(code, &mut text) };
    for (offset, data) in (end..).step_by(16).zip(code[end..].chunks(16)) {
        let bytes = Vec::from_iter(data.iter().map(|byte| format!("{byte:#04x}")));
        let _ = writeln!(text, "{offset:4x}:  .byte {}", bytes.join(", "));
    }
    text
}

/// Lists the instructions up to a `ret` that no branch passes, and gives the offset after them.
fn x86(code: &[u8], text: &mut String) -> usize {
    let mut formatter = FastFormatter::new();
    let options = formatter.options_mut();
    options.set_space_after_operand_separator(true);
    options.set_use_hex_prefix(true);
    options.set_uppercase_hex(false);
    options.set_use_pseudo_ops(false);
    let mut farthest_branch = 0;
    for instruction in Decoder::new(64, code, DecoderOptions::NONE) {
        if instruction.code() == Code::INVALID {
            return instruction.ip() as usize;
        }
        let _ = write!(text, "{:4x}:  ", instruction.ip());
        formatter.format(&instruction, text);
        text.push('\n');
        farthest_branch = instruction.near_branch_target().max(farthest_branch);
        if instruction.mnemonic() == Mnemonic::Ret && farthest_branch <= instruction.ip() {
            return instruction.next_ip() as usize;
        }
    }
    code.len()
}

fn aarch64(code: &[u8], text: &mut String) -> usize {
    let (words, rest) = code.as_chunks();
    for (offset, &word) in (0..).step_by(4).zip(words) {
        let _ = writeln!(text, "{offset:4x}:  .inst {:#010x}", u32::from_le_bytes(word));
    }
    code.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_after_the_last_return_are_not_instructions() {
        // je over the first ret; vpshufd; ret; two bytes
        let code = [0x74, 0x01, 0xc3, 0xc5, 0xf9, 0x70, 0xc1, 0x1b, 0xc3, 0x90, 0x07];
        let listing = disassemble(Arch::X86_64, &code);
        let lines = Vec::from_iter(listing.lines().map(str::trim).skip(1));
        assert_eq!(
            lines,
            ["2:  ret", "3:  vpshufd xmm0, xmm1, 0x1b", "8:  ret", "9:  .byte 0x90, 0x07"]
        );
        assert_eq!(disassemble(Arch::X86_64, &[0x0f]), "   0:  .byte 0x0f\n");
        assert_eq!(disassemble(Arch::Aarch64, &[0xc0, 3, 0x5f, 0xd6]), "   0:  .inst 0xd65f03c0\n");
    }
}
