//! No new bug hides behind a known or an old one.

use crate::support::{CRASHES, Desk, WRONG, corpus};

/// Faults of an opt, as `sed` scripts, each with an instruction on which it shows. `T` is the type of
/// the operands, and the last is that of the result.
type Fault = (&'static str, &'static str, &'static str, &'static str);

const V4: &str = "<4 x i32>";
const KNOWN: [Fault; 7] = [
    ("s/= sub <4 x i32>/= add <4 x i32>/", "sub T %a, %b", V4, V4),
    (r"s/= xor \(i8 %[a-z0-9]*, %\)/= or \1/", "xor T %a, %b", "i8", "i8"),
    (r"s/= shl \(i16 %[a-z0-9]*, 1\)$/= lshr \1/", "shl T %a, 1", "i16", "i16"),
    ("s/icmp slt <4 x i32>/icmp ult <4 x i32>/", "icmp slt T %a, %b", V4, "<4 x i1>"),
    ("s/llvm.fshl.v4i32/llvm.fshr.v4i32/", "call T @llvm.fshl.v4i32(T %a, T %b, T %b)", V4, V4),
    ("s/= sext <4 x i8>/= zext <4 x i8>/", "sext T %a to <4 x i16>", "<4 x i8>", "<4 x i16>"),
    ("s/= fsub <4 x float>/= fadd <4 x float>/", "fsub T %a, %b", "<4 x float>", "<4 x float>"),
];

/// Each is one step from a known one: in its lanes, its width, a flag, a constant or its operation.
const NEIGHBOURS: [Fault; 24] = [
    ("s/= sub <7 x i32>/= add <7 x i32>/", "sub T %a, %b", "<7 x i32>", "<7 x i32>"),
    ("s/= sub <32 x i32>/= add <32 x i32>/", "sub T %a, %b", "<32 x i32>", "<32 x i32>"),
    (r"s/= xor \(i8 %[a-z0-9]*, -1\)$/= and \1/", "xor T %a, -1", "i8", "i8"),
    (r"s/= shl \(i16 %[a-z0-9]*, 0\)$/= and \1/", "shl T %a, 0", "i16", "i16"),
    ("s/= sub <8 x i32>/= add <8 x i32>/", "sub T %a, %b", "<8 x i32>", "<8 x i32>"),
    ("s/= sub <16 x i32>/= xor <16 x i32>/", "sub T %a, %b", "<16 x i32>", "<16 x i32>"),
    ("s/= sub <2 x i32>/= add <2 x i32>/", "sub T %a, %b", "<2 x i32>", "<2 x i32>"),
    ("s/= sub <4 x i64>/= add <4 x i64>/", "sub T %a, %b", "<4 x i64>", "<4 x i64>"),
    ("s/= sub <4 x i16>/= add <4 x i16>/", "sub T %a, %b", "<4 x i16>", "<4 x i16>"),
    ("s/= sub <8 x i16>/= add <8 x i16>/", "sub T %a, %b", "<8 x i16>", "<8 x i16>"),
    ("s/= sub nsw <4 x i32>/= mul <4 x i32>/", "sub nsw T %a, %b", V4, V4),
    ("s/= add <4 x i32> \\(.*\\), %b$/= or <4 x i32> \\1, %b/", "add T %a, %b", V4, V4),
    ("s/= xor i32/= or i32/", "xor T %a, %b", "i32", "i32"),
    ("s/= xor <8 x i8>/= and <8 x i8>/", "xor T %a, %b", "<8 x i8>", "<8 x i8>"),
    (r"s/= shl \(i16 %[a-z0-9]*, 3\)$/= lshr \1/", "shl T %a, 3", "i16", "i16"),
    (r"s/= shl \(i32 %[a-z0-9]*, 1\)$/= lshr \1/", "shl T %a, 1", "i32", "i32"),
    (r"s/= ashr \(i16 %[a-z0-9]*, 1\)$/= lshr \1/", "ashr T %a, 1", "i16", "i16"),
    ("s/icmp sle <4 x i32>/icmp ule <4 x i32>/", "icmp sle T %a, %b", V4, "<4 x i1>"),
    ("s/icmp slt <8 x i32>/icmp ult <8 x i32>/", "icmp slt T %a, %b", "<8 x i32>", "<8 x i1>"),
    (
        "s/llvm.fshl.v8i32/llvm.fshr.v8i32/",
        "call T @llvm.fshl.v8i32(T %a, T %b, T %b)",
        "<8 x i32>",
        "<8 x i32>",
    ),
    (
        "s/llvm.fshl.v4i64/llvm.fshr.v4i64/",
        "call T @llvm.fshl.v4i64(T %a, T %b, T %b)",
        "<4 x i64>",
        "<4 x i64>",
    ),
    ("s/= sext <8 x i8>/= zext <8 x i8>/", "sext T %a to <8 x i16>", "<8 x i8>", "<8 x i16>"),
    ("s/= fsub <4 x double>/= fadd <4 x double>/", "fsub T %a, %b", "<4 x double>", "<4 x double>"),
    ("s/= fsub <8 x float>/= fmul <8 x float>/", "fsub T %a, %b", "<8 x float>", "<8 x float>"),
];

