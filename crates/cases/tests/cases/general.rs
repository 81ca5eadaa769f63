//! Functions that are more than straight-line code.

use std::collections::HashSet;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Footprint, Generator, Profile, may_contain};
use laneproof_ir::{Callee, Exit, Function, Intrinsic, Op, PointerFlags, Printer, Type};

use crate::{assert_verified, general, random_bytes, sample};

fn share(functions: &[Function], has: impl Fn(&Function) -> bool) -> usize {
    100 * functions.iter().filter(|it| has(it)).count() / functions.len()
}

fn count(functions: &[Function], is: impl Fn(&Op) -> bool) -> usize {
    functions.iter().flat_map(Function::instructions).filter(|node| is(&node.op)).count()
}

#[test]
fn any_bytes_give_sound_functions_that_read_back() {
    for profile in [Profile::Optimizer, Profile::Backend] {
        let mut functions = sample(profile, &general(), 10_000);
        let generator = Generator::new(profile, &general()).unwrap();
        let extreme = |byte| generator.function(&mut Unstructured::new(&[byte; 2000]));
        functions.extend((0..=255).map(extreme));
        for function in &functions {
            assert_verified(function);
            let text = function.to_string();
            let read = Function::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(
                Footprint::of(&read),
                Footprint::of(&Function::parse(&read.to_string()).unwrap()),
                "{text}"
            );
            if function.verify_straight_line().is_ok() {
                assert_eq!(Footprint::of(&read), Footprint::of(function), "{text}");
            }
            assert!(may_contain(function, function), "{text}");
        }
    }
}

#[test]
fn every_construct_is_reached() {
    use Intrinsic::*;
    let functions = sample(Profile::Optimizer, &general(), 60_000);
    let nodes = || functions.iter().flat_map(|it| &it.nodes);
    let made: HashSet<_> = nodes().filter_map(|node| node.op.intrinsic()).collect();
    let missing = Intrinsic::ALL.iter().filter(|it| !made.contains(it));
    let rare = |it: &&Intrinsic| it.interleaves().or(it.deinterleaves()) > Some(4);
    let missing: Vec<_> = missing.filter(|it| !rare(it)).copied().collect();
    assert_eq!(missing, [PtrToInt, IntToPtr, DeclareScope]);

    let has_switch =
        |it: &Function| it.blocks.iter().any(|block| matches!(block.exit, Exit::Switch { .. }));
    let kinds: [&dyn Fn(&Function) -> bool; 8] = [
        &Function::has_loop,
        &has_switch,
        &|it| it.is_scalable() && it.attributes().vscale_range.is_some(),
        &|it| !it.reachable().functions.is_empty(),
        &|it| it.reachable().globals.values().any(|global| global.is_constant),
        &|it| it.reachable().globals.values().any(|global| !global.is_constant),
        &|it| it.nodes.iter().any(|node| node.ty.holds_pointers() && node.ty.is_vector()),
        &|it| {
            let mut params = it.values().filter_map(|(value, _)| it.param_attributes(value));
            params.any(|it| it.pointer.contains(PointerFlags::NOALIAS))
        },
    ];
    for (index, kind) in kinds.into_iter().enumerate() {
        assert!(functions.iter().filter(|it| kind(it)).count() > 100, "kind {index}");
    }
}

#[test]
fn one_name_means_one_symbol() {
    let (mut globals, mut callees) = (Vec::new(), Vec::new());
    for symbols in sample(Profile::Backend, &general(), 5000).iter().flat_map(|it| &it.symbols) {
        globals.extend(symbols.globals.clone());
        callees.extend(symbols.callees.clone());
    }
    assert!(callees.iter().all(|it| matches!(it.1, Callee::Defined(_))) && callees.len() > 50);
    assert!(globals.iter().all(|a| globals.iter().all(|b| a.0 != b.0 || a.1 == b.1)));
    assert!(callees.iter().all(|a| callees.iter().all(|b| a.0 != b.0 || a.1 == b.1)));
}

#[test]
fn mutants_are_valid_and_differ() {
    let mut random = fastrand::Rng::with_seed(1);
    let generator = Generator::new(Profile::Optimizer, &general()).unwrap();
    let mut unchanged = 0;
    for mut function in sample(Profile::Optimizer, &general(), 1000) {
        for _ in 0..4 {
            let bytes = random_bytes(&mut random);
            let mutant = generator.mutate(&function, &mut Unstructured::new(&bytes));
            assert_eq!(mutant.verify(), Ok(()), "from\n{function}");
            unchanged += usize::from(mutant == function);
            function = mutant;
        }
    }
    assert!(unchanged < 80, "{unchanged} unchanged");
}

