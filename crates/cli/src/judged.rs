//! Whether a run judged enough to be called clean.

use anyhow::{Result, ensure};
use laneproof_pipeline::Reasons;

use crate::output::counted;

/// A run that judged too little names this many reasons.
const MOST_REASONS: usize = 5;

#[derive(clap::Args)]
pub(crate) struct MinJudged {
    /// Exit 2 if a smaller share is judged; 0 asks for crashes and hangs only [default: 100% of
    /// given functions or findings, 80% of generated cases]
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_judged: Option<f64>,
}

fn percent(text: &str) -> Result<f64, String> {
    let number = text.strip_suffix('%');
    match number.unwrap_or(text).trim().parse::<f64>() {
        // A bare 0.95 is meant as a fraction, and would let almost anything pass.
        Ok(share @ 0.0..=100.0) if number.is_some() || share == 0.0 || share > 1.0 => Ok(share),
        _ => Err("expected a share from 0% to 100%, such as 95%".into()),
    }
}

/// What a run counts.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Function,
    Finding,
    /// A generated one. The generator cannot know what every subject takes.
    Case,
}

/// How much of a run was judged.
pub(crate) struct Share {
    pub(crate) unit: Unit,
    pub(crate) judged: u64,
    pub(crate) all: u64,
    /// How many of the others were checked for crashes and hangs.
    pub(crate) compiled: u64,
    /// Why the others were not judged.
    pub(crate) reasons: Reasons,
}

impl MinJudged {
    pub(crate) fn require(&self, share: &Share) -> Result<()> {
        let &Share { unit, judged, all, compiled, ref reasons } = share;
        let (noun, usual) = match unit {
            Unit::Function => ("function", 100.0),
            Unit::Finding => ("finding", 100.0),
            Unit::Case => ("case", 80.0),
        };
        let why = || {
            let commonest = reasons.commonest().into_iter().take(MOST_REASONS);
            String::from_iter(commonest.map(|(it, n)| format!("\n  {}: {it}", counted(n, noun))))
        };
        let least = self.min_judged.unwrap_or(usual);
        ensure!(judged + compiled > 0, "nothing could be judged{}", why());
        let reached = (judged as f64 * 1000.0 / all.max(1) as f64).floor() / 10.0;
        let (lower, meaning) = match (judged, reached.floor()) {
            (0, _) => ("0".into(), "asks for crashes and hangs only"),
            (_, percent @ 2.0..) => (format!("{percent}%"), "accepts this"),
            _ => ("0".into(), "accepts this"),
        };
        ensure!(
            judged as f64 * 100.0 >= least * all as f64,
            "judged {} of {} ({reached}%), and {least}% must be{}\n--min-judged {lower} {meaning}",
            indicatif::HumanCount(judged),
            counted(all, noun),
            why(),
        );
        Ok(())
    }
}
