//! C compilers and rustc: how a batch is written for them, built and read.

mod blame;
mod clang;
mod diagnosis;
mod flags;
mod own;
mod probe;
mod writing;

use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use laneproof_source::{Dialect, Form, Language};

pub use self::clang::{read_bitcode, read_c};
pub(crate) use self::diagnosis::{failure, function_at_fault};
pub(crate) use self::probe::probe;
pub use self::writing::Program;
use crate::run::{Invocation, Limits, Run};
use crate::{Compiler, CompilerError, Hangs, Tool};

/// A generous CPU time for each byte of generated source. These compilers print no progress.
const TIME_PER_BYTE: Duration = Duration::from_micros(100);
/// The CPU time beyond that, after which one function is a suspect.
const STALL: Duration = Duration::from_millis(600);

impl Tool {
    /// The language that it reads, unless that is LLVM's IR.
    pub fn language(self) -> Option<Language> {
        match self {
            Self::Opt | Self::Llc => None,
            Self::Gcc | Self::Clang => Some(Language::C),
            Self::Rustc => Some(Language::Rust),
        }
    }

    /// What makes it write an object file.
    fn object_flag(self) -> &'static str {
        if self == Self::Rustc { "--emit=obj" } else { "-c" }
    }
}

/// What is known of a compiler of source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader {
    tool: Tool,
    pub(crate) dialect: Dialect,
    /// Whether it fuses a product and a sum of different statements without being asked.
    fuses: bool,
    /// The major version of a C compiler.
    release: Option<u32>,
}

impl Reader {
    /// Compiles `text`, to assembly unless `extra` asks for an object. The output goes through a file,
    /// since GCC cannot write an object to a stream.
    pub(crate) fn run(
        &self,
        invocation: &Invocation,
        text: &str,
        extra: &[&str],
        limits: Limits,
    ) -> Result<Run, CompilerError> {
        let failed =
            |cause: io::Error| invocation.broken(format!("its output has no place: {cause}"));
        let folder = tempfile::Builder::new().prefix("laneproof-").tempdir().map_err(failed)?;
        let (quiet, assembly): (&[_], _) = match self.tool {
            Tool::Rustc => (
                &["--crate-type=lib", "--cap-lints=allow", "-Ccodegen-units=1", "-Cpanic=abort"],
                "--emit=asm",
            ),
            Tool::Clang => {
                (&["-w", "-fno-crash-diagnostics", "-fno-color-diagnostics", "-xc"], "-S")
            }
            _ => (&["-w", "-xc"], "-S"),
        };
        let (mut command, output) = (Command::new(&invocation.program), folder.path().join("out"));
        command.args(invocation.flags.words()).args(quiet).args(extra);
        command.args((!extra.contains(&self.tool.object_flag())).then_some(assembly));
        command.arg("-o").arg(&output).arg("-");
        // What a killed compiler leaves behind goes with the folder.
        command.env("TMPDIR", folder.path()).env("RUSTC_ICE", "0");
        command.env("LC_ALL", "C").env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let mut run = invocation.execute(command, text, limits)?;
        if run.succeeded() {
            run.stdout = fs::read(output).unwrap_or_default();
        }
        Ok(run)
    }
}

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
            (0 | 1, Hangs::Confirm) => self.alone_limit(),
            _ => self.probe.start_time + (timeout.min(STALL) + work) * self.probe.slowness(),
        })
    }
}
