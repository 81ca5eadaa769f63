//! Each constructor gives its documented mask, and its query recognises it.

use laneproof_mask::{BitRotate, Mask, MaskError, Subvector};

const MIDDLE: Subvector = Subvector { start: 1, lanes: 2 };

#[test]
fn constructors_give_the_documented_masks() {
    for (built, text) in [
        (Mask::poison(4, 2), "-1,-1"),
        (Mask::identity(4), "0,1,2,3"),
        (Mask::resize(4, 2), "0,1"),
        (Mask::resize(4, 6), "0,1,2,3,-1,-1"),
        (Mask::concat(4), "0,1,2,3,4,5,6,7"),
        (Mask::select(4, |lane| lane == 1 || lane == 2), "0,5,6,3"),
        (Mask::reverse(4), "3,2,1,0"),
        (Mask::splat(4, 6, 3), "6,6,6"),
        (Mask::transpose(4, false), "0,4,2,6"),
        (Mask::transpose(4, true), "1,5,3,7"),
        (Mask::splice(4, 3), "3,4,5,6"),
        (Mask::extract_subvector(4, MIDDLE), "1,2"),
        (Mask::insert_subvector(4, MIDDLE), "0,4,5,3"),
        (Mask::replication(4, 2), "0,0,1,1,2,2,3,3"),
        (Mask::one_use_single_source(4, &[1, 0, 3, 2]), "1,0,3,2"),
        (Mask::interleave(4, &[0, 4, 6], 2), "0,4,6,1,5,7"),
        (Mask::deinterleave(4, 2, 1), "1,3,5,7"),
        (Mask::deinterleave(4, 3, 2), "2,5"),
        (Mask::bit_rotate(4, BitRotate { group: 4, places: 1 }), "3,0,1,2"),
    ] {
        assert_eq!(built, Ok(crate::mask(4, text)));
    }
}

#[test]
fn queries_recognise_their_families() -> Result<(), MaskError> {
    for n in [4, 8, 64, Mask::MAX_LANES / 2] {
        assert!(Mask::identity(n)?.is_identity());
        assert!(Mask::resize(n, n + 1)?.is_identity_with_padding());
        assert!(Mask::resize(n, n - 1)?.is_identity_with_extract());
        assert!(Mask::concat(n)?.is_concat());
        assert!(Mask::select(n, |lane| lane % 3 == 0)?.is_select());
        assert!(Mask::reverse(n)?.is_reverse());
        assert!(Mask::reverse(n)?.is_one_use_single_source(n));
        assert!(Mask::splat(n, n, n)?.is_zero_element_splat());
        assert!(Mask::transpose(n, true)?.is_transpose());
        assert_eq!(Mask::splice(n, n - 1)?.as_splice(), Some(n - 1));
        assert_eq!(Mask::extract_subvector(n, MIDDLE)?.as_extract_subvector(), Some(1));
        assert_eq!(Mask::insert_subvector(n, MIDDLE)?.as_insert_subvector(), Some(MIDDLE));
        assert_eq!(Mask::replication(n, 2)?.as_replication(), Some(2));
        assert_eq!(Mask::interleave(n, &[n, 1], n / 2)?.as_interleave(2), Some(vec![n, 1]));
        assert_eq!(Mask::deinterleave(n, 4, 3)?.as_deinterleave(4), Some(3));
        let rotate = BitRotate { group: n, places: 3 };
        assert_eq!(Mask::bit_rotate(n, rotate)?.as_bit_rotate(n), Some(rotate));
        assert_eq!(Mask::bit_rotate(n, rotate)?.as_bit_rotate(n - 1), None);
    }
    Ok(())
}

#[test]
fn parameters_outside_a_family_are_errors() {
    const HUGE: usize = usize::MAX;
    for refused in [
        Mask::identity(0),
        Mask::identity(Mask::MAX_LANES + 1),
        Mask::concat(HUGE),
        Mask::splat(4, 8, 4),
        Mask::splat(4, HUGE, 4),
        Mask::transpose(3, false),
        Mask::splice(4, 4),
        Mask::extract_subvector(2, MIDDLE),
        Mask::insert_subvector(4, Subvector { start: HUGE, lanes: 2 }),
        Mask::replication(4, 0),
        Mask::replication(4, HUGE),
        Mask::one_use_single_source(2, &[1, 1]),
        Mask::interleave(4, &[], 2),
        Mask::interleave(4, &[0, HUGE], 2),
        Mask::deinterleave(4, 2, 2),
        Mask::bit_rotate(6, BitRotate { group: 4, places: 1 }),
        Mask::bit_rotate(4, BitRotate { group: 4, places: 4 }),
    ] {
        assert!(refused.is_err(), "{refused:?}");
    }
}
