//! The inputs that the tester tries, as its trials show them, and the rare flaws that they find.

use std::collections::HashSet;

use laneproof_ir::Lane;
use laneproof_oracle::{Effort, Judgement, Options, Oracle, Verdict, evaluate};

use crate::rules::Verdict::*;
use crate::rules::{check, check_with};
use crate::{function, lanes};

/// The lanes of each argument in each of so many trials, or of as many as the function needs.
fn trials(signature: &str, body: &str, count: Option<usize>) -> Vec<Vec<Vec<u128>>> {
    let (function, mut oracle) = (function(signature, body), Oracle::default());
    let count = count.unwrap_or_else(|| oracle.trials_needed(&function));
    let bits = |lanes: &Vec<Lane>| lanes.iter().map(|it| it.bits().unwrap()).collect();
    let trials = oracle.trials(&function, count).unwrap();
    trials.iter().map(|it| it.arguments().iter().map(bits).collect()).collect()
}

/// All that the lanes of the first argument hold in 300 trials.
fn values(signature: &str, body: &str) -> HashSet<u128> {
    trials(signature, body, Some(300)).into_iter().flat_map(|mut it| it.remove(0)).collect()
}

#[track_caller]
fn assert_has(values: &HashSet<u128>, wanted: impl IntoIterator<Item = u128>) {
    let missing = Vec::from_iter(wanted.into_iter().filter(|it| !values.contains(it)));
    assert!(missing.is_empty(), "never tried: {missing:x?}");
}

#[test]
fn integers_get_their_edges() {
    let tried = values("<64 x i32> (<64 x i32> %a)", "%r = mul <64 x i32> %a, %a");
    let around = |bit: u32| [bit, !bit, bit - 1, bit.wrapping_neg()];
    assert_has(&tried, (0..32).flat_map(|it| around(1 << it)).chain([0x8000_0001]).map(u128::from));
    let wide = values("i128 (i128 %a)", "%r = mul i128 %a, %a");
    assert!(wide.iter().filter(|it| (16..48).contains(&(*it >> 64).count_ones())).count() > 50);
}

#[test]
fn integers_come_near_what_the_constants_make_together() {
    let (c, d) = (0x9234_5678_u32, 0x0fed_cb07_u32);
    let tried = values(
        "<64 x i32> (<64 x i32> %a)",
        &format!(
            "%m = mul <64 x i32> %a, splat (i32 {c}) | %r = add <64 x i32> %m, splat (i32 {d})"
        ),
    );
    let near =
        [c, c - 1, c + 1, c.wrapping_neg(), !c, c + d, c - d, c ^ d, (1_u32 << 31).wrapping_sub(d)];
    assert_has(&tried, near.map(u128::from));
    assert_has(&tried, [c << 7, c >> 7, c.rotate_left(7)].map(u128::from));

    let through = |from: &str, to: &str, constant: &str| {
        let body = format!("%b = bitcast {from} %a to {to} | %r = mul {to} %b, splat ({constant})");
        values(&format!("{to} ({from} %a)"), &body)
    };
    assert_has(
        &through("<64 x i32>", "<32 x i64>", "i64 u0x1357246802468ace"),
        [0x1357_2468, 0x0246_8ace],
    );
    assert_has(
        &through("<32 x i64>", "<64 x i32>", "i32 u0x93572468"),
        [0x9357_2468 << 32, 0xffff_ffff_9357_2468],
    );
}

#[test]
fn floats_get_every_class_and_the_ends_of_the_integer_types() {
    let sum = "%r = fadd <64 x float> %a, splat (float 1234.5)";
    let cast = format!("%a = bitcast <64 x i32> %i to <64 x float> | {sum}");
    for tried in [
        values("<64 x float> (<64 x float> %a)", sum),
        values("<64 x float> (<64 x i32> %i)", &cast),
    ] {
        let special =
            [0.0, 0.5, 1.0, 1.5, 2.5, f32::MIN_POSITIVE, f32::MAX, f32::INFINITY, f32::NAN];
        let edges = [24, 31, 53, 63].map(|it| 2_f32.powi(it)).into_iter().chain([1234.5]);
        let magnitudes = (edges.map(f32::to_bits).flat_map(|it| it - 1..=it + 1))
            .chain(special.map(f32::to_bits))
            .chain([1, 0x7f_ffff]);
        assert_has(&tried, magnitudes.flat_map(|it| [it, it | 1 << 31]).map(u128::from));
        for class in [2..0x7f_ffff, 0x7f80_0001..0x7fc0_0000, 0x7fc0_0001..0x8000_0000] {
            assert!(tried.iter().filter(|it| class.contains(*it)).count() > 20, "{class:x?}");
        }
        let is_ordinary =
            |it: &&u128| (0.1..32.0).contains(&f32::from_bits(**it as u32)) && *it & 0xff != 0;
        assert!(tried.iter().filter(is_ordinary).count() > 500);
    }
}

