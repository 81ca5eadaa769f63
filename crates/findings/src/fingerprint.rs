//! What makes two failures one: the same crash, or the same reduced case.
//!
//! Lists and trackers hold these numbers, so what this file computes must never change.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use laneproof_oracle::Verdict;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Lines that say where a case came from, and not what it is.
const INCIDENTAL: [&str; 4] = ["source_filename", "!llvm.ident", "!laneproof.", "!1000000000 "];

/// The identity of a finding. It prints as 16 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// `scope` is what the bug is in, such as llc for one architecture.
    pub fn of_signature(scope: &str, signature: &str) -> Self {
        Self(xxh3_64(format!("{scope}\n{signature}").as_bytes()))
    }

    /// `module` holds the function of this name.
    pub fn of_case(scope: &str, verdict: Verdict, module: &str, name: &str) -> Self {
        let text = format!("{scope}\n{}\n{}", verdict.name(), canonical(module, name));
        Self::checked(xxh3_64(text.as_bytes()) >> 16)
    }

    /// The last four digits follow from the others. That tells a case's fingerprint from one of the
    /// earlier releases, which named only a likeness.
    fn checked(bits: u64) -> Self {
        Self(bits << 16 | xxh3_64(&bits.to_le_bytes()) & 0xffff)
    }

    /// Whether it is that of a case, and not of a signature or of format 1.
    pub fn is_of_case(self) -> bool {
        self == Self::checked(self.0 >> 16)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

fn hex(text: &str, digits: usize) -> Option<u64> {
    let is_hex = text.len() == digits && text.bytes().all(|it| it.is_ascii_hexdigit());
    u64::from_str_radix(text, 16).ok().filter(|_| is_hex)
}

impl FromStr for Fingerprint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        hex(text, 16)
            .map(Self)
            .ok_or_else(|| format!("{text:?} is not a fingerprint of 16 hex digits"))
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Some cases, by a short hash of each. They are only ever told from a few hundred others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct CaseSet(Vec<u32>);

impl CaseSet {
    fn hash(module: &str) -> u32 {
        (xxh3_64(canonical(module, "").as_bytes()) >> 40) as u32
    }

    /// Adds the case that this module holds.
    pub fn insert(&mut self, module: &str) {
        self.0.push(Self::hash(module));
    }

    /// Whether it has that case.
    pub fn contains(&self, module: &str) -> bool {
        self.0.contains(&Self::hash(module))
    }

    /// Adds all of another set.
    pub fn merge(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<CaseSet> for String {
    fn from(set: CaseSet) -> Self {
        Vec::from_iter(set.0.iter().map(|hash| format!("{hash:06x}"))).join(" ")
    }
}

impl TryFrom<String> for CaseSet {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let hash =
            |word| hex(word, 6).map(|it| it as u32).ok_or(format!("{word:?} is not 6 hex digits"));
        text.split_whitespace().map(hash).collect::<Result<_, _>>().map(Self)
    }
}

/// The tokens of a module, without its comments, its spacing, the names of the function and of what
/// is local to it, and the numbers that a whole file gives to metadata and to groups of attributes.
fn canonical(module: &str, name: &str) -> String {
    let is_incidental = |line: &&str| {
        INCIDENTAL.iter().any(|it| line.starts_with(it))
            || line.starts_with('!') && line.contains("clang version")
    };
    let is_word = |it: char| it.is_alphanumeric() || "%@!#._$-+".contains(it);
    let (mut text, mut numbers) = (String::new(), HashMap::new());
    for line in module.lines().map(str::trim).filter(|it| !is_incidental(it)) {
        let mut rest = line;
        while let Some(first) = rest.chars().next().filter(|&it| it != ';') {
            let length = match first {
                '"' => rest[1..].find('"').map_or(rest.len(), |at| at + 2),
                _ if is_word(first) => rest.find(|it| !is_word(it)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let (token, after) = rest.split_at(length);
            let mut numbered = |sigil: char, word| {
                let next = numbers.len();
                format!("{sigil}{}", numbers.entry((sigil, word)).or_insert(next))
            };
            text += &match token.split_at(first.len_utf8()) {
                ("@", own) if own == name => "@".into(),
                ("!" | "#", number) if number.parse::<u32>().is_ok() => numbered(first, number),
                ("%", local) => numbered('%', local),
                _ if rest == line && after.starts_with(':') => numbered('%', token),
                _ => token.into(),
            };
            text.push(' ');
            rest = after.trim_start();
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use laneproof_ir::{Function, Pointers};

    use super::*;
    use laneproof_cases::Case;

    const FSHL: &str = "define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 poison, i8 0>)
  ret <2 x i8> %v0
}";

    fn of(module: &str, name: &str) -> Fingerprint {
        Fingerprint::of_case("llc x86_64", Verdict::WrongValue, module, name)
    }

    /// If this fails, the printer has changed, and users' lists would stop matching.
    #[test]
    fn a_reduced_case_keeps_its_fingerprint_from_release_to_release() {
        let function: Function = FSHL.parse().unwrap();
        let fingerprint = of(&Case::Built(&function).text(Pointers::Opaque), "f");
        assert_eq!(fingerprint.to_string(), "b7cbef3eb573128a");
        assert!(fingerprint.is_of_case() && !Fingerprint(fingerprint.0 ^ 1 << 20).is_of_case());
    }

    #[test]
    fn only_what_a_compiler_reads_counts() {
        let respelled =
            format!("; RUN: llc\r\n{}", FSHL.replace("@f(", "@g( ").replace('\n', " ; x\r\n"));
        assert_eq!(of(&respelled, "g"), of(FSHL, "f"));
        assert_eq!(of(&FSHL.replace("%a", "%left"), "f"), of(FSHL, "f"));
        assert_ne!(
            of(&FSHL.replacen("%a, <2 x i8> %b)", "%b, <2 x i8> %a)", 1), "f"),
            of(FSHL, "f")
        );
        assert_eq!(of("br label %x\nx:", ""), of("br label %y\ny:", ""));
        assert_ne!(of(&FSHL.replace("i8 0>", "i8 1>"), "f"), of(FSHL, "f"));
        assert_ne!(
            of("@s = constant [2 x i8] c\";a\"", ""),
            of("@s = constant [2 x i8] c\";b\"", "")
        );
    }
}
