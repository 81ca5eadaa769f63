//! Findings in GPU kernels.

use laneproof_ir::Function;

use crate::support::{Desk, corpus};

/// A kernel finding as the first release stored it, unreduced.
const STORED: &str = "formats/1/warp-wrong-value-8aadb80b2665b685";

/// The reproducer of the only finding, which has at most this many instructions.
#[track_caller]
fn reproducer(desk: &Desk, most: usize) -> String {
    let [folder] = desk.findings("findings").try_into().unwrap();
    let text = desk.read(format!("{folder}/repro.ll"));
    assert!(Function::parse(&text).unwrap().instructions().count() <= most, "{text}");
    desk.run(1, &format!("replay {folder}"));
    text
}

#[test]
fn a_planted_fault_in_a_kernel_is_reduced() {
    let desk = Desk::new();
    let kernel = std::fs::read_to_string(corpus("warp/broadcast_frozen.ll")).unwrap();
    desk.write("kernel.ll", kernel.replace("= add ", "= sub "));
    desk.run(1, "warp kernel.ll -- ./faulty-opt").says("before and after opt: wrong-value");
    assert!(reproducer(&desk, 1).contains("= sub "));
}

#[test]
#[ignore = "needs opt-16"]
fn llvm_16s_merged_ballots_are_reduced() {
    let desk = Desk::new();
    desk.run(1, &format!("warp '{}/original.ll' -- opt-16 -O2", corpus(STORED)));
    let text = reproducer(&desk, 5);
    assert!(
        text.contains("amdgcn-amd-amdhsa") && text.matches("= call i64").count() == 2,
        "{text}"
    );
}

#[test]
#[ignore = "needs opt-16 and opt-22"]
fn an_unreduced_kernel_finding_still_replays_and_is_still_known() {
    let (desk, stored) = (Desk::new(), corpus(STORED));
    desk.shell(&format!("cp -r '{stored}' stored"));
    desk.run(1, "replay stored");
    desk.run(0, "replay stored -- opt-22");
    desk.write("known.txt", "8aadb80b2665b685\n");
    desk.run(0, "check stored/original.ll --subject warp --known known.txt --out . -- opt-16 -O2");
}
