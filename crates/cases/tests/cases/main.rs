//! The generator, the mutator and the reducer, as their users see them.

mod aim;
mod explore;
mod general;
mod generator;
mod llvm;
mod masks;
mod mutate;
mod reduce;
mod reduce_general;
mod shapes;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::{Function, TargetIntrinsic};

/// An aim under which every target intrinsic may be used.
fn every_feature() -> Aim {
    let mut aim = Aim::default();
    aim.features = TargetIntrinsic::ALL.iter().map(|row| row.feature.to_owned()).collect();
    aim
}

/// An aim under which there are functions of every kind.
fn general() -> Aim {
    let mut aim = every_feature();
    (aim.general, aim.least_vscale, aim.slp_share, aim.loop_share) = (true, Some(1), 10, 10);
    aim.explicit_lengths = true;
    aim
}

fn random_bytes(random: &mut fastrand::Rng) -> [u8; Generator::ENOUGH_BYTES] {
    let mut bytes = [0; Generator::ENOUGH_BYTES];
    random.fill(&mut bytes);
    bytes
}

/// `count` functions, from a new variant of the generator every hundred.
fn sample(profile: Profile, aim: &Aim, count: usize) -> Vec<Function> {
    let whole = Generator::new(profile, aim).unwrap();
    let (mut generator, mut random) = (whole.clone(), fastrand::Rng::with_seed(7));
    let next = |index: usize| {
        if index % 100 == 99 {
            generator = whole.varied(index as u64);
        }
        generator.function(&mut Unstructured::new(&random_bytes(&mut random)))
    };
    (0..count).map(next).collect()
}

/// Panics unless `function` is straight-line code, has an instruction, and has no dead one.
fn assert_sound(function: &Function) {
    assert_verified(function);
    assert_eq!(function.verify_straight_line(), Ok(()), "{function}");
}

/// Panics unless `function` is valid, has an instruction, and has no dead one.
fn assert_verified(function: &Function) {
    if let Err(invalid) = function.verify() {
        panic!("{invalid}: {function:?}");
    }
    let mut tidied = function.clone();
    tidied.tidy();
    assert_eq!(&tidied, function, "dead code in\n{function}");
    assert!(function.instructions().next().is_some(), "no instruction in\n{function}");
}

/// The functions in a folder of the corpus.
fn corpus(folder: &str) -> Vec<Function> {
    let folder = format!("{}/../../corpus/{folder}", env!("CARGO_MANIFEST_DIR"));
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap().parse().unwrap()).collect()
}
