//! What the pragmas and attributes in somebody's own C make of a compiler's options.

use std::collections::HashMap;

use super::items::{Item, Items, tokens};
use super::own::{OwnC, unless_refused};
use crate::meaning::{Contraction, Doubt, Meaning, Reach};
use crate::toolchain::Pragmas;
use crate::{Compiler, CompilerError};

/// Without one of these, neither a file nor a flag can bring in a pragma or an attribute that counts.
const SIGNS: [&str; 5] = ["ragma", "optimize", "target", "include", "imacros"];

/// What GCC's pragmas and attributes give a function.
#[derive(Clone, Default)]
struct Options {
    /// They count as if they were at the end of the command line.
    flags: Vec<String>,
    /// Whether it is for a CPU of its own, which may have FMA.
    has_target: bool,
}

impl Options {
    /// Adds each `optimize` and `target` among the words of a pragma or of a function's head.
    fn add(&mut self, words: &[&str]) {
        for (at, word) in words.iter().enumerate() {
            let is_literal =
                |it: &&str| it.starts_with(|it: char| it == '"' || it.is_ascii_digit());
            let rest = words[at + 1..].iter().copied();
            let list = rest.take_while(|it| is_literal(it) || matches!(*it, "(" | ","));
            let mut values = list.filter(is_literal).flat_map(|it| it.trim_matches('"').split(','));
            match word.trim_matches('_') {
                "target" | "target_clones" => self.has_target |= values.next().is_some(),
                "optimize" => self.flags.extend(values.filter_map(|it| {
                    Some(match it.trim().chars().next()? {
                        '-' => it.trim().into(),
                        'O' => format!("-{}", it.trim()),
                        '0'..='9' => format!("-O{}", it.trim()),
                        _ => format!("-f{}", it.trim()),
                    })
                })),
                _ => {}
            }
        }
    }
}

fn words(text: &str) -> Vec<&str> {
    tokens(text).map(|it| it.1).collect()
}

/// The words after `#pragma` of each pragma in an item.
fn pragmas(item: &Item) -> impl Iterator<Item = Vec<&str>> {
    item.text.lines().filter_map(|line| line.trim_start().strip_prefix("#pragma")).map(words)
}

/// The options of each item. One that a declaration gives also holds for the definition.
fn options(items: &Items) -> Vec<Options> {
    let (mut current, mut pushed) = (Options::default(), Vec::new());
    let mut all = Vec::<Options>::new();
    for (at, item) in items.all.iter().enumerate() {
        let mut own = current.clone();
        for pragma in pragmas(item) {
            match pragma[..] {
                ["GCC", "push_options"] => pushed.push(current.clone()),
                ["GCC", "pop_options"] => current = pushed.pop().unwrap_or_default(),
                ["GCC", "reset_options"] => current = Options::default(),
                ["GCC", "optimize" | "target", ..] => current.add(&pragma),
                _ => {}
            }
        }
        if !item.is_pragma() {
            own.add(&words(item.text.split('{').next().unwrap_or_default()));
        }
        let earlier =
            item.declared.iter().flat_map(|it| items.declaring(it)).filter(|it| **it < at);
        if let Some(earlier) = earlier.max().map(|&it| &all[it]) {
            own.has_target |= earlier.has_target;
            if own.flags.is_empty() {
                own.flags.clone_from(&earlier.flags);
            }
        }
        all.push(own);
    }
    all
}

/// Whether a pragma lets the sums of a loop be regrouped.
fn regroups(pragma: &[&str], family: Pragmas) -> bool {
    match pragma {
        ["omp", rest @ ..] => rest.contains(&"reduction"),
        ["clang", "loop", rest @ ..] if family == Pragmas::Clang => {
            rest.iter().any(|it| it.starts_with("vectorize") || it.starts_with("interleave"))
        }
        _ => false,
    }
}

fn sets_float_flags(pragma: &[&str]) -> bool {
    matches!(pragma, ["clang", "fp", ..] | ["float_control", ..] | ["STDC", "FP_CONTRACT", ..])
}

impl Compiler {
    /// What it may do with each of these functions: all that it may with any which that one spells.
    pub(crate) fn own_meanings(
        &self,
        own: &OwnC,
        functions: &[&str],
    ) -> Result<Vec<Meaning>, CompilerError> {
        let flags = self.invocation.flags.words().iter().filter_map(|it| it.to_str());
        let mut texts = flags.chain(own.flags.iter().chain([&own.text]).map(String::as_str));
        let has_sign = texts.any(|text| SIGNS.iter().any(|it| text.contains(it)));
        let text = if has_sign { self.preprocessed(own)? } else { None };
        let items = Items::new(&text.unwrap_or_default());
        let family = self.toolchain().frontend().and_then(|it| it.pragmas);
        let options = if family == Some(Pragmas::Gnu) { options(&items) } else { Vec::new() };
        let varies_by_operation = family == Some(Pragmas::Clang)
            && items.all.iter().flat_map(pragmas).any(|it| sets_float_flags(&it));

        let mut asked = HashMap::from([(&[][..], Meaning::clone(&self.meaning))]);
        let mut meanings = Vec::new();
        for function in functions {
            let mut whole = None::<Meaning>;
            for at in items.needed_by(function).into_iter().filter(|&it| items.all[it].has_body) {
                let (flags, has_target) =
                    options.get(at).map_or((&[][..], false), |it| (&it.flags, it.has_target));
                if !asked.contains_key(flags) {
                    asked.insert(flags, self.meaning_with(flags)?);
                }
                let mut part = asked[flags].clone();
                part.lacks_fma &= !has_target;
                part.regroups |= pragmas(&items.all[at])
                    .any(|it| family.is_some_and(|family| regroups(&it, family)));
                whole.get_or_insert_with(|| part.clone()).widen(&part);
            }
            let mut whole = whole.unwrap_or_else(|| Meaning::clone(&self.meaning));
            // Within an expression, GCC need not fuse the product that clang does.
            if family == Some(Pragmas::Gnu) && whole.contraction == Contraction::WithinExpressions {
                whole.contraction = Contraction::Anywhere;
            }
            meanings.push(Meaning { varies_by_operation, ..whole });
        }
        Ok(meanings)
    }

    /// What its flags mean with these after them. They come from a file, so they must reach nothing.
    fn meaning_with(&self, added: &[String]) -> Result<Meaning, CompilerError> {
        let words = Vec::from_iter(added.iter().map(String::as_str));
        if self.toolchain().reaching_flag(&words).is_none() {
            let longer = self.with_flags(self.invocation.flags.clone().with_all(added));
            if let Some(meaning) = unless_refused(longer.invocation.meaning())? {
                return Ok(meaning);
            }
        }
        let mut meaning = Meaning::clone(&self.meaning);
        meaning.doubts.push(Doubt { option: added.join(" "), reach: Reach::All });
        Ok(meaning)
    }
}
