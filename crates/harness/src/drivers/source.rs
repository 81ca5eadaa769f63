//! A file of functions: LLVM's text, its bitcode, or C.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

use laneproof_ir::{Definition, Module};

use super::Reasons;
use super::run_lines::run_lines;
use crate::{Error, decode};

/// How bitcode starts, bare and in its wrapper.
const BITCODE: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// A parsed file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Source {
    /// Its path, as it was given.
    pub name: String,
    /// Its content.
    pub module: Module,
    /// The number of the `RUN` line that it is checked under, and the flags which that adds.
    pub(super) run_line: Option<(usize, Vec<String>)>,
    /// The C that the module was made of.
    c: Option<String>,
    /// The functions that others call, once that has been asked.
    called: OnceLock<HashSet<String>>,
    /// For C, the line at which each name first heads a definition.
    c_lines: OnceLock<HashMap<String, usize>>,
}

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

impl Source {
    /// The largest file that is read.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::read_with(path, &CFlags::default())
    }

    /// The same, with these flags if the file is C.
    pub fn read_with(path: &Path, flags: &CFlags) -> Result<Self, Error> {
        let text = Self::text(path)?;
        if !Self::names_c(path) {
            return Self::parse(path, text);
        }
        let module = laneproof_llvm::read_c(
            (path, &text),
            &flags.preprocessor,
            &flags.clang,
            flags.keeps_text,
        );
        Ok(Self { c: Some(text), ..Self::parse(path, module.map_err(Error::at(path))?)? })
    }

    /// Whether a file of this name is read as C.
    pub fn names_c(path: &Path) -> bool {
        path.extension().is_some_and(|it| it == "c" || it == "i")
    }

    /// Whether it was read from C, whose values are never poison.
    pub fn is_c(&self) -> bool {
        self.c.is_some()
    }

    /// The first of the module's definitions that are cases: all, but for the `static` functions of C
    /// and its headers. A compiler need not keep those.
    pub fn definitions(&self) -> &[Definition] {
        let all = self.module.definitions();
        &all[..all.partition_point(|it| !(self.is_c() && it.is_internal()))]
    }

    /// The line of the file at which one of them starts. In C that is the first which names it and
    /// is no declaration, or else the first of all.
    pub fn line_of(&self, definition: &Definition) -> usize {
        let Some(c) = &self.c else { return definition.line() };
        let headed = |(number, line): (usize, &str)| {
            let openings = line
                .match_indices('(')
                .filter(|(at, _)| !line[*at..].split('{').next().unwrap_or_default().contains(';'));
            let is_word = |it: char| it.is_alphanumeric() || it == '_';
            let name = |(at, _): (usize, _)| line[..at].trim_end().rsplit(|it| !is_word(it)).next();
            Vec::from_iter(openings.filter_map(name).map(|name| (name.to_owned(), number + 1)))
        };
        let first_lines =
            || Vec::from_iter(c.lines().enumerate().flat_map(headed)).into_iter().rev().collect();
        self.c_lines.get_or_init(first_lines).get(definition.name()).copied().unwrap_or(1)
    }

    /// Whether another function of the file that is within the subset calls this one.
    pub fn is_called(&self, definition: &Definition) -> bool {
        let callees = |caller: &Definition| {
            let nodes = caller.body().into_iter().flat_map(|it| &it.nodes);
            let callees = nodes.filter_map(|it| it.op.callee()).filter(|it| *it != caller.name());
            Vec::from_iter(callees.map(String::from))
        };
        let called = || self.module.definitions().iter().flat_map(callees).collect();
        self.called.get_or_init(called).contains(definition.name())
    }

    /// Reads a file once for each of its `RUN` lines that calls `tool`. Those that cannot be followed
    /// are counted in `skipped`, with their functions, and one whose edits give malformed text goes to `complain`.
    pub fn read_by_run_lines(
        path: &Path,
        tool: &str,
        (skipped, skipped_functions): (&mut Reasons, &mut u64),
        complain: &mut dyn FnMut(Error),
    ) -> Result<Vec<Self>, Error> {
        let (text, mut sources) = (Self::text(path)?, Vec::new());
        let functions =
            text.lines().filter(|line| line.trim_start().starts_with("define ")).count();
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
            let input =
                line.input(&text, Self::MAX_BYTES as usize).ok_or_else(|| Self::too_large(path))?;
            match Self::parse(path, input) {
                Ok(source) => sources.push(Self { run_line: Some((number, line.flags)), ..source }),
                Err(Error::File { path, cause }) if line.edits_file() => complain(Error::File {
                    path,
                    cause: format!("{cause}, after the edits of line {number}"),
                }),
                Err(error) => return Err(error),
            }
        }
        Ok(sources)
    }

    fn too_large(path: &Path) -> Error {
        Error::at(path)(format!("the limit is {} MiB", Self::MAX_BYTES >> 20))
    }

    fn text(path: &Path) -> Result<String, Error> {
        let (input, size): (Box<dyn Read>, _) = if path == Path::new("-") {
            (Box::new(std::io::stdin()), 0)
        } else {
            let file = std::fs::File::open(path).map_err(Error::at(path))?;
            let size = file.metadata().map_err(Error::at(path))?.len();
            (Box::new(file), size)
        };
        if size > Self::MAX_BYTES {
            return Err(Self::too_large(path));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        input.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::at(path))?;
        if bytes.len() as u64 > Self::MAX_BYTES {
            return Err(Self::too_large(path));
        }
        match BITCODE.iter().any(|start| bytes.starts_with(start)) {
            true => laneproof_llvm::read_bitcode(&bytes).map_err(Error::at(path)),
            false => Ok(decode(&bytes)),
        }
    }

    fn parse(path: &Path, text: String) -> Result<Self, Error> {
        let module = Module::parse(text).map_err(|error| Error::File {
            path: format!("{}:{}", path.display(), error.line).into(),
            cause: error.cause,
        })?;
        Ok(Self {
            name: path.display().to_string(),
            module,
            run_line: None,
            c: None,
            called: OnceLock::new(),
            c_lines: OnceLock::new(),
        })
    }
}
