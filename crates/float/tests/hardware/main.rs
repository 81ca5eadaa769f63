//! The arithmetic agrees with this CPU.

mod cpu;
mod inputs;

use fastrand::Rng;
use laneproof_float::{Class, Float, Format, Rounding};

const FORMATS: [Format; 4] = [Format::HALF, Format::BFLOAT, Format::SINGLE, Format::DOUBLE];
const ROUNDINGS: [Rounding; 5] = {
    use Rounding::*;
    [Down, Up, TowardZero, NearestAway, NearestEven]
};

/// Checks that a result is this float of this format, down to a zero's sign and a NaN's bits.
macro_rules! agree {
    ($ours:expr, $format:expr, $cpu:expr, $($context:tt)+) => {
        let (ours, format, cpu): (Float, Format, f64) = ($ours, $format, $cpu);
        let is_same = if cpu.is_nan() {
            ours.bits() == Float::nan(format).bits()
        } else {
            cpu::widen(ours).to_bits() == cpu.to_bits()
        };
        assert!(
            is_same && ours.format() == format,
            "{format:?}: {} gave {ours:?}, not {cpu:e}",
            format_args!($($context)+)
        );
    };
}

fn check_unary(a: Float) {
    let (format, x) = (a.format(), cpu::widen(a));
    assert_eq!((a.is_nan(), a.is_zero()), (x.is_nan(), x == 0.0), "{a:?}");
    assert!(x.is_nan() || a.is_negative() == x.is_sign_negative(), "{a:?}");
    assert_eq!((-a).bits() ^ a.bits(), 1 << (format.bits() - 1));
    agree!(a.sqrt(), format, cpu::sqrt(x, format), "sqrt {a:?}");
    for to in FORMATS {
        agree!(a.convert(to), to, cpu::narrow(x, to), "converting {a:?}");
    }
    for way in ROUNDINGS {
        agree!(a.round_to_integral(way), format, cpu::integral(x, way), "{way:?} of {a:?}");
        assert_eq!(a.to_integer(way), cpu::to_integer(x, way), "{way:?} of {a:?}");
    }
}

fn check_arithmetic(a: Float, b: Float) {
    let (format, x, y) = (a.format(), cpu::widen(a), cpu::widen(b));
    let ours = [('+', a + b), ('-', a - b), ('*', a * b), ('/', a / b), ('%', a % b)];
    for ((operator, ours), cpu) in ours.into_iter().zip(cpu::arithmetic(x, y, format)) {
        agree!(ours, format, cpu, "{a:?} {operator} {b:?}");
    }
    assert_eq!(a.compare(b), x.partial_cmp(&y), "{a:?} against {b:?}");
}

fn check_mul_add(a: Float, b: Float, c: Float) {
    let cpu = cpu::mul_add(cpu::widen(a), cpu::widen(b), cpu::widen(c), a.format());
    agree!(a.mul_add(b, c), a.format(), cpu, "{a:?} * {b:?} + {c:?}");
}

fn check_integer(format: Format, is_negative: bool, magnitude: u128) {
    let cpu = cpu::from_integer(magnitude, format);
    let cpu = if is_negative { 0.0 - cpu } else { cpu };
    agree!(Float::from_integer(format, is_negative, magnitude), format, cpu, "{magnitude}");
}

fn sample(count_per_format: u32, check: impl Fn(&mut Rng, Format)) {
    let mut rng = Rng::with_seed(754);
    for format in FORMATS {
        (0..count_per_format).for_each(|_| check(&mut rng, format));
    }
}

#[test]
fn unary_operations_and_conversions_of_every_half_and_bfloat() {
    for format in [Format::HALF, Format::BFLOAT] {
        for bits in 0..1 << 16 {
            check_unary(Float::new(format, bits));
            check_integer(format, false, bits.into());
            check_integer(format, true, bits.into());
        }
    }
}

#[test]
fn narrowing_on_and_beside_every_tie_of_half_and_bfloat() {
    for to in [Format::HALF, Format::BFLOAT] {
        for bits in 0..Float::infinity(to).bits() - 1 {
            let [low, high] = [bits, bits + 1].map(|bits| cpu::widen(Float::new(to, bits)));
            let tie = (low + high) / 2.0;
            let ties =
                [(Format::DOUBLE, tie.to_bits()), (Format::SINGLE, (tie as f32).to_bits().into())];
            for (from, tie) in ties {
                let narrowed = |bits| Float::new(from, bits).convert(to).bits();
                let expected = [bits, bits.next_multiple_of(2), bits + 1];
                assert_eq!([tie - 1, tie, tie + 1].map(narrowed), expected);
            }
        }
    }
}

