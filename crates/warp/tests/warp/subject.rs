//! Warp shuffles as masks, against the scalar oracle.

use arbitrary::Unstructured;
use laneproof_ir::{Function, Lane};
use laneproof_oracle::evaluate;
use laneproof_warp::{Platform, WarpError, run_on_warp, shuffle_case};

#[test]
fn lowered_masks_give_what_the_oracle_does() {
    let mut rng = fastrand::Rng::with_seed(1);
    for number in 0..3000 {
        let function = shuffle_case(&mut Unstructured::new(&crate::seed(number)));
        function.verify_straight_line().unwrap();
        let ty = function.params()[0].ty;
        let arguments =
            [(0..ty.lanes()).map(|_| Lane::Bits(rng.u128(..=ty.element().all_ones()))).collect()];
        let expected = &evaluate(&function, &arguments).unwrap().results[0];
        let platforms = [Platform::Hip, Platform::Cuda];
        for &platform in &platforms[..if ty.lanes() == 32 { 2 } else { 1 }] {
            let found = &run_on_warp(&function, platform, &arguments).unwrap().results[0];
            assert_eq!(found.len(), expected.len());
            let refines = |(lane, &bits): (&Lane, _)| lane.bits().is_none_or(|it| it == bits);
            assert!(expected.iter().zip(found).all(refines), "{platform:?}\n{function}");
        }
    }
}

#[test]
fn other_functions_get_a_reason() {
    let both: Vec<_> = (16..48).map(|index| format!("i32 {index}")).collect();
    let two_sources =
        format!("shufflevector <32 x i32> %x, <32 x i32> %y, <32 x i32> <{}>", both.join(", "));
    for instruction in ["add <32 x i32> %x, %y", &two_sources] {
        let text = format!(
            "define <32 x i32> @f(<32 x i32> %x, <32 x i32> %y) {{\n%r = {instruction}\nret <32 x i32> %r\n}}"
        );
        let function: Function = text.parse().unwrap();
        let arguments = vec![vec![Lane::Bits(0); 32]; 2];
        assert!(matches!(
            run_on_warp(&function, Platform::Hip, &arguments),
            Err(WarpError::Unsupported(_))
        ));
    }
}
