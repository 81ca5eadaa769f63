//! A counterexample as a person reads it.

use std::fmt::{self, Write};
use std::ops::Range;

use laneproof_ir::{ByteOrder, Element, Lane, Type, param_name};

use super::{Counterexample, Flaw, Mismatch, Origin, Place, Word};
use crate::interpret::{Cell, Machine};
use crate::layout::Program;
use crate::search::Unexplained;

/// The most lanes of a vector that one line shows.
const WINDOW: usize = 16;
/// The most lanes of an argument that are listed.
const MAX_ARGUMENT_LANES: usize = 128;

impl Origin {
    fn render(&self, names: &[&str]) -> String {
        let word = |word: &Word| match word {
            Word::Text(text) => text.clone(),
            Word::Input { param, lane: None } => name(names, *param),
            Word::Input { param, lane: Some(lane) } => format!("{}[{lane}]", name(names, *param)),
        };
        self.0.iter().map(word).collect()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&[]))
    }
}

impl Counterexample {
    /// The text that `Display` gives, with these names for the parameters. A name may lack its `%`.
    pub fn render(&self, names: &[&str]) -> String {
        let mut text = String::new();
        self.write(&mut text, names).expect("writing to a string cannot fail");
        text
    }

    fn write(&self, f: &mut impl Write, names: &[&str]) -> fmt::Result {
        f.write_str("input:")?;
        for line in describe_arguments(&self.types, &self.arguments, names).lines() {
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
            Place::Buffer(param) => ("byte", format!("the buffer {}", name(names, *param))),
            Place::CallArgument { callee, call, argument } => {
                ("lane", format!("argument {argument} of call {call}, to @{callee},"))
            }
        };
        let what = if flaw == Flaw::WrongValue {
            "has the wrong value"
        } else {
            "is less defined than in the source"
        };
        write!(f, "\n{unit} {} of {place} {what}:", self.lane)?;

        let window = self.window();
        let numbers: Vec<String> = (0..window.end).map(|lane| lane.to_string()).collect();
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
            it.as_ref().map(|it| it.render(names)).filter(|text| !text.contains("(...)"))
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
pub(super) fn remark(machine: &Machine, found: Unexplained, element: Element) -> Option<String> {
    let expected = &machine.outputs[found.lane];
    if found.is_joint {
        return Some("no one choice of the source's frozen values gives all of these lanes".into());
    }
    if let Some(values) = machine.lanes.listed(expected) {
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

fn name(names: &[&str], param: usize) -> String {
    let name =
        names.get(param).map_or_else(|| param_name(param).to_string(), |name| (*name).into());
    if name.starts_with('%') { name } else { format!("%{name}") }
}

fn number(bits: u128, element: Element) -> String {
    if bits < 256 && element.is_int() { bits.to_string() } else { format!("{bits:#x}") }
}

pub(super) fn cell_text(cell: &Cell, element: Element) -> String {
    match cell.lane() {
        _ if cell.opaque => "?".into(),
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

fn lane_text(lane: Lane, element: Element) -> String {
    match lane {
        Lane::Bits(bits) => number(bits, element),
        Lane::Undef => "undef".into(),
        Lane::Poison => "poison".into(),
    }
}

/// One line for each argument. A long one that is mostly zero lists only its other lanes.
pub(crate) fn describe_arguments(
    types: &[Type],
    arguments: &[Vec<Lane>],
    names: &[&str],
) -> String {
    let describe = |(param, (ty, lanes)): (usize, (&Type, &Vec<Lane>))| {
        let is_buffer = *ty == Type::POINTER;
        let text =
            |lane: &Lane| lane_text(*lane, if is_buffer { Element::Int(8) } else { ty.element() });
        let set = || lanes.iter().enumerate().filter(|(_, lane)| **lane != Lane::Bits(0));
        let content = if lanes.len() > WINDOW && set().count() <= WINDOW / 2 {
            let listed: Vec<String> =
                set().map(|(index, lane)| format!("[{index}] = {}", text(lane))).collect();
            if listed.is_empty() {
                "all 0".into()
            } else {
                format!("all 0 but {}", listed.join(", "))
            }
        } else {
            let mut listed: Vec<String> = lanes.iter().take(MAX_ARGUMENT_LANES).map(text).collect();
            listed.extend((lanes.len() > MAX_ARGUMENT_LANES).then(|| "...".into()));
            if is_buffer || ty.is_vector() {
                format!("<{}>", listed.join(", "))
            } else {
                listed.concat()
            }
        };
        let ty = if is_buffer { format!("{} bytes", lanes.len()) } else { ty.to_string() };
        format!("{} = {ty} {content}", name(names, param))
    };
    let lines: Vec<String> = types.iter().zip(arguments).enumerate().map(describe).collect();
    if lines.is_empty() { "no arguments".into() } else { lines.join("\n") }
}