/// A function with a fault's instruction, and with the first known one too if it `holds_known`.
fn function(name: &str, &(_, instruction, ty, result): &Fault, holds_known: bool) -> String {
    let (params, known) = match holds_known {
        true => (
            ", <4 x i32> %x, <4 x i32> %y, ptr %p",
            "%old = sub <4 x i32> %x, %y\nstore <4 x i32> %old, ptr %p\n",
        ),
        false => ("", ""),
    };
    let text = format!(
        "define {result} @{name}(T %a, T %b{params}) {{\n{known}%r = {instruction}\nret {result} %r\n}}\n"
    );
    text.replace('T', ty)
}

fn install_opt<'a>(desk: &Desk, name: &str, faults: impl Iterator<Item = &'a Fault>) {
    desk.write(format!("{name}.sed"), String::from_iter(faults.flat_map(|it| [it.0, "\n"])));
    desk.install(name, &desk.read("sound-opt").replace("\ncat", &format!("\nsed -f {name}.sed")));
    // A report would try each installed release.
    desk.shell("mkdir -p bin && ln -sf $(command -v sed) bin");
}

#[test]
fn a_near_neighbour_of_a_known_bug_fails_the_run() {
    let desk = Desk::new();
    let run = |status, words: &str| {
        crate::support::Said::by(desk.command(words).env("PATH", desk.path("bin")), status)
    };
    install_opt(&desk, "old-opt", KNOWN.iter());
    let all = |faults: &[Fault], holds_known| {
        String::from_iter(
            faults.iter().enumerate().map(|(at, it)| function(&format!("f{at}"), it, holds_known)),
        )
    };
    desk.write("known.ll", all(&KNOWN, false));
    run(1, "check known.ll --out old -- ./old-opt").says("7 findings");
    desk.write("known.txt", run(0, "report old --fingerprints").out);
    desk.write("all.ll", all(&NEIGHBOURS, true));
    run(0, "check known.ll all.ll --known known.txt -- ./old-opt");

    for (number, fault) in NEIGHBOURS.iter().enumerate() {
        install_opt(&desk, "new-opt", [fault].into_iter().chain(&KNOWN));
        desk.write("alone.ll", function("f", fault, false));
        desk.write("both.ll", function("f", fault, true));
        for (at, words) in [
            "alone.ll --known known.txt",
            "both.ll --known known.txt",
            "both.ll --baseline ./old-opt",
        ]
        .iter()
        .enumerate()
        {
            println!("{} in {words}", fault.0);
            run(1, &format!("check {words} --out new{number}-{at} -- ./new-opt"));
        }
    }
}

#[test]
fn a_campaign_whose_findings_are_all_known_passes() {
    let desk = Desk::new();
    let fuzz = "fuzz --cases 40 --seed 3 --ops sub,mul,xor,shufflevector --json";
    let first = desk.run(1, &format!("{fuzz} -- ./faulty-opt")).summary();
    desk.write("known.txt", desk.run(0, "report --fingerprints").out);
    for known in ["known.txt --out again --jobs 1", "findings --out once-more"] {
        let again = desk.run(0, &format!("{fuzz} --known {known} -- ./faulty-opt")).summary();
        assert_eq!([&again["known"], &again["failed"]], [&first["findings"], &first["failed"]]);
    }
}

#[test]
fn a_failure_that_there_is_no_time_to_reduce_is_not_excused() {
    let desk = Desk::new();
    let options = "--time 1ms --seed 1 --jobs 1 --ops sub --types i8,i16 --json";
    let summary = desk.run(1, &format!("fuzz {options} -- ./faulty-opt")).summary();
    let kept = desk.findings("findings/.unreduced").len();
    assert!(summary["unreduced"].as_u64() >= Some(kept as u64) && kept > 0, "{summary}");
    let one = &desk.findings("findings/.unreduced")[0];
    desk.run(1, &format!("check {one} --out later -- ./faulty-opt"));
}

