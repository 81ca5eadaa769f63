//! Reading and printing masks.

use laneproof_mask::Mask;

#[test]
fn reads_masks_as_people_write_them() {
    for text in [
        "0,5,-1,3",
        " 0, 5, poison, 3\n",
        "0 5 u 3",
        "[0,5,-1,3]",
        "<0,5,undef,3>",
        "<i32 0, i32 5, i32 poison, i32 3>",
        "<4 x i32> <i32 0, i32 5, i32 undef, i32 3>",
    ] {
        let mask: Mask = text.parse().unwrap();
        assert_eq!((mask.source_lanes(), mask.to_string().as_str()), (4, "0,5,-1,3"), "{text}");
    }
}

#[test]
fn errors_name_the_lane_and_the_cause() {
    for (text, message) in [
        ("<>", "a vector has 1 to 16384 lanes, not 0"),
        (&"0 ".repeat(20_000), "a vector has 1 to 16384 lanes, not 20000"),
        ("0,4", "mask lane 1 is out of range: two operands of 2 lanes end at index 3"),
        ("65535,0", "mask lane 0 is out of range: two operands of 2 lanes end at index 3"),
        ("0,-2", "mask lane 1 is \"-2\", not an index, -1 or poison"),
        ("0,,1", "mask lane 1 is \"\", not an index, -1 or poison"),
        ("<0,1", "mask lane 0 is \"<0\", not an index, -1 or poison"),
    ] {
        assert_eq!(text.parse::<Mask>().unwrap_err().to_string(), message);
    }
    assert!(Mask::parse(&"0 ".repeat(Mask::MAX_LANES), None).is_ok());
}
