//! A first look at a body of several blocks: where they start, and the order to read them in.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::opcodes::{OTHER_TERMINATORS, is_opcode};
use super::{Parsed, malformed, unsupported};

/// A block before its instructions are read.
pub(super) struct Sketch<'a> {
    pub(super) label: Cow<'a, str>,
    pub(super) start: Cursor<'a>,
    /// The number that its first unnamed value gets.
    pub(super) first_number: usize,
    pub(super) returns: bool,
    /// Each `label %name` in its exit, with its offset.
    targets: Vec<(usize, &'a str)>,
}

/// The blocks that can be reached, in reverse postorder. `cursor` stands at the exit of the entry.
pub(super) fn reachable_blocks<'a>(
    entry: Cow<'a, str>,
    cursor: Cursor<'a>,
    next_number: usize,
) -> Parsed<Vec<Sketch<'a>>> {
    let mut scanner = Scanner { cursor, next_number };
    let mut sketches = vec![scanner.block(entry)?];
    while scanner.cursor.peek() != Some(b'}') {
        // A block without a label takes the next number.
        let label = scanner
            .cursor
            .label()
            .map_or_else(|| scanner.next_number.to_string().into(), Cow::from);
        scanner.count_on_from(&label);
        sketches.push(scanner.block(label)?);
    }
    let order = reverse_postorder(&sketches)?;
    let mut sketches: Vec<_> = sketches.into_iter().map(Some).collect();
    Ok(order.into_iter().filter_map(|index| sketches[index].take()).collect())
}

struct Scanner<'a> {
    cursor: Cursor<'a>,
    next_number: usize,
}

impl<'a> Scanner<'a> {
    fn count_on_from(&mut self, name: &str) {
        if let Ok(number) = name.parse::<u32>() {
            self.next_number = number as usize + 1;
        }
    }

    fn block(&mut self, label: Cow<'a, str>) -> Parsed<Sketch<'a>> {
        let (start, first_number) = (self.cursor, self.next_number);
        let mut sketch = Sketch { label, start, first_number, returns: false, targets: Vec::new() };
        loop {
            if matches!(self.cursor.peek(), None | Some(b'}')) || { self.cursor }.label().is_some()
            {
                return malformed(
                    self.cursor.here(),
                    format!("%{} ends without `ret` or a branch", sketch.label),
                );
            }
            let is_named = self.cursor.peek() == Some(b'%');
            if is_named {
                let name = self.cursor.name(b'%')?;
                self.count_on_from(name);
                self.cursor.expect(b'=')?;
            }
            let is_record = self.cursor.eat(b'#');
            let opcode = self.cursor.word();
            if OTHER_TERMINATORS.contains(&opcode) {
                return unsupported(opcode);
            }
            let is_void = self.skip_operands(&mut sketch.targets)?;
            if matches!(opcode, "ret" | "br" | "switch" | "unreachable") {
                return Ok(Sketch { returns: opcode == "ret", ..sketch });
            }
            let has_value =
                !(is_void || is_record || matches!(opcode, "store" | "fence" | "uselistorder"));
            self.next_number += usize::from(has_value && !is_named);
        }
    }

    /// Moves to the next instruction, label or closing brace. Says whether it passed a `void`.
    fn skip_operands(&mut self, targets: &mut Vec<(usize, &'a str)>) -> Parsed<bool> {
        let mut is_void = false;
        loop {
            let (starts_line, mut ahead) = (!self.cursor.continues_line(), self.cursor);
            match self.cursor.peek() {
                None | Some(b'}') => return Ok(is_void),
                Some(b'%') => {
                    ahead.name(b'%')?;
                    if { ahead }.eat(b'=') {
                        return Ok(is_void);
                    }
                    self.cursor = ahead;
                }
                Some(sigil @ b'@') => _ = self.cursor.name(sigil)?,
                Some(b'!') => {
                    self.cursor.advance(1);
                    self.cursor.skip_group()?;
                }
                Some(b'#') if self.cursor.rest().starts_with(b"#dbg_") => return Ok(is_void),
                // The cases of a switch stand in square brackets.
                Some(b'[' | b']') => self.cursor.advance(1),
                _ if ahead.label().is_some() => return Ok(is_void),
                _ => match self.cursor.peek_word() {
                    "ret" | "br" | "switch" | "unreachable" => return Ok(is_void),
                    // Within a line, an opcode starts a constant expression or follows `tail`.
                    word if starts_line && is_opcode(word) => return Ok(is_void),
                    "label" => {
                        self.cursor.word();
                        targets.push((self.cursor.offset(), self.cursor.name(b'%')?));
                    }
                    word => {
                        is_void |= word == "void";
                        self.cursor.skip_group()?;
                    }
                },
            }
        }
    }
}

fn reverse_postorder(sketches: &[Sketch<'_>]) -> Parsed<Vec<usize>> {
    let mut by_label = FxHashMap::default();
    for (index, sketch) in sketches.iter().enumerate() {
        if by_label.insert(sketch.label.as_ref(), index).is_some() {
            return malformed(sketch.start.offset(), format!("%{} is defined twice", sketch.label));
        }
    }
    let successors = |block: usize| -> Parsed<Vec<usize>> {
        let find = |&(offset, label): &(usize, &str)| match by_label.get(label) {
            Some(0) => malformed(offset, "nothing may branch to the entry block"),
            Some(&next) => Ok(next),
            None => malformed(offset, format!("there is no block %{label}")),
        };
        // The last in the text is visited first, so that the order follows the text where it can.
        let mut found = sketches[block].targets.iter().map(find).collect::<Parsed<Vec<_>>>()?;
        found.sort_unstable();
        Ok(found)
    };
    let mut is_seen = vec![false; sketches.len()];
    let (mut order, mut path) = (Vec::new(), vec![(0, successors(0)?)]);
    while let Some((block, targets)) = path.last_mut() {
        match targets.pop() {
            Some(next) if std::mem::replace(&mut is_seen[next], true) => {}
            Some(next) => path.push((next, successors(next)?)),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    Ok(order)
}
