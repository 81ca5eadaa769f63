use laneproof_cases::{Aim, AimError, Generator, MaskFamily, Profile};
use laneproof_ir::{ByteOrder, Element, Flags, Function, Lane, Op, Type};

use crate::{assert_sound, assert_verified, sample};

#[test]
fn nothing_but_the_aimed_type_and_operation_appears() {
    let aim = Aim::default().types("<4 x i32>").unwrap().ops("shufflevector").unwrap();
    // In a loop, lanes stay where they are.
    for &profile in Profile::ALL.iter().filter(|&&it| it != Profile::Loops) {
        for function in sample(profile, &aim, 500) {
            assert_sound(&function);
            let aimed = Type::vector(Element::Int(32), 4);
            assert!(function.nodes.iter().all(|node| node.ty == aimed), "{function}");
            assert!(
                function.instructions().all(|it| it.op.name() == "shufflevector"),
                "{function}"
            );
        }
    }
}

#[test]
fn every_word_for_an_operation_can_be_aimed_at_under_every_profile() {
    let error = Aim::default().ops("nonsense").unwrap_err().to_string();
    let words = error.split_once("choose from ").unwrap().1.split(", ");
    // These only serve other operations.
    for (index, word) in
        words.filter(|word| !["getelementptr", "alloca", "call"].contains(word)).enumerate()
    {
        let mut aim = Aim::default().ops(word).unwrap();
        aim.features = vec!["ssse3".into(), "neon".into()];
        let profile = Profile::ALL[index % (Profile::ALL.len() - 1)];
        if Generator::new(profile, &aim).is_err() {
            (aim.general, aim.least_vscale) = (true, Some(1));
            let functions = sample(Profile::Optimizer, &aim, 60);
            functions.iter().for_each(assert_verified);
            let is_aimed = |name: &str| {
                name.contains(word) || name == "phi" || (word, name) == ("vp", "get.vector.length")
            };
            let has_it = |it: &Function| it.instructions().any(|node| is_aimed(node.op.name()));
            assert!(functions.iter().all(has_it), "{word}");
            continue;
        }
        let functions = sample(profile, &aim, 110);
        functions.iter().for_each(assert_sound);
        for node in functions.iter().flat_map(Function::instructions) {
            let name = node.op.name();
            let is_aimed = match word {
                "ftrunc" | "float" => matches!(node.op, Op::Float(_)),
                "target" => matches!(node.op, Op::Target(_)),
                "funnel" => matches!(node.op, Op::Funnel(_)),
                "cast" => matches!(node.op, Op::Cast(_)),
                "memory" => name == "load" || name == "store",
                "shuffle" | "insert" | "extract" | "reduce" | "fcmp" => name.contains(word),
                _ => name == word,
            };
            assert!(is_aimed, "{name} under {word}");
        }
    }
}

#[test]
fn an_element_stands_for_its_scalar_and_its_vectors() {
    let aim = Aim::default().types("i7, v3f32, <1 x i128>").unwrap();
    let named = |ty: Type| {
        let vectors = [Type::vector(Element::Float, 3), Type::vector(Element::Int(128), 1)];
        ty.element() == Element::Int(7) || vectors.contains(&ty)
    };
    for &profile in Profile::ALL {
        for function in sample(profile, &aim, 1000) {
            assert_sound(&function);
            for node in function.instructions() {
                let mut types = node.operands.iter().map(|&it| function[it].ty).chain([node.ty]);
                assert!(types.any(named), "{function}");
            }
        }
    }
}

#[test]
fn only_the_aimed_masks_appear() {
    for &family in MaskFamily::ALL {
        let aim = Aim::default().masks(family.name()).unwrap();
        for function in sample(Profile::Backend, &aim, 150) {
            let masks = function.nodes.iter().filter_map(|node| match &node.op {
                Op::Shuffle(mask) => Some(mask),
                _ => None,
            });
            let masks: Vec<_> = masks.collect();
            assert!(
                !masks.is_empty() && masks.iter().all(|it| family.contains(it)),
                "{family}: {function}"
            );
        }
    }
}

