//! The oracle against Alive2's verdicts on generated pairs.

use std::collections::HashMap;
use std::process::Command;

use laneproof_ir::{Function, Module};
use laneproof_oracle::{Effort, Judgement, Options, Oracle};

use crate::{corpus_file, corpus_path, module};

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
    let (mut differing, mut missed) = (0, Vec::<&str>::new());
    for (name, verdict) in texts[2].lines().skip(1).filter_map(|line| line.split_once('\t')) {
        differing += usize::from(verdict == "differs");
        match (verdict, oracle.refines(before[name], after[name])) {
            ("refines", Judgement::Proved) | ("differs", Judgement::Refuted(_)) => {}
            ("refines", Judgement::Tested(_)) if !name.starts_with("movement") => {}
            ("differs", Judgement::Tested(_)) => missed.push(name),
            (_, judgement) => panic!("{name} {verdict}, but was judged {judgement:?}"),
        }
    }
    assert_eq!((differing, missed), (614, Vec::new()));
}

#[test]
fn each_edge_gets_the_verdict_of_its_header() {
    let entries = Vec::from_iter(std::fs::read_dir(corpus_path("edges")).unwrap());
    assert_eq!(entries.len(), 37);
    for entry in entries {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let pair = module(&text);
        let [before, after] = ["src", "tgt"].map(|it| pair.definition(it).unwrap().body().unwrap());
        match (
            text.contains("; verdict: differs"),
            Oracle::default().check_refinement(before, after),
        ) {
            (true, Judgement::Refuted(_)) | (false, Judgement::Proved | Judgement::Tested(_)) => {}
            (_, judgement) => panic!("{text}\n{judgement:?}"),
        }
    }
}

#[test]
fn damaged_vector_loops_are_caught_and_sound_ones_run_in_full() {
    let [before, after] =
        ["before", "after"].map(|it| module(&corpus_file(&format!("loops/{it}.ll"))));
    let verdicts = corpus_file("loops/verdicts.tsv");
    assert_eq!(verdicts.lines().count(), 11);
    for (name, verdict) in verdicts.lines().skip(1).filter_map(|line| line.split_once('\t')) {
        let [before, after] =
            [&before, &after].map(|it| it.definition(name).unwrap().body().unwrap());
        match (verdict, Oracle::default().refines(before, after)) {
            ("differs", Judgement::Refuted(found)) => {
                assert!(found.to_string().contains("has a trip count of"), "{found}")
            }
            ("agrees", judgement) if judgement.is_full_pass() => {}
            (_, judgement) => panic!("{name} {verdict}, but was judged {judgement:?}"),
        }
    }
}

#[test]
#[ignore = "needs opt-13, opt-14, opt-15, opt-16, opt-19 and opt-22"]
fn known_miscompiles_of_opt_are_refuted_on_bad_releases_only() {
    let mut refuted = 0;
    for entry in std::fs::read_dir(corpus_path("known-bugs")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let header = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        let Some(flags) =
            header("; run: ").strip_prefix("opt ").filter(|_| header("; kind: ") != "hang")
        else {
            continue;
        };
        for (key, is_bad) in [("; bad: ", true), ("; good: ", false)] {
            for release in header(key).split(' ') {
                let mut options = Options::default();
                options.llvm_version = release.parse().ok();
                let output = Command::new(format!("opt-{release}"))
                    .arg("-S")
                    .args(flags.split(' '))
                    .arg(&path)
                    .output()
                    .unwrap();
                let after = String::from_utf8(output.stdout).unwrap().parse().unwrap();
                match Oracle::new(options).refines(&text.parse().unwrap(), &after) {
                    Judgement::Refuted(_) if is_bad => refuted += 1,
                    Judgement::Proved | Judgement::Tested(_) if !is_bad => {}
                    judgement => panic!("{} through opt {release}: {judgement:?}", path.display()),
                }
            }
        }
    }
    assert!(refuted >= 26);
}

#[test]
fn each_wrong_needle_is_found_and_each_right_one_proved() {
    let entries = Vec::from_iter(std::fs::read_dir(corpus_path("needles")).unwrap());
    let mut exhaustive = Options::default();
    exhaustive.effort = Effort::Exhaustive;
    assert_eq!(entries.len(), 26);
    for entry in entries {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();

        let (pair, differs) = (module(&text), text.contains("; verdict: differs"));
        let [before, after] = ["src", "tgt"].map(|it| pair.definition(it).unwrap().body().unwrap());
        let options = if differs { Options::default() } else { exhaustive };
        match (differs, Oracle::new(options).check_refinement(before, after)) {
            (true, Judgement::Refuted(_)) | (false, Judgement::Proved) => {}
            (_, judgement) => panic!("{text}\n{judgement:?}"),
        }
    }
}
