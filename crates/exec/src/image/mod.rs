//! Object files, linked into code that a [`Job`] can run.

mod read;
mod relocation;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use self::relocation::Relocation;
use crate::{Arch, ExecError, Job};

/// `adrp` counts in pages of this size, so code that uses it must keep its place in a page.
const PAGE: usize = 4096;

/// A function in an [`Image`].
#[derive(Clone, Debug)]
pub struct Symbol {
    code: Range<usize>,
    missing: Option<String>,
    digest: u64,
    relocations: Vec<Relocation>,
}

impl Symbol {
    /// Where its instructions lie in [`Image::code`]. It is entered at the start.
    pub fn range(&self) -> Range<usize> {
        self.code.clone()
    }

    /// What it needs and the image cannot give: a helper or a writable variable, by name. Such a
    /// function must not be run.
    pub fn missing(&self) -> Option<&str> {
        self.missing.as_deref()
    }

    /// A hash of its instructions and constants, the same whatever else the object holds.
    pub fn digest(&self) -> u64 {
        self.digest
    }
}

/// The code and constants of a relocatable ELF object that was compiled as position-independent.
#[derive(Clone, Debug)]
pub struct Image {
    arch: Arch,
    /// Padded to a multiple of `align`, which is how a job asks for alignment.
    bytes: Vec<u8>,
    used: usize,
    align: usize,
    symbols: HashMap<String, Symbol>,
}

impl Image {
    /// Lays out and relocates an object.
    pub fn load(object: &[u8]) -> Result<Self, ExecError> {
        read::load(object)
    }

    /// The architecture of the code.
    pub fn arch(&self) -> Arch {
        self.arch
    }

    /// All of it, for [`Job::code`].
    pub fn code(&self) -> &[u8] {
        &self.bytes
    }

    /// The function of this name.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.get(name)
    }

    /// Copies a function of `source` and its constants, and returns its offset here. It must call
    /// other functions only through pointers.
    pub fn import(&mut self, source: &Self, symbol: &Symbol) -> Result<usize, ExecError> {
        let foreign = || bad("the function is not of this architecture or image");
        let code = source.bytes.get(symbol.range()).filter(|_| source.arch == self.arch);
        let start = self.append(code.ok_or_else(foreign)?, 16, 0)?;
        let mut spans = BTreeMap::<usize, (Range<usize>, usize)>::new();
        for Relocation { constant, section, section_align, .. } in &symbol.relocations {
            let (span, _) = spans.entry(*section).or_insert((constant.clone(), *section_align));
            *span = span.start.min(constant.start)..span.end.max(constant.end);
        }
        for (section, (span, align)) in spans {
            let constants = source.bytes.get(span.clone()).ok_or_else(foreign)?;
            let moved = self.append(constants, align, span.start % align)?;
            for relocation in symbol.relocations.iter().filter(|it| it.section == section) {
                let place = relocation.place - symbol.code.start + start;
                let target = relocation.target + moved as i64 - span.start as i64;
                relocation::apply(self.arch, relocation.kind, &mut self.bytes, place, target)
                    .ok_or_else(|| bad("a constant is out of reach"))?;
            }
        }
        Ok(start)
    }

    /// Adds an entry that goes on at offset `entry` with the address of offset `argument` as its
    /// second argument, and returns its offset.
    pub fn bind(&mut self, entry: usize, argument: usize) -> Result<usize, ExecError> {
        use object::elf::*;
        if entry.max(argument) >= self.used {
            return Err(bad("an offset lies outside the image"));
        }
        let (entry, argument) = (entry as i64, argument as i64);
        let (code, fields): (&[u8], &[_]) = if self.arch == Arch::X86_64 {
            // lea rsi, [rip + argument]; jmp entry
            (
                &[0x48, 0x8d, 0x35, 0, 0, 0, 0, 0xe9, 0, 0, 0, 0],
                &[(3, R_X86_64_PC32, argument - 4), (8, R_X86_64_PC32, entry - 4)],
            )
        } else {
            // adrp x1, argument; add x1, x1, :lo12:argument; b entry
            (
                &[0x01, 0, 0, 0x90, 0x21, 0, 0, 0x91, 0, 0, 0, 0x14],
                &[
                    (0, R_AARCH64_ADR_PREL_PG_HI21, argument),
                    (4, R_AARCH64_ADD_ABS_LO12_NC, argument),
                    (8, R_AARCH64_JUMP26, entry),
                ],
            )
        };
        let start = self.append(code, 4, 0)?;
        for &(offset, kind, target) in fields {
            relocation::apply(self.arch, kind, &mut self.bytes, start + offset, target)
                .ok_or_else(|| bad("an entry is misaligned"))?;
        }
        Ok(start)
    }

    fn empty(arch: Arch) -> Self {
        Self { arch, bytes: Vec::new(), used: 0, align: PAGE, symbols: HashMap::new() }
    }

    /// Places `bytes` at `phase` past a multiple of `align`.
    fn append(&mut self, bytes: &[u8], align: usize, phase: usize) -> Result<usize, ExecError> {
        if !align.is_power_of_two() || align > 1 << 20 {
            return Err(bad("a section's alignment is not a power of two up to 1 MiB"));
        }
        let start = self.used.next_multiple_of(align) + phase;
        if start + bytes.len() > Job::MAX_CODE_BYTES {
            return Err(bad("it has more than 64 MiB of code"));
        }
        (self.used, self.align) = (start + bytes.len(), self.align.max(align));
        self.bytes.resize(self.used.next_multiple_of(self.align), self.arch.padding());
        self.bytes[start..self.used].copy_from_slice(bytes);
        Ok(start)
    }
}

fn bad(cause: impl ToString) -> ExecError {
    ExecError::BadObject(cause.to_string())
}
