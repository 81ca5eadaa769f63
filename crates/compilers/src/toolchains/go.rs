//! Go. Its compiler and linker are run directly, since `go build` would keep every batch in its cache.

use std::fs;
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use laneproof_oracle::Effort;
use laneproof_runtimes::{Dialect, Isa, Language};

use crate::CompilerError;
use crate::runtime::{
    Complaint, Finder, Job, Launcher, Mode, Release, Role, Runtime, Traits, instruction_sets,
    leading_number, without_numbers,
};
use crate::toolchain::{Stage, Toolchain};

pub(super) static GO: Toolchain = Toolchain {
    name: "go",
    installation: "micromamba install -c conda-forge go-nocgo",
    has_alias: |_| false,
    stage: Stage::Runtime(&Finder {
        recognises: |about| about.contains("Go is a tool for managing Go source code"),
        identify,
        is_steering: |name| {
            matches!(
                name,
                "GOAMD64"
                    | "GOARCH"
                    | "GOCOMPILEDEBUG"
                    | "GODEBUG"
                    | "GOFLAGS"
                    | "GOOS"
                    | "GOSSAFUNC"
            )
        },
    }),
    is_harmless: |_, flag| {
        flag.strip_prefix("-gcflags=")
            .is_some_and(|it| it.split(' ').all(|it| matches!(it, "-N" | "-l" | "-B")))
    },
    llvm_option: |_| None,
};

const EXPERIMENT: (&str, &str) = ("GOEXPERIMENT", "simd");
const PACKAGES: [&str; 6] = ["fmt", "math", "math/bits", "os", "simd/archsimd", "strconv"];
/// The CPU time in which those are compiled, the first time.
const LIBRARY_TIME: Duration = Duration::from_secs(600);

#[derive(Debug)]
struct Go {
    launcher: Launcher,
    release: Release,
    /// The words of `-gcflags`.
    compiler_flags: Vec<String>,
    /// Where the compiled packages of the library lie.
    imports: OnceLock<String>,
}

fn identify(launcher: &Launcher) -> Result<Arc<dyn Runtime>, CompilerError> {
    let version = launcher.ask(&["version"])?.lines().next().unwrap_or_default().to_owned();
    let release = version.split_once("go1.").and_then(|it| leading_number(it.1));
    let release = launcher.require(version, release, (26, "Go 1.26"))?;
    if !instruction_sets().contains(&Isa::Avx2) {
        return Err(launcher.refused("its vector code needs a CPU with AVX2"));
    }
    if launcher.has_variable(|name| name == "GOFLAGS") {
        return Err(launcher.refused(
            "its compiler is run directly, and reads no GOFLAGS; give -gcflags as a flag",
        ));
    }
    let (mut compiler_flags, mut words) =
        (Vec::new(), launcher.flags.iter().map(|it| it.to_string_lossy()));
    while let Some(word) = words.next() {
        let list = match word.trim_start_matches('-').split_once('=') {
            Some(("gcflags", list)) => Some(list.to_owned()),
            None if word.trim_start_matches('-') == "gcflags" => words.next().map(Into::into),
            _ => None,
        };
        // As in `all=-N`, a list may start with the packages that it is for.
        let own = |list: &str| shlex::split(&list[list.find('-').unwrap_or(0)..]);
        let unknown = || {
            launcher.refused(format!(
                "{word} is not understood; give the compiler its flags as in -gcflags='-l -B'"
            ))
        };
        compiler_flags = list.as_deref().and_then(own).ok_or_else(unknown)?;
    }
    Ok(Arc::new(Go {
        launcher: launcher.clone(),
        release,
        compiler_flags,
        imports: OnceLock::new(),
    }))
}

impl Go {
    fn go(&self, words: &[&str]) -> Command {
        let mut go = self.launcher.command();
        // A module in the working folder is none of its business.
        go.args(words).envs([EXPERIMENT, ("GO111MODULE", "off")]);
        go
    }

    fn imports(&self) -> Result<&str, CompilerError> {
        if let Some(known) = self.imports.get() {
            return Ok(known);
        }
        let mut list = self.go(&[
            "list",
            "-export",
            "-deps",
            "-f",
            "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}",
        ]);
        list.args(PACKAGES);
        let answer = self.launcher.answer(list, LIBRARY_TIME)?;
        Ok(self.imports.get_or_init(|| {
            answer.split_inclusive('\n').filter(|it| it.starts_with("packagefile ")).collect()
        }))
    }
}

