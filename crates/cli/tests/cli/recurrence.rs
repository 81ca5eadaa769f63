//! A failure that was seen is reported, whatever it takes to see it again.

use crate::support::{CRASHES, Desk, WRONG, corpus};

#[test]
#[ignore = "needs opt-22 and llc-22"]
fn a_failure_that_needs_two_functions_keeps_both() {
    for (compiler, kind) in [("opt-crashes-on-two", "crash"), ("llc-wrong-on-two", "wrong-value")] {
        let desk = Desk::new();
        let two = std::fs::read_to_string(corpus("gate/two_functions.ll")).unwrap();
        let others = |name: &str| CRASHES.replace("mul", "and").replace("crashes", name);
        desk.write(
            "case.ll",
            others("before")
                + &two.replace(
                    "define <4 x i32> @second",
                    &(others("between") + "define <4 x i32> @second"),
                ),
        );
        let compiler = corpus(&format!("gate/{compiler}"));
        desk.run(1, &format!("check case.ll -- '{compiler}' -O2"))
            .says(&format!("@second: {}", &compiler[compiler.rfind('/').unwrap() + 1..][..3]))
            .says(kind);
        let [folder] = desk.findings("findings").try_into().unwrap();
        let repro = desk.read(format!("{folder}/repro.ll"));
        assert!(
            repro.matches("define").count() == 2
                && repro.contains("mul <4 x i8>")
                && repro.contains("xor <4 x i8>"),
            "{repro}"
        );
        assert!(desk.read(format!("{folder}/report.md")).contains("Needs company"));
        desk.run(1, "replay findings").says("still fails");
    }
}

#[test]
#[ignore = "needs opt-22"]
fn two_functions_that_lie_far_apart_still_meet() {
    let desk = Desk::new();
    let function = |(at, op)| {
        format!(
            "define <4 x i8> @f{at}(<4 x i8> %x, <4 x i8> %y) {{\n%r = {op} <4 x i8> %x, %y\nret <4 x i8> %r\n}}\n"
        )
    };
    let ops = ["mul"].into_iter().chain(["and"; 1200]).chain(["xor"]);
    desk.write("far.ll", String::from_iter(ops.enumerate().map(function)));
    desk.run(
        1,
        &format!(
            "check far.ll --no-reduce -- '{}' -passes=verify",
            corpus("gate/opt-crashes-on-two")
        ),
    );
}

/// An opt that is faulty on the runs whose numbers `condition` admits, and otherwise sound.
fn install_erratic(desk: &Desk, condition: &str) {
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *--version*) exec ./sound-opt \"$@\" ;; esac\nmodule=$(cat)\n\
         case \"$module\" in *@probe*) echo \"$module\" | ./sound-opt; exit ;; esac\n\
         echo >> runs; n=$(wc -l < runs)\n\
         if [ $(({condition})) = 1 ]; then opt=faulty; else opt=sound; fi\necho \"$module\" | ./$opt-opt"
    );
    desk.install("erratic-opt", &script);
    desk.write("runs", "");
}

#[test]
fn a_failure_that_comes_and_goes_is_erratic_and_one_replay_does_not_fix_it() {
    let sound = CRASHES.replace("mul", "and").replace("crashes", "sound");
    for (case, condition) in [
        (WRONG, "n % 3 == 1"),
        (CRASHES, "n % 2 == 1"),
        (WRONG, "n == 1"),
        (CRASHES, "n == 1"),
        (WRONG, "n % 5 != 0"),
    ] {
        let desk = Desk::new();
        install_erratic(&desk, condition);
        desk.write("case.ll", [case, &sound].concat());
        desk.run(1, "check case.ll -- ./erratic-opt").says("(erratic)");
        let [folder] = desk.findings("findings").try_into().unwrap();
        let report = desk.read(format!("{folder}/report.md"));
        assert!(!report.contains("Faulty output") || report.contains("= add "), "{report}");
        install_erratic(&desk, "n == 12");
        desk.run(1, "replay findings").says("still fails");

        install_erratic(&desk, "0");
        for is_fixed in [false, false, true] {
            desk.run(0, "replay findings");
            assert_eq!(desk.record(&folder)["fixed"].is_string(), is_fixed, "{condition}");
        }
    }
}

#[test]
fn a_replay_that_passes_and_then_fails_marks_the_finding_erratic() {
    let desk = Desk::new();
    install_erratic(&desk, "1");
    desk.write("case.ll", WRONG);
    desk.run(1, "check case.ll -- ./erratic-opt");
    let [folder] = desk.findings("findings").try_into().unwrap();
    assert!(desk.record(&folder)["erratic"].is_null());
    install_erratic(&desk, "n == 2");
    desk.run(1, "replay findings").says("at times");
    assert_eq!(desk.record(&folder)["erratic"], true);
}

#[test]
fn a_long_function_gets_longer_before_it_is_a_hang() {
    let desk = Desk::new();
    // It takes over a tenth of a CPU second on any function but the probe.
    let slow = "module=$(cat)\ncase \"$module\" in *@probe*) ;; *) timeout 0.4 sh -c 'while :; do :; done' ;; esac\necho \"$module\"";
    desk.install("slow-opt", &desk.read("sound-opt").replace("\ncat", &format!("\n{slow}")));
    let stores = |count| {
        format!("define void @f(ptr %p) {{\n{}ret void\n}}\n", "store i8 0, ptr %p\n".repeat(count))
    };
    desk.write("short.ll", stores(1));
    desk.write("long.ll", stores(20_000));
    desk.run(1, "check short.ll --no-reduce --timeout 20ms -- ./slow-opt").says("hang");
    desk.run(0, "check long.ll --timeout 20ms -- ./slow-opt");
}
