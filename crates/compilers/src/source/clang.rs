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

const PATIENCE: Duration = Duration::from_secs(300);
const UNOPTIMISED: &[&str] = &[
    "-O0",
    "-S",
    "-emit-llvm",
    "-w",
    "-fno-color-diagnostics",
    "-fno-crash-diagnostics",
    "-fno-discard-value-names",
    "-fno-math-errno",
    "-fno-stack-protector",
    "-Xclang",
    "-disable-O0-optnone",
    // The IR of what C leaves undefined often gives only poison. With these it ends in `unreachable`.
    "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,builtin,bool,array-bounds",
    "-fsanitize-trap=all",
];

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

    let compile = |flags: &[OsString]| {
        let mut words = vec![OsString::from("-ffp-contract=off")];
        words.extend(carried.iter().map(Into::into).chain(flags.iter().cloned()));
        words.extend(UNOPTIMISED.iter().chain(&["-o", "-", "-xc", "-"]).map(Into::into));
        run_newest(("clang", "to read C", "clang-22"), &words, text.as_bytes())
    };
    let mut compiled = compile(flags)?;
    // GCC has options for the machine that clang lacks, and that only tune its code.
    let said = &compiled.1.stderr;
    let is_unknown = |flag: &OsStr| {
        let is_named = |line: &str| {
            line.contains("error: un") && line.contains(&format!("'{}'", flag.display()))
        };
        flag.as_encoded_bytes().starts_with(b"-m") && said.lines().any(is_named)
    };
    let known = Vec::from_iter(flags.iter().filter(|it| !is_unknown(it)).cloned());
    if known.len() < flags.len() {
        compiled = compile(&known)?;
    }
    carried.retain(|flag| own::is_carried(flag));
    let own = if for_c_compiler { own::metadata(&text, &carried) } else { Default::default() };
    Ok(stricter(&with_unspecified_padding(&output(compiled)?)) + &own)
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
