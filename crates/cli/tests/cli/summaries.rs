//! The ranking, the changed functions and the summary in Markdown.

use crate::support::{CRASHES, Desk, WRONG};

/// The order in which these words first occur.
fn order<'a>(text: &str, mut words: Vec<&'a str>) -> Vec<&'a str> {
    words.sort_by_key(|word| text.find(word).unwrap_or_else(|| panic!("no {word} in {text}")));
    words
}

#[test]
fn the_run_the_report_and_the_markdown_rank_alike() {
    let desk = Desk::new();
    let odd = CRASHES.replace("i8", "i63").replace("mul", "sub").replace("crashes", "odd");
    desk.write("case.ll", [&odd, CRASHES, WRONG].concat());
    let run = desk.run(1, "check case.ll --no-reduce --markdown job.md -- ./faulty-opt");
    let tiers = vec!["Wrong code on ordinary", "Crashes and hangs", "undef or an odd width"];
    let markdown = desk.read("job.md");
    for text in [&run.out, &desk.run(0, "report").out, &markdown] {
        assert_eq!(order(text, tiers.clone()), tiers, "{text}");
    }
    assert!(markdown.starts_with("### Laneproof failed") && markdown.contains("3 cases in"));
    let rows = desk.run(0, "report --json --markdown job.md").rows();
    let ranked = Vec::from_iter(rows[..3].iter().map(|row| [&row["function"], &row["tier"]]));
    assert_eq!(ranked, [["wrong", "wrong-code"], ["crashes", "crash-or-hang"], ["odd", "exotic"]]);
    assert!(desk.read("job.md").strip_prefix(&markdown).unwrap().contains("3 findings: 3 open"));
}

#[test]
fn the_markdown_does_not_pass_a_run_that_judged_too_little() {
    let desk = Desk::new();
    desk.write("case.ll", CRASHES);
    desk.run(0, "check case.ll --markdown good.md -- ./sound-opt");
    assert!(desk.read("good.md").starts_with("### Laneproof passed"));
    desk.run(2, "check case.ll --markdown bad.md --subject lower-avx2");
    let summary = desk.read("bad.md");
    assert!(
        summary.starts_with("### Laneproof could not tell") && summary.contains("nothing could")
    );
    desk.run(2, "check case.ll --markdown none/job.md -- ./sound-opt").says("none/job.md");
}

#[test]
fn an_ordinary_campaign_has_neither_undef_nor_odd_widths() {
    let desk = Desk::new();
    desk.install("recording-opt", &desk.read("sound-opt").replace("\ncat", "\ntee -a seen.ll"));
    desk.write("corpus.ll", CRASHES.replace("i8", "i63"));
    let has_exotic = |options: &str| {
        desk.write("seen.ll", "");
        let words = format!("fuzz --cases 400 --seed 1 --json {options} -- ./recording-opt");
        assert_eq!(desk.run(0, &words).summary()["cases"], 400);
        let seen = desk.read("seen.ll");
        let words = || seen.split(|c: char| !c.is_ascii_alphanumeric());
        let width = |word: &str| word.strip_prefix('i')?.parse::<u32>().ok();
        [
            words().any(|it| it == "undef"),
            words().filter_map(width).any(|it| it > 32 && it % 32 > 0),
        ]
    };
    assert_eq!(has_exotic(""), [true; 2]);
    assert_eq!(has_exotic("--ordinary --corpus corpus.ll"), [false; 2]);
    desk.run(2, "fuzz --ordinary --types i63").says("i63");
    desk.run(2, "fuzz --ordinary --undef-inputs").says("cannot be used with");
}

#[test]
fn changed_functions_are_listed_with_their_diffs() {
    let desk = Desk::new();
    let same = CRASHES.replace("mul", "xor");
    desk.write("case.ll", [&same, WRONG, &WRONG.replace("@wrong", "@\"x```y\"")].concat());
    let run = |options: &str| {
        desk.run(1, &format!("check case.ll --baseline ./sound-opt {options} -- ./faulty-opt"))
    };
    let said = run("--changed --markdown job.md");
    said.says("case.ll:5: @wrong: changed").says("-  %d = sub <8").says("+  %d = add <8");
    assert!(!said.out.contains("@crashes: changed") && !said.out.contains("ModuleID"));
    let markdown = desk.read("job.md");
    assert!(markdown.contains("````diff\n") && markdown.contains("1 new, 0 fixed"), "{markdown}");

    run("--changed=1").says("1 more changed function");
    let rows = run("--changed --json").rows();
    let names = rows.iter().filter_map(|row| row["changed"]["function"].as_str());
    assert_eq!(Vec::from_iter(names), ["wrong", "x```y"]);
    assert!(!run("").out.contains(": changed"));
    desk.run(2, "check case.ll --changed -- ./faulty-opt").says("--baseline");
}

#[test]
#[ignore = "needs llc-13 and llc-22"]
fn the_diff_of_llc_is_of_its_assembly() {
    let desk = Desk::new();
    let flags = "llc-22 -O2 -mtriple=x86_64-linux-gnu";
    let words = format!(
        "fuzz --cases 12 --seed 1 --types v8i16 --ops mul,ctpop --ordinary --no-reduce --baseline llc-13 --changed=1 -- {flags}"
    );
    desk.run(0, &words).says("seed 1, round 0: changed").says("define ").says("    +\t");
}

#[test]
#[ignore = "needs gcc"]
fn a_function_that_changes_in_several_forms_of_c_is_listed_once() {
    let desk = Desk::new();
    desk.install("plain-gcc", "#!/bin/sh\nexec gcc \"$@\" -O0\n");
    desk.write("case.ll", WRONG);
    let said = desk.run(0, "check case.ll --baseline ./plain-gcc --changed -- gcc -O2");
    said.says("case.ll:1: @wrong: changed").says("    -\t").says("changed for 1 function");
}

#[test]
#[ignore = "needs llc-22"]
fn changed_output_is_counted_on_targets_whose_code_cannot_be_run() {
    let desk = Desk::new();
    let masking = |name: &str, lane: u32| {
        format!(
            "define <2 x i64> @{name}(<2 x i64> %a) {{\n  %r = xor <2 x i64> %a, <i64 {lane}, i64 123456789012>\n  ret <2 x i64> %r\n}}\n"
        )
    };
    desk.write(
        "case.ll",
        [WRONG, &masking("same", 7), &masking("constant", 70001), CRASHES].concat(),
    );
    desk.install("new-llc", "#!/bin/sh\nsed 's/= sub /= add /; s/70001/70002/' | llc-22 \"$@\"");
    for triple in [
        "arm64-apple-macosx",
        "x86_64-apple-macosx",
        "x86_64-pc-windows-msvc",
        "aarch64-pc-windows-msvc",
        "amdgcn-amd-amdhsa",
        "nvptx64-nvidia-cuda",
        "mips64",
    ] {
        for (compiler, expected) in [("./new-llc", &["wrong", "constant"][..]), ("llc-22", &[])] {
            let words = format!(
                "check case.ll --json --min-judged 0 --no-reduce --baseline llc-22 --changed -- {compiler} -mtriple={triple}"
            );
            let is_run = triple.contains("apple") || triple.contains("windows");
            let rows = desk.run((is_run && !expected.is_empty()).into(), &words).rows();
            let names =
                Vec::from_iter(rows.iter().filter_map(|row| row["changed"]["function"].as_str()));
            assert_eq!(
                (&names[..], &rows[rows.len() - 1]["summary"]["changed"]),
                (expected, &expected.len().into()),
                "{triple}"
            );
        }
    }
}
