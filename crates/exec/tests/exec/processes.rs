//! Children are timed by CPU time, and none is left behind.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use laneproof_exec::{Process, Signal, cpu_time};

/// A wrapper around a child that prints its own id and spins.
const SPINNER: &str = "sh -c 'echo spinning $$; while :; do :; done'; exit 7";

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > Duration::from_secs(30) {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}

#[test]
fn a_wrapper_s_child_is_timed_and_signalled() {
    let before = cpu_time();
    let mut process =
        Process::spawn(shell(SPINNER).stdout(Stdio::null()).stderr(Stdio::null())).unwrap();
    let enough = Duration::from_millis(50);
    assert!(eventually(|| process.cpu_time() >= enough));
    assert!(!process.is_asleep());
    process.signal(Signal::ABORT);
    let exit = process.wait(Duration::from_secs(30)).unwrap().unwrap();
    assert_eq!(exit.status.code(), Some(7));
    assert!(exit.cpu_time >= enough && cpu_time() >= before + enough);
}

#[test]
fn sleep_is_not_cpu_time() {
    let mut process = Process::spawn(&mut shell("sleep 30")).unwrap();
    assert!(process.wait(Duration::from_millis(300)).unwrap().is_none());
    assert!(eventually(|| process.is_asleep()));
    assert!(process.cpu_time() < Duration::from_millis(200));
}

#[test]
fn a_spinning_grandchild_dies_with_a_killed_harness() {
    const ROLE: &str = "LANEPROOF_TEST_HARNESS";
    if env::var_os(ROLE).is_some() {
        Process::spawn(&mut shell(SPINNER))
            .and_then(|mut process| {
                println!("\nstarted");
                process.wait(Duration::from_secs(60))
            })
            .unwrap();
        return;
    }
    let runner = env::var("LANEPROOF_HOST_RUNNER").unwrap_or_default();
    let mut harness = Command::new("env")
        .args(runner.split_whitespace())
        .arg(env::current_exe().unwrap())
        .args(["--nocapture", "a_spinning_grandchild"])
        .env(ROLE, "1")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(harness.stdout.take().unwrap()).lines().map(Result::unwrap);
    let news = lines.filter(|line| line == "started" || line.contains("spinning "));
    let news = Vec::from_iter(news.take(2));
    let spinner = news.iter().find_map(|line| line.rsplit_once("spinning ")).unwrap().1;
    let is_alive = || {
        fs::read_to_string(format!("/proc/{spinner}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    assert!(is_alive());
    harness.kill().unwrap();
    harness.wait().unwrap();
    assert!(eventually(|| !is_alive()));
}