impl Runtime for Go {
    fn traits(&self) -> &'static Traits {
        &Traits {
            language: Language::Go,
            batch: 1000,
            effort: Effort::Brisk,
            is_ahead_of_time: true,
        }
    }

    fn release(&self) -> &Release {
        &self.release
    }

    fn dialects(&self, _: u32) -> Vec<Dialect> {
        vec![Dialect::Go(Isa::Avx2), Dialect::Go(Isa::Avx512)]
    }

    fn modes(&self) -> Vec<Mode> {
        let plain = Mode {
            tier: "code built with -gcflags=-N",
            role: Role::Witness,
            build_flags: &["-N"],
            ..Mode::default()
        };
        vec![Mode { tier: "compiled code", ..Mode::default() }, plain]
    }

    fn build(&self, job: &Job) -> Result<Vec<Command>, CompilerError> {
        let [imports, archive, program] =
            ["importcfg", "main.a", "main"].map(|it| job.folder.join(it));
        fs::write(&imports, self.imports()?).map_err(|cause| self.launcher.no_place(cause))?;
        let mut compile = self.go(&[
            "tool",
            "compile",
            "-p=main",
            "-complete",
            "-e",
            "-dwarf=false",
            "-importcfg",
        ]);
        compile
            .arg(&imports)
            .arg("-o")
            .arg(&archive)
            .args(&self.compiler_flags)
            .args(job.build_flags);
        compile.args(job.sources.iter().map(|it| job.folder.join(it))).env("GOGC", "400");
        let mut link = self.go(&["tool", "link", "-s", "-w", "-importcfg"]);
        link.arg(imports).arg("-o").arg(program).arg(archive);
        Ok([compile].into_iter().chain(job.is_run.then_some(link)).collect())
    }

    fn run(&self, job: &Job, _: &Mode) -> Command {
        self.launcher.steered(job.folder.join("main"))
    }

    fn complaints(&self, log: &str, _: &str) -> Vec<(usize, Complaint)> {
        let mut all = Vec::from_iter(log.lines().filter_map(|line| complaint(line, log)));
        // A remark, as of `-m`, looks like an error. But source with an error never reaches the back end.
        let is_internal = |it: &(usize, Complaint)| matches!(it.1, Complaint::Internal(..));
        if all.iter().any(is_internal) || self.last_words(log).is_some() {
            all.retain(is_internal);
        }
        all
    }

    fn last_words(&self, log: &str) -> Option<String> {
        let (_, message) = log.lines().find_map(|it| it.split_once("internal compiler error: "))?;
        Some(format!("internal compiler error: {}", without_numbers(message)))
    }

    fn commands(&self, mode: &Mode) -> String {
        let flags = [
            &self.compiler_flags[..],
            &Vec::from_iter(mode.build_flags.iter().map(|&it| it.into())),
        ]
        .concat();
        let launcher = Launcher {
            flags: Vec::from_iter(
                (!flags.is_empty()).then(|| format!("-gcflags={}", flags.join(" ")).into()),
            ),
            ..self.launcher.clone()
        };
        format!("GOEXPERIMENT=simd {}", launcher.shown(&["run"], &["repro.go"]))
    }
}

/// What a line of the compiler's says of a function. Its assembler refuses only what its own back end
/// has made, which no source can be to blame for.
fn complaint(line: &str, log: &str) -> Option<(usize, Complaint)> {
    let (place, message) = line.split_once(": ")?;
    let named = |text: &str, start: &str| leading_number(text.strip_prefix(start)?);
    if let Some(number) = named(message, "main.f") {
        let (what, instruction) =
            message.split_once(": ")?.1.split_once(": ").unwrap_or((message, ""));
        // The lengths of lanes and of vectors do not tell faults apart.
        let mnemonic = instruction
            .split('\t')
            .nth(1)
            .unwrap_or_default()
            .split('.')
            .next()?
            .trim_end_matches(|it: char| it.is_ascii_digit() || "BWDQ".contains(it));
        let signature = format!("{} {mnemonic}", without_numbers(what));
        return Some((
            number,
            Complaint::Internal(
                signature.trim_end().into(),
                format!("{what}: {}", instruction.split_once('\t').map_or("", |it| it.1)),
            ),
        ));
    }
    let Some(words) = message.strip_prefix("internal compiler error: ") else {
        return Some((named(place.rsplit('/').next()?, "f")?, Complaint::Invalid(message.into())));
    };
    let number = named(words, "'f").or_else(|| named(place.rsplit('/').next()?, "f"))?;
    Some((
        number,
        Complaint::Internal(
            format!("internal compiler error: {}", without_numbers(words)),
            log.into(),
        ),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invalid_instruction_is_the_compilers_fault_and_a_type_error_is_ours() {
        let read = |line| match complaint(line, "") {
            Some((number, Complaint::Internal(signature, _))) => {
                format!("{number} crashes: {signature}")
            }
            Some((number, Complaint::Invalid(message))) => {
                format!("{number} is invalid: {message}")
            }
            None => String::new(),
        };
        let refused = "<autogenerated>:1: main.f12: invalid instruction: 00007 (/tmp/x/f12.go:3)\tVPSLLD\tZ0, K1, Z1";
        assert_eq!(read(refused), "12 crashes: invalid instruction VPSLL");
        let refused = "<autogenerated>:1: main.f1: invalid instruction: 00148 (f1.go:4)\tVPTERNLOGD\t$190, 192(AX), Z2";
        assert_eq!(read(refused), "1 crashes: invalid instruction VPTERNLOG");
        assert_eq!(read("/tmp/x/f3.go:2: undefined: Frob"), "3 is invalid: undefined: Frob");
        let internal = "/tmp/x/f4.go:2: internal compiler error: 'f4': not lowered: v12";
        assert_eq!(read(internal), "4 crashes: internal compiler error: not lowered:");
    }
}
