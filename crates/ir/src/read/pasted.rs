//! Text as people paste it, from an issue, a web page or a compiler's log. Every line keeps its number.

use memchr::memmem;

use super::cursor::Cursor;
use crate::ParseError;

/// What starts each part of the log of `-print-after-all`, in a comment or bare.
const BANNER: &str = "*** IR Dump ";
/// The names of LLVM's text after a Markdown fence.
const LANGUAGES: [&str; 5] = ["llvm", "ll", "llvm-ir", "llvmir", "ir"];

/// `text` without what is around the IR.
pub(crate) fn cleaned(text: String) -> String {
    with_plain_spaces(without_banners(unfenced(text)))
}

/// Says so if `error` comes of `text` being a whole log, in which each pass repeats the functions.
pub(super) fn explained(text: &str, error: ParseError) -> ParseError {
    match (1..).zip(text.lines()).filter(|(_, line)| line.contains(BANNER)).nth(1) {
        Some((line, _)) => ParseError::new(
            line,
            "this is a dump of several passes, as from -print-after-all; keep the IR after one",
        ),
        None => error,
    }
}

fn contains(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// The language after a fence, if the line is one.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let is_fence = line.starts_with("```") || line.starts_with("~~~");
    is_fence.then(|| line.trim_start_matches(['`', '~']).trim())
}

/// Keeps the blocks of IR, and so drops the prose and the commands around them.
fn unfenced(text: String) -> String {
    if !contains(&text, "```") && !contains(&text, "~~~") {
        return text;
    }
    let is_ir = |language: &str| LANGUAGES.iter().any(|it| it.eq_ignore_ascii_case(language));
    let mut lines = Vec::new();
    let mut block = None;
    for line in text.lines() {
        let fence = fence(line);
        if let Some(language) = fence {
            block = block.is_none().then_some((language, lines.len()));
        }
        lines.push((if fence.is_some() { "" } else { line }, block));
    }
    let defines = |line: &str| line.trim_start().starts_with("define ") && line.contains('@');
    // Only one of the fences may have been pasted.
    let is_outside = lines.iter().any(|&(line, block)| block.is_none() && defines(line));
    if lines.iter().all(|(_, block)| block.is_none()) {
        return text;
    }
    let with_code = std::collections::BTreeSet::from_iter(
        lines.iter().filter(|(line, _)| defines(line)).map(|(_, block)| *block),
    );
    let is_kept = |block: Option<(&str, usize)>| match block {
        None => is_outside,
        Some((language, _)) => is_ir(language) || with_code.contains(&block),
    };
    lines.iter().flat_map(|&(line, block)| [if is_kept(block) { line } else { "" }, "\n"]).collect()
}

/// Makes comments of the banners that older releases print bare.
fn without_banners(text: String) -> String {
    if !contains(&text, BANNER) {
        return text;
    }
    let is_bare = |line: &str| line.trim_start().starts_with(BANNER);
    text.split_inclusive('\n').flat_map(|it| [if is_bare(it) { "; " } else { "" }, it]).collect()
}

/// Turns each no-break space outside strings and comments, as text from a web page has them, into
/// a plain one, which compilers read too.
fn with_plain_spaces(text: String) -> String {
    const NO_BREAK: &str = "\u{a0}";
    if !contains(&text, NO_BREAK) {
        return text;
    }
    let (mut cursor, mut plain, mut copied) = (Cursor::new(&text, 0), String::new(), 0);
    while cursor.skip_to(NO_BREAK.as_bytes()[0]).is_some() {
        if cursor.rest().starts_with(NO_BREAK.as_bytes()) {
            plain.extend([&text[copied..cursor.offset()], " "]);
            copied = cursor.offset() + NO_BREAK.len();
        }
        cursor.advance(NO_BREAK.len());
    }
    plain + &text[copied..]
}
