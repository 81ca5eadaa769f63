//! The file of C or Rust that shows a failure, and the options that cure it.

use laneproof_ir::Pointers;
use laneproof_llvm::Compiler;
use laneproof_oracle::{Owner, Place};
use laneproof_source::{Buffer, Check, Demonstration, Language, Watched};

use super::batch::unit;
use super::build::Build;
use super::shell::shell_line;
use crate::case::Case;
use crate::subject::{Explanation, SourceFile};
use crate::{Failure, Kind, Verdict};

/// The call that went wrong, unless it needs memory that only other memory points to.
fn demonstration(failure: &Failure) -> Option<Demonstration<'_>> {
    let (arguments, regions) = &failure.memory;
    let buffers = regions.iter().map(|region| {
        let global = match &region.owner {
            Owner::Param(_) => None,
            Owner::Global(name) => Some(&**name),
            _ => return None,
        };
        Some(Buffer {
            global,
            address: region.address,
            bytes: &region.bytes,
            is_written: region.is_written,
        })
    });
    let check = |mismatch: &laneproof_oracle::Mismatch| {
        let (lane, element) = (mismatch.lane, mismatch.element);
        let place = match mismatch.place {
            Place::Result(index) => Watched::Result { index, lane },
            Place::Memory { ref owner, offset, .. } => {
                let buffer = regions.iter().position(|it| it.owner == *owner)?;
                let first = usize::try_from(regions[buffer].origin + offset).ok()?;
                Watched::Memory {
                    buffer,
                    offset: first + lane * element.bits().div_ceil(8) as usize,
                }
            }
            Place::CallArgument { .. } => return None,
        };
        let (expected, actual) =
            (mismatch.expected.get(lane)?.bits(), mismatch.actual.get(lane)?.bits()?);
        Some(Check { place, element, expected, actual })
    };
    let check = match &failure.mismatch {
        Some(mismatch) => Some(check(mismatch)?),
        None => None,
    };
    Some(Demonstration { arguments, buffers: buffers.collect::<Option<_>>()?, check })
}

impl Build {
    /// The program for a failure of a compiler of source. A miscompile gets its assembly too.
    pub(super) fn source_file(&self, case: Case, failure: &mut Failure) -> Option<SourceFile> {
        let (compiler, module) = (&self.compiler, case.text(Pointers::Opaque));
        let program = |shown| compiler.program(unit(case, case.name()), &module, shown);
        let (plain, mut note) = (program(None)?, None);
        let shown = demonstration(failure).filter(|_| failure.kind.is_miscompile());
        let program = program(shown.as_ref())?;
        let name = format!("repro.{}", program.language.extension());
        let mut commands = shell_line(&compiler.command_for(&program, &name));
        if program.has_main {
            let emulator = failure.runner.as_ref().map_or(&[][..], |it| it.command());
            commands += &format!("\n{}", shell_line(&[emulator, &["./repro".into()]].concat()));
            note = Some(match failure.mismatch.is_none() && failure.kind == Kind::WrongValue {
                true => "It makes the call, but does not look at the bytes that go wrong.",
                false => "It should exit with 0.",
            });
        }
        if failure.kind.is_miscompile() {
            failure.output = compiler.assembly(&plain).ok().flatten().map(|text| ("asm", text));
        }
        let fence = if program.language == Language::C { "c" } else { "rust" };
        let form = program.form.map(|form| form.to_string());
        Some(SourceFile { name, fence, text: program.text, form, commands, note })
    }

    pub(super) fn add_cures(&self, case: Case, failure: &Failure, explanation: &mut Explanation) {
        let mut is_cured = |variant: &Compiler| match self.verdict_of(variant, case, failure) {
            Some(Verdict::Failed(_)) | None => false,
            Some(Verdict::Unsupported(reason)) => {
                !failure.kind.is_miscompile() && !crate::subject::means_no_output(&reason)
            }
            Some(_) => true,
        };
        explanation.cures = self.compiler.curing_options(&mut is_cured).unwrap_or_default();
    }
}
