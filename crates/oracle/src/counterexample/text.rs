//! A counterexample as a person reads it.

use std::fmt::{self, Write};
use std::ops::Range;

use laneproof_ir::Element;

use super::spelling::WINDOW;
use super::{Counterexample, Mismatch, Place};

use crate::input::Owner;
use crate::interpret::Flaw;
use crate::origin::name;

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
    pub(super) fn place_name(&self, names: &[&str]) -> String {
        match &self.place {
            Place::Result(0) => "the result".into(),
            Place::Result(index) => format!("result {index}"),
            Place::Memory { owner, call: None, .. } => owner.describe(names),
            Place::Memory { owner, call: Some(call), .. } => {
                format!("{}, as call {call} finds it,", owner.describe(names))
            }
            Place::Volatile => "what is stored as volatile".into(),
            Place::CallArgument { callee, call, argument } => {
                format!("argument {argument} of call {call}, to @{callee},")
            }
        }
    }

    fn write(&self, f: &mut impl Write, flaw: Flaw, names: &[&str]) -> fmt::Result {
        let is_byte = matches!(self.place, Place::Memory { .. }) && self.element == Element::Int(8);
        let (unit, place) = (if is_byte { "byte" } else { "lane" }, self.place_name(names));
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
    pub(super) fn window(&self) -> Range<usize> {
        let size =
            (WINDOW * 16 / self.element.bits().max(16) as usize).max(4).min(self.expected.len());
        let start = self.lane.saturating_sub(size / 2).min(self.expected.len() - size);
        start..start + size
    }
}

impl Owner {
    /// Its memory in words, with these names for the parameters.
    pub fn describe(&self, names: &[&str]) -> String {
        match self {
            Self::Param(param) => format!("the memory at {}", name(names, *param)),
            Self::Global(global) => format!("@{global}"),
            Self::Loaded(number) => format!("object {number}"),
            Self::Returned(call) => format!("the memory that call {call} returns"),
            Self::Local(number) => format!("escaped local {number}"),
        }
    }
}
