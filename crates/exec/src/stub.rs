//! The child: a small static program, written out at run time.
//!
//! `stub/` has its one source, and `stub/built/` what clang makes of that for each target, so that
//! neither building nor running needs a cross compiler, and the compiler under test has no part in
//! it. `ci/stubs` builds them again.

use std::borrow::Cow;
use std::fmt::Write;

use crate::conditions::{MOST_ACCESSES, MOST_BLOCKS};
use crate::memory::*;
use crate::{Arena, Format, KeptVectors, Target};

/// The statuses of a call that broke the calling convention. Other statuses are signals.
pub(crate) const CLOBBERED: u32 = 255;
pub(crate) const DIRECTION: u32 = 254;
pub(crate) const FLOAT_CONTROL: u32 = 253;
pub(crate) const X87_STACK: u32 = 252;
/// The status of a job for which the far slots could not be mapped.
pub(crate) const NO_ROOM: u32 = 251;

/// The constants that the sources use under these names.
const SHARED: &[(&str, u64)] = &[
    ("HELPER_POINTER", HELPER_POINTER),
    ("DATA", DATA.start),
    ("DATA_END", DATA.end),
    ("FRAME", FRAME.start),
    ("FRAME_END", FRAME.end),
    ("STACK", STACK.start),
    ("STACK_END", STACK.end),
    ("UNRESOLVED", UNRESOLVED.start),
    ("UNRESOLVED_STRIDE", UNRESOLVED_STRIDE),
    ("CODE", CODE.start),
    ("GLOBALS", GLOBALS.start),
    ("GLOBALS_END", GLOBALS.end),
    ("ARENA", ARENA),
    ("SLOTS", Arena::SLOTS as u64),
    ("SLOT_BYTES", Arena::SLOT_BYTES as u64),
    ("SLOT_STRIDE", SLOT_STRIDE),
    ("READ_ONLY", READ_ONLY),
    ("MIRROR", MIRROR),
    ("MEMORY_END", MEMORY_END),
    ("FAR", Arena::FAR.start),
    ("FAR_END", Arena::FAR.end),
    ("MOST_BLOCKS", MOST_BLOCKS as u64),
    ("MOST_ACCESSES", MOST_ACCESSES as u64),
    ("KEPT_FIXED", KeptVectors::Fixed as u64),
    ("X87_STACK", X87_STACK as u64),
    ("NO_ROOM", NO_ROOM as u64),
    ("CLOBBERED", CLOBBERED as u64),
    ("DIRECTION", DIRECTION as u64),
    ("FLOAT_CONTROL", FLOAT_CONTROL as u64),
    ("SIGILL", libc::SIGILL as u64),
    ("SIGTRAP", libc::SIGTRAP as u64),
    ("SIGSEGV", libc::SIGSEGV as u64),
    ("SIGPROF", libc::SIGPROF as u64),
];

/// The program that an emulator is given, and the end of its file's name.
pub(crate) fn program(target: &Target) -> (Cow<'static, [u8]>, &'static str) {
    if target.format != Format::Wasm {
        return (target.stub.into(), "");
    }
    let mut script = String::from("const STUB = '");
    target.stub.iter().for_each(|byte| _ = write!(script, "{byte:02x}"));
    script += "';\n";
    SHARED.iter().for_each(|(name, value)| _ = writeln!(script, "const {name} = {value};"));
    ((script + include_str!("../stub/host.js")).into_bytes().into(), ".cjs")
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;
    use crate::helpers::OPERATIONS;

    /// Where the stub is loaded.
    const BASE: u64 = 16 << 20;

    /// The file of `stub/ports/`, and what else clang must be told.
    fn port(target: &Target) -> (&str, &[&str]) {
        match target.name {
            "i686" => ("i386", &["-march=pentium4"]),
            "aarch64_be" => ("aarch64", &[]),
            "arm" => ("arm", &["-mfpu=vfpv3-d16"]),
            "armeb" => ("arm", &["-mfpu=vfpv3-d16", "-Wl,--be8"]),
            "thumbv8.1m" => ("arm", &["-mcpu=cortex-m55+nomve"]),
            "riscv32" => ("riscv", &["-march=rv32gc", "-mno-relax"]),
            "riscv64" => ("riscv", &["-march=rv64gc", "-mno-relax"]),
            "loongarch64" => ("loongarch64", &["-mno-lsx"]),
            "powerpc64" | "powerpc64le" => ("powerpc64", &["-mcpu=pwr8", "-mno-altivec"]),
            name => (name, &[]),
        }
    }

    fn build(target: &Target) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let (output, (port, flags)) = (folder.path().join("stub"), port(target));
        let mut clang = Command::new("clang-22");
        clang.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/stub"));
        clang.arg(format!("--target={}", target.triple)).args(flags);
        clang.args(["-std=gnu23", "-O2", "-Wall", "-Werror", "-ffreestanding", "-nostdlib", "-s"]);
        clang.args(["-fno-pic", "-fno-strict-aliasing", "-fno-stack-protector", "-fno-ident"]);
        clang.args(["-fno-asynchronous-unwind-tables", "-fno-vectorize", "-fvisibility=hidden"]);
        clang
            .args(SHARED.iter().chain(OPERATIONS).map(|(name, value)| format!("-D{name}={value}")));
        if target.format == Format::Wasm {
            clang.args(["-mcpu=mvp", "--no-wasm-opt", "-Wl,--no-entry,--import-memory"]);
            clang.arg("-Wl,--export-dynamic,--allow-undefined");
        } else {
            clang.args(["-static", "-fuse-ld=lld", "-Wl,--build-id=none,-z,norelro"]);
            clang.args([format!("-Wl,--image-base={BASE}"), format!("-DPORT=\"ports/{port}.S\"")]);
            clang.arg(format!("ports/{port}.S"));
        }
        let ran = clang.args(["stub.c", "helpers.c", "-o"]).arg(&output).output().unwrap();
        assert!(ran.status.success(), "{target}: {}", String::from_utf8_lossy(&ran.stderr));
        fs::read(output).unwrap()
    }

    #[test]
    #[ignore = "needs clang-22 and lld-22"]
    fn the_stubs_are_those_of_the_sources() {
        for target in Target::ALL {
            let built = build(target);
            if std::env::var_os("LANEPROOF_BLESS").is_some() {
                let path = format!("{}/stub/built/{target}", env!("CARGO_MANIFEST_DIR"));
                fs::write(path, built).unwrap();
            } else {
                assert!(built == target.stub, "the stub for {target} is stale: run ci/stubs");
            }
        }
    }
}
