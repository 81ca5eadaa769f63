//! HotSpot, with javac.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use laneproof_oracle::Effort;
use laneproof_runtimes::{Dialect, Isa, LAST_PASS, Language, PASS_ENDS};

use crate::CompilerError;
use crate::runtime::{
    Code, Complaint, Finder, Job, Launcher, Mode, Release, Role, Runtime, Traits, instruction_sets,
    instruction_sets_unless, leading_number, touches_vectors,
};
use crate::toolchain::{Stage, Toolchain};

pub(super) static JAVA: Toolchain = Toolchain {
    name: "java",
    installation: "micromamba install -c conda-forge openjdk, or apt-get install default-jdk-headless",
    has_alias: |_| false,
    stage: Stage::Runtime(&Finder {
        recognises: |about| {
            about.contains(" VM (build ") || about.contains("Unrecognized option: --version")
        },
        identify,
        is_steering: |name| {
            matches!(name, "JAVA_TOOL_OPTIONS" | "JDK_JAVA_OPTIONS" | "_JAVA_OPTIONS")
        },
    }),
    is_harmless: |_, flag| {
        let is_choice =
            |it: &str| it.trim_start_matches(['+', '-']).starts_with("Use") && !it.contains('/');
        flag.strip_prefix("-XX:")
            .is_some_and(|it| is_choice(it) || it.starts_with("MaxVectorSize="))
    },
    llvm_option: |_| None,
};

const VECTOR_MODULE: &str = "--add-modules=jdk.incubator.vector";
/// Has each function compiled, and nothing else, before the call that makes it hot goes on.
const EAGER: [&str; 4] = [
    "-Xbatch",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=compileonly,V*::f",
    "-XX:CompileCommand=compileonly,L*::f",
];
const C2: [&str; 3] =
    ["-XX:-TieredCompilation", "-XX:CompileThreshold=20", "-XX:-UseOnStackReplacement"];
/// The calls between the first pass and the last, in which a function may be compiled several times.
const WARM_UP: usize = 120;
/// What a harness needs, and a report does not.
const WATCHED: [&str; 10] = [
    "-XX:+PrintCompilation",
    "-XX:CompileCommand=print,L*::f",
    "-XX:+ErrorFileToStderr",
    "-XX:-DumpReplayDataOnError",
    "-XX:-CreateCoredumpOnCrash",
    "-XX:-UsePerfData",
    "-XX:+UseSerialGC",
    "-XX:-OmitStackTraceInFastThrow",
    // Reflection would otherwise make a class for each function.
    "-Djdk.reflect.useNativeAccessorOnly=true",
    "-Dsun.reflect.inflationThreshold=2147483647",
];

#[derive(Debug)]
struct HotSpot {
    launcher: Launcher,
    release: Release,
    javac: PathBuf,
    /// Whether it uses the instruction, under its user's flags.
    has_fma: bool,
    /// Whether those choose an instruction set.
    is_limited: bool,
}

fn identify(launcher: &Launcher) -> Result<Arc<dyn Runtime>, CompilerError> {
    let about = launcher.ask(&["-XshowSettings:properties", "-version"])?;
    let property =
        |name: &str| about.lines().find_map(|it| it.trim().strip_prefix(name)?.strip_prefix(" = "));
    let version = [property("java.vm.name"), property("java.runtime.version")]
        .map(Option::unwrap_or_default)
        .join(" ");
    let release = property("java.specification.version").and_then(leading_number);
    let release = launcher.require(version, release, (17, "JDK 17"))?;
    let program = Path::new(&launcher.invocation.program);
    let beside = program.with_file_name("javac");
    let beside =
        (program.components().count() > 1 && launcher.leading.is_empty()).then_some(beside);
    let at_home = property("java.home").map(|home| Path::new(home).join("bin/javac"));
    let javac = beside.into_iter().chain(at_home).find(|it| it.is_file());
    let javac =
        javac.ok_or_else(|| launcher.lacking("it has no javac beside it, as a whole JDK has"))?;
    // The flags that count may come from a script or a variable, or follow from others.
    let mut java = launcher.command();
    java.args(C2).args(&launcher.flags).args(["-XX:+PrintFlagsFinal", "-version"]);
    let flags = launcher.answer(java, launcher.invocation.patience().total)?;
    let row = |name: &str| {
        flags
            .lines()
            .map(|it| Vec::from_iter(it.split_whitespace()))
            .find(|it| it.get(1) == Some(&name))
    };
    let is = |name: &str, value: &str| row(name).is_some_and(|it| it.get(3) == Some(&value));
    let is_given = |name: &str| {
        row(name).is_some_and(|it| !matches!(it.last(), Some(&("{default}" | "{ergonomic}"))))
    };
    if is("CompilationMode", "quick-only")
        || is("NeverActAsServerClassMachine", "true")
        || is("UseJVMCICompiler", "true")
    {
        return Err(launcher.refused("its flags put another compiler in the place of C2"));
    }
    let (has_fma, is_limited) = (!is("UseFMA", "false"), is_given("UseAVX") || is_given("UseSSE"));
    Ok(Arc::new(HotSpot { launcher: launcher.clone(), release, javac, has_fma, is_limited }))
}

