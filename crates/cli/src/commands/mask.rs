use std::io::Read;

use anyhow::{Context, Result, bail};
use laneproof_cases::MaskFamily;
use laneproof_ir::{Mask, Pick};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::output::{Exit, emit, say};

/// The drawing of a longer mask has no grid.
const MOST_DRAWN: usize = 32;

/// Draw a mask and name its kinds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof mask 0,5,6,3
  laneproof mask 2,poison --source-lanes 4
  laneproof mask - --json < rows.jsonl")]
pub(crate) struct Masks {
    /// Indices separated by commas, with -1 or poison for a poison lane; - reads JSON rows with
    /// `source_lanes` and `mask` from standard input
    #[arg(allow_hyphen_values = true)]
    mask: String,
    /// The length of each operand [default: the mask's]
    #[arg(long, value_name = "N")]
    source_lanes: Option<usize>,
}

#[derive(Deserialize)]
struct Row {
    source_lanes: Option<usize>,
    mask: Vec<i64>,
}

impl Masks {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let show = if json { print_row } else { draw };
        if self.mask != "-" {
            show(&Mask::parse(&self.mask, self.source_lanes)?);
            return Ok(Exit::Clean);
        }
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes).context("standard input")?;
        for (number, line) in (1..).zip(laneproof_findings::decode(&bytes).lines()) {
            let mask = self.read_row(line);
            mask.with_context(|| format!("standard input, line {number}"))?.inspect(show);
        }
        Ok(Exit::Clean)
    }

    fn read_row(&self, line: &str) -> Result<Option<Mask>> {
        let line = line.trim();
        if line.is_empty() {
            return Ok(None);
        }
        let row: Row = serde_json::from_str(line)?;
        let pick = |&index: &i64| match usize::try_from(index) {
            Ok(index) => Ok(Pick::lane(index)),
            Err(_) if index == -1 => Ok(Pick::POISON),
            Err(_) => bail!("mask index {index} is out of range: only -1 stands for poison"),
        };
        let source_lanes = row.source_lanes.or(self.source_lanes).unwrap_or(row.mask.len());
        Ok(Some(Mask::new(source_lanes, row.mask.iter().map(pick).collect::<Result<_>>()?)?))
    }
}

fn print_row(mask: &Mask) {
    let indices = |mask: &Mask| -> Value {
        mask.picks().iter().map(|pick| pick.index().map_or(-1, |index| index as i64)).collect()
    };
    let facts = mask.facts().into_iter();
    let facts =
        facts.map(|fact| (fact.name.into(), fact.value.to_string().parse().unwrap_or_default()));
    emit(&json!({
        "source_lanes": mask.source_lanes(),
        "mask": indices(mask),
        "commuted": indices(&mask.commuted()),
        "facts": Map::from_iter(facts),
    }));
}

/// A row for each result lane, with a mark under the source lane that it takes.
fn draw(mask: &Mask) {
    let lanes = mask.source_lanes();
    let source =
        |index: usize| format!("{}{}", if index < lanes { 'a' } else { 'b' }, index % lanes);
    let row = |cell: &dyn Fn(usize) -> String| -> String {
        let width = source(lanes - 1).len();
        let gap = |index| if index == lanes { "   " } else { " " };
        (0..2 * lanes).map(|index| format!("{}{:>width$}", gap(index), cell(index))).collect()
    };
    let has_grid = lanes <= MOST_DRAWN;
    if has_grid {
        say(format_args!("    {}", row(&source)));
    }
    for (lane, pick) in mask.picks().iter().enumerate() {
        let mark = |index| if pick.index() == Some(index) { "x" } else { "." }.to_owned();
        let grid = if has_grid { row(&mark) } else { String::new() };
        say(format_args!("{lane:>4}{grid}   {}", pick.index().map_or("poison".into(), source)));
    }
    let facts = mask.facts().into_iter().map(|fact| match fact.value.to_string().as_str() {
        "true" => fact.name.to_owned(),
        value => format!("{} {value}", fact.name),
    });
    let facts = Vec::from_iter(facts).join(", ");
    say(format_args!("kinds: {}", if facts.is_empty() { "none" } else { &facts }));
    say(format_args!("family: {}\ncommuted: {}", MaskFamily::of(mask).name(), mask.commuted()));
}
