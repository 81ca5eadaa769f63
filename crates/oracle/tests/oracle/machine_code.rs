//! Trials, and the judging of what machine code left behind. The "machine" here is plain Rust.

use std::collections::HashSet;

use laneproof_ir::{Function, Observed};
use laneproof_oracle::{Arena, Counterexample, Judgement, Oracle};

use crate::{corpus_file, function, lanes};

fn inputs(function: &Function) -> Vec<Vec<Vec<u128>>> {
    let mut oracle = Oracle::default();
    let count = oracle.trials_needed(function);
    let trials = oracle.trials(function, count).unwrap();
    assert_eq!(oracle.trials(function, count).unwrap(), trials);
    let bits =
        |lanes: &Vec<laneproof_ir::Lane>| lanes.iter().map(|lane| lane.bits().unwrap()).collect();
    trials.iter().map(|trial| trial.arguments_with_buffers().iter().map(bits).collect()).collect()
}

fn run(function: &Function, machine: impl Fn(&[Vec<u128>]) -> Observed) -> Option<Counterexample> {
    run_with(Oracle::default(), function, machine)
}

fn run_with(
    mut oracle: Oracle,
    function: &Function,
    machine: impl Fn(&[Vec<u128>]) -> Observed,
) -> Option<Counterexample> {
    let inputs = inputs(function);
    let trials = oracle.trials(function, inputs.len()).unwrap();
    trials.iter().zip(inputs).find_map(|(trial, input)| {
        match oracle.check_run(function, trial, &machine(&input)) {
            Judgement::Tested(_) => None,
            Judgement::Refuted(found) => Some(*found),
            other => panic!("{other:?}"),
        }
    })
}

fn returning(lanes: Vec<u128>) -> Observed {
    Observed { results: vec![lanes], buffers: Vec::new() }
}

#[test]
fn tags_tell_all_lanes_apart_in_few_trials() {
    for (ty, lanes, most) in [("<32 x i8>", 64, 3), ("<1024 x i8>", 2048, 4), ("<64 x i1>", 128, 9)]
    {
        let inputs =
            inputs(&function(&format!("{ty} ({ty} %a, {ty} %b)"), &format!("ret {ty} %a")));
        let rounds: Vec<Vec<u128>> = inputs.iter().map(|it| it.concat()).collect();
        let histories: HashSet<Vec<u128>> =
            (0..lanes).map(|lane| rounds.iter().map(|it| it[lane]).collect()).collect();
        assert!(histories.len() == lanes && inputs.len() <= most, "{ty}");
    }
}

#[test]
fn a_wrong_lane_is_traced_to_its_source() {
    let swap = function(
        "<2 x i32> (<2 x i32> %a)",
        "%r = shufflevector <2 x i32> %a, <2 x i32> poison, <2 x i32> <i32 1, i32 poison>",
    );
    assert_eq!(run(&swap, |it| returning(vec![it[0][1], 99])), None);
    let found = run(&swap, |it| returning(it[0].clone())).unwrap();
    assert!(
        found.to_string().ends_with("it should come from %a[1], but comes from %a[0]"),
        "{found}"
    );
}

#[test]
fn every_amount_is_tried_in_and_out_of_range() {
    let rotate =
        function("i32 (i32 %a, i32 %n)", "%r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %n)");
    let amounts: HashSet<u128> = inputs(&rotate).iter().map(|it| it[1][0]).collect();
    assert!((0..=33).all(|amount| amounts.contains(&amount)));
}

#[test]
fn trials_avoid_undefined_behaviour() {
    let divide = function("<64 x i8> (<64 x i8> %a, <64 x i8> %b)", "%r = sdiv <64 x i8> %a, %b");
    let inputs = inputs(&divide);
    assert!(inputs.len() > 12);
    assert!(inputs.iter().all(|it| {
        it[0].iter().zip(&it[1]).all(|(&a, &b)| (a as i8).checked_div(b as i8).is_some())
    }));
    assert!(
        Oracle::default().trials(&function("i8 (i8 %a)", "%r = udiv i8 %a, poison"), 4).is_err()
    );
}

#[test]
fn an_undef_amount_gives_only_real_funnel_shifts() {
    let funnel: Function =
        corpus_file("known-bugs/gisel_fshl_undef_amount_lowered.ll").parse().unwrap();
    assert_eq!(run(&funnel, |it| returning(vec![(it[0][0] << 32 | it[1][0]) >> 5])), None);
    assert!(run(&funnel, |it| returning(vec![it[0][0] | it[1][0]])).is_some());
}

