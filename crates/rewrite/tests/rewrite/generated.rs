//! Generated functions through every pass, against the oracle.

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::{ByteOrder, Op, TargetIntrinsic};
use laneproof_oracle::Effort;
use laneproof_rewrite::{Pass, Rule};

use crate::{assert_refines, strict_oracle};

const BATCHES: u64 = 100;
const BATCH: usize = 100;

#[test]
fn passes_refine_generated_functions_and_every_rule_fires() {
    let mut oracle = strict_oracle(Effort::Quick);
    let (mut rng, mut bytes) = (fastrand::Rng::with_seed(1), [0; 512]);
    let mut idle: BTreeSet<_> =
        Pass::ALL.into_iter().flat_map(Pass::rules).map(Rule::name).collect();
    let mut aim = Aim::default();
    aim.features = TargetIntrinsic::ALL.iter().map(|row| row.feature.into()).collect();
    for profile in
        [Profile::Combine, Profile::Commute, Profile::Fold, Profile::Funnel, Profile::Optimizer]
    {
        let generator = Generator::new(profile, &aim).unwrap();
        for batch in (0..BATCHES).map(|seed| generator.varied(seed)) {
            for _ in 0..BATCH {
                rng.fill(&mut bytes);
                let mut function = batch.function(&mut Unstructured::new(&bytes));
                // The oracle declines some changes to the operands of float arithmetic.
                if function.nodes.iter().any(|node| matches!(node.op, Op::Float(_))) {
                    continue;
                }
                function.byte_order = if rng.bool() { ByteOrder::Little } else { ByteOrder::Big };
                for pass in Pass::ALL {
                    let after = pass.run(&function);
                    assert_refines(&mut oracle, &function, &after.function);
                    after.fired.iter().for_each(|(rule, _)| _ = idle.remove(rule.name()));
                }
            }
        }
    }
    assert_eq!(idle, BTreeSet::new());
}
