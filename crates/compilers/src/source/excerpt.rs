//! The part of somebody's own C that a fault needs. It is cut from the preprocessor's output, so it has
//! no comment, no macro and no header's path.

use std::collections::{BTreeSet, HashMap};

use laneproof_pipeline::Excerpt;

use super::own;
use crate::run::Limits;
use crate::{Compiler, CompilerError, Unit};

/// Words that a parenthesis follows, though they declare nothing.
const MODIFIERS: &str = "__attribute__ __attribute __asm__ __asm asm __typeof__ __typeof typeof _Alignas alignas \
                         _Atomic _BitInt _Static_assert static_assert __declspec";
/// Words of the pragmas that can change code.
const TELLING_PRAGMAS: &str = "target optimize _options pack STDC attribute fp float_control omp";

fn is_modifier(word: &str) -> bool {
    MODIFIERS.split(' ').any(|it| it == word)
}

/// A file of C as its declarations, of which any can be left out.
struct Declarations {
    /// The IR of the function at fault.
    module: String,
    function: String,
    items: Vec<Item>,
}

/// A declaration, a definition or a pragma at file scope.
#[derive(Default)]
struct Item {
    text: String,
    declared: Vec<String>,
    used: BTreeSet<String>,
}

impl Item {
    fn is_pragma(&self) -> bool {
        self.text.starts_with('#')
    }

    fn is_telling(&self) -> bool {
        let unquoted = self.text.split(['"', '(']).next().unwrap_or_default();
        TELLING_PRAGMAS.split(' ').any(|it| unquoted.contains(it))
    }
}

impl Compiler {
    /// The C that the one unit of `module` was read from, if it was and this compiler is given that.
    pub(crate) fn excerpt(
        &self,
        unit: Unit,
        module: &str,
    ) -> Result<Option<Excerpt>, CompilerError> {
        let Some(mut own) = self.own_c(&[unit], &|_| module.into()) else { return Ok(None) };
        if !own.is_preprocessed {
            let words = own.flags.iter().map(String::as_str).chain(["-w", "-E", "-P", "-xc", "-"]);
            let limits = Limits::total(self.alone_limit(&own.text));
            own.text = match self.invocation.ask(&Vec::from_iter(words), &own.text, limits) {
                Err(CompilerError::Refused { .. }) => return Ok(None),
                text => text?,
            };
        }
        Ok(Some(
            Declarations {
                module: own.module,
                function: unit.name.into(),
                items: items(&own.text),
            }
            .excerpt(),
        ))
    }
}

impl Declarations {
    /// A name goes with all its declarations, so what is left means the same or is refused.
    fn excerpt(self) -> Excerpt {
        let mut parts = Vec::from_iter(self.names().into_iter().map(|name| self.declaring(name)));
        let (referred, own) = (parts.len(), self.declaring(&self.function));
        let taken = BTreeSet::from_iter(parts.concat().into_iter().chain(own.clone()));
        let others =
            (0..self.items.len()).filter(|it| !taken.contains(it) && !self.items[*it].is_pragma());
        parts.extend(others.map(|it| vec![it]));
        let count = parts.len();
        let module = move |kept: &[usize]| {
            let items = kept.iter().flat_map(|&part| &parts[part]).chain(&own).copied();
            self.module(&Vec::from_iter(BTreeSet::from_iter(items)))
        };
        Excerpt { parts: count, referred, module: Box::new(module) }
    }

    /// The names at file scope that the function spells, at any depth. Some may be locals there.
    fn names(&self) -> Vec<&str> {
        let mut declaring = HashMap::<&str, Vec<&Item>>::new();
        for item in &self.items {
            item.declared.iter().for_each(|name| declaring.entry(name).or_default().push(item));
        }
        let (mut names, mut pending) = (Vec::new(), vec![self.function.as_str()]);
        while let Some(name) = pending.pop() {
            let Some(items) = declaring.remove(name) else { continue };
            names.extend((name != self.function).then_some(name));
            pending.extend(items.iter().flat_map(|item| &item.used).map(String::as_str));
        }
        names
    }

    /// The positions of a name's declarations.
    fn declaring(&self, name: &str) -> Vec<usize> {
        (0..self.items.len())
            .filter(|&at| self.items[at].declared.iter().any(|it| it == name))
            .collect()
    }

    /// The function's IR, with the C of the declarations at these positions, in order.
    fn module(&self, kept: &[usize]) -> String {
        // The pragmas that have been met since the last declaration, and may bear on the next.
        let (mut text, mut pragmas) = (String::new(), Vec::<&str>::new());
        let end = kept.last().map_or(0, |last| last + 1);
        for (index, item) in self.items[..end].iter().enumerate() {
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
        own::with_preprocessed(&self.module, &text)
    }
}

/// The tokens of preprocessed C, each with the space before it. A directive is one token.
fn tokens(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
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
                (Some(Within::Body), true) => ends = true,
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
                    || is_modifier(after)
                        && !matches!(before, "" | ";" | "}" | "extern" | "static");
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

fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "_Bool _Complex _Float16 _Noreturn _Thread_local bool char const double enum \
                            extension extern float inline int int128 long restrict short signed static \
                            struct thread typedef union unsigned void volatile";
    let bare = word.strip_prefix("__").map_or(word, |it| it.trim_end_matches('_'));
    KEYWORDS.split(' ').any(|it| it == bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_brings_what_it_refers_to_and_nothing_else() {
        let needed = [
            "typedef int v4 __attribute__((vector_size(16)));",
            "enum { ONE = 1, TWO };",
            "struct __attribute__((packed)) pair { v4 a, b; };",
            "typedef void (*hook)(int size);",
            "static const char table[2] = { '}', '\\'' }, *more = \";\";",
            "static inline int __attribute__((always_inline)) helper(hook h) { return table[TWO]; }",
            "int f(struct pair *p) { return helper(0); }",
        ];
        let others = [
            "v4 other(v4 a) __attribute__((const));",
            "enum colour { RED } paint(void) { return RED; }",
            "#pragma GCC push_options\n#pragma GCC target(\"avx2\")\nint g(void) { return f(0); }\n#pragma GCC pop_options",
            "#pragma message \"target\"\n#ident \"f\"\nconst char secret[] = \"f\";",
        ];
        let mixed = needed.iter().zip(others.iter().chain([&""; 3]));
        let items = items(&String::from_iter(mixed.flat_map(|(a, b)| [*a, "\n", *b, "\n"])));
        let excerpt = Declarations { module: String::new(), function: "f".into(), items }.excerpt();
        let text = String::from_iter(needed.iter().flat_map(|it| [*it, "\n"]));
        let kept = Vec::from_iter(0..excerpt.referred);
        assert_eq!((excerpt.module)(&kept), own::with_preprocessed("", &text));
    }
}
