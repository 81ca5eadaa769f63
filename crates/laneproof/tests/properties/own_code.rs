//! Laneproof's own subjects, and the inputs that `corpus/` keeps for the fuzz targets.

use std::path::Path;

use laneproof::{Check, own};
use proptest::test_runner::{Config, RngSeed, TestRunner};

macro_rules! subjects {
    ($($(#[$attribute:meta])* $test:ident: $subject:literal, $cases:literal;)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $test() {
            Check::own($subject).proptest($cases);
        }
    )*};
}

// Without AVX2 or qemu the lowerings run in the instruction model.
subjects! {
    combine: "combine", 10_000;
    commute: "commute", 10_000;
    fold: "fold", 10_000;
    funnel: "funnel", 10_000;
    lower_avx2: "lower-avx2", 1000;
    lower_neon: "lower-neon", 1000;
    chain: "chain", 500;
    avx2_against_neon: "avx2-neon", 1000;
    warp: "warp", 1000;
    #[cfg(feature = "cranelift")]
    #[ignore = "needs AVX2 or qemu-x86_64"]
    cranelift: "cranelift-x86_64", 100;
}

fn for_any_bytes(cases: u32, property: impl Fn(&[u8])) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    };
    let bytes = proptest::collection::vec(proptest::num::u8::ANY, 0..200);
    let result = TestRunner::new(config).run(&bytes, |bytes| {
        property(&bytes);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn mask_algebra() {
    for_any_bytes(2000, |bytes| own::fuzz("mask", bytes));
}

#[test]
fn instruction_variants_and_warp_models() {
    for_any_bytes(1000, |bytes| ["funnel", "warp"].iter().for_each(|it| own::fuzz(it, bytes)));
}

#[test]
fn floats_loops_and_scalable_vectors() {
    for (target, cases) in [("floats", 1500), ("loops", 100), ("scalable", 500)] {
        for_any_bytes(cases, |bytes| own::fuzz(target, bytes));
    }
}

#[test]
fn no_input_refutes_a_proof_of_a_mutant() {
    for_any_bytes(2000, |bytes| own::fuzz("proofs", bytes));
}

#[test]
fn the_reader_takes_damaged_text() {
    for_any_bytes(3000, |bytes| {
        let source = &mut arbitrary::Unstructured::new(bytes);
        let (at, byte): (u16, u8) = source.arbitrary().unwrap();
        let mut text =
            source.arbitrary::<laneproof::AnyFunction>().unwrap().0.to_string().into_bytes();
        own::fuzz("reader", &text);
        let at = usize::from(at) % text.len();
        text[at] = byte;
        own::fuzz("reader", &text);
    });
}

#[test]
fn the_seeds_and_regression_inputs_pass() {
    let mut inputs = 0;
    for target in
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/seeds").read_dir().unwrap()
    {
        let target = target.unwrap();
        let name = target.file_name().into_string().unwrap();
        if name != "cranelift" || cfg!(feature = "cranelift") {
            for input in target.path().read_dir().unwrap() {
                own::fuzz(&name, &std::fs::read(input.unwrap().path()).unwrap());
                inputs += 1;
            }
        }
    }
    assert!(inputs > 50, "only {inputs} inputs");
}
