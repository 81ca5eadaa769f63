//! Where a lane comes from, in words that can be given any names for the parameters.

use std::fmt;

use laneproof_ir::param_name;

/// Where a lane comes from: an input lane, some of its bits, a constant or a short formula.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(Vec<Word>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Word {
    Text(String),
    Input { param: usize, lane: Option<usize> },
}

impl Origin {
    /// The parameter and lane, if the origin is one whole input lane.
    pub fn input_lane(&self) -> Option<(usize, usize)> {
        match self.0[..] {
            [Word::Input { param, lane }] => Some((param, lane.unwrap_or(0))),
            _ => None,
        }
    }

    /// The parameter and lane of each input that it names.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().filter_map(|word| match *word {
            Word::Input { param, lane } => Some((param, lane.unwrap_or(0))),
            Word::Text(_) => None,
        })
    }

    pub(crate) fn push_text(&mut self, text: &str) {
        self.0.push(Word::Text(text.into()));
    }

    pub(crate) fn push_input(&mut self, param: usize, lane: Option<usize>) {
        self.0.push(Word::Input { param, lane });
    }

    /// The text that `Display` gives, with these names for the parameters.
    pub fn render(&self, names: &[&str]) -> String {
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

/// A parameter with its `%`: by one of `names`, or else as the printer calls it.
pub(crate) fn name(names: &[&str], param: usize) -> String {
    let name =
        names.get(param).map_or_else(|| param_name(param).to_string(), |name| (*name).into());
    if name.starts_with('%') { name } else { format!("%{name}") }
}
