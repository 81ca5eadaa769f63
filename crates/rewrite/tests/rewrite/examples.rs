//! The functions of `examples/`, each put through the rule that its name starts with.
//!
//! - `@rule` must become exactly `@rule.after`, and the oracle must accept that.
//! - `@rule.miss` must be left alone. `@rule.wrong`, if there is one, is what a careless rule would
//!   make of it, and the oracle must refuse that.

use laneproof_ir::{Function, Module};
use laneproof_oracle::{Effort, Judgement};
use laneproof_rewrite::{Pass, Rule};

use crate::{assert_refines, strict_oracle};

struct Example {
    rule: &'static Rule,
    before: Function,
    is_miss: bool,
    /// The `.after` or the `.wrong`.
    partner: Option<Function>,
}

fn examples() -> Vec<Example> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rewrite/examples");
    let mut examples = Vec::new();
    for file in std::fs::read_dir(folder).unwrap() {
        let module = Module::parse(std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        let function = |name: &str| Some(module.definition(name)?.function().unwrap().clone());
        for name in module.definitions().iter().map(|definition| definition.name()) {
            if name.ends_with(".after") || name.ends_with(".wrong") {
                continue;
            }
            let missed = name.strip_suffix(".miss");
            let partner = missed.map_or(format!("{name}.after"), |stem| format!("{stem}.wrong"));
            examples.push(Example {
                rule: Rule::named(name.split('.').next().unwrap()).expect(name),
                before: function(name).unwrap(),
                is_miss: missed.is_some(),
                partner: function(&partner),
            });
        }
    }
    examples
}

#[test]
fn every_rule_has_its_own_name_an_example_and_a_line_in_the_manual() {
    let examples = examples();
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rewrites.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let rules = Pass::ALL.into_iter().flat_map(Pass::rules).map(Rule::name);
    for name in rules.clone() {
        assert_eq!(rules.clone().filter(|&other| other == name).count(), 1, "{name}");
        assert!(examples.iter().any(|it| it.rule.name() == name && !it.is_miss), "{name}");
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn examples_are_rewritten_as_expected() {
    for Example { rule, before, partner, .. } in examples().into_iter().filter(|it| !it.is_miss) {
        let mut expected = partner.unwrap();
        expected.name = before.name.clone();
        let rewritten = rule.run(&before);
        assert_eq!(rewritten.function.to_string(), expected.to_string());
        assert_eq!(rewritten.function.verify_straight_line(), Ok(()));
        assert_eq!(rewritten.fired.to_string(), rule.name());
    }
}

#[test]
fn near_misses_are_left_alone() {
    for Example { rule, before, .. } in examples().into_iter().filter(|it| it.is_miss) {
        let rewritten = rule.run(&before);
        assert!(rewritten.fired.is_empty(), "{before}");
        assert_eq!(rewritten.function, before);
    }
}

#[test]
fn the_oracle_accepts_the_examples_and_what_every_pass_makes_of_them() {
    let mut oracle = strict_oracle(Effort::Thorough);
    for Example { rule, before, .. } in examples() {
        assert_refines(&mut oracle, &before, &rule.run(&before).function);
        for pass in Pass::ALL {
            assert_refines(&mut oracle, &before, &pass.run(&before).function);
        }
    }
}

#[test]
fn the_oracle_refuses_what_near_misses_must_not_become() {
    let mut oracle = strict_oracle(Effort::Thorough);
    let mut accepted = examples();
    accepted.retain(|Example { before, is_miss, partner, .. }| {
        let is_refused = |wrong| matches!(oracle.refines(before, wrong), Judgement::Refuted(_));
        *is_miss && !partner.as_ref().is_none_or(is_refused)
    });
    assert_eq!(accepted.iter().map(|it| &it.before.name).collect::<Vec<_>>(), [""; 0]);
}
