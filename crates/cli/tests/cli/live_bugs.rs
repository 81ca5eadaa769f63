//! No failure is counted toward a finding that would not show it.

use std::process::Stdio;

use crate::support::{CRASHES, Desk, WRONG, corpus};

/// A bug is stored, fixed, and followed by another of its shape. `switch` fixes the first.
fn outlives_its_namesake(desk: &Desk, [first, second]: [&str; 2], opt: &str, switch: &str) {
    desk.run(1, &format!("check '{first}' --no-reduce -- {opt}"));
    let [old] = desk.findings("findings").try_into().unwrap();
    desk.shell(switch);
    desk.run(0, "replay findings");
    desk.write("known.txt", desk.run(0, "report --fingerprints").out);

    for _ in 0..2 {
        desk.run(1, &format!("check '{second}' --no-reduce --known known.txt -- {opt}"));
    }
    desk.run(1, "replay findings").says("passes").says("still fails");
    desk.run(0, "report").says("1 open, 0 filed, 0 set aside, 1 fixed");
    for folder in desk.findings("findings") {
        let record = desk.record(&folder);
        assert_eq!(record["hits"], if folder == old { 1 } else { 2 });
        let fingerprint = record["fingerprint"].as_str().unwrap();
        assert!(desk.read(format!("{folder}/report.md")).contains(fingerprint));
    }
}

#[test]
fn a_crash_with_the_message_of_a_fixed_one_is_stored() {
    let desk = Desk::new();
    desk.write("first.ll", CRASHES);
    desk.write("second.ll", CRASHES.replace("mul", "shl"));
    let switch = "sed -i 's/= mul /= shl /' faulty-opt";
    outlives_its_namesake(&desk, ["first.ll", "second.ll"], "./faulty-opt", switch);
}

#[test]
#[ignore = "needs opt-14 and opt-19"]
fn a_miscompile_with_the_shape_of_a_fixed_one_is_stored() {
    let desk = Desk::new();
    desk.install("opt", "#!/bin/sh\nexec opt-14 \"$@\"");
    let [first, second] =
        ["first", "second"].map(|it| corpus(&format!("regressions/same_shape_{it}.ll")));
    let switch = "sed -i s/14/19/ opt";
    outlives_its_namesake(&desk, [&first, &second], "./opt -passes=instcombine", switch);
}

#[test]
fn runs_that_share_a_folder_lose_no_hits() {
    let desk = Desk::new();
    let copies = (0..5).map(|it| CRASHES.replace("@crashes", &format!("@crashes{it}")));
    desk.write("case.ll", String::from_iter(copies));
    for round in 1..=2 {
        let start = |_| {
            let mut command = desk.command("check case.ll --no-reduce -- ./faulty-opt");
            command.stdout(Stdio::null()).spawn().unwrap()
        };
        for mut child in Vec::from_iter((0..6).map(start)) {
            assert_eq!(child.wait().unwrap().code(), Some(1));
        }
        let [folder] = desk.findings("findings").try_into().unwrap();
        assert_eq!(desk.record(&folder)["hits"], round * 6 * 5);
    }
}

#[test]
fn stray_files_among_the_findings_hide_none() {
    let desk = Desk::new();
    let folder = desk.find(WRONG, "out");
    desk.shell(&format!("cp {folder}/repro.ll out"));
    assert_eq!(desk.run(1, "replay out").says("still fails").err, "");
    desk.run(1, "check case.ll --out out -- ./faulty-opt");
    assert_eq!(desk.record(&folder)["hits"], 2);
    desk.shell(&format!("cp {folder}/finding.json out"));
    desk.run(0, "report out").says("1 open");
}