#[test]
fn new_beats_known() {
    let desk = Desk::new();
    desk.find(WRONG, "out");
    desk.run(0, "check case.ll --known out -- ./faulty-opt");
    desk.run(1, "check case.ll --known out --baseline ./sound-opt -- ./faulty-opt").says("(new)");
}

#[test]
fn a_bug_that_returns_is_not_known() {
    let desk = Desk::new();
    desk.find(WRONG, "out");
    desk.shell("cp faulty-opt kept && cp sound-opt faulty-opt");
    desk.run(0, "replay out");
    desk.write("known.txt", desk.run(0, "report out --fingerprints").out);
    for known in ["known.txt", "out"] {
        desk.run(1, &format!("check case.ll --known {known} -- ./kept"));
    }
}

#[test]
fn crashes_without_words_of_their_own_are_told_apart_by_their_cases() {
    for end in ["kill -SEGV $$", "echo 'LLVM ERROR: Cannot select: t1: i8 = load' >&2; exit 134"] {
        let desk = Desk::new();
        let dies = format!(
            "module=$(cat)\ncase \"$module\" in *'= mul '* | *'= udiv '*) {end} ;; esac\necho \"$module\""
        );
        desk.install("dying-opt", &desk.read("sound-opt").replace("\ncat", &format!("\n{dies}")));
        desk.write("mul.ll", CRASHES);
        desk.write("div.ll", CRASHES.replace("mul", "udiv"));
        desk.run(1, "check mul.ll --out old -- ./dying-opt");
        desk.run(0, "check mul.ll --known old -- ./dying-opt");
        desk.run(1, "check div.ll --known old -- ./dying-opt");
    }
}

#[test]
#[ignore = "needs llc-22"]
fn an_old_entry_for_a_catch_all_message_excuses_nothing_and_says_so() {
    let desk = Desk::new();
    let message = "LLVM ERROR: Do not know how to promote this operator's operand!";
    desk.write("old.txt", format!("4221e36f0b8efe00 # llc: crash in `{message}`\n"));
    let llc = "llc-22 -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v";
    let case = corpus("found/rvv_vp_frem_crash.ll");
    desk.run(1, &format!("check '{case}' --no-reduce --known old.txt -- {llc}"))
        .says("is an earlier release's");
}

#[test]
fn one_assertion_s_words_in_two_places_are_two_crashes() {
    let desk = Desk::new();
    desk.install("other-opt", &desk.read("faulty-opt").replace("Mul.cpp:7", "Div.cpp:7"));
    desk.install("moved-opt", &desk.read("faulty-opt").replace("Mul.cpp:7", "Mul.cpp:90"));
    desk.find(CRASHES, "old");
    for (status, opt) in [(0, "moved-opt"), (1, "other-opt")] {
        desk.run(status, &format!("check case.ll --known old --out {opt}-1 -- ./{opt}"));
        desk.run(
            status,
            &format!("check case.ll --baseline ./faulty-opt --out {opt}-2 -- ./{opt}"),
        );
    }
}

#[test]
fn a_replay_gives_a_finding_the_neighbours_that_it_lacks() {
    let desk = Desk::new();
    install_opt(&desk, "old-opt", KNOWN.iter());
    install_opt(&desk, "new-opt", KNOWN.iter().chain(&NEIGHBOURS[..1]));
    desk.write("known.ll", function("f", &KNOWN[0], false));
    desk.write("new.ll", function("f", &NEIGHBOURS[0], false));
    desk.run(1, "check known.ll --out old -- ./old-opt");
    let [folder] = desk.findings("old").try_into().unwrap();
    let mut record = desk.record(&folder);
    let passed = record.as_object_mut().unwrap().remove("passed").unwrap();
    desk.write(format!("{folder}/finding.json"), record.to_string());
    desk.run(1, "replay old");
    assert_eq!(desk.record(&folder)["passed"], passed);
    desk.run(1, "check new.ll --known old -- ./new-opt");
}

#[test]
fn a_wrong_result_is_old_only_if_the_baseline_gives_the_same() {
    let desk = Desk::new();
    desk.write("case.ll", WRONG);
    let variant = |name: &str, edit: &str| {
        desk.install(name, &desk.read("faulty-opt").replace("/= add /", edit))
    };
    variant("other-opt", "/= or /");
    desk.run(1, "check case.ll --baseline ./faulty-opt -- ./other-opt").says("1 new");
    variant("swapped-opt", r"/= add /; s/= xor \(.*\) %d, %x/= xor \1 %x, %d/");
    desk.run(0, "check case.ll --baseline ./faulty-opt -- ./swapped-opt")
        .says("1 old; output changed for 1");
}

