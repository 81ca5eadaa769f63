//! AVX2 against NEON: every lane that the source defines must come out the same on both.

use laneproof_exec::Outcome;
use laneproof_ir::{Lane, Op};
use laneproof_lower::{Budget, Target};
use laneproof_oracle::evaluate;

use super::lowering::{Lowering, Ready};
use super::{Phase, Settings, Subject, settle};
use crate::case::Case;
use crate::{Coverage, Error, Failure, Kind, Verdict};

pub(super) struct BothTargets([Lowering; 2]);

impl BothTargets {
    pub(super) fn start(settings: &Settings) -> Result<Box<dyn Subject>, Error> {
        let [avx2, neon] = Target::ALL.map(|target| Lowering::new(target, settings));
        Ok(Box::new(Self([avx2?, neon?])))
    }
}

impl Subject for BothTargets {
    fn name(&self) -> &str {
        "avx2-neon"
    }

    fn judge(
        &mut self,
        cases: &[Case],
        _: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let [avx2, neon] = &mut self.0;
        let mut prepare = |&case| {
            Ok([
                avx2.prepare(case, Budget::Quick, coverage)?,
                neon.prepare(case, Budget::Quick, coverage)?,
            ])
        };
        let open: Vec<Result<_, Verdict>> = cases.iter().map(&mut prepare).collect();
        let side = |index: usize| Vec::from_iter(open.iter().flatten().map(|pair| &pair[index]));
        let outcomes =
            avx2.execute(&side(0), coverage)?.into_iter().zip(neon.execute(&side(1), coverage)?);
        let verdicts = (open.iter().flatten().zip(outcomes))
            .map(|([first, second], (x86, arm))| {
                let both = frames(first, &x86).zip(frames(second, &arm));
                let differs = both.and_then(|(x86, arm)| difference(first, second, [x86, arm]));
                // That they agree says nothing of a store, or of a lane that the source leaves open.
                differs.map_or_else(
                    || avx2.verdict(first, x86).and(neon.verdict(second, arm)),
                    Verdict::from,
                )
            })
            .collect();
        Ok(settle(open, verdicts))
    }
}

/// The frames after a run, unless it trapped.
fn frames<'a>(ready: &'a Ready, outcome: &'a Option<Outcome>) -> Option<&'a [u8]> {
    match outcome {
        None => Some(&ready.modelled),
        Some(outcome) => outcome.frames(),
    }
}

fn difference(avx2: &Ready, neon: &Ready, frames: [&[u8]; 2]) -> Option<Failure> {
    let (trials, frame) = (&avx2.trials, avx2.trials.frame());
    // A frozen lane is any value, which the targets may choose differently. Without the freeze it is
    // seen to be undefined.
    let mut unfrozen = trials.function().clone();
    for node in unfrozen.nodes.iter_mut().filter(|node| node.op == Op::Freeze) {
        node.op = Op::Bitcast;
    }
    for (index, trial) in trials.trials().iter().enumerate() {
        let [x86, arm] = frames.map(|frames| frame.observe(&frames[index * frame.bytes()..]));
        let Some((x86, arm)) = x86.zip(arm).filter(|(x86, arm)| x86 != arm) else { continue };
        let Ok(source) = evaluate(&unfrozen, trial.arguments()) else { continue };
        let (x86, arm) = (x86.results.concat(), arm.results.concat());
        let differs =
            |(lane, source): (usize, Lane)| source.bits().is_some() && x86[lane] != arm[lane];
        if let Some(lane) = source.results.concat().into_iter().enumerate().position(differs) {
            let what =
                format!("lane {lane} is {:#x} on AVX2 and {:#x} on NEON", x86[lane], arm[lane]);
            let output = Some(("asm", avx2.lowered.assembly() + &neon.lowered.assembly()));
            return Some(Failure { output, ..trials.failure(Kind::WrongValue, index, &what) });
        }
    }
    None
}
