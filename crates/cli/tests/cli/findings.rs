//! From a failure to a stored finding, and its life afterwards.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{CRASHES, Desk, WRONG, corpus};

#[test]
fn a_finding_is_reduced_reported_and_counted_once() {
    let desk = Desk::new();
    let folder = desk.find(WRONG, "out");
    let repro = desk.read(format!("{folder}/repro.ll"));
    assert!(repro.starts_with("; RUN: ./faulty-opt") && repro.contains("= sub i8 "), "{repro}");
    assert_eq!(repro.matches(" = ").count(), 1, "{repro}");
    assert!(desk.read(format!("{folder}/original.ll")).contains("xor <8 x i32>"));
    let report = desk.read(format!("{folder}/report.md"));
    for part in ["found by a fuzzer", "Faulty LLVM version 22.0.0", &repro, "expected", "= add i8"]
    {
        assert!(report.contains(part), "no {part:?} in {report}");
    }
    assert_eq!(desk.find(&WRONG.replace("8 x i32> %", "8 x i32>  %"), "out"), folder);
    assert_eq!(desk.record(&folder)["hits"], 2);
}

#[test]
fn no_reduce_keeps_the_case() {
    let desk = Desk::new();
    desk.write("case.ll", WRONG);
    desk.run(1, "check case.ll --no-reduce -- ./faulty-opt");
    assert!(desk.read(format!("{}/repro.ll", desk.findings("findings")[0])).contains(WRONG));
}

#[test]
fn a_campaign_stores_one_finding_for_each_cause() {
    let desk = Desk::new();
    let options = "--cases 60 --seed 1 --types '<4 x i32>' --ops sub,mul,xor --json";
    let summary = desk.run(1, &format!("fuzz {options} -- ./faulty-opt")).summary();
    assert!(summary["failed"].as_u64() > Some(15), "{summary}");
    assert_eq!((summary["findings"].as_u64(), desk.findings("findings").len()), (Some(2), 2));
}

#[test]
fn compiler_output_stays_inside_its_fence() {
    let desk = Desk::new();
    let report = desk.read(format!("{}/report.md", desk.find(CRASHES, "out")));
    assert!(report.contains("````text\n") && report.contains("```\n@everyone\n````"), "{report}");
}

#[test]
fn a_baseline_marks_findings_and_only_new_ones_fail() {
    let desk = Desk::new();
    desk.write("case.ll", [WRONG, CRASHES].concat());
    for (status, baseline, main, mark) in [
        (1, "sound", "faulty", "new"),
        (0, "faulty", "sound", "fixed"),
        (0, "faulty", "faulty", "old"),
    ] {
        let words = format!(
            "check case.ll --json --out {mark} --baseline ./{baseline}-opt -- ./{main}-opt"
        );
        let summary = desk.run(status, &words).summary();
        assert_eq!([&summary[mark], &summary["changed"]], [2, i32::from(mark != "old")]);
    }
}

#[test]
fn a_new_finding_that_looks_like_an_old_one_has_its_own_reproducer() {
    let desk = Desk::new();
    desk.install("sound-opt", &desk.read("faulty-opt").replace("/= add /", "</= add </"));
    desk.write("case.ll", [WRONG, &CRASHES.replace("mul", "sub")].concat());
    desk.run(1, "check case.ll --baseline ./sound-opt -- ./faulty-opt")
        .says("1 new, 0 fixed, 1 old");
    for folder in <[_; 2]>::try_from(desk.findings("findings")).unwrap() {
        let is_old = desk.record(&folder)["baseline"] == "old";
        desk.run(is_old.into(), &format!("replay {folder} -- ./sound-opt"));
    }
}

#[test]
fn known_findings_do_not_fail_a_run() {
    let desk = Desk::new();
    desk.find(WRONG, "out");
    desk.write("known.txt", desk.run(0, "report out --fingerprints").out);
    desk.run(0, "check case.ll --known known.txt -- ./faulty-opt").says("(known)");
    desk.write("more.ll", CRASHES);
    desk.run(1, "check case.ll more.ll --known known.txt -- ./faulty-opt");
}