#[test]
fn a_frozen_lane_is_the_same_at_each_use() {
    let body = "%f = freeze <1 x i32> poison | %r = shufflevector <1 x i32> %f, <1 x i32> poison, <2 x i32> zeroinitializer";
    let splat = function("<2 x i32> ()", body);
    assert_eq!(run(&splat, |_| returning(vec![12345, 12345])), None);
    assert!(run(&splat, |_| returning(vec![12345, 54321])).is_some());
}

#[test]
fn only_a_call_through_x87_may_quiet_a_nan() {
    let signalling = function("double ()", "ret double 0x7FF0000000000001");
    let through_x87 = |result: u128| {
        let mut oracle = Oracle::default();
        oracle.options_mut().calls_quiet_nans = true;
        run_with(oracle, &signalling, |_| returning(vec![result]))
    };
    assert_eq!(through_x87(0x7ff8_0000_0000_0001), None);
    assert!(through_x87(0x7ff8_0000_0000_0000).is_some());
    assert!(run(&signalling, |_| returning(vec![0x7ff8_0000_0000_0001])).is_some());

    let copy = function("<2 x float> (<2 x float> %a)", "ret <2 x float> %a");
    let quieted =
        |bits: &u128| if f32::from_bits(*bits as u32).is_nan() { bits | 1 << 22 } else { *bits };
    assert!(run(&copy, |it| returning(it[0].iter().map(quieted).collect())).is_some());
}

#[test]
fn float_results_are_compared() {
    let sum = function("float (float %a, float %b)", "%r = fadd float %a, %b");
    let computing = |op: fn(f32, f32) -> f32| {
        move |it: &[Vec<u128>]| {
            returning(vec![
                op(f32::from_bits(it[0][0] as u32), f32::from_bits(it[1][0] as u32))
                    .to_bits()
                    .into(),
            ])
        }
    };
    assert_eq!(run(&sum, computing(|a, b| a + b)), None);
    assert!(run(&sum, computing(|a, b| a - b)).is_some());
    // An estimate of a reciprocal is allowed, but no other quotient.
    let quotient = function("float (float %a, float %b)", "%r = fdiv fast float %a, %b");
    assert_eq!(run(&quotient, computing(|a, b| a / b * 1.000_001)), None);
    assert!(run(&quotient, computing(|a, b| a / b * 1.01)).is_some());
}

#[test]
fn spare_bits_are_zero_going_in_and_ignored_coming_out() {
    let invert = function(
        "void (ptr %p)",
        "%v = load i3, ptr %p | %w = xor i3 %v, -1 | store i3 %w, ptr %p",
    );
    assert!(inputs(&invert).iter().all(|it| it[0][0] < 8));
    let leaving = |byte: u128| Observed { results: Vec::new(), buffers: vec![vec![byte as u8]] };
    assert_eq!(run(&invert, |it| leaving(!it[0][0])), None);
    assert!(run(&invert, |it| leaving(it[0][0] ^ 3)).is_some());
}

#[test]
fn a_trial_describes_its_input() {
    let function = function("i8 (<2 x i8> %a, i8 %b)", "ret i8 %b");
    let trials = Oracle::default().trials(&function, 1).unwrap();
    assert_eq!(trials[0].describe(&["v"]), "%v = <2 x i8> <1, 2>\n%b = i8 3");
}

/// A function that reads eight bytes at `%p`, and writes the first and last of four at `%q`.
fn scattering() -> Function {
    function(
        "void (ptr noalias %p, ptr noalias %q)",
        "%b = getelementptr i8, ptr %p, i64 -2 | %v = load <4 x i16>, ptr %b, align 4
         store i8 1, ptr %q | %l = getelementptr i8, ptr %q, i64 3 | store i8 2, ptr %l",
    )
}

#[test]
fn objects_lie_against_both_ends_of_their_slots_and_as_badly_aligned_as_they_may() {
    let (arena, trials) = (Arena::default(), Oracle::default().trials(&scattering(), 3).unwrap());
    let slots = [arena.read_only, arena.writable + arena.stride];
    for (object, (slot, (origin, bytes, align))) in
        slots.into_iter().zip([(2, 8, 4), (0, 4, 1)]).enumerate()
    {
        let [last, first, odd] = [0, 1, 2].map(|turn| {
            let region = &trials[turn].regions()[object];
            assert_eq!(
                (region.origin, region.bytes.len() as u64, region.is_written),
                (origin, bytes, object == 1)
            );
            assert_eq!(
                trials[turn].arguments()[object][0].bits(),
                Some((region.address + origin as u64).into())
            );
            region.address - slot
        });
        assert_eq!((first, last + bytes, odd % (2 * align)), (0, arena.slot_bytes, align));
        assert!(first < odd && odd < last);
    }
}

