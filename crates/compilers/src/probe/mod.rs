//! Finds out what a command is.

mod answer;
mod runtime;
mod source;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use laneproof_exec::{Object, Target};
use laneproof_ir::{ByteOrder, Module};
use laneproof_pipeline::Settings;

pub(crate) use self::answer::Probe;
use crate::flags::Flags;
use crate::invocation::Invocation;
use crate::response::{expanded, split_as_gnu};
use crate::run::{End, Run};
use crate::runtime::{QUIET, split_words};
use crate::stamps::{LIST_LOADED, Stamps};
use crate::toolchains::llvm::{LLC, OPT};
use crate::{CompilerError, TOOLCHAINS, Toolchain, diagnosis, health, toolchains};

/// Makes llc write an object file.
pub(crate) const OBJECT: &str = "-filetype=obj";
pub(crate) const MODULE: &str = "define void @probe() {\n  ret void\n}\n";
/// LLVM only warns of these, and then compiles for something that the user did not mean.
const MISTAKES: &[&str] =
    &["is not a recognized", "failed to create target machine", "unrecognized architecture"];

pub(crate) fn probe(
    command: &[OsString],
    settings: &Settings,
) -> Result<(Invocation, Probe), CompilerError> {
    let (program, words) = command.split_first().ok_or(CompilerError::Empty)?;
    let leading = split_words(words).0.iter();
    let mut invocation = Invocation {
        stamps: Stamps::of([program].into_iter().chain(leading.clone()).map(|it| &**it)),
        ..Invocation::of(program, Flags::default(), settings.clone())
    };
    let limits = invocation.patience();

    // A runtime is known by its name where it can be: `dotnet --version` starts the whole SDK.
    let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
    if let Some(toolchain) = toolchains::of_program(&name)
        && let Some(probe) = runtime::probe(command, toolchain, &mut invocation)?
    {
        return Ok((invocation, probe));
    }
    let mut ask = Command::new(program);
    ask.args(leading).arg("--version").envs([LIST_LOADED]).envs(QUIET);
    let answer = invocation.execute(ask, "", limits)?;
    invocation.stamps.add_loaded(&answer.stderr);
    let about = String::from_utf8_lossy(&answer.stdout).into_owned();
    let said = [&*about, &answer.last_output, &answer.stderr].concat();
    let is_recognised = |it: &&&Toolchain| it.finder().is_some_and(|it| (it.recognises)(&said));
    if let Some(toolchain) = TOOLCHAINS.iter().find(is_recognised)
        && let Some(probe) = runtime::probe(command, toolchain, &mut invocation)?
    {
        return Ok((invocation, probe));
    }
    if let Some(probe) = source::probe(command, &about, &mut invocation, limits)? {
        return Ok((invocation, probe));
    }
    let version = about.lines().find(|line| line.contains("LLVM version")).unwrap_or("").trim();
    let number = version.rsplit("version ").next().and_then(|it| it.split('.').next());
    invocation.major_version = number.and_then(|number| number.parse().ok());

    let flags = Flags::new(&expanded(words, split_as_gnu));
    let lists_targets = about.contains("Registered Targets");
    let tools = if lists_targets { [&LLC, &OPT] } else { [&OPT, &LLC] };
    let mut complaint = None;
    for tool in tools {
        let mut damage = None;
        for (flags, batch_flags) in attempts(tool, &flags, invocation.major_version) {
            invocation.flags = flags;
            let run = invocation.run(MODULE, &batch_flags, limits, false)?;
            if run.succeeded() {
                damage = damage.or(health::damage(&run.stdout, batch_flags.contains(&OBJECT)));
            }
            match judge(tool, &run) {
                Ok(()) => {
                    // Assembly is no way round an object that was promised and is damaged.
                    if let Some(damage) = damage {
                        return Err(invocation.broken(damage));
                    }
                    let mut probe = Probe {
                        toolchain: tool,
                        version: version.to_owned(),
                        triple: invocation.flags.value("mtriple").map(str::to_owned),
                        target: None,
                        byte_order: ByteOrder::Little,
                        batch_flags,
                        start_time: run.cpu_time,
                        runtime: None,
                    };
                    if tool.is_optimizer() {
                        invocation.implied_triple = implied_triple(&about, &invocation.flags);
                    }
                    read_target(&mut probe, &run, &about, &invocation);
                    return Ok((invocation, probe));
                }
                // The last attempt adds the least, so its message is about the user's own flags.
                Err(message) if tool.name == tools[0].name => complaint = Some(message),
                Err(_) => {}
            }
        }
    }
    Err(CompilerError::refused(command, complaint.unwrap_or_default()))
}

