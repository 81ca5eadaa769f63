use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use laneproof_compilers::Compiler;
use laneproof_ir::{Function, Op, Printer, Type};
use laneproof_lower::{Budget, Target, assembly_cost, assembly_functions, lower};
use laneproof_pipeline::Settings;
use serde::Serialize;
use serde_json::json;

use crate::output::{Exit, counted, emit, say, warn};
use crate::{inputs, mca};

/// A type with more masks than this is refused: that is six lanes, and an hour of llc.
const MOST_MASKS: u64 = 1_000_000;
const BATCH: usize = 2000;

/// Show a compiler's instructions and their cost beside ours, worst first; these are hints
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof compare shuffles.ll -- llc-22 -O2 -mcpu=haswell
  laneproof compare '<4 x i32>' -- llc-22 -O2 -mtriple=aarch64")]
pub(crate) struct Compare {
    /// .ll files or folders, or a vector type for all its masks
    #[arg(required = true, value_name = "FILE|TYPE")]
    inputs: Vec<PathBuf>,
    /// For a type: also the masks with poison lanes
    #[arg(long)]
    poison: bool,
    /// How many functions to show; the totals and --json have all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// llc with its flags, for x86-64 or AArch64
    #[arg(last = true, required = true, value_name = "LLC")]
    compiler: Vec<OsString>,
}

#[derive(Serialize)]
struct Sequence {
    cost: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    throughput: Option<f64>,
    instructions: Vec<String>,
}

#[derive(Serialize)]
struct Pair {
    function: String,
    compiler: Sequence,
    laneproof: Sequence,
}

impl Compare {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let mut settings = Settings::default();
        settings.timeout = Duration::from_secs(120);
        let llc = Compiler::new(&self.compiler, &settings)?;
        let target = match llc.target().filter(|_| llc.toolchain().is_back_end()) {
            Some(it) if it == laneproof_exec::Target::X86_64 => Target::Avx2,
            Some(it) if it == laneproof_exec::Target::AARCH64 => Target::Neon,
            _ => bail!("compare needs llc for x86-64 or little-endian AArch64"),
        };
        let mut pairs = Vec::new();
        for batch in self.functions()?.chunks(BATCH) {
            pairs.extend(compile_both(&llc, target, batch)?);
        }
        ensure!(!pairs.is_empty(), "nothing could be lowered");

        let mut sequences =
            Vec::from_iter(pairs.iter_mut().flat_map(|it| [&mut it.compiler, &mut it.laneproof]));
        let listings = Vec::from_iter(sequences.iter().map(|sequence| &sequence.instructions[..]));
        let throughputs = mca::throughputs(&llc, target, &listings).unwrap_or_default();
        sequences.iter_mut().zip(throughputs).for_each(|(it, figure)| it.throughput = Some(figure));

        pairs.sort_by_key(|pair| i64::from(pair.laneproof.cost) - i64::from(pair.compiler.cost));
        match json {
            true => pairs.iter().for_each(emit),
            false => pairs.iter().take(self.top).for_each(side_by_side),
        }
        print_totals(&pairs, json);
        Ok(Exit::Clean)
    }

    fn functions(&self) -> Result<Vec<Function>> {
        let mut functions = Vec::new();
        for input in &self.inputs {
            if let Some(ty) = input.to_str().filter(|text| text.starts_with('<')) {
                functions
                    .extend(self.masks_of(inputs::vector_type(ty).map_err(anyhow::Error::msg)?)?);
                continue;
            }
            let sources = inputs::sources(std::slice::from_ref(input))?;
            for definition in sources.iter().flat_map(|source| source.module.definitions()) {
                match definition.function() {
                    Ok(function) => functions.push(function.clone()),
                    Err(reason) => {
                        warn(format_args!("@{}: unsupported: {reason}", definition.name()))
                    }
                }
            }
        }
        Ok(functions)
    }

    fn masks_of(&self, ty: Type) -> Result<Vec<Function>> {
        let masks = laneproof_cases::every_mask(ty)?;
        ensure!(
            masks.count() <= MOST_MASKS,
            "{ty} has {} masks; the limit is {MOST_MASKS}",
            masks.count()
        );
        let named = |mut function: Function| {
            let Op::Shuffle(mask) = &function[function.results[0]].op else { return None };
            let is_wanted = self.poison || mask.picks().iter().all(|pick| !pick.is_poison());
            function.name = format!("mask_{mask}").replace(',', "_").replace("-1", "u").into();
            is_wanted.then_some(function)
        };
        Ok((0..masks.count()).filter_map(|index| named(masks.nth(index)?)).collect())
    }
}