#[test]
fn a_store_to_a_byte_that_the_source_leaves_alone_is_found() {
    let (function, mut oracle) = (scattering(), Oracle::default());
    let trial = &oracle.trials(&function, 1).unwrap()[0];
    let mut judge = |change: fn(&mut Vec<u8>)| {
        let mut buffers = Vec::from_iter(trial.regions().iter().map(|it| it.bytes.clone()));
        (buffers[1][0], buffers[1][3]) = (1, 2);
        change(&mut buffers[1]);
        match oracle.check_run(&function, trial, &Observed { results: Vec::new(), buffers }) {
            Judgement::Refuted(found) => found.to_string(),
            other => other.reason().cloned().unwrap_or(format!("{:?}", other.verdict())),
        }
    };
    assert_eq!(judge(|_| {}), "Tested");
    assert!(
        judge(|it| it[1] = 0).contains("the code changes byte 1 of the memory at argument 1 from")
    );
    assert!(judge(|it| it[3] = 0).contains("byte 3 of the memory at %b has the wrong value"));
    assert!(judge(|it| it.push(0)).contains("does not fit"));
}

#[test]
fn what_machine_code_cannot_be_given_is_named() {
    let fill = |bytes: u32| {
        format!(
            "%l = getelementptr i8, ptr %p, i64 {} | store i8 0, ptr %l | store i8 0, ptr %p",
            bytes - 1
        )
    };
    let reason =
        |signature: &str, body: &str| Oracle::default().trials(&function(signature, body), 1).err();
    assert_eq!(reason("void (ptr %p)", &fill(512 << 10)), None);
    assert!(reason("void (ptr %p)", &fill((512 << 10) + 1)).unwrap().contains("over 512 KiB"));
    assert!(reason("void ()", "call void @use(i8 0)").unwrap().contains("@use"));
    assert!(reason("void (<vscale x 2 x i8> %v)", "").unwrap().contains("scalable"));
}

#[test]
fn a_variable_is_given_with_its_initializer() {
    for (order, bytes) in [("", [2, 1, 4, 3]), ("big ", [1, 2, 3, 4])] {
        let load = function(&format!("{order}i16 ()"), "%r = load i16, ptr @private");
        assert_eq!(Oracle::default().trials(&load, 1).unwrap()[0].regions()[0].bytes, bytes);
    }
}

#[test]
fn a_trial_can_be_made_of_any_input_on_which_the_source_is_defined() {
    let (divide, mut oracle) =
        (function("i8 (i8 %a, i8 %b)", "%r = udiv i8 %a, %b"), Oracle::default());
    let trial = oracle.trial_on(&divide, &lanes([9, 2])).unwrap();
    assert_eq!(oracle.expected_results(&divide, &trial), Some(lanes([4])));
    assert_ne!(Some(trial), oracle.trial_on(&divide, &lanes([9, 3])));
    assert_eq!(oracle.trial_on(&divide, &lanes([9, 0])), None);
    assert_eq!(oracle.trial_on(&divide, &lanes([9])), None);
    assert_eq!(oracle.trial_on(&function("void (ptr %p)", ""), &lanes([0])), None);
}

#[test]
fn a_wrong_value_is_traced_only_to_the_one_lane_that_has_it() {
    let first = function("i8 (i8 %a, i16 %b, <3 x i8> %c)", "ret i8 %a");
    let mut oracle = Oracle::default();
    for (input, value, origin) in
        [([1, 5, 4, 5, 6], 5, Some((2, 1))), ([1, 5, 4, 4, 6], 4, None), ([1, 5, 4, 0, 6], 0, None)]
    {
        let trial = oracle.trial_on(&first, &lanes(input)).unwrap();
        let Judgement::Refuted(found) = oracle.check_run(&first, &trial, &returning(vec![value]))
        else {
            panic!("{input:?}")
        };
        assert_eq!(found.mismatch.unwrap().actual_origin.and_then(|it| it.input_lane()), origin);
    }
}

#[test]
fn no_signalling_nan_is_passed_through_x87() {
    let mut oracle = Oracle::default();
    oracle.options_mut().calls_quiet_nans = true;
    let trials = oracle.trials(&function("float (float %a)", "%r = fneg float %a"), 100).unwrap();
    let values = trials.iter().map(|it| it.arguments()[0][0].bits().unwrap() as u32);
    let (nans, numbers): (Vec<_>, Vec<_>) = values.partition(|it| f32::from_bits(*it).is_nan());
    assert!(!nans.is_empty() && nans.iter().all(|it| it >> 22 & 1 == 1) && numbers.contains(&0));
}
