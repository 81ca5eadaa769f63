//! Isolation, with a script that plays opt and misbehaves on functions named after the fault.

use std::fs;
use std::sync::atomic::Ordering;
use std::time::Duration;

use laneproof_compilers::{Compiler, CompilerError, Hangs, Outcome};
use laneproof_ir::Module;
use laneproof_pipeline::Settings;
use tempfile::TempDir;

use crate::compile;

const SCRIPT: &str = r#"
case "$*" in
  *--version*) echo 'Fake LLVM version 99.1.0git'; exit ;;
  *-bogus*) echo "fake: Unknown command line argument '-bogus'." >&2; exit 1 ;;
esac
echo >> "$0.runs"
module=$(cat)
line=$(echo "$module" | grep -n -m1 @too_new | cut -d: -f1)
[ -z "$line" ] || { echo "fake: <stdin>:$((line + 1)):3: error: expected type" >&2; exit 1; }
case "$module" in *@jealous*@innocent*) exit 3 ;; esac
echo '; ModuleID = fake'
for name in $(echo "$module" | sed -n 's/^define.*@\(.*\)(.*/\1/p'); do
  case $name in
    innocent*) [ -z "$quiet" ] || continue ;;
    silent_crash) kill -SEGV $$ ;;
  esac
  [ -n "$quiet" ] || echo "Running pass: FakePass on $name (1 instruction)" >&2
  case $name in
    asserts*) echo "fake: /src/X.cpp:7: void f(): Assertion \`Lane < 4' failed." >&2; kill -ABRT $$ ;;
    spins) while :; do :; done ;;
    sleeps) sleep 60 ;;
  esac
done
echo "$module" | sed '/@dropped/,/}/d'
"#;

struct Fake {
    folder: TempDir,
    compiler: Compiler,
}

impl Fake {
    fn new(prelude: &str, flag: &str, settings: Settings) -> Result<Self, CompilerError> {
        let folder = TempDir::new().unwrap();
        let script = folder.path().join("fake");
        fs::write(&script, [prelude, SCRIPT].concat()).unwrap();
        let compiler = Compiler::new(&["sh".into(), script.into(), flag.into()], &settings)?;
        Ok(Self { folder, compiler })
    }

    fn quick(prelude: &str) -> Self {
        let mut settings = Settings::default();
        settings.timeout = Duration::from_millis(300);
        Self::new(prelude, "-O2", settings).unwrap()
    }

    /// The outcomes of `special` functions among 200 innocent ones, and the runs that it took.
    fn outcomes(&self, special: &[&str], hangs: Hangs) -> (Vec<Outcome>, usize) {
        let mut names = Vec::from_iter((0..200).map(|index| format!("innocent{index}")));
        special.iter().zip(1..).for_each(|(name, at)| names.insert(at * 37, (*name).into()));
        let define = |name| format!("define i8 @{name}(i8 %x) {{\n  ret i8 %x\n}}\n");
        let module = Module::parse(String::from_iter(names.iter().map(define))).unwrap();
        let runs = || fs::read(self.folder.path().join("fake.runs")).unwrap().len();
        let before = runs();
        let mut outcomes = Vec::new();
        for (name, outcome) in names.iter().zip(compile(&self.compiler, &module, hangs)) {
            if special.contains(&name.as_str()) {
                outcomes.push(outcome);
            } else {
                assert!(
                    matches!(&outcome, Outcome::Optimized(it) if it.function().unwrap().name == *name)
                );
            }
        }
        (outcomes, runs() - before)
    }
}

#[test]
fn a_script_under_any_name_is_recognised() {
    let Fake { compiler, .. } = Fake::quick("");
    assert_eq!((compiler.toolchain().name, compiler.major_version()), ("opt", Some(99)));
    assert_eq!(compiler.reproducing_command("")[2..], ["-O2", "-S"]);
}

#[test]
fn a_missing_program_or_a_bad_flag_is_an_error() {
    let error = |program: &str| Compiler::new(&[program.into()], &Settings::default()).unwrap_err();
    assert!(matches!(error("laneproof-no-such-llc"), CompilerError::Run { .. }));
    assert!(matches!(error("true"), CompilerError::Refused { .. }));
    assert!(matches!(Compiler::new(&[], &Settings::default()), Err(CompilerError::Empty)));
    let refusal = Fake::new("", "-bogus", Settings::default()).err().unwrap();
    assert!(refusal.to_string().ends_with("Unknown command line argument '-bogus'."));
}

#[test]
fn named_culprits_cost_few_runs() {
    let (outcomes, runs) =
        Fake::quick("").outcomes(&["asserts", "too_new", "asserts_too"], Hangs::Confirm);
    let [Outcome::Crash(first), Outcome::Rejected(reason), Outcome::Crash(second)] = &outcomes[..]
    else {
        panic!("{outcomes:?}")
    };
    assert_eq!(
        (&*first.signature, first.pass.as_deref()),
        ("Assertion `Lane < 4' failed.", Some("FakePass"))
    );
    assert_eq!((&first.signature, &**reason), (&second.signature, "expected type"));
    assert!(runs <= 8, "{runs}");
}

#[test]
fn without_a_name_the_batch_is_bisected() {
    let (outcomes, runs) = Fake::quick("quiet=1").outcomes(&["silent_crash"], Hangs::Confirm);
    assert!(matches!(&outcomes[..], [Outcome::Crash(crash)] if crash.signature == "SIGSEGV"));
    assert!(runs <= 17, "{runs}");
}

#[test]
fn a_crash_that_needs_two_functions_goes_to_the_one_that_completes_it() {
    let module = ["innocent0", "jealous", "bystander", "innocent1", "innocent2"]
        .map(|name| format!("define i8 @{name}(i8 %x) {{\n  ret i8 %x\n}}\n"));
    let module = Module::parse(module.concat()).unwrap();
    let fake = Fake::quick("");
    let outcomes = compile(&fake.compiler, &module, Hangs::Confirm);
    let crashes = Vec::from_iter(outcomes.iter().map(|it| matches!(it, Outcome::Crash(_))));
    assert_eq!(crashes, [false, false, false, true, false]);
}

#[test]
fn hangs_are_confirmed_or_only_suspected() {
    let fake = Fake::quick("");
    let (outcomes, runs) = fake.outcomes(&["spins"], Hangs::Confirm);
    assert!(matches!(&outcomes[..], [Outcome::Hang(hang)] if hang.signature == "hang in FakePass"));
    assert_eq!(runs, 4);
    let (outcomes, runs) = fake.outcomes(&["spins"], Hangs::Suspect);
    assert!(matches!(outcomes[..], [Outcome::SuspectedHang(_)]) && runs == 3);
}

#[test]
fn a_deadlock_is_a_hang() {
    let (outcomes, runs) = Fake::quick("").outcomes(&["sleeps"], Hangs::Confirm);
    assert_eq!(runs, 4);
    assert!(matches!(outcomes[..], [Outcome::Hang(_)]));
}

#[test]
fn a_dropped_function_is_not_judged() {
    let (outcomes, _) = Fake::quick("").outcomes(&["dropped"], Hangs::Confirm);
    assert!(matches!(&outcomes[..], [Outcome::Optimized(it)] if it.function().is_err()));
}

#[test]
fn a_stop_ends_the_run() {
    let settings = Settings::default();
    let fake = Fake::new("", "-O2", settings.clone()).unwrap();
    settings.stop.store(true, Ordering::Relaxed);
    assert!(matches!(fake.compiler.output_text(""), Err(CompilerError::Stopped)));
}
