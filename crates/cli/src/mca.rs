//! Throughput estimates from `llvm-mca`.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use laneproof_compilers::Compiler;
use laneproof_lower::Target;

/// The reciprocal throughput of each sequence, on the CPU that `llc` was given. There is none
/// without an `llvm-mca` beside `llc` or on `PATH` that takes them all.
pub(crate) fn throughputs(
    llc: &Compiler,
    target: Target,
    sequences: &[&[String]],
) -> Option<Vec<f64>> {
    let (triple, usual_cpu, comment) = match target {
        Target::Avx2 => ("x86_64", "haswell", "#"),
        Target::Neon => ("aarch64", "neoverse-n1", "//"),
    };
    let words = Vec::from_iter(llc.command().iter().filter_map(|word| word.to_str()));
    let cpu = words.iter().find_map(|word| word.trim_start_matches('-').strip_prefix("mcpu="));

    // What leaves the function is the same on both sides, and an empty region is an error.
    let counts = |line: &&String| !line.starts_with("ret") && *line != "vzeroupper";
    let mut input = std::io::BufWriter::new(tempfile::tempfile().ok()?);
    for sequence in sequences.iter().filter(|sequence| sequence.iter().any(|it| counts(&it))) {
        writeln!(input, "{comment} LLVM-MCA-BEGIN").ok()?;
        sequence.iter().filter(counts).try_for_each(|line| writeln!(input, "{line}")).ok()?;
        writeln!(input, "{comment} LLVM-MCA-END").ok()?;
    }
    let mut input = input.into_inner().ok()?;

    let program = Path::new(words.first()?);
    let beside =
        program.with_file_name(program.file_name()?.to_str()?.replacen("llc", "llvm-mca", 1));
    let programs = [beside, "llvm-mca".into()].into_iter().filter(|mca| mca != program);
    let report = programs.into_iter().find_map(|mca| {
        input.rewind().ok()?;
        let output = Command::new(mca)
            .args([format!("-mtriple={triple}"), format!("-mcpu={}", cpu.unwrap_or(usual_cpu))])
            .args(["-iterations=1", "-instruction-info=false", "-resource-pressure=false"])
            .stdin(input.try_clone().ok()?)
            .output();
        output.ok().filter(|output| output.status.success())
    })?;

    let report = String::from_utf8_lossy(&report.stdout);
    let mut figures = report.lines().filter_map(|line| line.strip_prefix("Block RThroughput:"));
    let figure = |sequence: &&[String]| match sequence.iter().any(|it| counts(&it)) {
        true => figures.next()?.trim().parse().ok(),
        false => Some(0.0),
    };
    sequences.iter().map(figure).collect()
}
