//! A tool that is broken gives status 2, stores nothing and marks nothing fixed.

use crate::support::{CRASHES, Desk, WRONG};

/// An opt that runs `fault` on the modules that hold `trigger`, and is otherwise the faulty one.
fn opt_that(desk: &Desk, name: &str, trigger: &str, fault: &str) {
    let read = "module=$(cat)\n";
    let fault = format!("{read}case \"$module\" in *'{trigger}'*) {fault} ;; esac\n");
    desk.install(name, &desk.read("faulty-opt").replace(read, &fault));
}

const BREAKDOWNS: &[(&str, &str)] = &[
    ("exit 0", "its output is empty"),
    ("printf '; ModuleID = x\\ndefine i8 @cra'; exit", "its output is truncated"),
    ("exec ./absent", "127"),
    ("exec ./case.ll", "126"),
    ("echo 'LLVM ERROR: IO failure: No space left on device' >&2; kill -ABRT $$", "No space left"),
    ("touch -d 2001-01-01 $0; kill -SEGV $$", "changed during the run"),
];

#[test]
fn a_breakdown_is_no_finding_and_no_fix() {
    for (fault, message) in BREAKDOWNS {
        let desk = Desk::new();
        let folder = desk.find(CRASHES, "out");
        opt_that(&desk, "broken-opt", "= mul", fault);
        desk.run(2, "check case.ll -- ./broken-opt").says("is broken").says(message);
        assert!(desk.findings("findings").is_empty(), "{fault}");

        opt_that(&desk, "faulty-opt", "= mul", fault);
        desk.run(2, "replay out").says(message);
        assert!(desk.record(&folder)["fixed"].is_null(), "{fault}");
    }
}

#[test]
fn a_breakdown_during_a_reduction_stores_nothing() {
    let desk = Desk::new();
    desk.write("case.ll", WRONG);
    opt_that(&desk, "broken-opt", "@f0", "exit 127");
    desk.run(2, "check case.ll -- ./broken-opt").says("127");
    assert!(desk.findings("findings").is_empty());
}

#[test]
fn a_program_that_changes_behind_a_script_is_noticed() {
    let desk = Desk::new();
    desk.write("case.ll", CRASHES);
    desk.shell("install /bin/sh real");
    opt_that(&desk, "inner", "= mul", "touch -d 2001-01-01 real");
    desk.install("outer", "#!/bin/sh\nexec ./real inner \"$@\"");
    desk.run(2, "check case.ll -- ./outer").says("./real changed during the run");
}

#[test]
fn a_crash_is_old_only_by_the_same_crash() {
    let desk = Desk::new();
    desk.write("case.ll", CRASHES);
    opt_that(&desk, "new-opt", "= mul", "kill -SEGV $$");
    opt_that(&desk, "gone-opt", "= mul", "exit 127");
    desk.run(2, "check case.ll --baseline ./gone-opt -- ./new-opt").says("gone-opt` is broken");
    desk.run(1, "check case.ll --baseline ./faulty-opt -- ./new-opt").says("1 new, 0 fixed, 0 old");

    // A frame without a name has another address in each build.
    let dump = |frames: &str| {
        let start = "Stack dump without symbol names:\\n0 libc.so.6 0x7f0000001050";
        format!("printf '{start}\\n{frames}\\n' >&2; kill -SEGV $$")
    };
    opt_that(&desk, "one", "= mul", &dump("1 opt 0x550000000111\\n2 opt 0x550000000222 fold()"));
    opt_that(&desk, "two", "= mul", &dump("1 opt 0x550000000333\\n2 opt 0x550000000444 fold()"));
    opt_that(&desk, "far", "= mul", &dump("1 opt 0x550000000111\\n2 opt 0x550000000222 sink()"));
    desk.run(0, "check case.ll --baseline ./one -- ./two").says("0 new, 0 fixed, 1 old");
    desk.run(1, "check case.ll --baseline ./one -- ./far").says("1 new, 0 fixed, 0 old");
}

#[test]
fn a_crash_is_not_fixed_by_refusing_its_function() {
    let desk = Desk::new();
    desk.write("case.ll", CRASHES);
    opt_that(&desk, "shy-opt", "= mul", "echo 'error: unknown opcode' >&2; exit 1");
    desk.run(2, "check case.ll --baseline ./faulty-opt -- ./shy-opt").says("0 fixed");
}

#[test]
#[ignore = "needs llc-22"]
fn a_damaged_object_is_no_result() {
    let desk = Desk::new();
    desk.write("case.ll", WRONG);
    for (fault, message) in [
        ("true", "is empty"),
        ("llc-22 \"$@\" | head -c 300", "is truncated"),
        ("llc-22 -o - -", "is no object file"),
        ("llc-22 \"$@\" < /dev/null", "has no function in it"),
    ] {
        let script = format!(
            "#!/bin/sh\nmodule=$(cat)\ncase \"$module\" in *$TRIGGER*) echo \"$module\" | {fault} ;;\n\
             *) echo \"$module\" | llc-22 \"$@\" ;; esac"
        );
        for triple in ["x86_64-linux-gnu", "mips"] {
            desk.install("llc", &script.replace("$TRIGGER", "@wrong"));
            desk.run(2, &format!("check case.ll -- ./llc -mtriple={triple}")).says(message);
        }
        desk.install("llc", &script.replace("$TRIGGER", "define"));
        desk.run(2, "check case.ll -- ./llc");
    }
    assert!(desk.findings("findings").is_empty());
}

#[test]
#[ignore = "needs clang-22"]
fn a_compiler_whose_code_cannot_be_called_is_refused() {
    Desk::new().run(2, "fuzz --cases 20 -- clang-22 -x ir -c").says("can be called");
}
