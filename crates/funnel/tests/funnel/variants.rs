//! Each instruction's model against its conversions and its manual.

use laneproof_funnel::{Direction, Funnel, Operands, Variant, Width};

#[test]
fn conversions_agree_with_the_models() {
    for variant in Variant::ALL {
        for operands in crate::sample_operands(variant) {
            assert_eq!(variant.check(operands), Ok(()));
        }
    }
}

#[test]
fn eight_bit_rotates_agree_on_all_inputs() {
    for variant in Variant::ALL.iter().filter(|variant| variant.width() == Width::W8) {
        for [first, count] in (0..=u16::MAX).map(|both| both.to_le_bytes().map(u64::from)) {
            assert_eq!(variant.check(Operands { first, second: 0, count }), Ok(()));
        }
    }
}

#[test]
fn each_converts_what_it_can_and_no_more() {
    for variant in Variant::ALL {
        assert_eq!(Variant::named(variant.name()).map(Variant::name), Some(variant.name()));
        let (direction, width) = (Direction::Left, variant.width());
        let shift = Funnel { direction, width, high: 5, low: 6, amount: 3 };
        let converts = |funnel| variant.operands_for(funnel).is_some();
        let has_one_source = ["rol", "ror", "vprot"].iter().any(|it| variant.name().contains(it));
        assert_eq!((converts(shift), variant.is_rotate()), (!has_one_source, has_one_source));
        assert!(converts(Funnel { low: 5, ..shift }) && converts(Funnel { amount: 0, ..shift }));
        assert!(!converts(Funnel { low: 5, width: Width::new(7).unwrap(), ..shift }));
    }
}

#[test]
fn models_give_the_manuals_results_at_the_edges() {
    let (first, second) = (0x1122_3344, 0xaabb_ccdd);
    for (name, count, expected) in [
        ("x86.shld.16", 16, Some(0xccdd)),
        ("x86.shld.16", 17, None),
        ("x86.shrd.16", 31, None),
        ("x86.shrd.16", 36, Some(0xd334)),
        ("x86.shld.32", 32, Some(0x1122_3344)),
        ("x86.shld.64", 32, Some(0x1122_3344_0000_0000)),
        ("x86.rol.8", 9, Some(0x88)),
        ("xop.vprot.32", 8, Some(0x2233_4411)),
        ("xop.vprot.32", 0x1f8, Some(0x4411_2233)),
        ("aarch64.extr.32", 8, Some(0x44aa_bbcc)),
        ("aarch64.extr.32", 32, None),
        ("aarch64.rorv.32", 40, Some(0x4411_2233)),
        ("ptx.shf.l.wrap.32", 32, Some(0xaabb_ccdd)),
        ("ptx.shf.r.wrap.32", 40, Some(0xdd11_2233)),
        ("ptx.shf.l.clamp.32", 40, Some(0x1122_3344)),
        ("ptx.shf.r.clamp.32", 40, Some(0xaabb_ccdd)),
        ("gcn.v_alignbit.32", 40, Some(0x44aa_bbcc)),
    ] {
        let found = Variant::named(name).unwrap().run(Operands { first, second, count });
        assert_eq!(found, expected, "{name} by {count}");
    }
}
