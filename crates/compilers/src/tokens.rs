//! Looks for names and words in LLVM's text, outside its comments and strings.

/// The words of `text`. A name keeps its sigil, and a string its quotes.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |it: char| it.is_alphanumeric() || "%@!._$-".contains(it);
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|it| !is_in_word(it) && it != '"' && it != ';');
            let Some(comment) = rest.strip_prefix(';') else { break };
            rest = comment.split_once('\n')?.1;
        }
        let mut after = rest.trim_start_matches(is_in_word);
        if let Some(string) = after.strip_prefix('"') {
            after = string.split_once('"')?.1;
        }
        let word = &rest[..rest.len() - after.len()];
        rest = after;
        (!word.is_empty()).then_some(word)
    })
}

/// Each mention of a global, without `@` or quotes.
pub(crate) fn globals(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter_map(|word| Some(word.strip_prefix('@')?.trim_matches('"')))
}

pub(crate) fn has_word(text: &str, wanted: &str) -> bool {
    words(text).any(|word| word == wanted)
}

/// The module's `target triple`.
pub(crate) fn triple(module: &str) -> Option<&str> {
    let lines = module.lines().filter(|line| line.trim_start().starts_with("target"));
    lines
        .map(words)
        .find_map(|mut words| {
            (words.nth(1)? == "triple").then(|| Some(words.next()?.trim_matches('"')))?
        })
        .filter(|triple| !triple.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_longer_names_are_not_mentions() {
        let text = "define void @f1(i8* %ptr) \"a\"=\"; @g ptr\" { ; @f1\n call void @\"f 10\"()";
        assert_eq!(Vec::from_iter(globals(text)), ["f1", "f 10"]);
        assert!(has_word(text, "void") && !has_word(text, "ptr"));
    }
}
