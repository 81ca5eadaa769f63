//! C compilers and rustc: how a batch is written for them, built and read.

mod blame;
mod clang;
mod diagnosis;
mod excerpt;
mod flags;
mod own;
mod padding;
mod reader;
mod writing;

use std::path::{Path, PathBuf};
use std::time::Duration;

use laneproof_source::Form;

pub use self::clang::{read_bitcode, read_c};
pub(crate) use self::diagnosis::{failure, function_at_fault};
pub use self::excerpt::Excerpt;
pub(crate) use self::reader::Reader;
pub use self::writing::Program;
use crate::run::Limits;
use crate::tool::numbered_on_path;
use crate::{Compiler, Hangs, Tool};

/// A generous CPU time for each byte of generated source. These compilers print no progress.
const TIME_PER_BYTE: Duration = Duration::from_micros(100);
/// The CPU time beyond that, after which one function is a suspect.
const STALL: Duration = Duration::from_millis(600);

impl Compiler {
    /// The form in which functions are written for it, unless it reads IR.
    pub fn form(&self) -> Option<Form> {
        self.invocation.reader.map(|reader| reader.dialect.form)
    }

    /// The number after the name of its packaged program, as in `gcc-12` and `llc-19`.
    pub fn release(&self) -> Option<u32> {
        self.invocation.reader.map_or(self.major_version(), |reader| reader.release)
    }

    /// The same compiler, for which functions are written in another of its language's forms.
    pub fn in_form(&self, form: Form) -> Self {
        let mut compiler = self.clone();
        let reader = &mut std::sync::Arc::make_mut(&mut compiler.invocation).reader;
        reader.iter_mut().for_each(|reader| reader.dialect.form = form);
        compiler
    }

    /// The CPU time for some functions of generated source.
    pub(crate) fn source_limits(&self, text: &str, functions: usize, hangs: Hangs) -> Limits {
        let timeout = self.invocation.options.timeout;
        let work = TIME_PER_BYTE * text.len().try_into().unwrap_or(u32::MAX);
        Limits::total(match (functions, hangs) {
            (0 | 1, Hangs::Confirm) => self.alone_limit(text),
            _ => self.probe.start_time + (timeout.min(STALL) + work) * self.probe.slowness(),
        })
    }

    /// The other releases of a C compiler on `PATH`. A cross compiler's have its prefix.
    pub(crate) fn source_siblings(&self) -> Vec<PathBuf> {
        let name = Path::new(&self.command()[0]).file_name().unwrap_or_default().to_string_lossy();
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('-');
        let is_cross = self.tool() == Tool::Gcc && self.target() != laneproof_exec::Target::host();
        let mut releases =
            numbered_on_path(&if is_cross { stem.into() } else { self.tool().to_string() }, 1);
        releases.retain(|other| other.as_os_str() != &*name);
        releases
    }
}