impl Runtime for HotSpot {
    fn traits(&self) -> &'static Traits {
        &Traits {
            language: Language::Java,
            batch: 1000,
            effort: Effort::Quick,
            is_ahead_of_time: false,
        }
    }

    fn release(&self) -> &Release {
        &self.release
    }

    fn dialects(&self, release: u32) -> Vec<Dialect> {
        let widest = instruction_sets().pop().map_or(128, Isa::register_bits);
        vec![Dialect::JavaVectors { release, widest }, Dialect::JavaLoops]
    }

    fn modes(&self) -> Vec<Mode> {
        let compiled = |isa: Option<Isa>| {
            let level = isa.map(|it| ["-XX:UseAVX=0", "-XX:UseAVX=2", "-XX:UseAVX=3"][it as usize]);
            let flags = EAGER.into_iter().chain(C2).chain(level).collect();
            Mode { tier: "C2", isa, role: Role::Drawn, flags, ..Mode::default() }
        };
        let witness = |tier, flags: &[&[&'static str]]| Mode {
            tier,
            role: Role::Witness,
            flags: flags.concat(),
            ..Mode::default()
        };
        let others = [
            Mode { role: Role::Interpreter, ..witness("the interpreter", &[&["-Xint"]]) },
            witness(
                "C1",
                &[&EAGER, &["-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=0.05"]],
            ),
            witness("C2 with -XX:-UseSuperWord", &[&EAGER, &C2, &["-XX:-UseSuperWord"]]),
        ];
        // Without the instruction, `Math.fma` computes with `BigDecimal`, which is never compiled here.

        let modes =
            instruction_sets_unless(self.is_limited).into_iter().map(compiled).chain(others);
        modes
            .map(|it| Mode { has_slow_fma: !self.has_fma || it.isa == Some(Isa::Sse4), ..it })
            .collect()
    }

    fn build(&self, job: &Job) -> Result<Vec<Command>, CompilerError> {
        let mut javac = self.launcher.bare().steered(&self.javac);
        // javac keeps away from the compiler that is under test, and starts sooner for it.
        javac.args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-J-XX:-UsePerfData",
            "-J-Xss16m",
            "-J-Xshare:auto",
        ]);
        javac.args([
            VECTOR_MODULE,
            "-proc:none",
            "-g:none",
            "-Xlint:none",
            "-Xmaxerrs",
            "10000",
            "-cp",
        ]);
        javac.arg(job.folder).args(job.sources.iter().map(|it| job.folder.join(it)));
        Ok(vec![javac])
    }

    fn run(&self, job: &Job, mode: &Mode) -> Command {
        let mut java = self.launcher.command();
        let has_collector =
            self.launcher.has_flag(|it| it.starts_with("-XX:+Use") && it.ends_with("GC"));
        java.arg(VECTOR_MODULE).args(&mode.flags);
        java.args(WATCHED.iter().filter(|it| !(has_collector && it.ends_with("GC"))));
        java.args(&self.launcher.flags)
            .arg("-cp")
            .arg(job.folder)
            .arg(job.sources[0].trim_end_matches(".java"));
        java
    }

    fn last_argument(&self, mode: &Mode) -> Option<String> {
        Some(if mode.role == Role::Interpreter { 0 } else { WARM_UP }.to_string())
    }

    fn complaints(&self, log: &str, source: &str) -> Vec<(usize, Complaint)> {
        let lines = Vec::from_iter(source.lines());
        let complaint = |line: &str| {
            let (number, message) =
                line.split_once("Functions.java:")?.1.split_once(": error: ")?;
            let class = lines
                .get(..number.parse().ok()?)?
                .iter()
                .rev()
                .find_map(|it| it.strip_prefix("class "))?;
            Some((leading_number(&class[1..])?, Complaint::Invalid(message.into())))
        };
        log.lines().filter_map(complaint).collect()
    }

    fn code_made(&self, output: &str, mode: &Mode) -> Option<HashMap<usize, Code>> {
        (mode.role != Role::Interpreter)
            .then(|| read_compilations(output, if mode.tier == "C1" { "1" } else { "4" }))
    }

    fn last_words(&self, log: &str) -> Option<String> {
        let header =
            Vec::from_iter(log.lines().filter_map(|it| Some(it.strip_prefix('#')?.trim())));
        let after = |start: &str| {
            header.iter().position(|it| it.starts_with(start)).and_then(|at| header.get(at + 1))
        };
        if let Some(place) = header.iter().find_map(|it| it.strip_prefix("Internal Error (")) {
            let file = place.split(':').next()?.rsplit('/').next()?;
            return Some(format!(
                "Internal Error in {file}: {}",
                crate::runtime::without_numbers(after("Internal Error")?)
            ));
        }
        let signal = header.iter().find(|it| it.starts_with("SIG"))?.split(' ').next()?;
        let frame = after("Problematic frame")
            .and_then(|it| it.split_once("]  ")?.1.split(['(', '+']).next());
        frame.map(|frame| format!("{signal} in {frame}"))
    }

    fn commands(&self, mode: &Mode) -> String {
        self.launcher.shown(&[&[VECTOR_MODULE], &mode.flags[..]].concat(), &["Repro.java"])
    }
}

