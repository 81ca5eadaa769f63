//! Lowered functions give the oracle's lanes.

use std::collections::BTreeSet;

use laneproof_ir::Function;
use laneproof_lower::{Budget, Target};
use laneproof_oracle::Oracle;

use crate::support::*;

#[test]
fn the_model_gives_the_oracles_lanes() {
    for target in Target::ALL {
        check(&generated(1, 1500), target, Budget::Quick, None);
        check(&generated(2, 300), target, Budget::Full, None);
        check(&demanding(3, 60), target, Budget::Quick, None);
    }
}

on_each_machine!(the_machine_gives_the_oracles_lanes);
fn the_machine_gives_the_oracles_lanes(target: Target) {
    let executor = &mut executor(target);
    check(&generated(4, 1000), target, Budget::Quick, Some(executor));
    check(&generated(5, 300), target, Budget::Full, Some(executor));
    check(&demanding(6, 100), target, Budget::Quick, Some(executor));
    check(&demanding(7, 20), target, Budget::Full, Some(executor));
    check(&corpus(target), target, Budget::Full, Some(executor));
    let four_lanes = four_lane_shuffles(if target == Target::Avx2 { 64 } else { 32 });
    check(&four_lanes, target, Budget::Full, Some(executor));
}

#[test]
fn the_check_catches_a_wrong_lane() {
    let [right, wrong] =
        [[0, 5, 6, 3], [0, 5, 7, 3]].map(|picks| shuffle(vector(4, 32), &picks, false));
    let oracle = &mut Oracle::default();
    let case = Case::new(&right, oracle);
    let frames = case.modelled(&lowered(&wrong, Target::Neon, Budget::Quick));
    assert!(case.objection(&frames, oracle).is_some());
}

#[test]
fn a_frozen_lane_is_the_same_in_every_copy() {
    let function = parse(
        "define <4 x i32> @f(<4 x i32> %a) {
           %hole = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
           %fixed = freeze <4 x i32> %hole
           %r = shufflevector <4 x i32> %fixed, <4 x i32> poison, <4 x i32> <i32 0, i32 1, i32 1, i32 3>
           ret <4 x i32> %r
         }",
    );
    for target in Target::ALL {
        let mut frame: Vec<u8> = (1..=32).collect();
        lowered(&function, target, Budget::Full).run_model(&mut frame);
        assert_eq!(frame[20..24], frame[24..28]);
    }
}

/// Shuffles that move lanes of one size within groups of another, with and without zeros.
pub(crate) fn regular_shuffles() -> Vec<Function> {
    let mut functions = Vec::new();
    for (bytes, size) in
        [8, 16, 32].into_iter().flat_map(|bytes| [1, 2, 4, 8].map(|size| (bytes, size)))
    {
        let lanes = bytes / size;
        for group in [2, 4, 8, 16, 32].into_iter().filter(|&group| group <= lanes) {
            let families: [&dyn Fn(usize) -> usize; 11] = [
                &|i| i ^ (group - 1),
                &|i| if i % group == 0 { lanes + i } else { i - 1 },
                &|i| if i % group == group - 1 { lanes + i } else { i + 1 },
                &|i| if i % group == 0 { lanes + i } else { i },
                &|i| if i % group == 0 { i / group } else { lanes + i / group },
                &|i| if i % group == 0 { (lanes + i) / group } else { lanes + (lanes + i) / group },
                &|i| if i % group == 1 { i / group } else { lanes },
                &|i| if i % group == 1 { (lanes + i) / group } else { lanes },
                &|i| if i % group == 0 { i } else { lanes + i - 1 },
                &|i| 2 * i + group / 2 % 2,
                &|i| if i < group / 2 { i } else { lanes + i },
            ];
            for picks in families.map(|family| Vec::from_iter((0..lanes).map(family))) {
                functions.extend(
                    [false, true]
                        .map(|zeros| shuffle(vector(lanes, 8 * size as u8), &picks, zeros)),
                );
            }
        }
    }
    functions
}

/// Broadcasts of scalars, and funnel shifts by them.
fn scalar_broadcasts() -> Vec<Function> {
    let mut functions = Vec::new();
    for bits in [8, 16, 32, 64] {
        let (lanes, ty) = (128 / bits, vector(128 / bits, bits as u8));
        let start = format!(
            "define {ty} @f({ty} %a, {ty} %b, i{bits} %n) {{
               %first = insertelement {ty} poison, i{bits} %n, i32 0
               %all = shufflevector {ty} %first, {ty} poison, <{lanes} x i32> zeroinitializer"
        );
        let shift = format!("call {ty} @llvm.fshr.v{lanes}i{bits}({ty} %a, {ty} %b, {ty} %all)");
        functions.push(parse(&format!("{start}\nret {ty} %all }}")));
        functions.push(parse(&format!("{start}\n%r = {shift}\nret {ty} %r }}")));
    }
    functions
}

/// Functions that between them select every row of both tables, each with its budget.
pub(crate) fn covering() -> impl Iterator<Item = (Function, Budget)> {
    let quick = [generated(8, 3000), demanding(9, 300), scalar_broadcasts()].concat();
    let full = regular_shuffles().into_iter().map(|function| (function, Budget::Full));
    full.chain(quick.into_iter().map(|function| (function, Budget::Quick)))
}

#[test]
fn every_row_is_selected_by_some_function() {
    let mut unused = Target::ALL.map(|target| BTreeSet::from_iter(target.instructions()));
    for (function, budget) in covering() {
        for (target, unused) in Target::ALL.into_iter().zip(&mut unused) {
            let before = unused.len();
            lowered(&function, target, budget).mnemonics().for_each(|name| _ = unused.remove(name));
            if unused.len() < before {
                check(std::slice::from_ref(&function), target, budget, None);
            }
        }
    }
    assert_eq!(unused, [BTreeSet::new(), BTreeSet::new()]);
}
