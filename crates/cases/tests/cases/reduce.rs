use std::collections::HashSet;

use laneproof_cases::{Aim, Footprint, Profile, may_contain, reduce};
use laneproof_ir::{BinaryOp, Element, Function, Lane, Op, Type};

use crate::{corpus, every_feature, sample};

/// Reduces under a planted fault. Gives the result and the number of batches that had a failure.
fn reduce_by(
    function: &Function,
    aim: &Aim,
    fails: impl Fn(&Function) -> bool,
) -> (Function, usize) {
    let mut rounds = 0;
    let reduced = reduce(function, aim, &mut |candidates| {
        assert!((1..=256).contains(&candidates.len()));
        assert!(candidates.iter().all(|it| it.verify_straight_line().is_ok()));
        candidates.iter().position(&fails).inspect(|_| rounds += 1)
    });
    assert!(fails(&reduced));
    (reduced, rounds)
}

fn parse(text: &str) -> Function {
    text.parse().unwrap()
}

/// A fault in any shuffle that takes the last lane of its second operand, from four lanes up.
fn takes_last_lane(function: &Function) -> bool {
    function.instructions().any(|node| match &node.op {
        Op::Shuffle(mask) if mask.source_lanes() >= 4 && mask.lanes() == mask.source_lanes() => {
            mask.picks().iter().any(|pick| pick.index() == Some(2 * mask.lanes() - 1))
        }
        _ => false,
    })
}

/// A fault in a product of a sign extension.
fn multiplies_extension(function: &Function) -> bool {
    let is_extension = |&it: &_| matches!(&function[it].op, op if op.name() == "sext");
    let mut products = function.instructions().filter(|node| node.op == Op::Binary(BinaryOp::Mul));
    products.any(|node| node.operands.iter().any(is_extension))
}

#[test]
fn many_functions_with_one_faulty_shuffle_end_as_one_lane() {
    let functions = sample(Profile::Backend, &every_feature(), 600);
    let failing: Vec<_> = functions.iter().filter(|it| takes_last_lane(it)).take(40).collect();
    assert_eq!(failing.len(), 40);
    for function in failing {
        let (reduced, rounds) = reduce_by(function, &Aim::default(), takes_last_lane);
        let nodes: Vec<_> = reduced.instructions().collect();
        let [node] = nodes[..] else { panic!("{reduced}") };
        let Op::Shuffle(mask) = &node.op else { panic!("{reduced}") };
        assert_eq!(mask.picks().iter().filter(|pick| !pick.is_poison()).count(), 1, "{reduced}");
        assert_eq!(node.ty, Type::vector(Element::Int(8), 4), "{reduced}from\n{function}");
        assert!(rounds <= 12, "{rounds} rounds for\n{function}");
        assert_eq!(Footprint::of(&reduced).to_string(), "shuffle; ");
    }
}

#[test]
fn many_functions_with_one_faulty_pair_end_as_the_same_scalars() {
    let functions = sample(Profile::Optimizer, &Aim::default(), 6000);
    let failing: Vec<_> = functions.iter().filter(|it| multiplies_extension(it)).take(30).collect();
    assert_eq!(failing.len(), 30);
    let mut ends = HashSet::new();
    for function in failing {
        let reduced = reduce_by(function, &Aim::default(), multiplies_extension).0;
        assert_eq!(reduced.instructions().count(), 2, "{reduced}");
        assert!(reduced.nodes.iter().all(|node| !node.ty.is_vector()), "{reduced}");
        ends.insert(reduced.to_string());
    }
    // The extension is the left operand or the right one, and is of a byte or a condition.
    assert!(ends.len() <= 4, "{}", Vec::from_iter(ends).concat());
}

#[test]
fn a_fault_in_one_upper_lane_of_a_constant_keeps_that_lane() {
    let fails = |function: &Function| {
        let is_funnel =
            |node: &&laneproof_ir::Node| matches!(node.op, Op::Funnel(_)) && node.ty.is_vector();
        let mut low = function
            .instructions()
            .filter(is_funnel)
            .filter_map(|it| function.constant(it.operands[1]));
        low.any(|it| it.as_splat().is_none() && it.stored_lanes().contains(&Lane::Bits(6233)))
    };
    let (reduced, rounds) = reduce_by(&corpus("unreduced")[0], &Aim::default(), fails);
    assert_eq!(reduced.instructions().count(), 1, "{reduced}");
    assert!(reduced.result_types().eq([Type::vector(Element::Int(16), 2)]), "{reduced}");
    assert!(rounds <= 8, "{rounds}");
}

