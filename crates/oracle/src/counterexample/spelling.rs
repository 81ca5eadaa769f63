//! Lanes and bytes as a person reads them.

use laneproof_ir::{ByteOrder, Element, Lane};

use crate::float;
use crate::interpret::{Cell, Interpreter};
use crate::program::Program;
use crate::search::Unexplained;

/// The most lanes of a vector that one line shows.
pub(super) const WINDOW: usize = 16;
/// A lane that is not compared.
pub(super) const OPAQUE: &str = "?";

/// What the source allows in a lane that has several values.
pub(super) fn remark(run: &Interpreter, found: Unexplained, element: Element) -> Option<String> {
    let expected = &run.outputs.cells[found.lane];
    if found.is_joint {
        return Some("no one choice of the source's frozen values gives all of these lanes".into());
    }
    if expected.is_nan() {
        return None;
    }
    if let Some(values) = run.lanes.listed(expected) {
        let shown: Vec<String> =
            values.iter().take(WINDOW).map(|&value| number(value, element)).collect();
        let more = if values.len() > WINDOW {
            format!(" and {} more", values.len() - WINDOW)
        } else {
            String::new()
        };
        return Some(format!("the source can give only {}{more}", shown.join(", ")));
    }
    let (known, mask) = (expected.known, element.all_ones() & !expected.known.unknown);
    (known.unknown != 0 && mask != 0)
        .then(|| format!("in the source, the bits {mask:#x} of it are always {:#x}", known.bits))
}

fn number(bits: u128, element: Element) -> String {
    if element.is_float() && !float::float(element, bits).is_nan() {
        // Every narrower float is a double, and the shortest digits of a `float` read back as it.
        let wide = f64::from_bits(
            float::float(element, bits).convert(float::format(Element::Double)).bits(),
        );
        return if element == Element::Double {
            format!("{wide:?}")
        } else {
            format!("{:?}", wide as f32)
        };
    }
    let nan = if element.is_float() { "nan:" } else { "" };
    if bits < 256 && element.is_int() { bits.to_string() } else { format!("{nan}{bits:#x}") }
}

pub(super) fn cell_text(cell: &Cell, element: Element) -> String {
    match cell.lane() {
        _ if cell.opaque => OPAQUE.into(),
        Lane::Undef
            if !cell.undef
                && element.is_float()
                && float::float(element, cell.known.max()).is_nan()
                && cell.known.bits & float::infinity(element) == float::infinity(element) =>
        {
            "nan".into()
        }
        Lane::Undef if !cell.undef && element.is_float() => "either".into(),
        Lane::Undef if !cell.undef => "frozen".into(),
        Lane::Undef if cell.known.unknown != element.all_ones() || cell.is_listed() => {
            "part-undef".into()
        }
        lane => lane_text(lane, element),
    }
}

/// A byte that narrow lanes share, in binary, with `p` for a poison bit and `?` for an open one.
pub(super) fn byte_text(source: Program<'_>, grains: &[Cell]) -> String {
    let width = source.interface.grain;
    let digits = |grain: &Cell| -> String {
        let digit = |bit: u32| match (grain.known.unknown >> bit & 1, grain.known.bits >> bit & 1) {
            _ if grain.poison => 'p',
            (1, _) => '?',
            (_, 1) => '1',
            _ => '0',
        };
        (0..width).rev().map(digit).collect()
    };
    let mut parts: Vec<String> = grains.iter().map(digits).collect();
    if source.function.byte_order == ByteOrder::Little {
        parts.reverse();
    }
    format!("0b{}", parts.concat())
}

pub(super) fn lane_text(lane: Lane, element: Element) -> String {
    match lane {
        Lane::Bits(bits) => number(bits, element),
        Lane::Undef => "undef".into(),
        Lane::Poison => "poison".into(),
    }
}
