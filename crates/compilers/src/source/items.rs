//! Preprocessed C as its declarations, definitions and pragmas at file scope.

use std::collections::{BTreeSet, HashMap, HashSet};

/// Words that a parenthesis follows, though they declare nothing.
const MODIFIERS: &str = "__attribute__ __attribute __asm__ __asm asm __typeof__ __typeof typeof _Alignas alignas \
                         _Atomic _BitInt _Static_assert static_assert __declspec";
/// Words of the pragmas that can change code.
const TELLING_PRAGMAS: &str = "target optimize _options pack STDC attribute fp float_control omp";

fn is_modifier(word: &str) -> bool {
    MODIFIERS.split(' ').any(|it| it == word)
}

/// A declaration, a definition or a pragma at file scope.
#[derive(Default)]
pub(super) struct Item {
    pub(super) text: String,
    pub(super) declared: Vec<String>,
    pub(super) used: BTreeSet<String>,
    /// Whether it defines a function.
    pub(super) has_body: bool,
}

impl Item {
    pub(super) fn is_pragma(&self) -> bool {
        self.text.starts_with('#')
    }

    fn is_telling(&self) -> bool {
        let unquoted = self.text.split(['"', '(']).next().unwrap_or_default();
        TELLING_PRAGMAS.split(' ').any(|it| unquoted.contains(it))
    }
}

/// The items of a file.
pub(super) struct Items {
    pub(super) all: Vec<Item>,
    declaring: HashMap<String, Vec<usize>>,
}

impl Items {
    pub(super) fn new(text: &str) -> Self {
        let (all, mut declaring) = (items(text), HashMap::<_, Vec<_>>::new());
        for (at, item) in all.iter().enumerate() {
            for name in BTreeSet::from_iter(&item.declared) {
                declaring.entry(name.clone()).or_default().push(at);
            }
        }
        Self { all, declaring }
    }

    /// The positions of a name's declarations.
    pub(super) fn declaring(&self, name: &str) -> &[usize] {
        self.declaring.get(name).map_or(&[], Vec::as_slice)
    }

    /// A function's name, and those at file scope that it spells, at any depth. Some may be locals there.
    pub(super) fn spelled_by<'a>(&'a self, function: &'a str) -> Vec<&'a str> {
        let (mut names, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![function]);
        while let Some(name) = pending.pop() {
            let own = self.declaring(name);
            if !own.is_empty() && seen.insert(name) {
                names.push(name);
                pending.extend(own.iter().flat_map(|&at| &self.all[at].used).map(String::as_str));
            }
        }
        names
    }

    /// The positions of all that a function needs, in order.
    pub(super) fn needed_by(&self, function: &str) -> Vec<usize> {
        let all = self.spelled_by(function).into_iter().flat_map(|it| self.declaring(it));
        BTreeSet::from_iter(all.copied()).into_iter().collect()
    }

    /// The C of the declarations at these positions, in order.
    pub(super) fn text(&self, kept: &[usize]) -> String {
        // The pragmas that have been met since the last declaration, and may bear on the next.
        let (mut text, mut pragmas) = (String::new(), Vec::<&str>::new());
        let end = kept.last().map_or(0, |last| last + 1);
        for (index, item) in self.all[..end].iter().enumerate() {
            let opening = item.text.contains("pop").then(|| {
                pragmas
                    .iter()
                    .rposition(|it| it.replace("push", "pop").starts_with(item.text.trim_end()))
            });
            match opening.flatten() {
                Some(opening) if item.is_pragma() => pragmas.truncate(opening),
                _ if item.is_pragma() && item.is_telling() => pragmas.push(&item.text),
                _ if kept.binary_search(&index).is_ok() => {
                    text.extend(pragmas.drain(..).chain([&*item.text]));
                }
                _ => {}
            }
        }
        text
    }
}