#[test]
#[ignore = "needs llc-22 and AVX2"]
fn the_known_funnel_shift_hides_no_other() {
    let desk = Desk::new();
    let [known, both, plain, wrong] =
        ["known_fshl.ll", "both_fshl.ll", "plain_fshl.ll", "llc-wrong-fshl"]
            .map(|it| corpus(&format!("gate/{it}")));
    let run = |status, words: String| desk.run(status, &format!("{words} -O2 -mcpu=haswell"));
    run(1, format!("check '{known}' -- llc-22"));
    desk.write("known.txt", desk.run(0, "report --fingerprints").out);
    run(0, format!("check '{both}' --known known.txt -- llc-22"));
    run(0, format!("check '{known}' --known known.txt -- '{wrong}'"));
    for options in [
        format!("'{plain}' --known known.txt"),
        format!("'{both}' --known known.txt"),
        format!("'{both}' --baseline llc-22"),
    ] {
        run(1, format!("check {options} -- '{wrong}'"));
    }

    // The code changes, and its wrong lane does not.
    desk.install("other-llc", "#!/bin/sh\nsed 's/%r = call/%r = tail call/; s/^  store/  store volatile/' | llc-22 \"$@\" -mattr=-avx2");
    run(0, format!("check '{both}' --no-reduce --baseline llc-22 -- ./other-llc"))
        .says("1 old; output changed for 1");
}

#[test]
#[ignore = "needs llc-19 and qemu-user"]
fn two_bugs_that_look_alike_are_two_findings() {
    let desk = Desk::new();
    let [table, xtn] =
        ["found/a64be_table_of_wide_lanes.ll", "known-bugs/a64be_even_lanes_xtn.ll"].map(corpus);
    let llc = "llc-19 -O2 -mtriple=aarch64_be-linux-gnu";
    desk.run(1, &format!("check '{table}' -- {llc}"));
    desk.write("known.txt", desk.run(0, "report --fingerprints").out);
    desk.run(1, &format!("check '{xtn}' --known known.txt -- {llc}"));
    assert_eq!(desk.findings("findings").len(), 2);

    // An earlier release gave both one fingerprint.
    let (folder, list) = (corpus("formats/1-a929d8a"), corpus("formats/1-a929d8a.txt"));
    desk.run(0, &format!("check '{table}' --known '{list}' --known '{folder}' -- {llc}"));
    desk.run(1, &format!("check '{xtn}' --known '{list}' --known '{folder}' -- {llc}"));
}

#[test]
#[ignore = "needs llc-22, opt-22, gcc-12, clang-22, qemu-user and AVX2"]
fn findings_and_lists_of_earlier_releases_replay_and_match() {
    let desk = Desk::new();
    desk.shell(&format!(
        "cp -r '{}' first && cp -r '{}' second",
        corpus("formats/1"),
        corpus("formats/1-a929d8a")
    ));
    let replayed =
        desk.run(1, "replay --json second first/opt-wrong-value-a419da85d9956ca3").rows();
    assert!(replayed.len() == 5 && replayed.iter().all(|row| row["fails"] == true), "{replayed:?}");
    desk.run(0, "replay first/combine-wrong-value-f99904431885c88d").says("passes");

    let list = corpus("formats/1-a929d8a.txt");
    let crash = format!(
        "'{}' -- llc-22 -O2 -mtriple=aarch64_be-linux-gnu",
        corpus("found/a64be_coalescer_crash.ll")
    );
    desk.run(0, &format!("check --no-reduce --known '{list}' {crash}")).says("(known)");
    let fshl = format!("'{}' -- llc-22 -O2 -mcpu=haswell", corpus("gate/known_fshl.ll"));
    desk.run(1, &format!("check --known '{list}' {fshl}"))
        .says("is an earlier release's")
        .says("--fingerprints");
    desk.write("upgraded.txt", desk.run(0, "report second --fingerprints").out);
    let rotate = format!("'{}' -- gcc-12 -O2", corpus("c/gcc_byte_rotate_wide_amount.c"));
    for case in [fshl, rotate] {
        assert_eq!(desk.run(0, &format!("check --known '{list}' --out second {case}")).err, "");
        assert_eq!(desk.run(0, &format!("check --known upgraded.txt {case}")).err, "");
    }
    assert_eq!(desk.findings("second").len(), 4);

    desk.write("first.txt", "a419da85d9956ca3\n");
    let flags = "opt-22 -passes=vector-combine -mtriple=x86_64-linux-gnu -mattr=+avx2";
    let case = corpus("known-bugs/vc_reduce_chain_duplicate_lane.ll");
    desk.run(0, &format!("check '{case}' --known first.txt --out first -- {flags}"));
}
