//! Reads C and bitcode as LLVM's text.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::own;
use super::padding::with_unspecified_padding;
use crate::CompilerError;
use crate::flags::Flags;
use crate::installed::newest;
use crate::invocation::Invocation;
use crate::run::{Limits, Run};
use crate::toolchains::clang::{SHOW_JOBS, read_jobs};

const PATIENCE: Duration = Duration::from_secs(300);
const UNOPTIMISED: &[&str] = &[
    "-O0",
    "-S",
    "-emit-llvm",
    "-fno-discard-value-names",
    "-fno-math-errno",
    "-fno-stack-protector",
    "-Xclang",
    "-disable-O0-optnone",
    // The IR of what C leaves undefined often gives only poison. With these it ends in `unreachable`.
    "-fsanitize=shift,integer-divide-by-zero,float-cast-overflow,builtin,bool,array-bounds",
    "-fsanitize-trap=all",
    "-o",
    "-",
];
/// This check is made even where overflow wraps.
const OVERFLOW_CHECK: &str = "-fsanitize=signed-integer-overflow";
const QUIET: &[&str] = &["-w", "-fno-color-diagnostics", "-fno-crash-diagnostics"];

/// Runs the newest release of one of LLVM's programs, for a purpose that an error names.
fn run_newest(
    (tool, purpose, package): (&str, &'static str, &'static str),
    words: &[OsString],
    input: &[u8],
) -> Result<(OsString, Run), CompilerError> {
    let program = OsString::from(newest(tool));
    let invocation = Invocation::of(&program, Flags::default(), Default::default());
    let mut command = Command::new(&program);
    command.args(words);
    let run = invocation.execute(command, input, Limits::total(PATIENCE));
    Ok((program, run.map_err(|error| error.naming_package(purpose, package))?))
}

fn output((program, run): (OsString, Run)) -> Result<String, CompilerError> {
    match run.succeeded() {
        true => Ok(String::from_utf8_lossy(&run.stdout).into_owned()),
        false => Err(CompilerError::refused(&[program], run.stderr.trim().into())),
    }
}

/// The text of some bitcode.
pub(crate) fn read_bitcode(bytes: &[u8]) -> Result<String, CompilerError> {
    let words = ["-o", "-", "-"].map(OsString::from);
    output(run_newest(("llvm-dis", "to read bitcode", "llvm-22"), &words, bytes)?)
}

/// The IR that says what the C of a file means, and has undefined behaviour where that has. Its
/// `static` functions come last. `carried` are the flags that a C compiler needs to read it too, such
/// as `-Iinclude`, and `flags` are for clang alone. The C itself is kept in the IR if it is
/// `for_c_compiler`.
pub(crate) fn read_c(
    (path, text): (&Path, &str),
    carried: &[String],
    flags: &[OsString],
    for_c_compiler: bool,
) -> Result<String, CompilerError> {
    let folder = std::path::absolute(path).ok().and_then(|it| Some(it.parent()?.to_owned()));
    let mut carried = carried.to_vec();
    carried.extend(
        folder.filter(|_| text.contains("include")).map(|it| format!("-iquote{}", it.display())),
    );
    let spelled = |path: &OsStr| {
        path.to_string_lossy().replace(|it: char| it.is_control() || "\"\\?".contains(it), "_")
    };
    // `assert` would otherwise put this machine's folders into the code, and so into reports.
    carried.push(format!("-D__FILE__=\"{}\"", spelled(path.file_name().unwrap_or_default())));
    let name = spelled(path.as_os_str());
    let text = format!("#line 1 \"{name}\"\n{text}");

    let words = ["-ffp-contract=off"].into_iter().chain(carried.iter().map(String::as_str));
    let module =
        Clang::new(words.map(Into::into).chain(flags.iter().cloned()).collect())?.ir(&text)?;
    carried.retain(|flag| own::is_carried(flag));
    Ok(if for_c_compiler { module + &own::metadata(&text, &carried) } else { module })
}

