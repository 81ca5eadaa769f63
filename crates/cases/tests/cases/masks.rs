use std::collections::HashSet;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, MaskFamily, arbitrary_mask, every_mask};
use laneproof_ir::{Element, Mask, Pick, Type};

use crate::{assert_sound, random_bytes};

#[test]
fn well_known_masks_get_their_names() {
    for (name, source_lanes, picks) in [
        ("identity", 4, &[4, 5, -1, 7][..]),
        ("concat", 2, &[0, 1, 2, 3]),
        ("extract", 8, &[4, 5, 6, 7]),
        ("broadcast", 4, &[5, 5, 5, 5]),
        ("reverse", 8, &[3, 2, 1, 0, 7, 6, 5, 4]),
        ("zip", 4, &[2, 6, 3, 7]),
        ("zip", 8, &[0, 8, 1, 9, 4, 12, 5, 13]),
        ("unzip", 4, &[1, 3, 5, 7]),
        ("transpose", 4, &[1, 5, 3, 7]),
        ("blend", 4, &[0, 5, 6, 3]),
        ("slide", 4, &[3, 4, 5, 6]),
        ("zero-fill", 8, &[0, 9, 10, 11, 1, 13, 14, 15]),
        ("replicate", 2, &[0, 0, 0, 1, 1, 1]),
        ("insert", 4, &[0, 6, 2, 3]),
        ("coarse", 8, &[6, 7, 8, 9, 8, 9, 2, 3]),
        ("repeated", 8, &[3, 0, 9, 9, 7, 4, 13, 13]),
        ("permute", 4, &[2, 0, 3, 3]),
        ("random", 4, &[2, 4, 7, 3]),
    ] {
        let picks = picks.iter().map(|&pick: &i32| Pick::from(usize::try_from(pick).ok()));
        let mask = Mask::new(source_lanes, picks.collect()).unwrap();
        assert_eq!(MaskFamily::of(&mask).name(), name, "{mask:?}");
    }
}

#[test]
fn arbitrary_masks_keep_to_what_is_asked() {
    let mut random = fastrand::Rng::with_seed(1);
    for &family in MaskFamily::ALL {
        let mut aim = Aim::default().masks(family.name()).unwrap();
        for turn in 0..400 {
            aim.poison = turn % 2 == 0;
            let bytes = random_bytes(&mut random);
            let mut source = Unstructured::new(&bytes);
            let source_lanes = (turn % 3 == 0).then_some(8);
            let mask = arbitrary_mask(&mut source, source_lanes, None, &aim);
            assert!(bytes.len() - source.len() <= 48);
            assert!(family.contains(&mask), "{family}: {mask:?}");
            assert!(source_lanes.is_none_or(|lanes| lanes == mask.source_lanes()));
            assert!(aim.poison || mask.picks().iter().all(|pick| !pick.is_poison()));
        }
    }
}

#[test]
fn arbitrary_masks_have_any_lengths() {
    let mut random = fastrand::Rng::with_seed(2);
    for (source_lanes, lanes) in
        (0..20).flat_map(|source| (0..20).map(move |lanes| (source, lanes)))
    {
        for _ in 0..50 {
            let bytes = random_bytes(&mut random);
            let source = &mut Unstructured::new(&bytes);
            let mask = arbitrary_mask(source, Some(source_lanes), Some(lanes), &Aim::default());
            assert_eq!((mask.source_lanes(), mask.lanes()), (source_lanes.max(1), lanes.max(1)));
        }
    }
}

#[test]
fn every_mask_comes_once() {
    let masks = every_mask(Type::vector(Element::Int(64), 4)).unwrap();
    let functions: HashSet<_> = (0..).map_while(|index| masks.nth(index)).collect();
    assert_eq!((masks.count(), functions.len()), (6561, 6561));
    functions.iter().for_each(assert_sound);

    assert!(every_mask(Type::vector(Element::Int(8), 13)).is_ok());
    assert!(
        every_mask(Type::vector(Element::Int(8), 14)).unwrap_err().to_string().contains("29^14")
    );
    assert!(every_mask(Type::int(8)).is_err());
}
