//! A counterexample as a person reads it.

use std::fmt::{self, Write};
use std::ops::Range;

use laneproof_ir::{ByteOrder, Element, Lane};

use super::{Counterexample, Mismatch, Place};
use crate::float;
use crate::input::Owner;
use crate::interpret::{Cell, Flaw, Interpreter};
use crate::origin::name;
use crate::program::Program;
use crate::search::Unexplained;

/// The most lanes of a vector that one line shows.
pub(super) const WINDOW: usize = 16;

impl Counterexample {
    /// The text that `Display` gives, with these names for the parameters. A name may lack its `%`.
    pub fn render(&self, names: &[&str]) -> String {
        let mut text = String::new();
        self.write(&mut text, names).expect("writing to a string cannot fail");
        text
    }

    fn write(&self, f: &mut impl Write, names: &[&str]) -> fmt::Result {
        f.write_str("input:")?;
        if let Some(vscale) = self.vscale {
            write!(f, "\n  vscale = {vscale}")?;
        }
        for line in self.view.describe(names).lines() {
            write!(f, "\n  {line}")?;
        }
        if let Some(mismatch) = &self.mismatch {
            mismatch.write(f, self.flaw, names)?;
        }
        self.remark.iter().try_for_each(|remark| write!(f, "\n{remark}"))
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &[])
    }
}

impl Mismatch {
    fn write(&self, f: &mut impl Write, flaw: Flaw, names: &[&str]) -> fmt::Result {
        let (unit, place) = match &self.place {
            Place::Result(0) => ("lane", "the result".into()),
            Place::Result(index) => ("lane", format!("result {index}")),
            Place::Memory { owner, call, .. } => {
                let when =
                    call.map(|call| format!(", as call {call} finds it,")).unwrap_or_default();
                (
                    if self.element == Element::Int(8) { "byte" } else { "lane" },
                    format!("{}{when}", owner.describe(names)),
                )
            }
            Place::CallArgument { callee, call, argument } => {
                ("lane", format!("argument {argument} of call {call}, to @{callee},"))
            }
        };
        let what = if flaw == Flaw::WrongValue {
            "has the wrong value"
        } else {
            "is less defined than in the source"
        };
        write!(f, "\n{unit} {} of {place} {what}:", self.first_number + self.lane as i64)?;

        let window = self.window();
        let numbers: Vec<String> =
            (0..window.end).map(|lane| (self.first_number + lane as i64).to_string()).collect();
        let width = |lane: usize| {
            [&numbers, &self.rows[0], &self.rows[1]]
                .iter()
                .map(|row| row[lane].len())
                .fold(0, usize::max)
        };
        let (before, after) = (
            if window.start > 0 { " ..." } else { "" },
            if window.end < self.expected.len() { " ..." } else { "" },
        );
        for (label, row) in
            [(unit, &numbers), ("expected", &self.rows[0]), ("actual", &self.rows[1])]
        {
            write!(f, "\n  {label:8}{before}")?;
            window.clone().try_for_each(|lane| write!(f, "  {:>1$}", row[lane], width(lane)))?;
            f.write_str(after)?;
        }
        let indent = 12
            + before.len()
            + (window.start..self.lane).map(|lane| width(lane) + 2).sum::<usize>();
        write!(f, "\n{:indent$}{}", "", "^".repeat(width(self.lane)))?;

        // A formula that is cut short tells nothing.
        let [expected, actual] = [&self.expected_origin, &self.actual_origin].map(|it| {
            it.as_ref()
                .map(|it| it.render(names))
                .filter(|text| !text.contains("(...") && !text.starts_with("..."))
        });
        match (expected, actual) {
            (Some(expected), Some(actual)) if expected == actual => {
                write!(f, "\nin both functions its value comes from {expected}")
            }
            (Some(expected), Some(actual)) => {
                write!(f, "\nit should come from {expected}, but comes from {actual}")
            }
            (Some(expected), None) => write!(f, "\nit should come from {expected}"),
            (None, Some(actual)) => write!(f, "\nit comes from {actual}"),
            (None, None) => Ok(()),
        }
    }

    /// The lanes around the wrong one that fit a line.
    fn window(&self) -> Range<usize> {
        let size =
            (WINDOW * 16 / self.element.bits().max(16) as usize).max(4).min(self.expected.len());
        let start = self.lane.saturating_sub(size / 2).min(self.expected.len() - size);
        start..start + size
    }
}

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

impl Owner {
    /// Its memory in words, with these names for the parameters.
    pub fn describe(&self, names: &[&str]) -> String {
        match self {
            Self::Param(param) => format!("the memory at {}", name(names, *param)),
            Self::Global(global) => format!("@{global}"),
            Self::Loaded(number) => format!("object {number}"),
        }
    }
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
        _ if cell.opaque => "?".into(),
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