/// The clang that reads C, with flags that it takes.
pub(super) struct Clang {
    flags: Vec<OsString>,
    /// Whether they make signed overflow wrap.
    pub(super) wraps: bool,
}

impl Clang {
    pub(super) fn new(flags: Vec<OsString>) -> Result<Self, CompilerError> {
        let mut clang = Self { flags, wraps: false };
        let (_, Run { stderr: said, .. }) = clang.run(&SHOW_JOBS, "")?;
        // GCC has options for the machine that clang lacks. Those that do more than tune its code
        // are among its doubts.
        let is_unknown = |flag: &str| {
            let name = flag.split_inclusive('=').next().unwrap_or_default();
            let is_named = |line: &str| {
                line.contains("error: un")
                    && (line.contains(&format!("'{flag}'"))
                        || line.contains(&format!("'{name}' for target")))
            };
            flag.starts_with("-m") && said.lines().any(is_named)
        };
        let given = clang.flags.len();
        clang.flags.retain(|it| !it.to_str().is_some_and(is_unknown));
        let jobs =
            if clang.flags.len() < given { clang.run(&SHOW_JOBS, "")?.1.stderr } else { said };
        Ok(Self { wraps: read_jobs(&jobs).0.wraps, ..clang })
    }

    fn run(&self, action: &[&str], text: &str) -> Result<(OsString, Run), CompilerError> {
        let own = QUIET.iter().chain(action).map(Into::into);
        let words = Vec::from_iter(self.flags.iter().cloned().chain(own));
        run_newest(("clang", "to read C", "clang-22"), &words, text.as_bytes())
    }

    fn print(&self, action: &[&str], text: &str) -> Result<String, CompilerError> {
        output(self.run(&[action, &["-xc", "-"]].concat(), text)?)
    }

    pub(super) fn preprocessed(&self, text: &str) -> Result<String, CompilerError> {
        self.print(&["-E", "-P"], text)
    }

    /// The syntax tree of some C, as JSON.
    pub(super) fn tree(&self, text: &str) -> Result<String, CompilerError> {
        self.print(&["-fsyntax-only", "-Xclang", "-ast-dump=json"], text)
    }

    /// The IR that has undefined behaviour where the C has.
    pub(super) fn ir(&self, text: &str) -> Result<String, CompilerError> {
        let action = UNOPTIMISED.iter().copied().chain((!self.wraps).then_some(OVERFLOW_CHECK));
        Ok(stricter(&with_unspecified_padding(&self.print(&Vec::from_iter(action), text)?)))
    }
}

/// Makes a failed check and the reading of an unset scalar variable undefined behaviour, and moves the
/// internal functions to the end.
fn stricter(module: &str) -> String {
    let (mut texts, mut is_internal) = ([String::new(), String::new()], false);
    let mut scalars = HashSet::new();
    for line in module.lines().filter(|line| !line.contains("call void @llvm.ubsantrap(")) {
        if line.starts_with("define ") {
            is_internal = line.starts_with("define internal ");
            scalars.clear();
        }
        let text = &mut texts[usize::from(is_internal)];
        text.push_str(line);
        let words = Vec::from_iter(line.split([' ', ',']).filter(|it| !it.is_empty()).take(7));
        match words[..] {
            // clang's own variables hold results that C lets go unset, and pieces of structs.
            [name, "=", "alloca", ty, "align", _] if !is_clangs_own(name) => {
                _ = scalars.insert((name, ty))
            }
            [_, "=", "load", ty, "ptr", name, "align"]
                if scalars.contains(&(name, ty)) && !line.contains("!noundef") =>
            {
                text.push_str(", !noundef !{}");
            }
            _ => {}
        }
        text.push('\n');
        is_internal &= line != "}";
    }
    texts.concat()
}

fn is_clangs_own(variable: &str) -> bool {
    let name = variable.trim_start_matches('%');
    ["retval", "tmp", "coerce", "cleanup"].iter().any(|it| name.starts_with(it))
        || name.contains(".coerce")
        || name.starts_with(|it: char| it.is_ascii_digit())
}
