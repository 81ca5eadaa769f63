//! Response files: `@file` stands for the words in that file.

use std::ffi::OsString;

/// How deep one file may name another. Compilers refuse a cycle themselves.
const MOST_LEVELS: u32 = 8;
/// Beyond this many words no more files are opened.
const MOST_WORDS: usize = 1 << 14;

/// Gives the words of a response file's text.
pub(crate) type Split = fn(text: &str) -> Vec<String>;

/// `words`, with the content of each response file that can be read.
pub(crate) fn expanded(words: &[OsString], split: Split) -> Vec<OsString> {
    let mut pending = Vec::from_iter(words.iter().rev().map(|it| (it.clone(), 0)));
    let mut all = Vec::new();
    while let Some((word, level)) = pending.pop() {
        let path = word.to_str().and_then(|it| it.strip_prefix('@'));
        let path = path.filter(|_| level < MOST_LEVELS && all.len() + pending.len() < MOST_WORDS);
        match path.and_then(|it| std::fs::read_to_string(it).ok()) {
            Some(text) => {
                pending.extend(split(&text).iter().rev().map(|it| (it.into(), level + 1)))
            }
            None => all.push(word),
        }
    }
    all
}

/// As GCC and LLVM split them. Unlike a shell they have no comments, and a backslash escapes within
/// any quotes.
pub(crate) fn split_as_gnu(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => word.get_or_insert_default().extend(letters.next()),
            _ if quote == Some(letter) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(letter),
            _ if quote.is_none() && letter.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_backslashes_join_words() {
        let words = split_as_gnu("-O2\r\n '-DA=1 2' -DB=\\\"x\\ y\\\" \"#'\"");
        assert_eq!(words, ["-O2", "-DA=1 2", "-DB=\"x y\"", "#'"]);
    }
}