#[test]
fn the_switches_hold() {
    let has_lane = |function: &Function, lane: Lane| {
        function.nodes.iter().any(|node| match &node.op {
            Op::Const(constant) => constant.stored_lanes().contains(&lane),
            Op::Shuffle(mask) => {
                lane == Lane::Poison && mask.picks().iter().any(|it| it.is_poison())
            }
            _ => lane == Lane::Poison && !node.flags.is_empty(),
        })
    };
    for (poison, undef) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut aim = Aim::default();
        (aim.poison, aim.undef, aim.byte_order) = (poison, undef, ByteOrder::Big);
        let functions: Vec<_> =
            Profile::ALL.iter().flat_map(|&it| sample(it, &aim, 1000)).collect();
        assert_eq!(functions.iter().any(|it| has_lane(it, Lane::Poison)), poison);
        assert_eq!(functions.iter().any(|it| has_lane(it, Lane::Undef)), undef);
        assert!(functions.iter().all(|it| it.byte_order == ByteOrder::Big));
        let mut nodes = functions.iter().flat_map(Function::instructions);
        assert!(nodes.all(|node| !matches!(node.op, Op::Target(_))));
    }
}

#[test]
fn an_old_release_gets_no_new_flags() {
    let new = Flags::DISJOINT | Flags::NNEG | Flags::SAMESIGN;
    for (release, expected) in
        [(17, Flags::empty()), (19, Flags::DISJOINT | Flags::NNEG), (20, new)]
    {
        let mut aim = Aim::default();
        aim.llvm_version = Some(release);
        let functions = sample(Profile::Optimizer, &aim, 3000);
        let flags = functions.iter().flat_map(Function::instructions).map(|node| node.flags);
        assert_eq!(flags.collect::<Flags>() & new, expected);
    }
}

#[test]
fn bad_words_are_refused_with_the_valid_ones() {
    for word in
        ["", "i0", "i129", "v0i8", "v4", "<4 x i32", "<9999 x i8>", "<4 x ptr>", "vé", "i8,,i16"]
    {
        assert!(
            Aim::default().types(word).unwrap_err().to_string().contains("<4 x i32>"),
            "{word}"
        );
    }
    assert!(Aim::default().ops("shufle").unwrap_err().to_string().contains("shufflevector"));
    assert!(Aim::default().masks("zap").unwrap_err().to_string().contains("unzip"));
}

#[test]
fn conflicts_are_named() {
    for (types, ops, masks) in [
        ("float", "add", None),
        ("v4i32", "sext", None),
        ("v4i8", "bswap", None),
        ("v4i32, v2i64", "trunc", None),
        ("v4i32", "target", None),
        ("v4i32", "add", Some("zip")),
        ("v4i32", "shufflevector", Some("concat")),
        ("v3i32", "shufflevector", Some("transpose")),
    ] {
        let aim = Aim::default().types(types).unwrap().ops(ops).unwrap();
        let aim = masks.map_or(aim.clone(), |masks| aim.masks(masks).unwrap());
        let error = Generator::new(Profile::Optimizer, &aim).unwrap_err();
        assert!(
            matches!(error, AimError::Conflict(_)) && error.to_string().contains(ops),
            "{error}"
        );
    }
}

#[test]
fn an_intrinsic_of_scalars_keeps_to_the_types() {
    for ops in ["smul.fix", "sshl.sat", "scmp", "sadd.with.overflow"] {
        let aim_at = |types| {
            let mut aim = Aim::default().types(types).unwrap().ops(ops).unwrap();
            aim.general = true;
            Generator::new(Profile::Optimizer, &aim)
        };
        assert!(aim_at("i16").is_ok(), "{ops}");
        assert!(matches!(aim_at("float"), Err(AimError::Conflict(_))), "{ops}");
    }
}

#[test]
fn extreme_types_can_be_aimed_at() {
    for types in ["v4096i8", "v4096i1, v2048i2", "v1i1", "i1", "i128", "v4095i128", "bfloat"] {
        let aim = Aim::default().types(types).unwrap();
        sample(Profile::Backend, &aim, 30).iter().for_each(assert_sound);
    }
}
