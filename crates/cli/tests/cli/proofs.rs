//! `--prove`, `--time` and `--seed`, and faults that few inputs show.

use crate::support::{Desk, corpus};

/// Equal, but by a property of 64-bit products that is past any budget.
const HARD: &str = "define i64 @src(i64 %a, i64 %b) {
  %n = or i64 %b, 1
  %q = udiv i64 %a, %n
  %p = mul i64 %q, %n
  %r = sub i64 %a, %p
  ret i64 %r
}
define i64 @tgt(i64 %a, i64 %b) {
  %n = or i64 %b, 1
  %r = urem i64 %a, %n
  ret i64 %r
}
";

const COUNT_DOWN: &str = "define i32 @src(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %loop, label %out
out:
  ret i32 %i
}
define i32 @tgt(i32 noundef %n) {
  ret i32 %n
}
";

#[test]
fn prove_accepts_nothing_but_proofs() {
    let desk = Desk::new();
    desk.write("loop.ll", COUNT_DOWN);
    desk.run(0, "verify loop.ll");
    desk.run(2, "verify --prove loop.ll")
        .says("no proof covers its loop")
        .says("1 of 1 function not proved");
    desk.run(0, &format!("verify --prove '{}'", corpus("needles/divide_2_refines.ll")));
    desk.run(1, &format!("verify --prove '{}'", corpus("needles/divide_2_differs.ll")));
}

#[test]
fn a_lane_past_the_budget_is_tested_and_says_so() {
    let desk = Desk::new();
    desk.write("hard.ll", HARD);
    let row = &desk.run(0, "verify --json hard.ll").rows()[0];
    assert_eq!([&row["verdict"], &row["obstacle"]], ["tested", "budget"]);
    assert!(row["inputs"].as_u64() > Some(100), "{row}");
}

#[test]
fn more_time_tries_more_inputs_and_a_seed_others() {
    let desk = Desk::new();
    desk.write("loop.ll", COUNT_DOWN);
    let inputs = |options: &str| {
        desk.run(0, &format!("verify --json loop.ll {options}")).rows()[0]["inputs"].as_u64()
    };
    assert!(inputs("--time 1ms") > inputs(""));

    let wrong = COUNT_DOWN.replace(
        "  ret i32 %n",
        "  %s = mul i32 %n, %n\n  %c = icmp eq i32 %n, 66179\n  %r = select i1 %c, i32 %s, i32 %n\n  ret i32 %r",
    );
    desk.write("wrong.ll", wrong);
    desk.run(1, "verify wrong.ll --seed 5").says("0x10283");
    desk.run(1, "verify wrong.ll --time 1h").says("0x10283");
}

#[test]
#[ignore = "needs opt-22"]
fn a_finding_keeps_the_seed_that_shows_it() {
    let desk = Desk::new();
    desk.write("f.ll", &COUNT_DOWN[..COUNT_DOWN.find("define i32 @tgt").unwrap()]);
    let wrong = "%l = lshr i32 %j, 16\\n %w = add i32 %i, %l\\n ret i32 %w";
    desk.install("bad", &format!("#!/bin/sh\nsed 's/ret i32 %i/{wrong}/' | opt-22 \"$@\"\n"));
    desk.run(1, "check f.ll --seed 7 --time 1h --no-reduce -- ./bad -passes=verify");
    let folder = &desk.findings("findings")[0];
    assert_eq!(desk.record(folder)["seed"], 7);
    desk.run(1, &format!("replay {folder} -- ./bad -passes=verify")).says("still fails");
}

#[test]
#[ignore = "needs opt-22"]
fn the_processor_that_opt_is_given_costs_no_proof() {
    let flags = "-passes=instcombine -mtriple=x86_64-linux-gnu -mcpu=haswell -mattr=+avx2";
    let said = Desk::new()
        .run(0, &format!("check '{}' --json -- opt-22 {flags}", corpus("needles/and_plus_or.ll")));
    assert_eq!(said.summary()["proved"], 2);
}

#[test]
#[ignore = "needs llc-22"]
fn a_magic_number_that_is_one_bit_short_is_caught_in_machine_code() {
    let desk = Desk::new();
    desk.write(
        "f.ll",
        "define i64 @f(i64 %x) {\n  %r = udiv i64 %x, 1000000011\n  ret i64 %r\n}\n",
    );
    desk.run(0, "check f.ll -- llc-22");
    let product = "%w = zext i64 %x to i128\\n %m = mul i128 %w, 9903520205344319941\\n \
                   %s = lshr i128 %m, 93\\n %r = trunc i128 %s to i64";
    desk.install("bad", &format!("#!/bin/sh\nsed 's/%r = udiv .*/{product}/' | llc-22 \"$@\"\n"));
    desk.run(1, "check f.ll --no-reduce -- ./bad").says("wrong-value");
}