#[test]
fn a_few_trials_have_each_pair_of_zeros() {
    let tried = trials("float (float %a, float %b)", "%r = fadd float %a, %b", None);
    for pair in [[0, 1 << 31], [1 << 31, 0], [1 << 31, 1 << 31]] {
        assert!(tried.iter().any(|it| it.concat() == pair), "{pair:x?}");
    }
}

#[test]
fn conversions_get_ties_and_their_neighbours() {
    let doubles =
        values("<16 x float> (<16 x double> %a)", "%r = fptrunc <16 x double> %a to <16 x float>");
    let integers =
        values("<16 x float> (<16 x i64> %a)", "%r = uitofp <16 x i64> %a to <16 x float>");
    let full = HashSet::from_iter(integers.into_iter().filter(|it| it >> 63 == 1));
    for (tried, dropped) in [(doubles, 29), (full, 40)] {
        let tie = 1 << (dropped - 1);
        for rest in [tie - 1, tie, tie + 1] {
            let count = tried.iter().filter(|it| *it % (2 * tie) == rest).count();
            assert!(count >= 20, "{count} values end in {rest:#x}");
        }
    }
}

#[test]
fn amounts_and_indices_are_swept_wherever_they_are_used() {
    let spilled =
        "%s = alloca i32 | store i32 %n, ptr %s | %m = load i32, ptr %s | %r = ashr i32 %a, %m";
    let chosen = "%c = icmp eq i32 %a, 7 | %m = select i1 %c, i32 1, i32 %n | %r = lshr i32 %a, %m";
    let inserted = "%w = insertelement <64 x i32> zeroinitializer, i32 %a, i32 %n | %r = extractelement <64 x i32> %w, i32 9";
    let length = "%r = call i32 @llvm.vp.reduce.add.v64i32(i32 %a, <64 x i32> splat (i32 1), <64 x i1> splat (i1 true), i32 %n)";
    let carried = "e: | br label %l | l: | %m = phi i32 [0, %e], [%k, %l] | %k = phi i32 [0, %e], [%n, %l] | %i = phi i8 [0, %e], [%j, %l]
        %r = shl i32 %a, %m | %j = add i8 %i, 1 | %c = icmp ult i8 %j, 3 | br i1 %c, label %l, label %x | x: | ret i32 %r";
    for (body, last) in [
        (carried, 33),
        ("%r = shl i32 %a, %n", 33),
        ("%r = call i32 @shift(i32 %a, i32 %n)", 33),
        ("%r = call i32 @llvm.sshl.sat.i32(i32 %a, i32 %n)", 33),
        ("%r = extractelement <64 x i32> zeroinitializer, i32 %n", 65),
        (spilled, 33),
        (chosen, 33),
        (inserted, 65),
        (length, 64),
    ] {
        let tried = trials("i32 (i32 %n, i32 %a)", body, None);
        assert_has(&tried.iter().map(|it| it[0][0]).collect(), 0..=last);
    }
    let lookup = "%r = call <16 x i8> @llvm.aarch64.neon.tbl2.v16i8(<16 x i8> %a, <16 x i8> %a, <16 x i8> %n)";
    let tried = trials("<16 x i8> (<16 x i8> %n, <16 x i8> %a)", lookup, None);
    assert_has(&tried.iter().map(|it| it[0][5]).collect(), 0..=33);
}

#[test]
fn data_movement_needs_few_trials_and_arithmetic_more() {
    let needed = |body: &str| {
        Oracle::default().trials_needed(&function("<2 x i8> (<2 x i8> %a, i8 %i)", body))
    };
    let moves = [
        "%r = freeze <2 x i8> %a",
        "%r = insertelement <2 x i8> %a, i8 %i, i32 1",
        "%e = extractelement <2 x i8> %a, i32 1 | ret <2 x i8> %a",
        "%r = select <2 x i1> <i1 0, i1 1>, <2 x i8> %a, <2 x i8> zeroinitializer",
    ];
    let rotate = needed(
        "%r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a, <2 x i8> %a, <2 x i8> splat (i8 3))",
    );
    assert!(moves.iter().all(|it| (3..rotate).contains(&needed(it))) && rotate < 10);
    for computes in ["%r = mul <2 x i8> %a, %a", "%r = insertelement <2 x i8> %a, i8 0, i8 %i"] {
        assert!((200..300).contains(&needed(computes)), "{computes}");
    }
    assert_eq!(Oracle::default().trials_needed(&function("i8 ()", "%r = mul i8 3, 5")), 1);
}

