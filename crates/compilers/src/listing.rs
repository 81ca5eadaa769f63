//! Tells from assembly whether a function's code changed, on targets whose objects are not read.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::unit::Render;
use crate::{Compiler, CompilerError, Unit};

/// Lines that differ from run to run or from build to build, whatever the code is.
const NOISE: &[&str] = &["; ModuleID", "source_filename", "; Function Attrs", ".file", ".ident"];
/// llc's comments around each function and its constants, on every target.
const BEGIN: &str = "-- Begin function ";
const END: &str = "-- End function";

/// IR or assembly without the lines that say nothing of the code.
pub(crate) fn without_noise(text: &str) -> String {
    let is_noise = |line: &&str| NOISE.iter().any(|it| line.trim_start().starts_with(it));
    text.lines().filter(|it| !is_noise(it)).flat_map(|it| [it, "\n"]).collect()
}

impl Compiler {
    /// A hash of the assembly of each unit at these positions, where one run of llc can tell it.
    pub fn listing_digests(
        &self,
        units: &[Unit],
        render: Render,
        subset: &[usize],
    ) -> Result<Vec<Option<u64>>, CompilerError> {
        let listing = match self.form() {
            None => self.output_text(&render(subset))?.unwrap_or_default(),
            Some(_) => String::new(),
        };
        let digests = digests(&listing);
        Ok(subset.iter().map(|&index| digests.get(units[index].name).copied()).collect())
    }
}

fn digests(listing: &str) -> HashMap<&str, u64> {
    let (mut digests, mut lines) = (HashMap::new(), listing.lines());
    while let Some((before, name)) = lines.find_map(|line| line.split_once(BEGIN)) {
        let leader = before.split_whitespace().last().unwrap_or("#");
        let code = lines.by_ref().take_while(|line| !line.contains(END));
        let code = Vec::from_iter(code.map(|line| line.split(leader).next().unwrap_or(line)));
        // Labels are numbered through the whole batch.
        let labels = code.iter().filter_map(|line| line.trim().strip_suffix(':'));
        let labels = HashMap::<_, _>::from_iter(labels.zip(0_usize..));
        let is_word = |it: char| it.is_alphanumeric() || "._$".contains(it);
        let mut hasher = DefaultHasher::new();
        for piece in code.iter().flat_map(|line| line.split_inclusive(|it| !is_word(it))) {
            let (word, gap) = piece.split_at(piece.trim_end_matches(|it| !is_word(it)).len());
            if !piece.trim().is_empty() {
                (labels.get(word).ok_or(word), gap.trim()).hash(&mut hasher);
            }
        }
        digests.insert(name.trim(), hasher.finish());
    }
    digests
}
