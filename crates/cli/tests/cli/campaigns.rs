//! `fuzz` and `sweep` on Laneproof's own subjects.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{Desk, Said};

fn reached(desk: &Desk, options: &str) -> Value {
    desk.run(0, &format!("fuzz --json {options}")).summary()["reached"].take()
}

#[test]
fn a_seed_gives_the_same_cases_on_any_number_of_threads() {
    let desk = Desk::new();
    let alone = reached(&desk, "--cases 7000 --seed 5 --jobs 1");
    assert_eq!(alone, reached(&desk, "--cases 7000 --seed 5 --jobs 3"));
    assert_ne!(alone, reached(&desk, "--cases 7000 --seed 6 --jobs 1"));
    assert!(desk.findings("findings").is_empty());
}

#[test]
fn shards_divide_a_seeds_cases() {
    let desk = Desk::new();
    let shuffles = |options: &str| {
        let reached = reached(&desk, &format!("--subject combine --seed 1 {options}"));
        reached["operations"]["shufflevector"].as_u64().unwrap()
    };
    let [first, second] = [1, 2].map(|it| shuffles(&format!("--cases 4096 --shard {it}/2")));
    assert_ne!(first, second);
    assert_eq!(first + second, shuffles("--cases 8192"));
}

#[test]
fn every_rule_and_instruction_fires() {
    let reached = reached(&Desk::new(), "--cases 150000 --seed 1");
    for table in ["rules", "instructions"] {
        let counts = reached[table].as_object().unwrap();
        let idle = Vec::from_iter(counts.iter().filter(|(_, count)| **count == 0));
        assert!(counts.len() > 50 && idle.is_empty(), "{idle:?}");
    }
}

#[test]
fn an_aim_is_kept_and_a_conflict_is_named() {
    let desk = Desk::new();
    let aim = "--types '<8 x i16>' --ops shufflevector --masks zip";
    let reached = reached(&desk, &format!("--cases 500 {aim}"));
    let keys = |table: &str| Vec::from_iter(reached[table].as_object().unwrap().keys().cloned());
    assert_eq!(keys("types"), ["<8 x i16>"]);
    assert_eq!(keys("operations"), ["shufflevector"]);
    desk.run(2, "fuzz --ops add --masks zip").says("masks need shufflevector");
    desk.run(2, "fuzz --subject warp --types i8").says("takes no types");
    desk.run(2, "fuzz --subject lower").says("no subject `lower`");
}

#[test]
fn a_corpus_is_mutated() {
    let desk = Desk::new();
    desk.write(
        "own.ll",
        "define <5 x i19> @f(<5 x i19> %a) {\n%b = add <5 x i19> %a, %a\nret <5 x i19> %b\n}",
    );
    let reached = reached(&desk, "--cases 400 --seed 1 --subject fold --corpus own.ll");
    assert!(reached["types"]["<5 x i19>"].as_u64() > Some(100));
}

#[test]
fn a_sweep_has_every_mask() {
    let summary = Desk::new().run(0, "sweep '<3 x i8>' --subject commute --json").summary();
    assert_eq!([&summary["cases"], &summary["proved"]], [7 * 7 * 7; 2]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn without_qemu_the_model_runs_and_the_summary_says_so() {
    let desk = Desk::new();
    let run = |status, options: &str| {
        let mut command = desk.command(&format!("fuzz --cases 50 --subject lower-neon {options}"));
        Said::by(command.env("PATH", ""), status)
    };
    run(0, "").says("lower-neon in the model only");
    run(2, "--require-execution").says("qemu-aarch64");
}

#[test]
fn ctrl_c_ends_with_a_summary() {
    let desk = Desk::new();
    let mut command = desk.command("fuzz --json --time forever --ops sub -- ./faulty-opt");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("\"fingerprint\""));
    Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap();
    assert!(lines.last().unwrap().unwrap().starts_with("{\"summary\""));
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