#[test]
fn replay_and_report_follow_a_finding_until_it_is_fixed() {
    let desk = Desk::new();
    let folder = desk.find(WRONG, "out");
    desk.run(1, "replay out").says("still fails");
    desk.run(0, &format!("replay {folder} -- ./sound-opt")).says("passes");
    desk.run(125, "replay out --bisect -- ./unbuilt-opt");
    desk.run(2, "replay out -- ./unbuilt-opt").says("unbuilt-opt");
    desk.run(0, "report out --since 1h").says("1 open");
    desk.run(0, "report out --since 2999-01-01").says("0 findings (1 older)");

    let name = folder.strip_prefix("out/").unwrap();
    desk.run(0, &format!("report out --set-aside {name} --because upstream")).says("1 set aside");
    fs::rename(desk.path("sound-opt"), desk.path("faulty-opt")).unwrap();
    desk.run(0, "replay out");
    assert_eq!(desk.run(0, "report out --json").summary()["fixed"], 1);
}

#[test]
fn a_finding_is_set_aside_in_every_folder_that_has_it() {
    let desk = Desk::new();
    desk.find(WRONG, "one");
    desk.find(WRONG, "two");
    let rows = desk.run(0, "report one --json").rows();
    let fingerprint = rows[0]["fingerprint"].as_str().unwrap();
    desk.run(0, &format!("report one two --set-aside {fingerprint}")).says("2 set aside");
    desk.run(0, &format!("report one two --reopen {fingerprint}")).says("2 open");
    desk.run(2, "report one two --set-aside 0123").says("there is no finding 0123");
}

#[test]
fn a_damaged_finding_is_named_and_skipped() {
    let desk = Desk::new();
    let folder = desk.find(WRONG, "out");
    desk.write(format!("{folder}/finding.json"), "{\"format\": 1, \"finger");
    desk.run(1, "check case.ll --out out -- ./faulty-opt").says(&format!("{folder}/finding.json"));
    desk.run(0, "report out").says("skipped a damaged finding").says("1 open");
    desk.run(1, "replay out").says("skipped a damaged finding");
}

#[test]
fn a_finding_that_cannot_be_stored_is_still_shown() {
    let desk = Desk::new();
    desk.write("case.ll", WRONG);
    // The folder gives way once the run has begun.
    let spoil = "case \"$module\" in *@wrong*) [ -f out ] || { rm -rf out; touch out; } ;; esac";
    desk.shell(&format!("sed -i '/^module=/a {spoil}' faulty-opt"));
    desk.run(1, "check case.ll --out out -- ./faulty-opt").says("not stored").says("lane");
}

#[test]
fn kills_leave_only_findings_that_replay() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(1));
    desk.write("case.ll", [WRONG, CRASHES].concat());
    let started = std::time::Instant::now();
    desk.run(1, "check case.ll --out whole -- ./faulty-opt");
    let span = started.elapsed().max(Duration::from_millis(10));
    for round in 0..20 {
        let out = format!("out{}", round % 5);
        let mut command = desk.command(&format!("check case.ll --out {out} -- ./faulty-opt"));
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span.mul_f64(random.f64() * 1.2));
        child.kill().unwrap();
        child.wait().unwrap();
        for folder in desk.findings(&out) {
            assert_eq!(desk.run(1, &format!("replay {folder}")).err, "");
        }
    }
}

/// `corpus/formats/N` holds findings as format N stored them. They are never edited.
#[test]
fn findings_of_every_released_format_open_whole() {
    for (format, count) in [("formats/1", 3), ("formats/1-a929d8a", 4), ("formats/2", 3)] {
        let said = Desk::new().run(0, &format!("report --json '{}'", corpus(format)));
        assert_eq!((said.summary()["findings"].as_u64(), &*said.err), (Some(count), ""));
        for mut row in said.rows().into_iter().filter(|row| row["finding"].is_string()) {
            let fields = row.as_object_mut().unwrap();
            let [folder, ..] = ["finding", "status", "tier"].map(|it| fields.remove(it).unwrap());
            fields.remove("group");
            assert_eq!(row, Desk::new().record(folder.as_str().unwrap()));
        }
    }
}
