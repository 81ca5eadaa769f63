//! Real releases read what is generated, mutated and reduced.

use std::io::Write;
use std::process::{Command, Stdio};

use arbitrary::Unstructured;
use laneproof_cases::{Generator, Profile, reduce};
use laneproof_ir::{Pointers, Printer};

use crate::{every_feature, random_bytes, sample};

fn assert_read_by(release: u32, pointers: Pointers) {
    let mut aim = every_feature();
    aim.llvm_version = Some(release);
    let mut functions: Vec<_> = Profile::ALL.iter().flat_map(|&it| sample(it, &aim, 600)).collect();
    let generator = Generator::new(Profile::Optimizer, &aim).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for newest in sample(Profile::Optimizer, &every_feature(), 2000) {
        let bytes = random_bytes(&mut random);
        functions.push(generator.mutate(&newest, &mut Unstructured::new(&bytes)));
    }
    for function in sample(Profile::Optimizer, &aim, 30) {
        reduce(&function, &aim, &mut |candidates| {
            functions.extend_from_slice(candidates);
            None
        });
    }

    let mut module = Printer::new(pointers);
    for (index, function) in functions.iter().enumerate() {
        module.add_named(function, &format!("f{index}"));
    }
    let mut opt = Command::new(format!("opt-{release}"));
    opt.args(["-passes=verify", "-disable-output"]).stdin(Stdio::piped());
    let mut child = opt.spawn().expect("opt is installed");
    child.stdin.take().unwrap().write_all(module.to_string().as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
#[ignore = "needs opt-13"]
fn release_13_reads_everything() {
    assert_read_by(13, Pointers::Typed);
}

#[test]
#[ignore = "needs opt-22"]
fn release_22_reads_everything() {
    assert_read_by(22, Pointers::Opaque);
}