#[test]
fn arguments_are_often_equal_or_one_apart_and_keep_their_range() {
    let tried = trials("i64 (i64 %a, i64 %b)", "%r = mul i64 %a, %b", Some(400));
    let is_plain = |it: u128| (16..48).contains(&it.count_ones());
    let gaps =
        tried.iter().filter(|it| is_plain(it[0][0])).map(|it| it[1][0].wrapping_sub(it[0][0]));
    assert_has(&gaps.collect(), [0, 1, u128::MAX]);
    let wrapping = values("i8 (i8 range(i8 -3, 4) %a)", "%r = mul i8 %a, %a");
    assert_eq!(wrapping, HashSet::from([253, 254, 255, 0, 1, 2, 3]));
}

#[test]
fn loops_and_copies_get_lengths_around_those_of_vectors() {
    let fill = "e: | br label %l | l: | %i = phi i64 [0, %e], [%j, %l] | %q = getelementptr i8, ptr %p, i64 %i
        store i8 1, ptr %q | %j = add i64 %i, 1 | %c = icmp ult i64 %j, %n | br i1 %c, label %l, label %x | x: | ret void";
    for body in [fill, "call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)"] {
        let tried = trials("void (i64 %n, ptr %p)", body, Some(150));
        let edges = [4, 8, 32, 64].into_iter().flat_map(|it| it - 1..=it + 1);
        assert_has(&tried.iter().map(|it| it[0][0]).collect(), edges.chain([0, 1]));
        assert!((65..96).contains(&tried[0][0][0]), "two passes of 32 and a remainder");
    }
}

#[test]
fn floats_lie_halfway_between_small_integers() {
    let tried = values(
        "<64 x float> (<64 x float> %a)",
        "%r = call <64 x float> @llvm.round.v64f32(<64 x float> %a)",
    );
    let floats = tried.iter().map(|&bits| f32::from_bits(bits as u32).abs());
    assert!(floats.filter(|it| (32.0..4096.0).contains(it) && it.fract() == 0.5).count() > 20);
}

#[test]
fn a_stride_is_short() {
    let load = "%r = call <4 x i8> @llvm.experimental.vp.strided.load.v4i8.p0.i64(ptr %p, i64 %s, <4 x i1> splat (i1 true), i32 4)";
    let tried = trials("<4 x i8> (i64 %s, ptr %p)", load, Some(100));
    assert!(tried.len() == 100 && tried.iter().all(|it| (it[0][0] as i64).abs() <= 512));
}

#[test]
fn pointers_meet_at_the_sources_own_offsets_from_both_sides() {
    let body =
        "%f = getelementptr i8, ptr %p, i64 1000 | %v = load i8, ptr %f | store i8 %v, ptr %q";
    let tried = trials("void (ptr %p, ptr %q)", body, Some(400));
    let gaps = HashSet::<i64>::from_iter(tried.iter().map(|it| it[1][0] as i64 - it[0][0] as i64));
    assert!(gaps.contains(&1000) && gaps.contains(&-1000));
}

#[test]
fn memory_is_sometimes_well_aligned_and_holds_null_and_every_bit_of_a_narrow_lane() {
    let aligned = "%v = load i8, ptr %p | %i = ptrtoint ptr %p to i64 | %m = and i64 %i, 4095 | %r = icmp eq i64 %m, 0";
    check("i1 (ptr noundef %p)", &[(aligned, "ret i1 false", WrongValue)]);
    let first_bytes = |body| {
        let trials = Oracle::default().trials(&function("i1 (ptr %p)", body), 200).unwrap();
        HashSet::<Vec<u8>>::from_iter(trials.iter().map(|it| it.regions()[0].bytes.clone()))
    };
    let link =
        "%q = load ptr, ptr %p | %s = select i1 true, ptr %q, ptr %p | %r = icmp ult ptr %s, %p";
    assert!(first_bytes(link).contains(&vec![0; 8]));
    let narrow = first_bytes("%v = load i5, ptr %p | %m = mul i5 %v, %v | %r = trunc i5 %m to i1");
    assert_eq!(narrow.iter().map(|it| it[0]).max(), Some(31));
}