/// The tokens of preprocessed C, each with the space before it. A directive is one token.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_word = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
    std::iter::from_fn(move || {
        let (space, rest) = text.split_at(text.len() - text.trim_start().len());
        let length = match rest.chars().next()? {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            quote @ ('"' | '\'') => {
                let mut is_escaped = false;
                let closes = |it: char| {
                    let was_escaped = std::mem::replace(&mut is_escaped, false);
                    is_escaped = it == '\\' && !was_escaped;
                    it == quote && !was_escaped
                };
                rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
            }
            // C23 parts digits with apostrophes.
            first if first.is_ascii_digit() => {
                rest.find(|it| !is_word(it) && it != '\'').unwrap_or(rest.len())
            }
            first if is_word(first) => rest.find(|it| !is_word(it)).unwrap_or(rest.len()),
            first => first.len_utf8(),
        };
        let token;
        (token, text) = rest.split_at(length);
        Some((space, token))
    })
}

fn is_name(token: &str) -> bool {
    token.starts_with(|it: char| it.is_alphabetic() || it == '_' || it == '$')
}

/// What a bracket encloses.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// As in `(*callback)`.
    Declarator,
    Parameters,
    Enumeration,
    Body,
    Other,
}

/// Parts a file into its items. What an item declares may be overstated, which only keeps more.
fn items(text: &str) -> Vec<Item> {
    let tokens = Vec::from_iter(tokens(text));
    let (mut items, mut item, mut open) = (Vec::new(), Item::default(), Vec::new());
    // Whether an initialiser has begun, and what the last closed bracket at file scope held.
    let (mut is_initialised, mut closed) = (false, None);
    let at = |index: Option<usize>| index.and_then(|it| tokens.get(it)).map_or("", |it| it.1);
    for (index, &(space, token)) in tokens.iter().enumerate() {
        let [before, after] = [index.checked_sub(1), Some(index + 1)].map(at);
        item.text.extend([if item.text.is_empty() { "" } else { space }, token]);
        let is_declaring = !is_initialised && open.iter().all(|it| *it == Within::Declarator);
        let mut ends = open.is_empty() && (token == ";" || token.starts_with('#'));
        match token {
            "(" | "[" | "{" => open.push(match token {
                "(" if is_modifier(before) => Within::Other,
                "(" if matches!(after, "*" | "(") => Within::Declarator,
                "(" => Within::Parameters,
                "{" if item.used.contains("enum") && closed != Some(Within::Parameters) => {
                    Within::Enumeration
                }
                "{" if is_declaring && closed == Some(Within::Parameters) => Within::Body,
                _ => Within::Other,
            }),
            ")" | "]" | "}" => match (open.pop(), open.is_empty()) {
                (Some(Within::Body), true) => (ends, item.has_body) = (true, true),
                (Some(Within::Parameters | Within::Declarator), true) => {
                    closed = Some(Within::Parameters)
                }
                _ => {}
            },
            "=" | "," if open.is_empty() => is_initialised = token == "=",
            name if is_name(name) => {
                let is_tag = ["struct", "union", "enum"].contains(&before) || before == ")";
                let is_declarator = matches!(after, "(" | ")" | "[" | "=" | "," | ";")
                    && !is_modifier(name)
                    && !(after == "(" && at(Some(index + 2)) == "*")
                    || is_modifier(after) && !starts_type(before);
                let is_enumerator =
                    open.last() == Some(&Within::Enumeration) && matches!(before, "{" | ",");
                if is_enumerator
                    || is_tag && after == "{"
                    || is_declaring && is_declarator && !is_keyword(name)
                {
                    item.declared.push(name.into());
                }
                item.used.insert(name.into());
            }
            _ => {}
        }
        if ends {
            item.text.push('\n');
            items.push(std::mem::take(&mut item));
            (is_initialised, closed) = (false, None);
        }
    }
    items.extend((!item.text.is_empty()).then_some(item));
    items
}

/// Whether a name after this token is a type, as in `extern __inline __m128 __attribute__((…)) f()`.
fn starts_type(token: &str) -> bool {
    matches!(token.trim_matches('_'), "" | ";" | "}" | "extern" | "static" | "inline" | "typedef")
}

fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "_Bool _Complex _Float16 _Noreturn _Thread_local bool char const double enum \
                            extension extern float inline int int128 long restrict short signed static \
                            struct thread typedef union unsigned void volatile";
    let bare = word.strip_prefix("__").map_or(word, |it| it.trim_end_matches('_'));
    KEYWORDS.split(' ').any(|it| it == bare)
}
