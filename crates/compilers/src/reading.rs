//! Reads a file of functions: LLVM's text, its bitcode, or C.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use laneproof_findings::{FileError, decode};
use laneproof_ir::Module;
use laneproof_pipeline::{Reasons, Source};

use crate::run_lines::run_lines;
use crate::source::{read_bitcode, read_c};

/// The largest file that is read.
const MAX_BYTES: u64 = 256 << 20;
/// How bitcode starts, bare and in its wrapper.
const BITCODE: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// How C is read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CFlags {
    /// `-I` and `-D`, each joined to its value. A C compiler under test is given them too.
    pub preprocessor: Vec<String>,
    /// The flags for clang alone.
    pub clang: Vec<OsString>,
    /// Whether a C compiler is under test, which needs the C itself beside the IR.
    pub keeps_text: bool,
}

/// Reads a file, or standard input for `-`. The flags are for C.
pub fn read_source(path: &Path, flags: &CFlags) -> Result<Source, FileError> {
    let text = read_text(path)?;
    if !names_c(path) {
        return parse(path, text, None);
    }
    let module = read_c((path, &text), &flags.preprocessor, &flags.clang, flags.keeps_text);
    parse(path, module.map_err(FileError::at(path))?, Some(text))
}

/// Whether a file of this name is read as C.
pub fn names_c(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "c" || it == "i")
}

/// Reads a file once for each of its `RUN` lines that calls `tool`. Those that cannot be followed
/// are counted in `skipped`, with their functions, and one whose edits give malformed text goes to `complain`.
pub fn read_by_run_lines(
    path: &Path,
    tool: &str,
    (skipped, skipped_functions): (&mut Reasons, &mut u64),
    complain: &mut dyn FnMut(FileError),
) -> Result<Vec<Source>, FileError> {
    let (text, mut sources) = (read_text(path)?, Vec::new());
    let functions = text
        .lines()
        .filter(|line| line.trim_start().starts_with("define "))
        .count()
        .max(names_c(path).into());
    let mut skip = |reason: &str| {
        skipped.add(reason, 1);
        *skipped_functions += functions as u64;
    };
    let lines = run_lines(&text, tool);
    if lines.is_empty() && functions > 0 {
        skip(&format!("its file has none that calls {tool}"));
    }
    for (number, line) in lines {
        let Ok(line) = line.inspect_err(|reason| skip(reason)) else { continue };
        let input = line.input(&text, MAX_BYTES as usize).ok_or_else(|| too_large(path))?;
        match parse(path, input, None) {
            Ok(mut source) => {
                source.run_line = Some((number, line.flags));
                sources.push(source);
            }
            Err(FileError { path, cause }) if line.edits_file() => complain(FileError {
                path,
                cause: format!("{cause}, after the edits of line {number}"),
            }),
            Err(error) => return Err(error),
        }
    }
    Ok(sources)
}

fn too_large(path: &Path) -> FileError {
    FileError::at(path)(format!("the limit is {} MiB", MAX_BYTES >> 20))
}

fn read_text(path: &Path) -> Result<String, FileError> {
    let (input, size): (Box<dyn Read>, _) = if path == Path::new("-") {
        (Box::new(std::io::stdin()), 0)
    } else {
        let file = std::fs::File::open(path).map_err(FileError::at(path))?;
        let size = file.metadata().map_err(FileError::at(path))?.len();
        (Box::new(file), size)
    };
    if size > MAX_BYTES {
        return Err(too_large(path));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(FileError::at(path))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large(path));
    }
    match BITCODE.iter().any(|start| bytes.starts_with(start)) {
        true => read_bitcode(&bytes).map_err(FileError::at(path)),
        false => Ok(decode(&bytes)),
    }
}

fn parse(path: &Path, text: String, c: Option<String>) -> Result<Source, FileError> {
    let module = Module::parse(text).map_err(|error| FileError {
        path: format!("{}:{}", path.display(), error.line).into(),
        cause: error.cause,
    })?;
    Ok(Source::new(path.display().to_string(), module, c))
}