#[test]
fn reduction_ends_whatever_the_answers() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut functions = sample(Profile::Backend, &every_feature(), 40);
    functions.extend(sample(Profile::Optimizer, &every_feature(), 40));
    functions.extend(corpus("known-bugs"));
    for function in functions {
        assert_eq!(reduce(&function, &Aim::default(), &mut |all| Some(all.len())), function);
        let mut seen = HashSet::new();
        let reduced = reduce(&function, &Aim::default(), &mut |candidates| {
            assert!(candidates.iter().all(|it| it.verify_straight_line().is_ok()));
            let index = random.usize(..candidates.len());
            assert!(seen.insert(candidates[index].clone()));
            random.bool().then_some(index)
        });
        assert!(reduced.instructions().count() <= function.instructions().count());
    }
}

#[test]
fn reduction_keeps_to_the_aim() {
    let mut aim = Aim::default().types("v8i32").unwrap().ops("shuffle, add").unwrap();
    (aim.poison, aim.undef) = (false, false);
    for function in sample(Profile::Combine, &aim, 60).iter().filter(|it| takes_last_lane(it)) {
        let (reduced, _) = reduce_by(function, &aim, |candidate| {
            let text = candidate.to_string();
            assert!(!text.contains("poison") && !text.contains("undef"), "{text}");
            assert!(
                candidate.instructions().all(|node| node.ty.to_string() == "<8 x i32>"),
                "{text}"
            );
            takes_last_lane(candidate)
        });
        assert_eq!(reduced.instructions().count(), 1);
    }
}

#[test]
fn what_only_shows_a_fault_is_no_part_of_its_footprint() {
    let bare =
        parse("define <3 x i4> @f(ptr %p) {\n%v = load <3 x i4>, ptr %p\nret <3 x i4> %v\n}");
    let used = "define i12 @f(ptr %p) {\n%v = load <6 x i12>, ptr %p\n\
                %e = extractelement <6 x i12> %v, i32 1\nret i12 %e\n}";
    assert_eq!(Footprint::of(&parse(used)), Footprint::of(&bare));
    assert!(
        may_contain(&parse(used), &bare) && !may_contain(&parse(&used.replace("12", "16")), &bare)
    );
}

#[test]
fn footprints_ignore_what_is_incidental() {
    let with = |ty: &str, line: &str| {
        Footprint::of(&parse(&format!(
            "define {ty} @f({ty} %x, {ty} %y) {{\n%r = {line}\nret {ty} %r\n}}"
        )))
    };
    let plain = with("<2 x i8>", "and <2 x i8> %x, <i8 1, i8 2>");
    assert_eq!(plain, with("i32", "and i32 77, %y"));
    assert!(!plain.is_akin(&with("i32", "or i32 %x, 77")));
    let (odd, undef) =
        (with("i7", "and i7 %x, 5"), with("<2 x i8>", "and <2 x i8> %x, <i8 1, i8 undef>"));
    assert!(plain != odd && plain.is_akin(&odd) && !odd.is_akin(&undef));
    assert!(
        with("<1 x i2>", "ashr <1 x i2> %x, %y").is_akin(&with("<1 x i7>", "udiv <1 x i7> %x, %y"))
    );
}

#[test]
fn a_pattern_is_found_where_it_is_and_seldom_elsewhere() {
    let reduced = parse(
        "define <16 x i32> @f(<16 x i32> %x, <16 x i32> %y) {
            %a = and <16 x i32> %x, %y
            %b = shufflevector <16 x i32> %a, <16 x i32> poison, <16 x i32> zeroinitializer
            %c = and <16 x i32> %b, %x
            ret <16 x i32> %c
        }",
    );
    let [miscompile, hang] = &corpus("unreduced")[..] else { panic!() };
    assert!(may_contain(hang, &reduced) && !may_contain(miscompile, &reduced));
    let functions = sample(Profile::Backend, &Aim::default(), 2000);
    assert!(functions.iter().all(|function| may_contain(function, function)));
    assert!(functions.iter().filter(|function| may_contain(function, &reduced)).count() < 20);
}
