use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use laneproof_harness::{Reasons, Row, Source, Tally, Verdict};
use laneproof_ir::{DataLayout, Definition, Module};
use laneproof_oracle::{Judgement, Options, Oracle};

use crate::inputs::ReadingC;
use crate::judged::MinJudged;
use crate::output::{Exit, emit, say};
use crate::rows::{Rows, UNPAIRED};
use crate::summary::{json_totals, totals};

/// Later releases take a missing layout from the triple.
const LAST_TO_IGNORE_TRIPLES: u32 = 17;

/// Does each function of AFTER refine its namesake? With one file: @srcX against @tgtX
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof verify plain.c fast.c -I include --cflags=-mavx2
  opt-22 -S -passes=vector-combine before.ll | laneproof verify before.ll -")]
pub(crate) struct Verify {
    /// The source functions
    before: PathBuf,
    /// The functions that must refine them; - is standard input
    after: Option<PathBuf>,
    /// Let arguments be undef as well as poison
    #[arg(long)]
    undef_inputs: bool,
    /// Whose rule for undef mask lanes applies: undef up to 16, poison from 17 [default: the current]
    #[arg(long, value_name = "N")]
    llvm_version: Option<u32>,
    /// Judge scalable vectors at these lengths [default: the three shortest that a function allows]
    #[arg(long, value_name = "BITS", value_delimiter = ',', value_parser = crate::inputs::vector_bits)]
    vector_bits: Vec<u32>,
    #[command(flatten)]
    c: ReadingC,
    #[command(flatten)]
    min_judged: MinJudged,
    /// Show every verdict
    #[arg(long, short)]
    verbose: bool,
}

/// One side of the comparison: a file, and what its functions' names start with.
#[derive(Clone, Copy)]
struct Side<'a> {
    source: &'a Source,
    prefix: &'a str,
}

impl<'a> Side<'a> {
    fn definitions(self) -> impl Iterator<Item = &'a Definition> {
        let all = self.source.definitions().iter();
        all.filter(move |definition| definition.name().starts_with(self.prefix))
    }

    fn is(self, other: Self) -> bool {
        std::ptr::eq(self.source, other.source) && self.prefix == other.prefix
    }

    /// Whether a function of this side is only there for its callers, which are judged with it.
    fn is_helper(self, other: Self, definition: &Definition) -> bool {
        let is_shared = |twin: &Definition| {
            let nodes = |it: &Definition| it.body().ok().map(|it| it.nodes.clone());
            self.source.module.text_of(definition) == other.source.module.text_of(twin)
                || nodes(definition).is_some_and(|own| Some(own) == nodes(twin))
        };
        self.source.is_called(definition)
            && (definition.is_internal()
                || other.counterpart(self, definition).is_ok_and(is_shared))
    }

    /// The counterpart on this side of a function of `other`.
    fn counterpart(self, other: Self, definition: &Definition) -> Result<&'a Definition, String> {
        let name = [self.prefix, &definition.name()[other.prefix.len()..]].concat();
        let missing = || format!("{UNPAIRED}: {} does not define @{name}", self.source.name);
        self.source.module.definition(&name).ok_or_else(missing)
    }
}

impl Verify {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let started = Instant::now();
        let flags = self.c.flags()?;
        let first = Source::read_with(&self.before, &flags)?;
        let second = self.after.as_deref().map(|it| Source::read_with(it, &flags)).transpose()?;
        let [before, after] = match &second {
            Some(second) => [(&first, ""), (second, "")],
            None => [(&first, "src"), (&first, "tgt")],
        }
        .map(|(source, prefix)| Side { source, prefix });

