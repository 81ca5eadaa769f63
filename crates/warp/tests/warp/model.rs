//! The model against known answers and against both lowerings.

use arbitrary::Unstructured;
use laneproof_warp::WarpSize::{Lanes32, Lanes64};
use laneproof_warp::{LaneSet, Mode, Platform, Shuffle, Thread, WarpError, WarpSize, check_model};

const ALL: LaneSet = LaneSet(u64::MAX);

/// Both words of each value name its lane.
fn tagged(size: WarpSize, operand: u32) -> Vec<Option<Thread>> {
    let thread = |lane| Some(Thread { value: (lane + 100) << 32 | lane, operand });
    (0..size.lanes() as u64).map(thread).collect()
}

#[test]
fn each_mode_reads_the_documented_lanes() {
    let first_eight = |mode, operand| -> Vec<_> {
        let mask = Shuffle::new(Lanes32, mode, 4).unwrap().mask(operand);
        mask.defined().take(8).map(|(_, source)| source).collect()
    };
    assert_eq!(first_eight(Mode::Idx, 6), [2, 2, 2, 2, 6, 6, 6, 6]);
    assert_eq!(first_eight(Mode::Up, 1), [0, 0, 1, 2, 4, 4, 5, 6]);
    assert_eq!(first_eight(Mode::Down, 2), [2, 3, 2, 3, 6, 7, 6, 7]);
    assert_eq!(first_eight(Mode::Xor, 1), [1, 0, 3, 2, 5, 4, 7, 6]);
    // An earlier segment can be read, but not a later one.
    assert_eq!(first_eight(Mode::Xor, 4), [0, 1, 2, 3, 0, 1, 2, 3]);
}

#[test]
fn both_lowerings_agree_for_every_mode_width_operand_and_lane() {
    let large = [255, 256, 1 << 16, (1 << 30) + 3];
    for (size, mode) in
        [Lanes32, Lanes64].into_iter().flat_map(|it| Mode::ALL.map(|mode| (it, mode)))
    {
        for power in 0..=size.lanes().ilog2() {
            let shuffle = Shuffle::new(size, mode, 1 << power).unwrap();
            let model = |operand| shuffle.run(ALL, &tagged(size, operand)).unwrap();
            for operand in (0..=130).chain(large) {
                let on = |platform| shuffle.run_on(platform, ALL, &tagged(size, operand)).unwrap();
                assert_eq!(on(Platform::Hip), model(operand), "{shuffle:?} {operand}");
                if size == Lanes32 {
                    assert_eq!(on(Platform::Cuda), model(operand % 32), "{shuffle:?} {operand}");
                }
            }
        }
    }
}

#[test]
fn the_platforms_differ_from_32_on_and_on_inactive_lanes() {
    let down = Shuffle::new(Lanes32, Mode::Down, 32).unwrap();
    let lane_0 = |platform, threads: &[_]| down.run_on(platform, ALL, threads).unwrap()[0];
    let threads = tagged(Lanes32, 33);
    assert_eq!(lane_0(Platform::Cuda, &threads), Some(101 << 32 | 1));
    assert_eq!(lane_0(Platform::Hip, &threads), Some(100 << 32));

    let mut threads = tagged(Lanes32, 1);
    threads[1] = None;
    assert_eq!(down.run(ALL, &threads).unwrap()[0], None);
    assert_eq!(lane_0(Platform::Cuda, &threads), None);
    assert_eq!(lane_0(Platform::Hip, &threads), Some(0));
}

#[test]
fn generated_warps_agree() {
    for number in 0..20_000 {
        check_model(&mut Unstructured::new(&crate::seed(number))).unwrap();
    }
    check_model(&mut Unstructured::new(&[])).unwrap();
}

#[test]
fn bad_input_gets_a_clear_error() {
    for width in [0, 3, 64] {
        let error = Shuffle::new(Lanes32, Mode::Up, width).unwrap_err().to_string();
        assert_eq!(
            error,
            format!("the width of a shuffle is a power of two from 1 to 32, not {width}")
        );
    }
    assert_eq!(WarpSize::new(16), Err(WarpError::Size(16)));
    let shuffle = Shuffle::new(Lanes64, Mode::Up, 64).unwrap();
    assert_eq!(shuffle.run(ALL, &[]), Err(WarpError::Threads { threads: 0, lanes: 64 }));
    let threads = tagged(Lanes64, 0);
    assert_eq!(shuffle.run(LaneSet(!6), &threads), Err(WarpError::OutsideMembers(LaneSet(6))));
    assert!(shuffle.run_on(Platform::Cuda, ALL, &threads).is_err());
}

#[test]
fn lanes_print_as_ranges() {
    let text = |bits| LaneSet(bits).to_string();
    assert_eq!(text(0), "no lane");
    assert_eq!(text(1 << 63), "lane 63");
    assert_eq!(text(u64::MAX), "lanes 0 to 63");
    assert_eq!(text(0xf0b), "lanes 0, 1, 3 and 8 to 11");
}
