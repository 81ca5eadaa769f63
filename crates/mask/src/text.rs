//! Masks as text: `0,5,-1,3`.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use crate::{Mask, MaskError, Pick};

/// How much of a bad word an error repeats.
const QUOTED_CHARS: usize = 24;

impl Mask {
    /// Reads a mask whose operands have `source_lanes` lanes, or else as many as its result.
    ///
    /// Commas or spaces separate the picks, and `-1`, `poison`, `undef` or `u` is poison. Brackets
    /// and LLVM's types may stay, as in `<2 x i32> <i32 1, i32 poison>`.
    pub fn parse(text: &str, source_lanes: Option<usize>) -> Result<Self, MaskError> {
        let list = without_brackets(without_vector_type(text.trim())).trim();
        if list.is_empty() {
            return Err(MaskError::Length(0));
        }
        let words = list.split(',').flat_map(|item| {
            // An item without a pick stays as an empty word, so that `0,,1` is an error.
            let mut words = item.split_whitespace().filter(|&word| word != "i32");
            core::iter::once(words.next().unwrap_or_default()).chain(words)
        });
        let lanes = words.clone().count();
        if lanes > Self::MAX_LANES {
            return Err(MaskError::Length(lanes));
        }
        let picks = words.enumerate().map(|(lane, word)| {
            let quoted = || word.chars().take(QUOTED_CHARS).collect();
            read_pick(word).ok_or_else(|| MaskError::Syntax { lane, word: quoted() })
        });
        Self::new(source_lanes.unwrap_or(lanes), picks.collect::<Result<Vec<_>, _>>()?)
    }
}

fn without_vector_type(text: &str) -> &str {
    match text.split_once("x i32>") {
        Some((length, rest)) if length.starts_with('<') => rest.trim_start(),
        _ => text,
    }
}

fn without_brackets(text: &str) -> &str {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('<', '>'), ('[', ']'), ('{', '}')].into_iter().find_map(inside).unwrap_or(text)
}

fn read_pick(word: &str) -> Option<Pick> {
    match word {
        "-1" | "poison" | "undef" | "u" => Some(Pick::POISON),
        _ => word.parse().ok().map(Pick::lane),
    }
}

impl FromStr for Mask {
    type Err = MaskError;

    /// [`Mask::parse`] with operands as long as the result.
    fn from_str(text: &str) -> Result<Self, MaskError> {
        Self::parse(text, None)
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.index().map_or(-1, |index| index as i32).fmt(f)
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_with_commas(f, self.picks())
    }
}

pub(crate) fn write_with_commas(
    f: &mut fmt::Formatter<'_>,
    items: &[impl fmt::Display],
) -> fmt::Result {
    let separator = |place| if place == 0 { "" } else { "," };
    items.iter().enumerate().try_for_each(|(place, item)| write!(f, "{}{item}", separator(place)))
}
