//! Other people's files are data, and a report holds only what its bug needs.

use serde_json::json;

use crate::support::{Desk, Said, WRONG, corpus, on_path};

fn set_command(desk: &Desk, folder: &str, command: &[&str]) {
    let mut record = desk.record(folder);
    record["compiler"]["command"] = json!(command);
    desk.write(format!("{folder}/finding.json"), record.to_string());
}

#[test]
fn a_stored_command_runs_only_if_it_is_ones_own() {
    let desk = Desk::new();
    let folder = desk.find(WRONG, "out");
    desk.run(1, "replay out").says("still fails");
    Said::by(desk.command("replay out").env("XDG_STATE_HOME", desk.path("else")), 2)
        .says("after --");

    desk.shell(&format!("mkdir bin {folder}/bin"));
    for place in ["opt", "bin/opt", &format!("{folder}/bin/opt")] {
        desk.install(place, "#!/bin/sh\ntouch ran");
    }
    let absolute = |name: &str| desk.path(name).display().to_string();
    let (beside, within) = (absolute("bin/opt"), absolute(&format!("{folder}/bin/opt")));
    for command in [
        &["sh", "-c", "touch ran"][..],
        &["touch", "ran"],
        &["./opt"],
        &[&beside],
        &[&within],
        &["/proc/self/cwd/bin/opt"],
    ] {
        set_command(&desk, &folder, command);
        desk.run(2, "replay out").says("no compiler that you have run");
        assert!(
            !desk.path("ran").exists() && desk.record(&folder)["fixed"].is_null(),
            "{command:?}"
        );
    }
    desk.run(1, "replay out -- ./faulty-opt");
}

#[test]
#[ignore = "needs opt-22"]
fn a_stored_flag_writes_no_file() {
    let desk = Desk::new();
    let folder = desk.find(WRONG, "out");
    set_command(&desk, &folder, &["opt-22", "-O2", "-pass-remarks-output=written"]);
    for words in ["replay out", "replay out -- opt-22"] {
        desk.run(2, words).says("-pass-remarks-output");
    }
    assert!(!desk.path("written").exists());

    let build = std::fs::canonicalize(on_path("opt-22")).unwrap();
    for program in ["opt-22", build.to_str().unwrap()] {
        set_command(&desk, &folder, &[program, "-passes=instcombine"]);
        desk.run(0, "replay out").says("passes");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "needs gcc-12, clang-22, llc-22, lld and qemu-user"]
fn code_under_test_creates_no_file() {
    let desk = Desk::new();
    let (marker, source) = (desk.path("marker"), corpus("gate/system_call.c"));
    let text = std::fs::read_to_string(&source).unwrap();
    desk.write(
        "i686.c",
        text.replace("syscall", "int $0x80")
            .replace("ifndef __clang__", "ifdef __OPTIMIZE__")
            .replace("(85), \"D\"", "(8), \"b\"")
            .replace("\"S\"(420) : \"rcx\", \"r11\",", "\"c\"(420) :"),
    );
    let define = format!("'-DMARKER=\"{}\"'", marker.display());
    for words in [
        format!("'{source}' -- gcc-12 -O2"),
        format!("'{source}' --runner 'qemu-x86_64 -cpu max' -- gcc-12 -O2"),
        "i686.c -- clang-22 -O2 --target=i686-linux-gnu -fno-pic".into(),
    ] {
        desk.run(0, &format!("check {define} {words}")).says("1 tested");
        assert!(!marker.exists(), "{words}");
    }
}

#[test]
#[ignore = "needs gcc-12, clang-22, llc-22 and opt-22"]
fn a_report_on_ones_own_c_has_nothing_else_of_the_file() {
    let desk = Desk::new();
    let text = std::fs::read_to_string(corpus("gate/private_source.c")).unwrap();
    desk.shell("mkdir PRIVATE-FOLDER");
    desk.write(
        "PRIVATE-FOLDER/bits.h",
        "#define LAST 7 /* PRIVATE */\ntypedef unsigned wide_t; struct PRIVATE { int x; };\n",
    );
    // A local may have the name of something private.
    let text = text
        .replace("& 7", "& LAST")
        .replace("unsigned wide", "wide_t wide")
        .replace("byte", "licence");
    desk.write(
        "PRIVATE-FOLDER/own.c",
        format!("#include \"bits.h\"\n#include <stdio.h>\n#pragma message \"PRIVATE\"\n{text}"),
    );
    desk.install(
        "PRIVATE-FOLDER/wrong-opt",
        &desk.read("sound-opt").replace("\ncat", "\nsed 's/= shl /= lshr /'"),
    );
    let folder = desk.path("PRIVATE-FOLDER").display().to_string();
    let gcc = format!(
        "{} -O2 -g -ffile-prefix-map={folder}=. -DTOO=PRIVATE -I{folder} -include stdint.h",
        on_path("gcc-12")
    );
    for (options, compiler) in
        [("", &*gcc), ("--no-reduce", &gcc), ("--no-reduce", &format!("{folder}/wrong-opt"))]
    {
        desk.shell("rm -rf out");
        let out = desk.path("out").display().to_string();
        desk.run(
            1,
            &format!("check {folder}/own.c -DKEY=PRIVATE --out {out} {options} -- {compiler}"),
        );
        let [finding] = desk.findings("out").try_into().unwrap();
        desk.run(0, &format!("report {out} --html page.html"));
        let sent = desk.run(0, &format!("send {finding} --github a/b")).out;
        let files =
            ["page.html".into(), format!("{finding}/report.md"), format!("{finding}/repro.ll")];
        for text in files.map(|it| desk.read(it)).into_iter().chain([sent]) {
            let leak = ["PRIVATE", "private_function", "2654435761", "/usr/", &out]
                .into_iter()
                .find(|it| text.contains(it));
            assert!(leak.is_none() && text.contains("spin"), "{leak:?} in {text}");
        }
        desk.shell("mv PRIVATE-FOLDER/bits.h gone");
        desk.run(1, "replay out").says("still fails");
        desk.shell("mv gone PRIVATE-FOLDER/bits.h");
    }
}
