use std::collections::{BTreeSet, HashSet};

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, MaskFamily, Profile};
use laneproof_ir::{BinaryOp, Element, FloatOp, Function, Op, TargetIntrinsic, Type};

use crate::{assert_sound, every_feature, random_bytes, sample};

#[test]
fn random_bytes_give_sound_functions() {
    for &profile in Profile::ALL {
        sample(profile, &every_feature(), 10_000).iter().for_each(assert_sound);
    }
}

#[test]
fn short_and_extreme_bytes_give_sound_functions() {
    let mut random = fastrand::Rng::with_seed(1);
    for &profile in Profile::ALL {
        let whole = Generator::new(profile, &every_feature()).unwrap();
        for generator in [whole.varied(1), whole] {
            let check =
                |bytes: &[u8]| assert_sound(&generator.function(&mut Unstructured::new(bytes)));
            (0..=255).for_each(|byte| check(&[byte; 2000]));
            (0..1000).for_each(|length| check(&random_bytes(&mut random)[..length % 40]));
        }
    }
}

#[test]
fn fewer_bytes_give_smaller_functions_and_enough_are_enough() {
    for &profile in Profile::ALL {
        let generator = Generator::new(profile, &Aim::default()).unwrap();
        let mut random = fastrand::Rng::with_seed(2);
        let (mut sizes, mut exhausted) = ([0; 3], 0);
        for _ in 0..1000 {
            let bytes = random_bytes(&mut random);
            for (size, length) in sizes.iter_mut().zip([0, 8, bytes.len()]) {
                let mut source = Unstructured::new(&bytes[..length]);
                *size += generator.function(&mut source).instructions().count();
                exhausted += usize::from(length == bytes.len() && source.is_empty());
            }
        }
        assert!(
            sizes[0] == 1000 && sizes[0] < sizes[1] && sizes[1] < sizes[2],
            "{profile:?} {sizes:?}"
        );
        assert!(exhausted < 10, "{profile:?} ran out of bytes {exhausted} times");
    }
}

#[test]
fn every_operation_family_and_intrinsic_is_reached() {
    let mut functions = sample(Profile::Optimizer, &every_feature(), 30_000);
    functions.extend(sample(Profile::Backend, &every_feature(), 30_000));
    let ops = || functions.iter().flat_map(Function::instructions).map(|node| &node.op);
    let names: HashSet<_> = ops().map(Op::name).collect();
    let plain = "shufflevector insertelement extractelement bitcast freeze select icmp trunc zext sext \
                 abs bswap bitreverse ctpop ctlz cttz fshl fshr vector.reduce load store call";
    let wanted = (plain.split(' '))
        .chain(BinaryOp::ALL.iter().map(|op| op.name()))
        .chain(FloatOp::ALL.iter().map(|op| op.name()))
        .chain(TargetIntrinsic::ALL.iter().map(|row| Op::Target(row).name()));
    assert_eq!(wanted.filter(|name| !names.contains(name)).collect::<Vec<_>>(), [""; 0]);

    let family =
        |op: &Op| if let Op::Shuffle(mask) = op { Some(MaskFamily::of(mask)) } else { None };
    assert_eq!(Vec::from_iter(ops().filter_map(family).collect::<BTreeSet<_>>()), MaskFamily::ALL);
}

#[test]
fn the_lower_profile_makes_only_what_can_be_lowered() {
    let fills_registers = |ty: Type| {
        let lanes =
            ty.lanes() > 1 && ty.lanes().is_power_of_two() && (64..=1024).contains(&ty.bits());
        [8, 16, 32, 64].contains(&ty.lane_bits()) && (lanes || !ty.is_vector())
    };
    for function in sample(Profile::Lower, &every_feature(), 10_000) {
        assert_eq!(function.results.len(), 1);
        for node in &function.nodes {
            let constant = |index: usize| function.constant(node.operands[index]).is_some();
            let lowerable = match node.op {
                Op::Const(_) if node.ty.element() == Element::Int(1) => continue,
                Op::Param(_) | Op::Const(_) | Op::Shuffle(_) | Op::Bitcast | Op::Freeze => true,
                Op::Insert | Op::Extract => true,
                Op::Select => constant(0),
                Op::Funnel(_) => node.ty.is_vector(),
                _ => false,
            };
            assert!(lowerable && fills_registers(node.ty), "{function}");
        }
    }
}

#[test]
fn a_batch_for_a_back_end_has_few_signatures_in_both_forms() {
    let whole = Generator::new(Profile::Backend, &Aim::default()).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    for seed in 0..10 {
        let generator = whole.varied(seed);
        let signatures: HashSet<(Vec<Type>, Vec<Type>)> = (0..1000)
            .map(|_| generator.function(&mut Unstructured::new(&random_bytes(&mut random))))
            .map(|it| {
                (it.params().iter().map(|node| node.ty).collect(), it.result_types().collect())
            })
            .collect();
        assert!(signatures.len() <= 50, "{} signatures", signatures.len());
        let in_memory = signatures.iter().filter(|it| it.0.contains(&Type::POINTER)).count();
        assert!(0 < in_memory && in_memory < signatures.len());
    }
}

#[test]
fn every_variant_makes_each_operation_that_is_named() {
    let aim = Aim::default().ops("sub,mul,xor").unwrap();
    let whole = Generator::new(Profile::Optimizer, &aim).unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    for generator in (0..20).map(|seed| whole.varied(seed)) {
        let make = |_| generator.function(&mut Unstructured::new(&random_bytes(&mut random)));
        let functions = Vec::from_iter((0..100).map(make));
        for name in ["sub", "mul", "xor"] {
            let has = |it: &&Function| it.instructions().any(|node| node.op.name() == name);
            assert!(functions.iter().filter(has).count() >= 10, "{name}");
        }
    }
}

#[test]
fn a_variant_depends_on_its_seed_alone() {
    let whole = Generator::new(Profile::Backend, &Aim::default()).unwrap();
    let bytes = random_bytes(&mut fastrand::Rng::with_seed(4));
    let function = |generator: Generator| generator.function(&mut Unstructured::new(&bytes));
    assert_eq!(function(whole.varied(1)), function(whole.varied(2).varied(1)));
    assert_ne!(function(whole.varied(1)), function(whole.varied(2)));
}
