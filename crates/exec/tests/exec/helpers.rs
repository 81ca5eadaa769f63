//! The stub's arithmetic, held against this CPU's and Rust's.

use laneproof_exec::Number::{self, Signed, Unsigned};
use laneproof_exec::Operation::{self, *};
use laneproof_exec::{Code, Executor, Image, Job, KeptVectors, Target};

use crate::images::object;

const HALF: Number = Number::Float { bits: 16, fraction: 10 };
const BFLOAT: Number = Number::Float { bits: 16, fraction: 7 };
const FLOAT: Number = Number::Float { bits: 32, fraction: 23 };
const DOUBLE: Number = Number::Float { bits: 64, fraction: 52 };

/// A request, and the right answer.
struct Sample {
    operation: Operation,
    numbers: [Number; 2],
    operands: [u128; 3],
    expected: u128,
}

/// Bits in long runs, which make ties, carries and cancellations.
fn runs(random: &mut fastrand::Rng) -> u128 {
    let edges = (0..random.u8(..5)).fold(0, |bits, _| bits ^ u128::MAX >> random.u32(..128));
    if random.u8(..4) == 0 { edges ^ random.u128(..) >> random.u32(..128) } else { edges }
}

/// The bits of a float, often with an exponent at either end or near that of one.
fn float(random: &mut fastrand::Rng, bits: u32, fraction: u32) -> u128 {
    let top = (1_u128 << (bits - fraction - 1)) - 1;
    let exponent = match random.u8(..8) {
        0 => random.u128(..3),
        1 => top - random.u128(..3),
        2 => random.u128(..=top),
        3 => top / 2 - 30 + random.u128(..100),
        _ => top / 2 - 2 + random.u128(..6),
    };
    (u128::from(random.bool()) * (top + 1) + exponent) << fraction
        | runs(random) >> (128 - fraction)
}

/// The value of a 16-bit float. Infinity is given as the power of two that it stands in place of.
fn short_value(magnitude: u32, fraction: u32) -> f64 {
    let (exponent, digits) = (magnitude >> fraction, magnitude % (1 << fraction));
    let scale = exponent.max(1) as i32 - ((1 << (14 - fraction)) - 1) - fraction as i32;
    f64::from(digits + (u32::from(exponent > 0) << fraction)) * 2_f64.powi(scale)
}

/// The nearest 16-bit float, found by search.
fn nearest_short(value: f64, fraction: u32) -> u128 {
    let (mut below, mut above) = (0, 0x8000 - (1_u32 << fraction));
    while above - below > 1 {
        let middle = below.midpoint(above);
        *(if short_value(middle, fraction) <= value.abs() { &mut below } else { &mut above }) =
            middle;
    }
    let tie = short_value(below, fraction).midpoint(short_value(above, fraction));
    let goes_up = value.abs() > tie || value.abs() == tie && below % 2 == 1;
    u128::from(below + u32::from(goes_up)) | u128::from(value.is_sign_negative()) << 15
}

macro_rules! float_samples {
    ($name:ident, $float:ty, $number:expr, $bits:expr, $fraction:expr) => {
        fn $name(random: &mut fastrand::Rng, samples: &mut Vec<Sample>) {
            let mut operands = [(); 3].map(|()| float(random, $bits, $fraction));
            let [x, y, mut z] = operands.map(|bits| <$float>::from_bits(bits as _));
            if random.u8(..4) == 0 {
                z = -x * y;
                operands[2] = z.to_bits().into();
            }
            let mut add = |operation, numbers, operands, expected| {
                samples.push(Sample { operation, numbers, operands, expected });
            };
            let [least, most] = if x.total_cmp(&y).is_lt() { [x, y] } else { [y, x] };
            let is_unordered = x.is_nan() || y.is_nan();
            for (operation, result) in [
                (Add, x + y),
                (Subtract, x - y),
                (Multiply, x * y),
                (Divide, x / y),
                (Remainder, x % y),
                (MultiplyAdd, x.mul_add(y, z)),
                (SquareRoot, x.sqrt()),
                (RoundEven, x.round_ties_even()),
                (RoundAway, x.round()),
                (Truncate, x.trunc()),
                (Floor, x.floor()),
                (Ceiling, x.ceil()),
                (Minimum, if is_unordered { x + y } else { least }),
                (Maximum, if is_unordered { x + y } else { most }),
                (
                    MinimumNumber,
                    if x.is_nan() {
                        y
                    } else if y.is_nan() {
                        x
                    } else {
                        least
                    },
                ),
                (
                    MaximumNumber,
                    if x.is_nan() {
                        y
                    } else if y.is_nan() {
                        x
                    } else {
                        most
                    },
                ),
            ] {
                let result = if result.is_nan() { <$float>::NAN } else { result };
                add(operation, [$number; 2], operands, result.to_bits().into());
            }
            let order = x.partial_cmp(&y).map_or(3, |order| order as i8 + 1);
            add(
                Compare,
                [$number, Signed(32)],
                [operands[0], operands[1], 0x0302_0100],
                order as u128,
            );
            if x.abs() < 1e38 {
                add(Truncate, [$number, Signed(128)], operands, x as i128 as u128);
                add(
                    RoundEven,
                    [$number, Signed(128)],
                    operands,
                    x.round_ties_even() as i128 as u128,
                );
            }
            // Converting quiets a NaN, and keeps its payload.
            let quiet = if x.is_nan() {
                <$float>::from_bits(x.to_bits() | 1 << ($fraction - 1))
            } else {
                x
            };
            add(Convert, [$number, FLOAT], operands, (quiet as f32).to_bits().into());
            add(Convert, [$number, DOUBLE], operands, (quiet as f64).to_bits().into());
            if !x.is_nan() {
                add(Convert, [$number, HALF], operands, nearest_short(x.into(), 10));
                add(Convert, [$number, BFLOAT], operands, nearest_short(x.into(), 7));
            }
            let integer = runs(random);
            add(
                Convert,
                [Unsigned(128), $number],
                [integer; 3],
                (integer as $float).to_bits().into(),
            );
            add(
                Convert,
                [Signed(128), $number],
                [integer; 3],
                (integer as i128 as $float).to_bits().into(),
            );
        }
    };
}

