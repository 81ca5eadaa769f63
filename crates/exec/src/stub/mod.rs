//! The child: a static program of a few hundred bytes, written out at run time.
//!
//! `ARCH.s` is its source and `ARCH.hex` the same assembled, so that building needs no assembler.
//! The stub keeps nothing in registers or on the stack across a call, so a job cannot derail it.

use object::elf;

use crate::Arch;

/// Defines constants that the assembly sources use under the same names.
macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: u64 = $value;)*
        #[cfg(test)]
        const SHARED: &[(&str, u64)] = &[$((stringify!($name), $name),)*];
    };
}

const MIB: u64 = 1 << 20;

shared! {
    /// Where the stub is loaded: beyond the reach of a stray 32-bit address.
    BASE = 0x20_0000_0000;
    /// The stub's memory starts this far from `BASE`. The sources lay out what lies before `CODE`.
    STATE = MIB;
    /// Where the jobs' code lies, from `BASE`.
    CODE = 32 * MIB;
    /// The end of the stub's memory, from `BASE`.
    END = CODE + crate::Job::MAX_CODE_BYTES as u64;
    /// The status of a call that broke the calling convention. Other statuses are signals.
    CLOBBERED = 255;
}

const HEADER_BYTES: u64 = 64;
const SEGMENT_BYTES: u64 = 56;
/// The ELF header and the two program headers.
const ENTRY: u64 = HEADER_BYTES + 2 * SEGMENT_BYTES;

fn code(arch: Arch) -> Vec<u8> {
    let hex = match arch {
        Arch::X86_64 => include_str!("x86_64.hex"),
        Arch::Aarch64 | Arch::Aarch64Be => include_str!("aarch64.hex"),
    };
    hex.split_whitespace().filter_map(|byte| u8::from_str_radix(byte, 16).ok()).collect()
}

/// The stub as an ELF executable.
pub(crate) fn executable(arch: Arch) -> Vec<u8> {
    let code = code(arch);
    let order = if arch.is_big_endian() { elf::ELFDATA2MSB } else { elf::ELFDATA2LSB };
    let machine = if arch == Arch::X86_64 { elf::EM_X86_64 } else { elf::EM_AARCH64 };
    let mut file = [elf::ELFMAG, [elf::ELFCLASS64, order, elf::EV_CURRENT, 0]].concat();
    let mut fields = |bytes: usize, values: &[u64]| {
        for &value in values {
            let start = file.len();
            file.resize(start + bytes, 0);
            arch.write(value, &mut file[start..]);
        }
    };
    fields(8, &[0]);
    fields(2, &[elf::ET_EXEC.into(), machine.into()]);
    fields(4, &[elf::EV_CURRENT.into()]);
    // The entry, and the offsets of the program and section headers.
    fields(8, &[BASE + ENTRY, HEADER_BYTES, 0]);
    fields(4, &[0]);
    // The header's size, then the size and number of program headers, and no sections.
    fields(2, &[HEADER_BYTES, SEGMENT_BYTES, 2, 0, 0, 0]);
    let length = ENTRY + code.len() as u64;
    let segments = [(elf::PF_X, BASE, length, length), (elf::PF_W, BASE + STATE, 0, END - STATE)];
    for (access, address, in_file, in_memory) in segments {
        fields(4, &[elf::PT_LOAD.into(), (elf::PF_R | access).into()]);
        fields(8, &[0, address, address, in_file, in_memory, 1 << 16]);
    }
    file.extend(code);
    file
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use object::{Object, ObjectSection};

    use super::*;

    /// After editing a source, run this with `LANEPROOF_BLESS=1` to write its `.hex` file.
    #[test]
    #[ignore = "needs llvm-mc-22"]
    fn the_bytes_are_those_of_the_sources() {
        for arch in [Arch::X86_64, Arch::Aarch64] {
            let path = |kind| format!("{}/src/stub/{arch}.{kind}", env!("CARGO_MANIFEST_DIR"));
            let output = Command::new("llvm-mc-22")
                .args([&format!("-triple={arch}-linux-gnu"), "-filetype=obj", &path("s")])
                .args(SHARED.iter().map(|(name, value)| format!("--defsym={name}={value}")))
                .output()
                .unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let object = object::File::parse(&*output.stdout).unwrap();
            let text = object.section_by_name(".text").unwrap();
            assert_eq!(text.relocations().count(), 0);
            let bytes = text.data().unwrap();
            if std::env::var_os("LANEPROOF_BLESS").is_some() {
                let line = |bytes: &[u8]| {
                    Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))).join(" ") + "\n"
                };
                std::fs::write(path("hex"), String::from_iter(bytes.chunks(32).map(line))).unwrap();
            } else {
                assert_eq!(bytes, code(arch), "{arch}");
            }
        }
    }
}
