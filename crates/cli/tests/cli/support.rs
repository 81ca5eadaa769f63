//! Runs the binary in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// An opt that turns `sub` into `add`, and crashes on `mul`. It drops the flags, with which the
/// fault would be of two kinds.
const FAULTY_OPT: &str = r#"
case "$*" in *--version*) echo 'Faulty LLVM version 22.0.0'; exit ;; esac
module=$(cat)
case "$module" in *'= mul '*)
  printf 'opt: Mul.cpp:7: Assertion `Lane < 4'"'"' failed.\n```\n@everyone\n' >&2; kill -ABRT $$ ;;
esac
echo '; ModuleID = faulty'
echo "$module" | sed 's/= sub \(n[us]w \)*/= add /'
"#;

/// An opt that changes nothing.
const SOUND_OPT: &str = r#"
case "$*" in *--version*) echo 'Sound LLVM version 22.0.0'; exit ;; esac
echo '; ModuleID = sound'
cat
"#;

/// `@wrong` is miscompiled by the faulty opt.
pub(crate) const WRONG: &str = "\
define <8 x i32> @wrong(<8 x i32> %x, <8 x i32> %y) {
  %r = shufflevector <8 x i32> %x, <8 x i32> %y, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 11, i32 10, i32 9, i32 8>
  %d = sub <8 x i32> %r, %y
  %e = xor <8 x i32> %d, %x
  ret <8 x i32> %e
}
";

/// `@crashes` crashes it.
pub(crate) const CRASHES: &str =
    "define i8 @crashes(i8 %x) {\n  %m = mul i8 %x, %x\n  ret i8 %m\n}\n";

pub(crate) fn corpus(path: &str) -> String {
    format!("{}/../../corpus/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Where `PATH` has this program.
pub(crate) fn on_path(program: &str) -> String {
    let path = std::env::var_os("PATH").unwrap();
    let found = std::env::split_paths(&path).map(|it| it.join(program)).find(|it| it.is_file());
    found.unwrap_or_else(|| panic!("{program} is not on PATH")).display().to_string()
}

/// A working folder with `./faulty-opt` and `./sound-opt` in it.
pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.install("faulty-opt", &format!("#!/bin/sh{FAULTY_OPT}"));
        desk.install("sound-opt", &format!("#!/bin/sh{SOUND_OPT}"));
        desk
    }

    /// A child writes the program, since a file that any thread has open cannot be run.
    pub(crate) fn install(&self, name: &str, script: &str) {
        self.write("script", script);
        let mut install = Command::new("install");
        assert!(install.args(["script", name]).current_dir(&self.0).status().unwrap().success());
    }

    #[track_caller]
    pub(crate) fn shell(&self, line: &str) {
        let status = Command::new("sh").args(["-c", line]).current_dir(&self.0).status();
        assert!(status.unwrap().success(), "{line}");
    }

    /// Makes a folder to stand for `PATH`, with all of its programs but the releases of opt and llc.
    pub(crate) fn link_all_but_compilers(&self, folder: &str) {
        fs::create_dir(self.path(folder)).unwrap();
        let path = std::env::var_os("PATH").unwrap();
        for entry in std::env::split_paths(&path).flat_map(fs::read_dir).flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with("opt-") && !name.starts_with("llc-") {
                // Of two programs with one name, the first stays.
                let _ = std::os::unix::fs::symlink(entry.path(), self.path(folder).join(name));
            }
        }
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with these words, split as a shell splits them.
    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_laneproof"));
        command.args(shlex::split(words).unwrap()).current_dir(&self.0).stdin(Stdio::null());
        command.env("XDG_STATE_HOME", self.path(".state"));
        command.env_remove("GITHUB_TOKEN").env_remove("GITHUB_API_URL");
        command
    }

    #[track_caller]
    pub(crate) fn run(&self, status: i32, words: &str) -> Said {
        Said::by(&mut self.command(words), status)
    }

    /// The visible folders of `out`.
    pub(crate) fn findings(&self, out: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(out)).into_iter().flatten();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let visible = names.filter(|name| !name.starts_with('.'));
        let mut folders = Vec::from_iter(visible.map(|name| format!("{out}/{name}")));
        folders.sort();
        folders
    }

    /// Stores the faulty opt's one finding on this text, and gives its folder.
    pub(crate) fn find(&self, text: &str, out: &str) -> String {
        self.write("case.ll", text);
        self.run(1, &format!("check case.ll --out {out} -- ./faulty-opt"));
        let [folder] = self.findings(out).try_into().unwrap();
        folder
    }

    pub(crate) fn record(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(format!("{folder}/finding.json"))).unwrap()
    }
}

/// What a run printed.
pub(crate) struct Said {
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Said {
    #[track_caller]
    pub(crate) fn by(command: &mut Command, status: i32) -> Self {
        Self::of(command.output().unwrap(), status)
    }

    #[track_caller]
    pub(crate) fn of(output: Output, status: i32) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "{out}\n{err}");
        Self { out, err }
    }

    /// Asserts that standard output or standard error holds the text.
    #[track_caller]
    pub(crate) fn says(&self, text: &str) -> &Self {
        let Self { out, err } = self;
        assert!(out.contains(text) || err.contains(text), "no {text:?} in\n{out}\n{err}");
        self
    }

    pub(crate) fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(crate) fn summary(&self) -> Value {
        self.rows().pop().unwrap()["summary"].take()
    }
}