float_samples!(single_samples, f32, FLOAT, 32, 23);
float_samples!(double_samples, f64, DOUBLE, 64, 52);

fn other_samples(random: &mut fastrand::Rng, samples: &mut Vec<Sample>) {
    let (a, b, by) = (runs(random), runs(random).max(1), random.u32(..128));
    let (signed, unsigned) = (Signed(128), Unsigned(128));
    for (operation, number, second, expected) in [
        (Multiply, unsigned, b, a.wrapping_mul(b)),
        (Divide, unsigned, b, a / b),
        (Remainder, unsigned, b, a % b),
        (Divide, signed, b, (a as i128).wrapping_div(b as i128) as u128),
        (Remainder, signed, b, (a as i128).wrapping_rem(b as i128) as u128),
        (ShiftLeft, unsigned, by.into(), a << by),
        (ShiftRight, unsigned, by.into(), a >> by),
        (ShiftRight, signed, by.into(), (a as i128 >> by) as u128),
    ] {
        samples.push(Sample {
            operation,
            numbers: [number; 2],
            operands: [a, second, 0],
            expected,
        });
    }
    let half = random.u32(..0x7c00);
    let (operands, expected) = ([half.into(); 3], (short_value(half, 10) as f32).to_bits().into());
    samples.push(Sample { operation: Convert, numbers: [HALF, FLOAT], operands, expected });
}

fn check(target: &'static Target, rounds: usize) {
    let (mut random, mut samples) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..rounds {
        [single_samples, double_samples, other_samples]
            .iter()
            .for_each(|add| add(&mut random, &mut samples));
    }
    let bytes =
        |word: u64| if target.is_big_endian { word.to_be_bytes() } else { word.to_le_bytes() };
    let mut frames = Vec::new();
    for Sample { operation, numbers: [from, to], operands, .. } in &samples {
        let operands = operands.iter().flat_map(|&it| [it as u64, (it >> 64) as u64]);
        let words = [*operation as u64, from.code(), to.code(), 0].into_iter().chain(operands);
        frames.extend(words.flat_map(bytes));
    }
    let module = format!(
        "define void @ask(ptr %request) {{\n  %help = load ptr, ptr inttoptr (i32 {} to ptr)\n  \
         call void %help(ptr %request)\n  ret void\n}}",
        Operation::POINTER
    );
    let image = Image::link(&object(target, &module), &[]).unwrap();
    let code = Code::Linked {
        image: &image,
        entry: image.function("ask").unwrap(),
        callee: 0,
        kept: KeptVectors::Usual,
    };
    let job = Job { code, frames: &frames, frame_bytes: 80, memory: &[], conditions: &[] };
    let outcome = Executor::new(target).unwrap().run(&[job]).unwrap().remove(0);
    for (sample, frame) in samples.iter().zip(outcome.frames().unwrap().chunks(80)) {
        let Sample { operation, numbers, operands, expected } = sample;
        let word = |at: usize| {
            u64::from_le_bytes(bytes(u64::from_le_bytes(*frame[at..].first_chunk().unwrap())))
        };
        let found = u128::from(word(32)) | u128::from(word(40)) << 64;
        assert_eq!(found, *expected, "{target}: {operation:?} {numbers:?} {operands:x?}");
    }
}

#[test]
#[ignore = "needs llc-22"]
fn the_arithmetic_is_exact() {
    check(Target::host().unwrap(), 30_000);
}

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn it_is_the_same_on_every_target() {
    Target::ALL.iter().for_each(|target| check(target, 500));
}
