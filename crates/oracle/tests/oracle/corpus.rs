//! The oracle against Alive2's verdicts on generated pairs.

use std::collections::HashMap;

use laneproof_ir::{Function, Module};
use laneproof_oracle::{Judgement, Options, Oracle};

use crate::{corpus_file, module};

fn by_name(module: &Module) -> HashMap<&str, &Function> {
    module.definitions().iter().map(|it| (it.name(), it.function().unwrap())).collect()
}

#[test]
fn agrees_with_alive2() {
    let texts = ["before.ll", "after.ll", "verdicts.tsv"]
        .map(|name| corpus_file(&format!("refinement/{name}")));
    let modules = [module(&texts[0]), module(&texts[1])];
    let [before, after] = modules.each_ref().map(by_name);
    let mut oracle = Oracle::new(Options::default());
    let (mut differing, mut missed) = (0, Vec::new());
    for (name, verdict) in texts[2].lines().skip(1).filter_map(|line| line.split_once('\t')) {
        differing += usize::from(verdict == "differs");
        match (verdict, oracle.refines(before[name], after[name])) {
            ("refines", Judgement::Proved) | ("differs", Judgement::Refuted(_)) => {}
            ("refines", Judgement::Tested) if !name.starts_with("movement") => {}
            ("differs", Judgement::Tested) => missed.push(name),
            (_, judgement) => panic!("{name} {verdict}, but was judged {judgement:?}"),
        }
    }
    assert!(differing > 600);
    assert!(missed.len() * 100 <= differing, "missed {missed:?}");
}
