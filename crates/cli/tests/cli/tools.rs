//! `mask`, `lower`, `warp`, `doctor` and `completions`.

use std::fs::{self, File};

use serde_json::Value;

use crate::support::{Desk, Said, WRONG, corpus};

#[test]
fn mask_prints_llvms_facts() {
    let (desk, facts) = (Desk::new(), corpus("mask-facts.jsonl"));
    let rows = Said::by(desk.command("mask - --json").stdin(File::open(&facts).unwrap()), 0).rows();
    let expected = fs::read_to_string(facts).unwrap();
    assert!(expected.lines().map(|line| line.parse::<Value>().unwrap()).eq(rows));
    desk.run(0, "mask 0,5,6,3").says("select").says("commuted: 4,1,2,7");
    desk.run(2, "mask 0,9").says("out of range");
}

#[test]
fn lower_takes_a_bare_mask_and_names_what_it_cannot_lower() {
    let desk = Desk::new();
    let blend = "lower --target avx2 --mask 0,5,6,3 --type '<4 x i64>'";
    desk.run(0, blend).says("vpblendd");
    desk.run(0, &format!("{blend} --emit c")).says("_mm256_blend_epi32");
    desk.run(0, &format!("{blend} --emit rust")).says("core::arch");
    let copy = |head: &str| format!("define {head}(<4 x i32> %a) {{\n  ret <4 x i32> %a\n}}\n");
    desk.write(
        "names.ll",
        ["win64cc <4 x i32> @w", "<4 x i32> @a.b", "<4 x i32> @a_b"].map(copy).concat(),
    );
    desk.run(0, "lower names.ll --target avx2 --emit c")
        .says("@w: unsupported")
        .says("@a_b: unsupported");
    desk.write("keyword.ll", ["<4 x i32> @int", "<4 x i32> @f_int"].map(copy).concat());
    for language in ["c", "rust"] {
        desk.run(0, &format!("lower keyword.ll --target avx2 --emit {language}"))
            .says("@f_int: unsupported: an earlier function has the name f_int");
    }
    desk.write("sub.ll", WRONG);
    desk.run(2, "lower sub.ll --target neon").says("@wrong: unsupported");
}

#[test]
fn warp_shows_the_lanes_and_the_noundef_trap() {
    let desk = Desk::new();
    let warp = |status, name: &str, options: &str| {
        desk.run(
            status,
            &format!("warp '{}' {options}", corpus(&format!("warp/broadcast_{name}.ll"))),
        )
    };
    for name in ["frozen", "maybe_undef"] {
        let row = warp(0, name, "--json").rows().remove(0);
        let lanes = row["outputs"][0]["lanes"].as_array().unwrap();
        assert!(lanes.len() == 32 && lanes.iter().all(|it| it["value"] == lanes[0]["value"]));
    }
    let row = warp(1, "noundef", "--json").rows().remove(0);
    assert_eq!(row["faults"][0]["lanes"], Value::from_iter(1..32));
    warp(1, "noundef", "").says("freeze").says("noundef");
    warp(2, "frozen", "--lanes 48").says("48");
    for width in [3, 64] {
        let c = (32 - width) << 8 | 31;
        let call =
            format!("%r = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 1, i32 {c})");
        desk.write("width.ll", format!("define i32 @k(i32 %x) {{\n{call}\nret i32 %r\n}}"));
        desk.run(2, "warp width.ll").says(&format!("a power of two from 1 to 32, not {width}"));
    }
}

#[test]
fn doctor_says_how_to_get_what_is_missing() {
    let desk = Desk::new();
    Said::by(desk.command("doctor").env("PATH", ""), 0).says("apt-get install llvm-22");
    desk.run(0, "completions bash").says("--require-execution");
}
