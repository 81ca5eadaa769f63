//! AVX2 against NEON: every lane that the source defines must come out the same on both.

use laneproof_cases::Case;
use laneproof_findings::Failure;
use laneproof_ir::{Lane, Op};
use laneproof_lower::{Budget, Target};
use laneproof_oracle::{Flaw, evaluate};
use laneproof_pipeline::{Coverage, Error, Judgement, Phase, Settings, Subject, settle};

use crate::lowering::{Lowering, Ready};

pub(crate) struct BothTargets([Lowering; 2]);

impl BothTargets {
    pub(crate) fn start(settings: &Settings) -> Result<Box<dyn Subject>, Error> {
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
    ) -> Result<Vec<Judgement>, Error> {
        let [avx2, neon] = &mut self.0;
        let mut prepare = |&case| {
            Ok([
                avx2.prepare(case, Budget::Quick, coverage)?,
                neon.prepare(case, Budget::Quick, coverage)?,
            ])
        };
        let open: Vec<Result<_, Judgement>> = cases.iter().map(&mut prepare).collect();
        let side = |index: usize| Vec::from_iter(open.iter().flatten().map(|pair| &pair[index]));
        let outcomes =
            avx2.execute(&side(0), coverage)?.into_iter().zip(neon.execute(&side(1), coverage)?);
        let judgements = (open.iter().flatten().zip(outcomes))
            .map(|([first, second], (x86, arm))| {
                let both = x86.best().frames().zip(arm.best().frames());
                let differs = both.and_then(|(x86, arm)| difference(first, second, [x86, arm]));
                // That they agree says nothing of a store, or of a lane that the source leaves open.
                differs.map_or_else(
                    || avx2.judgement(first, &x86).and(neon.judgement(second, &arm)),
                    Judgement::from,
                )
            })
            .collect();
        Ok(settle(open, judgements))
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
            return Some(Failure {
                output,
                ..trials.failure(Flaw::WrongValue, index, what, false)
            });
        }
    }
    None
}
