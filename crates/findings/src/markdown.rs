//! Markdown in which names and compiler output stay text: no broken fences, no mentions.

/// A run of backticks that `text` cannot close.
fn delimiter(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

/// Without the control characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    let shown = |c: char| if c.is_control() && !matches!(c, '\n' | '\t') { '\u{fffd}' } else { c };
    text.chars().filter(|&c| c != '\r').map(shown).collect()
}

/// Code within a line.
pub fn span(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    let ticks = delimiter(&text, 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A fenced block.
pub fn block(language: &str, text: &str) -> String {
    let text = printable(text);
    let fence = delimiter(&text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

/// The first `lines` lines, and how many were left out.
pub fn head(text: &str, lines: usize) -> String {
    let mut kept = text.lines().take(lines).collect::<Vec<_>>().join("\n");
    if let left_out @ 1.. = text.lines().count().saturating_sub(lines) {
        kept += &format!("\n... {left_out} more lines");
    }
    kept
}

/// Cuts a document to at most `limit` bytes at the end of a line, closing a fence that is open.
pub(crate) fn cut(document: &str, limit: usize) -> String {
    let (mut kept, mut open) = (String::new(), "");
    for line in document.split_inclusive('\n') {
        let ticks = &line[..line.len() - line.trim_start_matches('`').len()];
        let now_open = match open {
            "" if ticks.len() >= 3 => ticks,
            _ if ticks.len() >= open.len() => "",
            _ => open,
        };
        if kept.len() + line.len() + now_open.len() + 1 > limit {
            break;
        }
        kept += line;
        open = now_open;
    }
    if !open.is_empty() {
        kept.extend([open, "\n"]);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_own_delimiter() {
        assert_eq!(block("", "a\n```\n@all\x1b[0m"), "````\na\n```\n@all\u{fffd}[0m\n````\n");
        assert_eq!(span("`@all`\n# x"), "`` `@all` # x ``");
    }

    #[test]
    fn a_cut_closes_the_open_fence() {
        let document = format!("intro\n{}", block("llvm", &"```\nline\n".repeat(100)));
        let short = cut(&document, 40);
        assert_eq!(short, "intro\n````llvm\n```\nline\n```\nline\n````\n");
        assert_eq!(cut(&document, 10_000), document);
    }
}