/// The flags and batch flags to try, the best first.
fn attempts(
    tool: &Toolchain,
    flags: &Flags,
    major: Option<u32>,
) -> Vec<(Flags, Vec<&'static str>)> {
    if tool.is_optimizer() {
        let flags = flags.clone().with("-S");
        let [new, old] = [true, false].map(|has_check| flags.without_fixpoint_check(has_check));
        let progress = vec![diagnosis::OPT_PROGRESS];
        let mut attempts = vec![
            (new.clone(), progress.clone()),
            (new, vec![]),
            (old.clone(), progress),
            (old, vec![]),
        ];
        if major.is_some_and(|major| major < 18) {
            attempts.drain(..2);
        }
        return attempts;
    }
    let mut flags = flags.clone();
    let mut attempts = Vec::new();
    let plain = (flags.clone(), vec![]);
    if flags.value("relocation-model").is_none() {
        flags = flags.with("-relocation-model=pic");
    }
    // A pipeline that is cut short prints machine IR, whatever it is asked for.
    if !flags.has(|name| matches!(name, "stop-after" | "stop-before")) {
        attempts.push((flags.clone(), vec![OBJECT, diagnosis::LLC_PROGRESS]));
        attempts.push((flags, vec![OBJECT]));
    }
    attempts.push(plain);
    attempts
}

pub(crate) fn judge(tool: &Toolchain, run: &Run) -> Result<(), String> {
    let said = diagnosis::without_progress(&run.stderr);
    let is_ir = run.stdout.starts_with(b"; ModuleID") || run.stdout.starts_with(b"define ");
    let is_bitcode = run.stdout.starts_with(b"BC\xc0\xde");
    let is_its_output = match tool.is_optimizer() {
        true => is_ir,
        false => !is_ir && !is_bitcode && run.stdout.windows(5).any(|word| word == b"probe"),
    };
    if run.succeeded() && is_its_output && !MISTAKES.iter().any(|it| said.contains(it)) {
        return Ok(());
    }
    let mut lines = Vec::from_iter(said.lines().take_while(|it| !it.starts_with("PLEASE submit")));
    lines.dedup();
    lines.truncate(20);
    Err(match (lines.join("\n").trim(), run.end) {
        ("", End::Stalled { .. } | End::Swollen) => "it does not finish an empty function".into(),
        ("", End::Exited(status)) if !status.success() => status.to_string(),
        ("", _) if run.stdout.is_empty() => "its output is empty".into(),
        ("", _) => "it prints neither what opt does nor what llc does".into(),
        (message, _) => message.into(),
    })
}

/// The triple that llc would take. `about` is what `--version` prints.
fn default_triple(about: &str, flags: &Flags) -> Option<String> {
    let triple = about.lines().find_map(|line| line.trim().strip_prefix("Default target: "))?;
    Some(match (flags.value("march"), triple.split_once('-')) {
        (Some(arch), Some((_, rest))) => format!("{}-{rest}", arch.replace('-', "_")),
        _ => triple.to_owned(),
    })
}

/// The triple for opt, if its flags need one and give none.
fn implied_triple(about: &str, flags: &Flags) -> Option<String> {
    let needs_one = flags.has(|name| matches!(name, "mcpu" | "mattr" | "march"))
        && !flags.has(|name| name == "mtriple");
    let host = || format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    needs_one.then(|| default_triple(about, flags).unwrap_or_else(host))
}

fn read_target(probe: &mut Probe, run: &Run, about: &str, invocation: &Invocation) {
    if probe.toolchain.is_optimizer() {
        if let Ok(module) = Module::parse(String::from_utf8_lossy(&run.stdout)) {
            probe.byte_order = module.byte_order();
            probe.triple = module.triple().map(str::to_owned);
        }
        if let Some(implied) = &invocation.implied_triple {
            probe.triple = Some(implied.clone());
        }
        probe.target = probe.triple.as_deref().and_then(Target::of_triple);
        return;
    }
    if probe.triple.is_none() {
        probe.triple = default_triple(about, &invocation.flags);
    }
    let object = Object::read(run.stdout.clone(), probe.triple.as_deref().unwrap_or(""));
    probe.target = object.ok().map(|object| object.target());
    let is_big_endian_elf = run.stdout.starts_with(b"\x7fELF") && run.stdout.get(5) == Some(&2);
    if is_big_endian_elf {
        probe.byte_order = ByteOrder::Big;
    }
}