#[test]
fn arithmetic_on_ten_million_inputs() {
    sample(2_500_000, |rng, format| {
        let a = inputs::float(rng, format);
        let b = if rng.bool() { inputs::float(rng, format) } else { inputs::beside(rng, a) };
        check_arithmetic(a, b);
        check_mul_add(a, b, inputs::beside(rng, a * b));
    });
}

#[test]
fn unary_operations_conversions_and_scaling_on_two_million_inputs() {
    sample(500_000, |rng, format| {
        let (a, scale) = (inputs::float(rng, format), inputs::scale(rng, format));
        check_unary(a);
        check_integer(format, rng.bool(), inputs::integer(rng));
        agree!(
            a.scaled(scale),
            format,
            cpu::scaled(cpu::widen(a), scale, format),
            "{a:?} << {scale}"
        );
    });
}

#[test]
fn classes_and_arithmetic_at_the_edges_of_the_classes() {
    for format in FORMATS {
        let (normal, quiet) = (1 << format.fraction_bits(), format.quiet_bit());
        let infinity = Float::infinity(format).bits();
        let edges = [
            (0, Class::Zero),
            (1, Class::Subnormal),
            (normal - 1, Class::Subnormal),
            (normal, Class::Normal),
            (format.bias() as u64 * normal, Class::Normal),
            (infinity - 1, Class::Normal),
            (infinity, Class::Infinite),
            (infinity + 1, Class::SignallingNan),
            (infinity + quiet - 1, Class::SignallingNan),
            (infinity + quiet, Class::QuietNan),
            (format.sign_bit() - 1, Class::QuietNan),
        ];
        let mut floats = Vec::new();
        for (bits, class) in edges {
            let float = Float::new(format, bits);
            assert_eq!([float.class(), (-float).class()], [class; 2], "{float:?}");
            floats.extend([float, -float]);
        }
        for &a in &floats {
            check_unary(a);
            for &b in &floats {
                check_arithmetic(a, b);
                floats.iter().for_each(|&c| check_mul_add(a, b, c));
            }
        }
    }
}

#[test]
fn constants_have_their_standard_bits() {
    let bits = |make: fn(Format) -> Float| FORMATS.map(|format| make(format).bits());
    assert_eq!(bits(Float::zero), [0; 4]);
    assert_eq!(bits(Float::infinity), [0x7c00, 0x7f80, 0x7f80_0000, 0x7ff0 << 48]);
    assert_eq!(bits(Float::nan), [0x7e00, 0x7fc0, 0x7fc0_0000, 0x7ff8 << 48]);
    assert_eq!(bits(|format| Float::new(format, !0)), [0xffff, 0xffff, 0xffff_ffff, !0]);
}

/// The directed modes give the neighbours of the true result, and the nearest float is one of them.
#[test]
fn directed_roundings_bracket_the_result() {
    use laneproof_float::Rounding::{Down, NearestEven, TowardZero, Up};
    let mut random = fastrand::Rng::with_seed(1);
    let value = |it: Float| f64::from_bits(it.convert(Format::DOUBLE).bits());
    for _ in 0..200_000 {
        let [a, b] = [(); 2].map(|()| Float::new(Format::HALF, random.u64(..)));
        // A double holds every sum and product of halves exactly.
        for (exact, truth) in
            [(a.exact_sum(b), value(a) + value(b)), (a.exact_product(b), value(a) * value(b))]
        {
            if !truth.is_finite() {
                continue;
            }
            let [down, up, inward] = [Down, Up, TowardZero].map(|it| exact.rounded(it));
            let loss = exact.loss(NearestEven);
            assert!(value(down) <= truth && truth <= value(up), "{a:?} {b:?}");
            assert_eq!(loss.is_inexact, value(down) != value(up), "{a:?} {b:?}");
            assert_eq!(
                (down.bits() & 0x7fff).abs_diff(up.bits() & 0x7fff),
                u64::from(loss.is_inexact)
            );
            assert_eq!(value(inward), value(if truth < 0.0 { up } else { down }));
            assert_eq!(loss.overflows, value(exact.nearest()).is_infinite());
            assert_eq!(loss.is_tiny_before, truth != 0.0 && truth.abs() < 2f64.powi(-14));
        }
    }
    let one = Float::from_integer(Format::HALF, false, 1);
    assert_eq!([Down, Up].map(|it| one.exact_sum(-one).rounded(it).bits()), [0x8000, 0]);
}
