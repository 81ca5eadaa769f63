//! Some definitions of a module, with what they refer to and nothing else.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::call::declare_callees;
use super::cursor::{names_in, unescape};
use super::outline::{ItemKind, Outline};

/// A module that stands alone, and holds these items of `text`.
pub(crate) fn excerpt(text: &str, outline: &Outline, mut pending: Vec<usize>) -> String {
    let module = Outlined { text, outline };
    pending.extend(&outline.shared_items);
    let (mut kept, mut undeclared) = (BTreeMap::new(), BTreeSet::new());
    while let Some(item) = pending.pop() {
        if kept.contains_key(&item) {
            continue;
        }
        let whole = module.without_dangling(module.item(item));
        for (_, name) in names_in(&whole, b'@') {
            match outline.globals.get(unescape(name).as_ref()) {
                Some(&item) => pending.push(item),
                None => _ = undeclared.insert(Cow::Owned(unescape(name).into_owned())),
            }
        }
        for sigil in [b'%', b'!', b'#'].into_iter().filter(|_| !outline.named.is_empty()) {
            pending.extend(names_in(&whole, sigil).filter_map(|(_, it)| module.named(sigil, it)));
        }
        kept.insert(item, whole);
    }

    let (mut excerpt, mut declarations) = (String::new(), BTreeMap::new());
    for (&item, whole) in kept.iter().filter(|(_, whole)| !whole.is_empty()) {
        if outline.items[item].kind == ItemKind::Define {
            excerpt.extend((!excerpt.is_empty()).then_some('\n'));
            if !undeclared.is_empty() {
                declare_callees(whole, outline, &undeclared, &mut declarations);
            }
        }
        excerpt.extend([whole, "\n"]);
    }
    declarations.values().for_each(|line| excerpt.extend([line, "\n"]));
    excerpt
}

#[derive(Clone, Copy)]
struct Outlined<'a> {
    text: &'a str,
    outline: &'a Outline,
}

/// Each numbered node of metadata that `text` names.
fn nodes_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_number = |name: &str| name.bytes().all(|it| it.is_ascii_digit());
    names_in(text, b'!')
        .filter(move |&(at, name)| is_number(name) && !text[at..].starts_with("!\""))
}

impl<'a> Outlined<'a> {
    fn item(self, item: usize) -> &'a str {
        &self.text[self.outline.items[item].span.clone()]
    }

    fn named(self, sigil: u8, name: &str) -> Option<usize> {
        self.outline.named.get(&(sigil, name.into())).map(|(item, _)| *item)
    }

    fn is_dangling(self, node: &str) -> bool {
        let dangling = || self.outline.dangling.get_or_init(|| self.dangling_nodes());
        self.named(b'!', node).is_none_or(|item| dangling().contains(&item))
    }

    fn dangling_nodes(self) -> FxHashSet<usize> {
        let (mut users, mut pending) = (FxHashMap::<usize, Vec<usize>>::default(), Vec::new());
        for (_, (item, text)) in self.outline.named.iter().filter(|(key, _)| key.0 == b'!') {
            for (_, node) in nodes_in(text) {
                match self.named(b'!', node) {
                    Some(used) => users.entry(used).or_default().push(*item),
                    None => pending.push(*item),
                }
            }
        }
        let mut dangling = FxHashSet::default();
        while let Some(item) = pending.pop() {
            dangling.insert(item);
            pending.extend(users.remove(&item).unwrap_or_default());
        }
        dangling
    }

    /// An item without the metadata that was not pasted with it, which LLVM would refuse.
    fn without_dangling(self, item: &'a str) -> Cow<'a, str> {
        if !nodes_in(item).any(|(_, node)| self.is_dangling(node)) {
            return item.into();
        } else if item.starts_with('!') {
            return "".into();
        }
        item.split_inclusive('\n').filter_map(|line| self.line_without_dangling(line)).collect()
    }

    /// An attachment goes by itself. A debug record or a call that takes a node goes whole.
    fn line_without_dangling(self, line: &str) -> Option<String> {
        let (mut kept, mut copied) = (String::new(), 0);
        for (at, node) in nodes_in(line).filter(|(_, node)| self.is_dangling(node)) {
            let (before, kind) = line[copied..at].trim_end().rsplit_once('!')?;
            kind.bytes()
                .all(|it| it.is_ascii_alphanumeric() || b"._".contains(&it))
                .then_some(())?;
            kept += before.trim_end().trim_end_matches(',');
            copied = at + 1 + node.len();
        }
        Some(kept + &line[copied..])
    }
}
