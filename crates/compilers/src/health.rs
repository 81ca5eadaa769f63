//! Tells a tool that is broken from a compiler that is wrong about a function.

use std::os::unix::process::ExitStatusExt;

use object::{BinaryFormat, Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::diagnosis;
use crate::run::{End, Run};
use crate::stamps::loader_message;

/// Linux's `SIGXFSZ`: a limit on the size of files was reached.
const FILE_TOO_LARGE: i32 = 25;
/// The C library's words for a disk that takes no more.
const FULL_DISK: &[&str] = &["No space left on device", "Disk quota exceeded", "File too large"];
/// How the objects start that are not looked into: SPIR-V in both byte orders, DXContainer and GOFF.
const OTHER_OBJECTS: &[&[u8]] = &[b"\x03\x02\x23\x07", b"\x07\x23\x02\x03", b"DXBC", b"\x03\xf0\0"];

/// Why a run says nothing about its functions. A script may go on after a full disk, and succeed.
pub(crate) fn breakdown(run: &Run) -> Option<String> {
    let End::Exited(status) = run.end else { return None };
    let said = || diagnosis::without_progress(&run.stderr);
    match status.code() {
        // The statuses of a shell or a dynamic loader that could not start the program.
        Some(126 | 127) => Some(match said().lines().rfind(|it| loader_message(it).is_none()) {
            Some(last_words) => format!("{status}: {last_words}"),
            None => status.to_string(),
        }),
        code if status.signal().or(code.map(|it| it - 128)) == Some(FILE_TOO_LARGE) => {
            Some("it reached the limit on the size of a file".into())
        }
        _ => said().lines().find(|it| FULL_DISK.iter().any(|end| it.contains(end))).map(Into::into),
    }
}

/// What is wrong with the output of a run that succeeded, which is an object or else text.
pub(crate) fn damage(output: &[u8], is_object: bool) -> Option<&'static str> {
    let is_whole = match output {
        [] => return Some("its output is empty"),
        _ if OTHER_OBJECTS.iter().any(|start| output.starts_with(start)) => true,
        [0, b'a', b's', b'm', rest @ ..] => rest.get(4..).is_some_and(are_wasm_sections),
        _ if output.starts_with(b"\x7fELF") || object::FileKind::parse(output).is_ok() => {
            object::File::parse(output).is_ok_and(|it| it.sections().all(|it| it.data().is_ok()))
        }
        _ if is_object => return Some("its output is no object file"),
        _ => output.ends_with(b"\n"),
    };
    (!is_whole).then_some("its output is truncated")
}

/// Whether it is an ELF object without a function, as llc writes when its input is lost.
pub(crate) fn is_hollow(output: &[u8]) -> bool {
    object::File::parse(output).is_ok_and(|file| {
        file.format() == BinaryFormat::Elf && file.symbols().all(|it| it.kind() != SymbolKind::Text)
    })
}

/// Each section is a byte, a length in LEB128, and that many bytes.
fn are_wasm_sections(mut bytes: &[u8]) -> bool {
    while let [_, rest @ ..] = bytes {
        let Some(last) = rest.iter().take(5).position(|byte| byte & 0x80 == 0) else {
            return false;
        };
        let length = rest[..=last].iter().rfold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f));
        let Some(next) = rest[last + 1..].get(length..) else { return false };
        bytes = next;
    }
    true
}