#[test]
fn pointers_lie_apart_together_and_a_few_lanes_from_each_other() {
    let copy = "%v = load i32, ptr %p | store i32 %v, ptr %q";
    let gaps = |signature| -> Vec<i64> {
        let tried = trials(signature, copy, Some(400));
        tried.iter().map(|it| it[1][0] as i64 - it[0][0] as i64).collect()
    };
    let free = gaps("void (ptr %p, ptr %q)");
    assert!([-8, -4, 0, 4, 8, 16].iter().all(|it| free.contains(it)));
    assert!((100..300).contains(&free.iter().filter(|it| it.abs() > 1 << 19).count()));
    assert!(gaps("void (ptr %p, ptr noalias %q)").iter().all(|it| it.abs() > 1 << 19));

    let gather = "%r = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %p, i32 4, <2 x i1> splat (i1 true), <2 x i32> poison)";
    let tried = trials("<2 x i32> (<2 x ptr> %p)", gather, Some(100));
    assert_has(&tried.iter().map(|it| it[0][1].abs_diff(it[0][0])).collect(), [0, 4, 8, 12, 16]);
}

/// Each row makes `%v` from `%x`, and only steering back through it finds one given value.
#[test]
fn a_comparison_is_steered_through_each_operation() {
    let halves =
        |rest: &str| format!("%h = bitcast i64 %x to <2 x i32> | {rest} | %v = zext i32 %e to i64");
    let reduced =
        |op: &str| halves(&format!("%e = call i32 @llvm.vector.reduce.{op}.v2i32(<2 x i32> %h)"));
    let rows = [
        "%v = sub i64 %x, 1234567",
        "%v = sub i64 1234567, %x",
        "%v = mul i64 %x, 24",
        "%v = xor i64 %x, %b",
        "%v = or i64 %x, 3855",
        "%v = shl i64 %x, 13",
        "%v = ashr i64 %x, 13",
        "%v = udiv i64 %x, 1001",
        "%v = call i64 @llvm.umax.i64(i64 %x, i64 9)",
        "%v = call i64 @llvm.bitreverse.i64(i64 %x)",
        "%v = call i64 @llvm.fshl.i64(i64 %x, i64 %b, i64 24)",
        "%v = call i64 @llvm.fshr.i64(i64 %b, i64 %x, i64 24)",
        "%v = freeze i64 %x",
        "%c = trunc i64 %b to i1 | %v = select i1 %c, i64 %x, i64 5",
        "%c = trunc i64 %b to i1 | %v = select i1 %c, i64 %b, i64 %x",
        "%f = bitcast i64 %x to double | %n = fneg double %f | %v = bitcast double %n to i64",
        "br label %t | t: | %v = phi i64 [%x, %0]",
        &halves("%e = extractelement <2 x i32> %h, i32 1"),
        &halves(
            "%s = shufflevector <2 x i32> poison, <2 x i32> %h, <2 x i32> <i32 3, i32 2> | %e = extractelement <2 x i32> %s, i32 0",
        ),
        &reduced("add"),
        &reduced("xor"),
        &reduced("and"),
        "%w = insertelement <2 x i64> poison, i64 %x, i32 1 | %u = insertelement <2 x i64> %w, i64 0, i32 0 | %v = extractelement <2 x i64> %u, i32 1",
    ];
    for row in rows {
        let body = format!("%x = mul i64 %a, 6364136223846793005 | {row}");
        let arguments = [lanes([0x0123_4567_89ab_cdef]), lanes([0x7654_3210_fedc_ba99])];
        let signature = "(i64 noundef %a, i64 noundef %b)";
        let value = evaluate(
            &function(&format!("i64 {signature}"), &format!("{body} | ret i64 %v")),
            &arguments,
        );
        let value = value.unwrap().results[0][0].bits().unwrap() ^ 0x1010_0000;
        let source = format!("{body} | %y = add i64 %v, 99 | %r = icmp eq i64 %y, {}", value + 99);
        check(&format!("i1 {signature}"), &[(&source, "ret i1 false", WrongValue)]);
    }
    let scrambled = |rest: &str| format!("%x = mul i64 %a, 6364136223846793005 | {rest}");
    let counted =
        |name: &str| scrambled(&format!("%v = call i64 @llvm.{name} | %r = icmp eq i64 %v, 57"));
    let loaded = "%q = getelementptr i8, ptr %p, i64 16 | %w = load <2 x i64>, ptr %q | %e = extractelement <2 x i64> %w, i32 1
        %x = mul i64 %e, 6364136223846793005 | %r = icmp eq i64 %x, 987654321";
    check(
        "i1 (i64 %a, ptr %p)",
        &[
            (&counted("ctpop.i64(i64 %x)"), "ret i1 false", WrongValue),
            (&counted("ctlz.i64(i64 %x, i1 false)"), "ret i1 false", WrongValue),
            (&counted("cttz.i64(i64 %x, i1 false)"), "ret i1 false", WrongValue),
            (loaded, "ret i1 false", WrongValue),
            (
                &scrambled("%f = bitcast i64 %x to double | %r = fcmp oeq double %f, 1.25"),
                "ret i1 false",
                WrongValue,
            ),
        ],
    );
}

