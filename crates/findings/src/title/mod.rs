//! A finding's title, as its tracker would have it: `[X86] Wrong result from multiply of ...`.

mod operations;

use laneproof_oracle::{Mismatch, Misuse, Place, Verdict};

use crate::markdown::span;
use crate::{Cause, Draft, Evidence};

/// The most characters of a compiler's own words that are quoted.
const MOST_QUOTED: usize = 110;

/// How architectures start, and what LLVM calls their back ends.
const BACK_ENDS: [(&str, &str); 13] = [
    ("x86", "X86"),
    ("i386", "X86"),
    ("i686", "X86"),
    ("aarch64", "AArch64"),
    ("arm64", "AArch64"),
    ("arm", "ARM"),
    ("thumb", "ARM"),
    ("riscv", "RISCV"),
    ("loongarch", "LoongArch"),
    ("powerpc", "PowerPC"),
    ("ppc", "PowerPC"),
    ("s390", "SystemZ"),
    ("wasm", "WebAssembly"),
];

/// The passes whose tags are not just the words of their names, capitalised.
const PASSES: [(&str, &str); 17] = [
    ("instcombine", "InstCombine"),
    ("aggressiveinstcombine", "AggressiveInstCombine"),
    ("instsimplify", "InstSimplify"),
    ("simplifycfg", "SimplifyCFG"),
    ("slpvectorizer", "SLP"),
    ("earlycse", "EarlyCSE"),
    ("correlatedpropagation", "CVP"),
    ("correlatedvaluepropagation", "CVP"),
    ("codegenprepare", "CodeGenPrepare"),
    ("memcpyopt", "MemCpyOpt"),
    ("indvars", "IndVars"),
    ("gvn", "GVN"),
    ("sroa", "SROA"),
    ("sccp", "SCCP"),
    ("ipsccp", "IPSCCP"),
    ("licm", "LICM"),
    ("dse", "DSE"),
];

impl Draft<'_> {
    pub(crate) fn title(&self) -> String {
        let tags = String::from_iter(self.tags().iter().map(|tag| {
            // A name from a script or a file stays text in Markdown.
            let is_plain = |it: &char| it.is_alphanumeric() || " -".contains(*it) || *it == '_';
            format!("[{}]", String::from_iter(tag.chars().filter(is_plain).take(40)))
        }));
        let (symptom, link) = self.symptom();
        let mut title = format!("{tags} {symptom}");
        let is_ir = self.explanation.source.is_none();
        let code = self.case.body().ok().and_then(|it| operations::describe(it, is_ir));
        title += &format!(" {link} {}", code.unwrap_or_else(|| span(self.case.name())));
        let is_big_endian =
            self.architecture().is_some_and(|it| it.ends_with("_be") || it.starts_with("armeb"));
        title += if is_big_endian { " on big-endian" } else { "" };
        let quoted = |text: &str| span(&String::from_iter(text.chars().take(MOST_QUOTED)));
        match (&self.failure.evidence, &self.failure.cause) {
            (_, Some(Cause::IeeeBreach(breach))) => title + &format!(", as {breach}"),
            (Evidence::Stop { gist, .. }, _) => {
                title + &gist.as_deref().map(|it| format!(": {}", quoted(it))).unwrap_or_default()
            }
            (_, Some(cause)) => title + &format!(": {}", quoted(cause.text())),
            (_, None) => title,
        }
    }

    /// That of a compiler's machine code.
    fn architecture(&self) -> Option<&str> {
        let usual = self.explanation.compiler.as_ref().and(self.scope.split_once(' '))?.1;
        self.explanation.triple.as_deref().and_then(|it| it.split('-').next()).or(Some(usual))
    }

    fn tags(&self) -> Vec<String> {
        let (subject, pass) = (self.subject.to_owned(), self.failure.pass.as_deref());
        match (self.explanation.compiler.is_some(), self.architecture()) {
            (_, Some(architecture)) if self.subject == "llc" => {
                let known = BACK_ENDS.iter().find(|(start, _)| architecture.starts_with(start));
                // Most faults are the selector's, which its target's tag implies.
                let pass = pass.filter(|it| {
                    !it.to_lowercase().contains("instruction selection") && !it.ends_with("-isel")
                });
                let selector = self.explanation.uses_global_isel.then(|| "GlobalISel".into());
                let target = known.map_or(architecture, |it| it.1).to_owned();
                [target].into_iter().chain(selector).chain(pass.map(pass_tag)).collect()
            }
            (_, Some(architecture)) => vec![subject, architecture.into()],
            (true, None) if self.subject == "opt" => vec![pass.map_or(subject, pass_tag)],
            _ => vec![subject],
        }
    }

    /// What goes wrong, and the word that joins it to the code.
    fn symptom(&self) -> (&'static str, &'static str) {
        let is_ir = self.explanation.source.is_none();
        let is_run = self.failure.machine.runner.is_some();
        let of_lane = |lane: &Mismatch| match lane.place {
            _ if lane.flips_zero() => "Wrong sign of zero",
            _ if lane.changes_nan() => "Wrong NaN bits",
            _ if lane.makes_nan() => "Unexpected NaN",
            Place::Result(_) => "Wrong result",
            Place::Memory { .. } | Place::Volatile => "Wrong value stored",
            Place::CallArgument { .. } => "Wrong argument passed",
        };
        match (self.failure.verdict, self.failure.example()) {
            (Verdict::Crash, _) => ("Crash", "on"),
            (Verdict::Hang, _) => ("Hang", "on"),
            (_, Some(example)) if example.misuse == Some(Misuse::Exceptions) => {
                ("Wrong floating-point exceptions", "from")
            }
            (_, Some(example)) if example.misuse == Some(Misuse::Accesses) => {
                ("Volatile or atomic access changed", "in")
            }
            (Verdict::NewUb, _) if is_run => ("Program faults or hangs", "in"),
            (Verdict::NewUb, _) => ("Undefined behaviour introduced", "in"),
            (Verdict::MorePoison, _) if is_ir => ("Poison introduced", "in"),
            _ => (self.failure.mismatch().map_or("Wrong code", of_lane), "from"),
        }
    }
}

/// `loop-vectorize` and `LoopVectorizePass` both give `LoopVectorize`.
fn pass_tag(pass: &str) -> String {
    let words = pass.trim_end_matches("Pass").split(['-', ' ']);
    let capitalised = |word: &str| {
        word.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    let joined = String::from_iter(words.map(capitalised));
    let known = PASSES.iter().find(|(name, _)| joined.eq_ignore_ascii_case(name));
    known.map_or(joined, |(_, tag)| (*tag).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_has_one_tag_however_a_release_names_it() {
        for (names, tag) in [
            (["instcombine", "InstCombinePass"], "InstCombine"),
            (["slp-vectorizer", "SLPVectorizerPass"], "SLP"),
            (["loop-vectorize", "LoopVectorizePass"], "LoopVectorize"),
            (["codegenprepare", "CodeGen Prepare"], "CodeGenPrepare"),
        ] {
            assert_eq!(names.map(pass_tag), [tag; 2]);
        }
    }
}
