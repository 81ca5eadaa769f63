//! A SIMD library's two-operand shuffle of four lanes, under proptest.

use laneproof::{Check, Mask};

/// The code under test.
fn swizzle(a: [u32; 4], b: [u32; 4], indices: [usize; 4]) -> [u32; 4] {
    indices.map(|index| if index < 4 { a[index] } else { b[index - 4] })
}

fn main() {
    let shuffle = |mask: &Mask, a: &[u32], b: &[u32]| {
        // Any index is right for a poison lane. `None` declines a case.
        let indices: Vec<_> = mask.picks().iter().map(|pick| pick.index().unwrap_or(0)).collect();
        Some(swizzle(a.try_into().ok()?, b.try_into().ok()?, indices.try_into().ok()?).to_vec())
    };
    Check::shuffle(shuffle).types("<4 x i32>").proptest(1000);
}

#[test]
fn passes() {
    main();
}