/// The functions whose last pass began in code of this level, and did not leave it. `output` has the
/// lines of `-XX:+PrintCompilation`, the harness's own, and the code of loops in hex.
fn read_compilations(output: &str, level: &str) -> HashMap<usize, Code> {
    let (mut made, mut live) = (HashMap::new(), HashMap::<usize, BTreeSet<&str>>::new());
    let (mut loops, mut code, mut latest) = (HashMap::new(), Vec::new(), 0);
    let mut running = None;
    for line in output.lines() {
        if let Some(number) = line.strip_prefix(LAST_PASS).and_then(leading_number::<usize>) {
            let is_scalar = loops.get(&number).is_some_and(|&is_vector: &bool| !is_vector);
            let is_compiled = live.get(&number).is_some_and(|it| !it.is_empty());
            running = is_compiled.then_some((number, Code { is_scalar, listing: None }));
        } else if line == PASS_ENDS {
            made.extend(running.take());
        } else if let Some((_, bytes)) =
            line.strip_prefix("  0x").and_then(|it| it.split_once(": "))
        {
            let digits = Vec::from_iter(
                bytes.chars().take_while(|&it| it != ';').filter_map(|it| it.to_digit(16)),
            );
            code.extend(digits.chunks_exact(2).map(|it| (it[0] << 4 | it[1]) as u8));
        } else if line.starts_with("[/MachCode]") {
            loops.insert(latest, touches_vectors(&std::mem::take(&mut code)));
        } else if let Some((head, event)) = line.split_once("::f ")
            && let [time, id, ref marks @ .., class] = Vec::from_iter(head.split_whitespace())[..]
            && time.parse::<u64>().is_ok()
            && let Some(number) = class.strip_prefix(['V', 'L']).and_then(leading_number)
        {
            // Without tiers no level is printed, and all code is C2's.
            let own_level =
                marks.iter().copied().find(|it| it.parse::<u8>().is_ok()).unwrap_or("4");
            if event.contains("made not entrant") || event.contains("COMPILE SKIPPED") {
                live.entry(number).or_default().remove(id);
                running.take_if(|it| it.0 == number);
            } else if event.ends_with("bytes)")
                && own_level == level
                && !marks.iter().any(|it| it.contains('%'))
            {
                live.entry(number).or_default().insert(id);
                loops.extend(class.starts_with('L').then_some((number, false)));
                (latest, code) = (number, Vec::new());
            }
        }
    }
    made
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_of_c2_that_lasts_through_the_last_pass_counts() {
        let output = "\
            51    1    b        V0::f (20 bytes)\nlaneproof: last pass of 0\nlaneproof: end\n\
            52    1             V0::f (20 bytes)   made not entrant\n\
            laneproof: last pass of 1\nlaneproof: end\n52    2    b        V1::f (20 bytes)\n\
            53    3    b        V2::f (20 bytes)\nlaneproof: last pass of 2\n\
            54    3             V2::f (20 bytes)   made not entrant: uncommon trap\nlaneproof: end\n\
            55    4    b        V3::f (20 bytes)\n\
            55    4    b        V3::f (20 bytes)   COMPILE SKIPPED: out of nodes\nlaneproof: last pass of 3\nlaneproof: end\n\
            56    5 %  b        L4::f @ 2 (20 bytes)\nlaneproof: last pass of 4\nlaneproof: end\n\
            57    6    b  3     V5::f (20 bytes)\nlaneproof: last pass of 5\nlaneproof: end\n\
            58    7    b        V6::f (20 bytes)\n58    7    V6::f (20 bytes)   made not entrant\n\
            59    8    b        V6::f (20 bytes)\nlaneproof: last pass of 6\nlaneproof: end\n";
        assert_eq!(BTreeSet::from_iter(read_compilations(output, "4").into_keys()), [0, 6].into());
    }
}