#[test]
fn a_shuffle_of_pointers_can_be_mutated() {
    let text = "define <2 x ptr> @f(<2 x ptr> %p) {
        %r = shufflevector <2 x ptr> %p, <2 x ptr> poison, <2 x i32> zeroinitializer
        ret <2 x ptr> %r
    }";
    let (seed, mut random) = (Function::parse(text).unwrap(), fastrand::Rng::with_seed(1));
    let generator = Generator::new(Profile::Optimizer, &general()).unwrap();
    let mutant = |_| generator.mutate(&seed, &mut Unstructured::new(&random_bytes(&mut random)));
    assert!((0..50).map(mutant).collect::<HashSet<_>>().len() > 3);
}

#[test]
fn the_shares_of_the_vectorizers_hold() {
    let with_shares = |slp, loops| {
        let mut aim = general();
        (aim.slp_share, aim.loop_share) = (slp, loops);
        sample(Profile::Optimizer, &aim, 1000)
    };
    let is_scalar = |function: &Function| {
        let mut nodes = function.instructions().filter(|node| node.op != Op::Insert);
        nodes.all(|node| !node.ty.is_vector())
    };
    assert!(share(&with_shares(100, 0), |it| is_scalar(it) && it.blocks.is_empty()) >= 99);
    assert!(share(&with_shares(0, 100), |it| is_scalar(it) && it.has_loop()) >= 99);
    assert!(share(&with_shares(0, 0), is_scalar) < 30);
}

#[test]
fn aimed_operations_get_like_shares() {
    for mut aim in [Aim::default(), general()] {
        (aim.slp_share, aim.loop_share) = (0, 0);
        let aim = aim.ops("fadd, fmul, shufflevector").unwrap();
        let functions = sample(Profile::Backend, &aim, 1000);
        let counts =
            ["fadd", "fmul", "shufflevector"].map(|name| count(&functions, |op| op.name() == name));
        assert!(counts.iter().all(|&it| 5 * it > counts.iter().sum()), "{counts:?}");
    }
}

#[test]
fn aimed_floats_are_mostly_computed_with() {
    let mut aim = general().types("half, float, double").unwrap();
    (aim.slp_share, aim.loop_share) = (0, 0);
    let functions = sample(Profile::Backend, &aim, 3000);
    functions.iter().for_each(assert_verified);
    let computes = |op: &Op| matches!(op, Op::Float(_) | Op::Select);
    let (computing, all) = (count(&functions, computes), count(&functions, |_| true));
    assert!(2 * computing > all, "{computing} of {all}");

    let mut conversions = HashSet::new();
    for function in &functions {
        for node in
            function.instructions().filter(|it| matches!(it.op, Op::Float(op) if op.is_cast()))
        {
            conversions.insert(format!(
                "{} {}",
                function[node.operands[0]].ty.element(),
                node.ty.element()
            ));
        }
    }
    let floats = ["half", "float", "double"];
    for float in floats {
        for other in floats.into_iter().chain(["i8", "i16", "i32", "i64"]).filter(|&it| it != float)
        {
            assert!(conversions.contains(&format!("{float} {other}")), "{float} to {other}");
            assert!(conversions.contains(&format!("{other} {float}")), "{other} to {float}");
        }
    }
}

#[test]
fn a_scalable_type_can_be_aimed_at_where_the_target_has_them() {
    for word in ["<vscale x 4 x i32>", "nxv4i32"] {
        let functions = sample(Profile::Backend, &general().types(word).unwrap(), 500);
        functions.iter().for_each(assert_verified);
        let aimed = Type::scalable(laneproof_ir::Element::Int(32), 4);
        assert!(share(&functions, |it| it.nodes.iter().any(|node| node.ty == aimed)) > 90);
        let error = Generator::new(Profile::Backend, &Aim::default().types(word).unwrap());
        assert!(error.unwrap_err().to_string().contains("scalable vectors need"));
    }
    let mut fixed = general();
    fixed.least_vscale = None;
    let mut module = Printer::default();
    sample(Profile::Backend, &fixed, 2000).iter().for_each(|it| _ = module.add(it));
    assert!(!module.to_string().contains("vscale"));
}

#[test]
fn operations_that_a_compiler_handles_together_have_one_footprint() {
    let [copy, fill, signed, unsigned] = [
        "call void @llvm.memcpy.p0.p0.i8(ptr %p, ptr %q, i8 %a, i1 false)",
        "call void @llvm.memset.p0.i8(ptr %p, i8 %b, i8 %a, i1 false)",
        "%v = call i8 @llvm.scmp.i8.i8(i8 %a, i8 %b)",
        "%v = call i8 @llvm.ucmp.i8.i8(i8 %a, i8 %b)",
    ]
    .map(|line| {
        let text = format!("define void @f(ptr %p, ptr %q, i8 %a, i8 %b) {{\n{line}\nret void\n}}");
        Footprint::of(&Function::parse(&text).unwrap())
    });
    assert_eq!(copy, fill);
    assert_eq!(signed, unsigned);
    assert!(!copy.is_akin(&signed));
}