#[test]
fn trials_and_samples_are_steered_too() {
    let body = "%x = mul i64 %a, 6364136223846793005 | %r = icmp eq i64 %x, 987654321";
    let is_hit = |a: u128| (a as u64).wrapping_mul(6_364_136_223_846_793_005) == 987_654_321;
    assert!(trials("i1 (i64 %a)", body, None).iter().any(|it| is_hit(it[0][0])));
    let (function, mut oracle) = (function("i1 (i64 %a)", body), Oracle::default());
    let samples = Vec::from_iter(
        (0..200).map(|seed| oracle.sample(&function, seed).unwrap()[0].bits().unwrap()),
    );
    assert!((5..50).contains(&samples.iter().filter(|it| is_hit(**it)).count()));
    assert!(HashSet::<_>::from_iter(&samples).len() > 80);
}

#[test]
fn poison_is_tried_in_each_lane_unless_inputs_are_defined() {
    // A loop keeps the prover, and so its hints, out of this.
    let looped =
        |rest: &str| format!("br label %l | l: | br i1 false, label %l, label %x | x: | {rest}");
    let (signature, plain) =
        ("i8 (<8 x i8> %a, ptr dereferenceable(1) %p)", looped("%v = load i8, ptr %p | ret i8 0"));
    let lane = |at| format!("%e = extractelement <8 x i8> %a, i32 {at} | %r = and i8 %e, 0");
    let mut defined = Options::default();
    (defined.defined_inputs, defined.effort) = (true, Effort::Quick);
    for replacement in [lane(0), lane(7), "%v = load i8, ptr %p | %r = and i8 %v, 0".into()] {
        check(signature, &[(&plain, &looped(&replacement), MorePoison)]);
        check_with(defined, signature, &[(&plain, &looped(&replacement), Tested)]);
    }
    // Poison in any other lane hides this.
    let but_second = "%w = insertelement <256 x i8> %a, i8 0, i32 1 | %e = call i8 @llvm.vector.reduce.or.v256i8(<256 x i8> %w) | %r = and i8 %e, 0";
    let all = but_second.replace("> %w)", "> %a)");
    check("i8 (<256 x i8> %a)", &[(&looped(but_second), &looped(&all), MorePoison)]);
    check_with(defined, "i8 (<8 x i8> %a)", &[("ret i8 0", &lane(3), Tested)]);
}

#[test]
fn the_prover_points_a_quick_search_at_the_flaw() {
    let mut quick = Options::default();
    quick.effort = Effort::Quick;
    let far =
        "%e = extractelement <512 x i8> %v, i32 300 | %z = and i8 %e, 0 | %r = trunc i8 %z to i1";
    let needle = "%h = lshr i32 %a, 20 | %t = trunc i32 %h to i5 | %m = mul i5 %t, %t | %s = add i5 %m, %t | %r = icmp eq i5 %s, 10";
    check_with(quick, "i1 (<512 x i8> %v)", &[("ret i1 false", far, MorePoison)]);
    check_with(quick, "i1 (i32 noundef %a)", &[("ret i1 false", needle, WrongValue)]);
}

#[test]
fn a_witness_shows_its_flaw_in_a_replacement_that_hides_it() {
    let function = |body: &str| function("i1 (i64 noundef %a)", body);
    let plain = function("%r = icmp eq i64 %a, 81985529216486895");
    let hashed = function(
        "%s = mul i64 %a, %a | %h = lshr i64 %s, 29 | %x = xor i64 %s, %h | %m = mul i64 %x, %a
         %r = icmp eq i64 %m, 17403938318444739147",
    );
    let (source, mut oracle) = (function("ret i1 false"), Oracle::default());
    assert_eq!(oracle.refines(&source, &hashed).verdict(), Verdict::Tested);
    let Judgement::Refuted(example) = oracle.refines(&source, &plain) else { panic!() };
    oracle.lead_with(Some(example.witness));
    assert!(matches!(oracle.refines(&source, &hashed), Judgement::Refuted(_)));
    assert_eq!(
        oracle.refines(&function("%r = icmp ne i64 %a, %a"), &hashed).verdict(),
        Verdict::Tested
    );
}
