//! Writes C again, once for each order of evaluation that could change its result, and with the
//! overflow of signed vectors as undefined behaviour that clang sees.

use std::collections::HashSet;
use std::fmt::Write;
use std::ptr;

use serde_json::{Deserializer, Value};

use super::tree::{Node, Operator, Overflowing, bodies};

/// The most orders that are written.
const MOST_ORDERS: usize = 64;
/// The most columns by which the tree may be indented, and a stack that is enough for such depth.
const MOST_INDENTATION: usize = 8192;
const STACK_BYTES: usize = 256 << 20;

/// The ways to read some C.
pub(super) struct Orders {
    /// There are none if the C as it stands is the only way.
    pub(super) texts: Vec<String>,
    pub(super) are_all: bool,
}

/// The ways to read preprocessed `text`, unless its `tree` cannot be followed. If it `wraps`, signed
/// vectors stay as they are.
pub(super) fn orders(text: &str, tree: &str, wraps: bool) -> Option<Orders> {
    if tree.lines().any(|line| line.len() - line.trim_start().len() > MOST_INDENTATION) {
        return None;
    }
    let work = || {
        let mut reader = Deserializer::from_str(tree);
        reader.disable_recursion_limit();
        Some(enumerate(text, &bodies(&reader.into_iter::<Value>().next()?.ok()?), wraps))
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.ok()?.join().ok()?
    })
}

fn enumerate(text: &str, bodies: &[Node], wraps: bool) -> Orders {
    let write = |picks: Vec<usize>, otherwise| {
        let (counts, hoisted) = Default::default();
        let mut writer = Writer { text, wraps, picks, otherwise, counts, hoisted };
        (writer.splice(0..text.len(), bodies, true), writer)
    };
    // From left to right and from right to left are the likeliest, so they come first.
    let (mut texts, mut picks) = (vec![write(Vec::new(), usize::MAX).0], Vec::new());
    let are_all = loop {
        let (written, writer) = write(picks, 0);
        if !texts.contains(&written) {
            texts.push(written);
        }
        picks = writer.picks;
        match (0..picks.len()).rfind(|&at| picks[at] + 1 < writer.counts[at]) {
            None => break true,
            Some(_) if texts.len() >= MOST_ORDERS => break false,
            Some(last) => {
                picks.truncate(last + 1);
                picks[last] += 1;
            }
        }
    };
    texts.retain(|it| it != text);
    Orders { texts, are_all }
}

struct Writer<'a> {
    text: &'a str,
    wraps: bool,
    /// Which evaluation comes next at each choice, and at those beyond this list.
    picks: Vec<usize>,
    otherwise: usize,
    /// How many there were to choose from.
    counts: Vec<usize>,
    /// The expressions whose values are in variables by now.
    hoisted: HashSet<*const Node<'a>>,
}

/// Lists the evaluations of an expression that are in no fixed order, each after those within it and
/// with the position of the first of those.
fn evaluations<'a, 'b>(node: &'b Node<'a>, all: &mut Vec<(&'b Node<'a>, usize)>) {
    let first = all.len();
    node.children.iter().filter(|_| !node.sequences).for_each(|it| evaluations(it, all));
    all.extend((!node.effects.is_empty()).then_some((node, first)));
}

fn variable(node: &Node) -> String {
    format!("laneproof_{}_{}", node.range.start, node.range.end)
}

impl<'a> Writer<'a> {
    fn pick(&mut self, count: usize) -> usize {
        let at = self.counts.len();
        self.counts.push(count);
        if at == self.picks.len() {
            self.picks.push(self.otherwise.min(count - 1));
        }
        self.picks[at]
    }

    /// An expression that is no operand, after those of its evaluations whose order matters.
    fn whole(&mut self, node: &Node<'a>) -> String {
        let mut all = Vec::new();
        evaluations(node, &mut all);
        let is_within = |one: usize, other: usize| (all[other].1..other).contains(&one);
        let conflict = |one: usize, other: usize| {
            one != other
                && !is_within(one, other)
                && !is_within(other, one)
                && all[one].0.effects.conflict(&all[other].0.effects)
        };
        let matters = |&one: &usize| (0..all.len()).any(|other| conflict(one, other));
        let mut open = Vec::from_iter((0..all.len()).filter(matters));
        let mut before = String::new();
        while !open.is_empty() {
            let is_ready = |&one: &usize| !open.iter().any(|&other| is_within(other, one));
            let ready = Vec::from_iter(open.iter().copied().filter(is_ready));
            // One that no longer meets any other can come at once.
            let is_free = |one: &&usize| !open.iter().any(|&other| conflict(**one, other));
            let next = ready
                .iter()
                .find(is_free)
                .copied()
                .unwrap_or_else(|| ready[self.pick(ready.len())]);
            open.retain(|it| *it != next);
            let (part, _) = all[next];
            _ = write!(before, "__auto_type {} = ({}); ", variable(part), self.part(part));
            self.hoisted.insert(ptr::from_ref(part));
        }
        let rest = self.part(node);
        if before.is_empty() { rest } else { format!("({{ {before}{rest}; }})") }
    }

    fn part(&mut self, node: &Node<'a>) -> String {
        if self.hoisted.contains(&ptr::from_ref(node)) {
            return variable(node);
        }
        let own = self.text.get(node.range.clone()).unwrap_or_default();
        match (node.overflowing.filter(|_| !self.wraps), &node.children[..]) {
            (Some(Overflowing::Negation), [value]) => {
                checked(own, "0", Operator::Sub, &self.part(value))
            }
            (Some(Overflowing::Binary(operator)), [left, right]) => {
                checked(own, &self.part(left), operator, &self.part(right))
            }
            (Some(Overflowing::Assignment(operator)), [left, right]) => {
                let value = checked(own, "*laneproof_to", operator, &self.part(right));
                format!(
                    "({{ __auto_type laneproof_to = &({}); *laneproof_to = {value}; }})",
                    self.part(left)
                )
            }
            _ => self.splice(node.range.clone(), &node.children, node.sequences),
        }
    }

    /// A piece of the text, with these nodes in it written again.
    fn splice(
        &mut self,
        range: std::ops::Range<usize>,
        nodes: &[Node<'a>],
        are_whole: bool,
    ) -> String {
        let (mut written, mut end) = (String::new(), range.start);
        for node in nodes {
            written += self.text.get(end..node.range.start).unwrap_or_default();
            written += &if are_whole { self.whole(node) } else { self.part(node) };
            end = node.range.end;
        }
        written + self.text.get(end..range.end).unwrap_or_default()
    }
}

/// Arithmetic of the type of `like`, which is undefined if a lane overflows. An operand may be a scalar.
fn checked(like: &str, left: &str, operator: Operator, right: &str) -> String {
    let (name, sign) = match operator {
        Operator::Add => ("add", '+'),
        Operator::Sub => ("sub", '-'),
        Operator::Mul => ("mul", '*'),
    };
    let [ty, a, b, lane, i] = ["type", "a", "b", "lane", "i"].map(|it| format!("laneproof_{it}"));
    format!(
        "({{ typedef __typeof__({like}) {ty}; {ty} {b} = ({ty}){{0}} + ({right}), {a} = ({ty}){{0}} + ({left}); \
         __typeof__({a}[0]) {lane}; for (unsigned {i} = 0; {i} < sizeof {a} / sizeof {lane}; {i}++) \
         if (__builtin_{name}_overflow({a}[{i}], {b}[{i}], &{lane})) __builtin_unreachable(); {a} {sign} {b}; }})"
    )
}
