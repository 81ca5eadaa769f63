//! Somebody's own C. It travels in the metadata of the IR that says what it means, so that a finding
//! is still one `.ll` file, and a C compiler is given it in place of that IR.

use std::fmt::Write;
use std::time::Duration;

use crate::call::remembered;
use crate::installed::newest;
use crate::output::Output;
use crate::run::Limits;
use crate::toolchain::Frontend;
use crate::unit::Render;
use crate::{Compiler, CompilerError, Hangs, Outcome, Unit, call, health, tokens};

/// The number of the node that holds the text and then its flags, which no compiler's numbers reach.
const NODE: &str = "!1000000000";
/// The name under which that node is listed, and the one that says it has been preprocessed.
const LISTED: &str = "!laneproof.c";
const PREPROCESSED: &str = "!laneproof.preprocessed = !{}";
/// How the flags start that a file may bring along. Others could name a program to be run.
const CARRIED: [&str; 3] = ["-I", "-D", "-iquote"];
/// The CPU time that a file gets for each line, beyond the timeout.
const TIME_PER_LINE: Duration = Duration::from_millis(20);

/// A file of C, with the flags that find its headers.
pub(crate) struct OwnC {
    pub(super) text: String,
    pub(super) flags: Vec<String>,
    /// Whether it needs no header and no macro, not even those of the compiler's own flags.
    pub(super) is_preprocessed: bool,
    /// The IR that it came with.
    pub(super) module: String,
}

pub(super) fn is_carried(flag: &str) -> bool {
    CARRIED.iter().any(|start| flag.strip_prefix(start).is_some_and(|it| !it.is_empty()))
}

/// The lines of IR that hold some C and its flags.
pub(super) fn metadata(text: &str, flags: &[String]) -> String {
    let quoted = |text: &str| {
        text.bytes().fold("!\"".to_owned(), |mut quoted, byte| {
            match byte {
                b' '..=b'~' if !b"\"\\@;".contains(&byte) => quoted.push(byte.into()),
                _ => _ = write!(quoted, "\\{byte:02X}"),
            }
            quoted
        }) + "\""
    };
    let strings = [text].into_iter().chain(flags.iter().map(String::as_str)).map(quoted);
    format!("{LISTED} = !{{{NODE}}}\n{NODE} = !{{{}}}\n", Vec::from_iter(strings).join(", "))
}

/// `module`, which may hold some C, with this preprocessed text in its place.
pub(super) fn with_preprocessed(module: &str, text: &str) -> String {
    let is_own = |line: &&str| [LISTED, NODE, PREPROCESSED].iter().any(|it| line.starts_with(it));
    let ir = String::from_iter(module.split_inclusive('\n').filter(|it| !is_own(it)));
    format!("{ir}{PREPROCESSED}\n{}", metadata(text, &[]))
}

/// Nothing, if the compiler would not take its input.
pub(super) fn unless_refused<T>(
    result: Result<T, CompilerError>,
) -> Result<Option<T>, CompilerError> {
    match result {
        Err(CompilerError::Refused { .. }) => Ok(None),
        other => other.map(Some),
    }
}

fn unescaped(quoted: &str) -> Option<String> {
    let mut pieces = quoted.split('\\');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

impl Compiler {
    /// The C that these units were read from, if they were and the compiler reads C.
    pub(crate) fn own_c(&self, units: &[Unit], render: Render) -> Option<OwnC> {
        units.first()?.definition.filter(|_| self.reads_c())?;
        let module = render(&[0]);
        let line = module.lines().find_map(|line| line.strip_prefix(NODE))?;
        let mut flags: Vec<_> =
            line.split('"').skip(1).step_by(2).map(unescaped).collect::<Option<_>>()?;
        let text = flags.drain(..flags.len().min(1)).next()?;
        flags.retain(|flag| is_carried(flag));
        let is_preprocessed = module.lines().any(|line| line == PREPROCESSED);
        Some(OwnC { text, flags, is_preprocessed, module })
    }

    /// Whether it is given somebody's own C for this unit, in place of source written from its IR.
    pub(crate) fn takes_own_c(&self, unit: Unit, render: Render) -> bool {
        self.own_c(&[unit], render).is_some()
    }

    /// What its preprocessor makes of the C, unless it refuses that.
    pub(super) fn preprocessed(&self, own: &OwnC) -> Result<Option<String>, CompilerError> {
        if own.is_preprocessed {
            return Ok(Some(own.text.clone()));
        }
        let words = own.flags.iter().map(String::as_str).chain(["-w", "-E", "-P", "-xc", "-"]);
        let limits = Limits::total(self.alone_limit(&own.text));
        unless_refused(self.invocation.ask(&Vec::from_iter(words), &own.text, limits))
    }

    /// Compiles the whole file once. llc makes the callers, since clang's IR has the ABI's types.
    pub(super) fn compile_own(
        &self,
        (frontend, own): (&Frontend, &OwnC),
        units: &[Unit],
        hangs: Hangs,
    ) -> Result<Vec<Outcome>, CompilerError> {
        let lines = own.text.lines().count().try_into().unwrap_or(u32::MAX);
        let limits = Limits::total(self.alone_limit("").saturating_add(TIME_PER_LINE * lines));
        let extra = own.flags.iter().map(String::as_str).chain([frontend.object_flag]);
        let flags = &self.invocation.flags;
        let flags = if own.is_preprocessed { flags.without_preprocessor() } else { flags.clone() };
        let run = self.with_flags(flags).invocation.run(
            &own.text,
            &Vec::from_iter(extra),
            limits,
            false,
        )?;
        if !run.succeeded() {
            let failure = frontend.failure(&run, hangs);
            if let Outcome::Rejected(_) = failure {
                if own.is_preprocessed {
                    return Ok(vec![failure; units.len()]);
                }
                return Err(CompilerError::refused(self.command(), run.stderr.trim().into()));
            }
            let name = frontend.function_at_fault(&run.stderr);
            let culprit = units.iter().position(|it| Some(it.name) == name).unwrap_or(0);
            let other = Outcome::Rejected("it fails on another function of the file".into());
            let mut outcomes = vec![other; units.len()];
            outcomes[culprit] = failure;
            return Ok(outcomes);
        } else if let Some(damage) = health::damage(&run.stdout, true) {
            return Err(self.invocation.broken(damage));
        }
        let subset = Vec::from_iter(0..units.len());
        let output = Output::new(self, &subset, &own.module, run.stdout);
        let executables = match &output.object {
            Ok(object) => {
                let llc =
                    self.llc_for(tokens::triple(&own.module).unwrap_or(object.target().triple))?;
                call::link(self, &llc, &[(object, &output.source, units.iter().collect())])?
                    .concat()
            }
            Err(reason) => vec![Err(reason.clone()); units.len()],
        };
        Ok(units.iter().zip(executables).map(|(unit, it)| output.compiled(unit.name, it)).collect())
    }

    fn llc_for(&self, triple: &str) -> Result<Self, CompilerError> {
        remembered(&self.llcs, triple.into(), || {
            let llc = newest("llc").into();
            Self::new(&[llc, format!("-mtriple={triple}").into()], &self.invocation.settings)
                .map_err(|error| error.naming_package("to call your own C", "llvm-22"))
        })
    }
}