fn compile_both(llc: &Compiler, target: Target, functions: &[Function]) -> Result<Vec<Pair>> {
    let (mut printer, mut ours) = (Printer::new(llc.pointers()), Vec::new());
    for function in functions {
        match lower(function, target, Budget::Full) {
            Ok(lowered) => {
                printer.add_named(function, &format!("f{}", ours.len()));
                let laneproof = Sequence {
                    cost: lowered.cost(),
                    throughput: None,
                    instructions: lowered.listing(),
                };
                ours.push((function.name.to_string(), laneproof));
            }
            Err(reason) => warn(format_args!("@{}: unsupported: {reason}", function.name)),
        }
    }
    let assembly = llc.output_text(&printer.to_string())?;
    let assembly =
        assembly.context("llc fails on these functions; `laneproof check` names which")?;
    let theirs =
        assembly_functions(&assembly, target).into_iter().map(|it| (it.name, it.instructions));
    let mut theirs: HashMap<_, _> = theirs.collect();
    let pair = |(index, (function, laneproof))| {
        let instructions =
            theirs.remove(&format!("f{index}")).context("llc left a function out")?;
        let cost = assembly_cost(&instructions.join("\n"), target);
        Ok(Pair {
            function,
            compiler: Sequence { cost, throughput: None, instructions },
            laneproof,
        })
    };
    ours.into_iter().enumerate().map(pair).collect()
}

fn side_by_side(pair: &Pair) {
    let column = |name: &str, sequence: &Sequence| {
        let throughput =
            sequence.throughput.map(|it| format!(", {it:.1} cycles")).unwrap_or_default();
        let lines = sequence.instructions.iter().map(|line| line.replace('\t', " "));
        Vec::from_iter(
            [format!("{name}: cost {}{throughput}", sequence.cost)].into_iter().chain(lines),
        )
    };
    let (left, right) = (column("llc", &pair.compiler), column("laneproof", &pair.laneproof));
    let width = left.iter().map(String::len).max().unwrap_or(0);
    say(format_args!("@{}", pair.function));
    for index in 0..left.len().max(right.len()) {
        let [left, right] =
            [&left, &right].map(|column| column.get(index).map_or("", String::as_str));
        say(format!("  {left:width$}  | {right}").trim_end());
    }
    say("");
}

fn print_totals(pairs: &[Pair], json: bool) {
    let sides: [fn(&Pair) -> &Sequence; 2] = [|pair| &pair.compiler, |pair| &pair.laneproof];
    let [theirs, ours] = sides.map(|side| pairs.iter().map(|pair| side(pair).cost).sum::<u32>());
    let cycles =
        sides.map(|side| pairs.iter().map(|pair| side(pair).throughput).sum::<Option<f64>>());
    let cheaper = pairs.iter().filter(|pair| pair.laneproof.cost < pair.compiler.cost).count();
    let dearer = pairs.iter().filter(|pair| pair.laneproof.cost > pair.compiler.cost).count();
    if json {
        return emit(&json!({ "summary": {
            "functions": pairs.len(),
            "compiler": { "cost": theirs, "throughput": cycles[0] },
            "laneproof": { "cost": ours, "throughput": cycles[1] },
            "cheaper": cheaper,
            "dearer": dearer,
        }}));
    }
    let (functions, ratio) =
        (counted(pairs.len(), "function"), f64::from(ours) / f64::from(theirs.max(1)));
    say(format_args!("{functions}: llc costs {theirs}, Laneproof {ours} ({ratio:.3} of llc)"));
    say(format_args!("Laneproof is cheaper on {cheaper} and dearer on {dearer}"));
    match cycles {
        [Some(theirs), Some(ours)] => {
            say(format_args!(
                "reciprocal throughput by llvm-mca: llc {theirs:.1}, Laneproof {ours:.1}"
            ));
        }
        _ => say("no throughput: llvm-mca is missing, or does not take these instructions"),
    }
}
