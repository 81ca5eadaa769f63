use std::collections::HashSet;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::{Flags, Function, Op};

use crate::{corpus, every_feature, random_bytes, sample};

#[test]
fn mutants_are_valid_and_differ() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut seeds = corpus("known-bugs");
    seeds.extend(corpus("unreduced"));
    seeds.extend(sample(Profile::Optimizer, &every_feature(), 100));
    seeds.extend(sample(Profile::Backend, &every_feature(), 100));
    seeds.push(Function::new("empty"));
    for profile in [Profile::Optimizer, Profile::Backend, Profile::Lower] {
        let generator = Generator::new(profile, &every_feature()).unwrap();
        let mut unchanged = 0;
        for seed in &seeds {
            let mut function = seed.clone();
            for length in [0, 3, 384, 384, 384, 384, 384, 384, 384, 384] {
                let bytes = random_bytes(&mut random);
                let mutant = generator.mutate(&function, &mut Unstructured::new(&bytes[..length]));
                assert_eq!(mutant.verify_straight_line(), Ok(()), "from\n{function}");
                unchanged += usize::from(length > 3 && mutant == function);
                function = mutant;
            }
        }
        assert!(unchanged < seeds.len() / 4, "{profile:?}: {unchanged} unchanged");
    }
}

#[test]
fn mutants_reach_other_types_and_operations_that_the_release_reads() {
    let text = "define <4 x i8> @f(<4 x i32> range(i32 0, 9) %x, <4 x i32> %y) {
        %a = or disjoint <4 x i32> %x, %y
        %b = trunc nuw <4 x i32> %a to <4 x i8>
        ret <4 x i8> %b
    }";
    let (seed, mut aim) = (text.parse().unwrap(), Aim::default());
    aim.llvm_version = Some(14);
    let generator = Generator::new(Profile::Optimizer, &aim).unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    let (mut types, mut names) = (HashSet::new(), HashSet::new());
    for _ in 0..1000 {
        let mutant = generator.mutate(&seed, &mut Unstructured::new(&random_bytes(&mut random)));
        assert!(!mutant.to_string().contains("range"), "{mutant}");
        for node in mutant.instructions() {
            assert!(!node.flags.contains(Flags::DISJOINT), "{mutant}");
            assert!(node.flags.is_empty() || !matches!(node.op, Op::Cast(_)), "{mutant}");
            names.insert(node.op.name());
        }
        types.extend(mutant.result_types());
    }
    assert!(types.len() >= 8 && names.len() >= 30, "{types:?} {names:?}");
}