        let layout = self.layout([before, after].map(|side| &side.source.module));
        let mut options = Options::default();
        (options.undef_inputs, options.llvm_version) = (self.undef_inputs, self.llvm_version);
        options.defined_inputs = first.is_c();
        let triple = after.source.module.triple().or(before.source.module.triple());
        options.vscales = laneproof_harness::vscales(
            triple.and_then(laneproof_exec::Target::of_triple),
            &(0..=u32::MAX),
            &self.vector_bits,
        );
        let intrinsics = laneproof_harness::intrinsics(None, &Default::default());
        let mut oracle = Oracle::new(options).with_intrinsics(intrinsics);
        let (mut rows, mut tally) = (Rows::new(json, self.verbose, 1), Tally::default());
        let mut reasons = Reasons::default();
        let mut report = |side: Side, definition: &Definition, verdict: Result<Verdict, String>| {
            let verdict = &verdict.unwrap_or_else(Verdict::Unsupported);
            let (file, line, function) =
                (&side.source.name, side.source.line_of(definition), definition.name());
            rows.add(Row {
                file,
                line,
                run_line: None,
                function,
                subject: "verify",
                verdict,
                fingerprint: None,
                is_helper: side.is_helper(if side.is(before) { after } else { before }, definition),
            });
            tally.add(verdict);
            if let Verdict::Unsupported(reason) = verdict {
                // Missing functions are counted together, whatever their names.
                reasons.add(if reason.starts_with(UNPAIRED) { UNPAIRED } else { reason }, 1);
            }
        };
        for source in before.definitions() {
            let target = after.counterpart(before, source);
            report(
                before,
                source,
                target.and_then(|target| {
                    judge(&mut oracle, layout.as_ref(), [(before, source), (after, target)])
                }),
            );
        }
        for target in after.definitions() {
            if let Err(reason) = before.counterpart(after, target) {
                report(after, target, Err(reason));
            }
        }
        rows.finish(0);

        let findings = tally.failed as usize;
        match json {
            true => emit(
                &serde_json::json!({ "summary": json_totals(tally, &reasons, findings, started.elapsed()) }),
            ),
            false => say(totals(tally, findings, started.elapsed())),
        }
        let is_one_file = second.is_none();
        // Freeing every function one by one would take a tenth of the run.
        std::mem::forget((first, second));
        ensure!(tally.cases() > 0 || !is_one_file, "one file needs pairs named @srcX and @tgtX");
        if findings > 0 {
            return Ok(Exit::Finding);
        }
        self.min_judged.require(&rows.share(0))?;
        Ok(Exit::Clean)
    }

    /// The layout in which a file that names none is read, unless the files' byte orders disagree.
    /// opt writes the layout that it worked in, which its input need not have named.
    fn layout(&self, [before, after]: [&Module; 2]) -> Option<DataLayout> {
        let arch = after.triple().or(before.triple()).and_then(|it| it.split('-').next());
        let takes_triple = self.llvm_version.is_none_or(|it| it > LAST_TO_IGNORE_TRIPLES);
        match [before, after].map(|module| module.has_layout().then(|| module.layout())) {
            [Some(one), Some(other)] => {
                (one.byte_order() == other.byte_order()).then(|| one.clone())
            }
            [None, None] if takes_triple && arch.is_some_and(is_big_endian) => {
                Some(DataLayout::parse("E"))
            }
            [one, other] => Some(one.or(other).cloned().unwrap_or_default()),
        }
    }
}

fn is_big_endian(arch: &str) -> bool {
    let families = ["powerpc", "ppc", "mips", "sparc", "s390", "systemz", "m68k", "lanai"];
    let is_little = arch.ends_with("le") || arch.ends_with("el");
    arch.contains("eb")
        || arch.ends_with("_be")
        || !is_little && families.iter().any(|it| arch.starts_with(it))
}

fn judge(
    oracle: &mut Oracle,
    layout: Option<&DataLayout>,
    pair @ [(_, source), _]: [(Side, &Definition); 2],
) -> Result<Verdict, String> {
    let layout = layout.ok_or("the files' layouts differ in byte order")?;
    let [before, after] = pair.map(|(side, definition)| {
        let module = &side.source.module;
        module.body_in(definition, if module.has_layout() { module.layout() } else { layout })
    });
    let before = before.map_err(|reason| reason.to_string())?;
    let judgement = oracle
        .check_refinement(&before, &*after.map_err(|reason| format!("{reason}, in the target"))?);
    let names =
        if let Judgement::Refuted(_) = judgement { source.param_names() } else { Vec::new() };
    Ok(Verdict::of(judgement, &names))
}
