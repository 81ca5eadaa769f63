//! Every fixed byte movement of a target, and an index that finds those that fit a goal.
//!
//! A pattern is a row with one immediate. Its picks come from running the model on tags.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::goal::{ANY, Bytes, Goal, Picks, ZERO, bytes_where, pick, position_of, source_of};
use crate::effect::Effect;
use crate::graph::{Id, Instruction, Node, positions};
use crate::isa::Isa;
use crate::model::{self, BLOCK, MAX_WIDTH, Register};
use crate::row::Widths;
use crate::target::Target;

/// A row with more immediates than this is too large to try one by one.
const SMALL_ROW: usize = 32;

pub(super) struct Pattern {
    /// Sources 0 and 1 are the operands.
    pub(super) picks: Picks,
    pub(super) effect: Effect,
    /// The bytes of each operand that must be zero.
    pub(super) needs_zero: Bytes,
    pub(super) is_small: bool,
    pub(super) row: u8,
    wide: bool,
    immediate: u8,
    /// The position after the last pattern of its row.
    row_end: usize,
}

impl Pattern {
    /// The instruction; a unary one ignores the second operand.
    pub(super) fn on(&self, operands: [Id; 2]) -> Node {
        let operands = &operands[..self.effect.arity()];
        Node::Instruction(Instruction::new(self.row, self.wide, self.immediate, operands))
    }

    /// What the operands must hold for the result to meet `goal`. With `same`, one register is
    /// both operands, and the second goal is empty.
    pub(super) fn undo(&self, goal: &Goal, same: bool) -> Option<[Picks; 2]> {
        let mut wanted = [[ANY; MAX_WIDTH]; 2];
        let lane = self.effect.lane_bytes();
        for (&from, &code) in self.picks.iter().zip(&goal.picks) {
            if code == ANY || (code == ZERO && from == ZERO) {
                continue;
            }
            if from == ZERO {
                return None;
            }
            let operand = &mut wanted[if same { 0 } else { source_of(from) }];
            let at = position_of(from);
            if operand[at] != ANY && operand[at] != code {
                return None;
            }
            operand[at] = code;
            if self.needs_zero != 0 {
                operand[at / lane * lane..][lane / 2..lane].fill(ZERO);
            }
        }
        Some(wanted)
    }

    /// What the result holds, when the operands are these sources of a goal.
    pub(super) fn content(&self, sources: [usize; 2]) -> Picks {
        self.picks.map(|from| match from {
            ZERO | ANY => from,
            _ => pick(sources[source_of(from)], position_of(from)),
        })
    }
}

/// A fact about where a result byte comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// This operand and position.
    Byte(usize, usize),
    Zero,
    Operand(usize),
    /// This block of either operand.
    Block(usize),
}

/// The result bytes that a fact is about.
#[derive(Clone, Copy)]
pub(super) enum Spot {
    At(usize),
    /// Some byte of this block.
    InBlock(usize),
    Anywhere,
}

const ORIGINS: usize = 2 * MAX_WIDTH + 5;
const FACTS: usize = (MAX_WIDTH + 3) * ORIGINS;

fn fact(spot: Spot, origin: Origin) -> u16 {
    let spot = match spot {
        Spot::At(at) => at,
        Spot::InBlock(block) => MAX_WIDTH + block,
        Spot::Anywhere => MAX_WIDTH + 2,
    };
    let origin = match origin {
        Origin::Byte(operand, position) => pick(operand, position).into(),
        Origin::Zero => 2 * MAX_WIDTH,
        Origin::Operand(operand) => 2 * MAX_WIDTH + 1 + operand,
        Origin::Block(block) => 2 * MAX_WIDTH + 3 + block,
    };
    (spot * ORIGINS + origin) as u16
}

/// Conditions that a pattern must all meet. Each is met by either of two facts.
pub(super) struct Query {
    terms: [[u16; 2]; MAX_WIDTH],
    count: usize,
    /// At least one condition must be met by its first fact, where that differs from the second.
    pub(super) needs_first: bool,
}

impl Query {
    /// One condition for each of these bytes.
    #[inline]
    pub(super) fn new(bytes: Bytes, term: impl Fn(usize) -> (Spot, Origin, Origin)) -> Self {
        let mut query = Self { terms: [[0; 2]; MAX_WIDTH], count: 0, needs_first: false };
        // The bytes of one lane say much the same, so different lanes come first.
        const FIRST_OF_FOUR: Bytes = 0x1111_1111;
        for at in positions(bytes & FIRST_OF_FOUR).chain(positions(bytes & !FIRST_OF_FOUR)) {
            let (spot, first, second) = term(at);
            query.terms[query.count] = [fact(spot, first), fact(spot, second)];
            query.count += 1;
        }
        query
    }
}

/// How a walk over matching patterns goes on.
pub(super) enum Then {
    Next,
    NextRow,
    Stop,
}

/// The patterns of a target, lightest first, with a bit set of them for each fact.
pub(super) struct Patterns {
    pub(super) all: Vec<Pattern>,
    /// For each 64 patterns and each fact, those of which it holds.
    words: Vec<[u64; FACTS]>,
    /// For each fact, the words that are not empty.
    summary: Vec<u64>,
}

impl Patterns {
    pub(super) fn of(isa: &'static Isa) -> &'static Self {
        static TABLES: [OnceLock<Patterns>; Target::ALL.len()] =
            [const { OnceLock::new() }; Target::ALL.len()];
        TABLES[Target::of(isa) as usize].get_or_init(|| Self::index(enumerate(isa), isa.width))
    }

    fn index(all: Vec<Pattern>, width: usize) -> Self {
        let mut words = vec![[0; FACTS]; all.len().div_ceil(64)];
        assert!(words.len() <= 64, "the summary has a bit for each word");
        for (index, pattern) in all.iter().enumerate() {
            let word = &mut words[index / 64];
            let mut note =
                |spot, origin| word[usize::from(fact(spot, origin))] |= 1 << (index % 64);
            for (at, &from) in pattern.picks[..width].iter().enumerate() {
                if from == ZERO {
                    note(Spot::At(at), Origin::Zero);
                    continue;
                }
                let (operand, position) = (source_of(from), position_of(from));
                note(Spot::At(at), Origin::Operand(operand));
                note(Spot::At(at), Origin::Block(position / BLOCK));
                // A pack cannot be applied to registers as they are.
                if pattern.needs_zero == 0 {
                    for spot in [Spot::At(at), Spot::InBlock(at / BLOCK), Spot::Anywhere] {
                        note(spot, Origin::Byte(operand, position));
                    }
                }
            }
        }
        let mut summary = vec![0; FACTS];
        for (index, word) in words.iter().enumerate() {
            summary
                .iter_mut()
                .zip(word)
                .for_each(|(set, &bits)| *set |= u64::from(bits != 0) << index);
        }
        Self { all, words, summary }
    }

    /// Visits the patterns that meet a query, lightest first.
    pub(super) fn find<'a>(&'a self, query: &Query, mut visit: impl FnMut(&'a Pattern) -> Then) {
        let terms = &query.terms[..query.count];
        let meeting = |sets: &[u64], mut candidates: u64| {
            for &[first, second] in terms {
                candidates &= sets[usize::from(first)] | sets[usize::from(second)];
                if candidates == 0 {
                    break;
                }
            }
            candidates
        };
        let mut next = 0;
        for word in positions(meeting(&self.summary, u64::MAX >> (64 - self.words.len()))) {
            if next >= 64 * (word + 1) {
                continue;
            }
            let sets = &self.words[word];
            let mut matches = meeting(sets, u64::MAX);
            if query.needs_first && matches != 0 {
                let choices = terms.iter().filter(|[first, second]| first != second);
                matches &= choices.fold(0, |any, &[first, _]| any | sets[usize::from(first)]);
            }
            for index in positions(matches).map(|bit| 64 * word + bit) {
                let Some(pattern) = self.all.get(index).filter(|_| index >= next) else { continue };
                match visit(pattern) {
                    Then::Next => {}
                    Then::NextRow => next = pattern.row_end,
                    Then::Stop => return,
                }
            }
        }
    }

    /// The lightest pattern that meets a query.
    pub(super) fn first(&self, query: &Query) -> Option<&Pattern> {
        let mut found = None;
        self.find(query, |pattern| {
            found = Some(pattern);
            Then::Stop
        });
        found
    }
}

/// The distinct patterns, other than the identity.
fn enumerate(isa: &Isa) -> Vec<Pattern> {
    let mut rows: Vec<u8> = (0..isa.rows.len() as u8).collect();
    rows.sort_by_key(|&row| (isa.row(row).cost(), isa.row(row).pressure));
    let tidy = |byte: &dyn Fn(usize) -> u8| -> Picks {
        std::array::from_fn(|at| if at < isa.width { byte(at) } else { ANY })
    };
    let mut seen = FxHashSet::from_iter([tidy(&|at| pick(0, at)), tidy(&|at| pick(1, at))]);
    let mut all: Vec<Pattern> = Vec::new();
    for row in rows {
        let (effect, start) = (isa.row(row).effect, all.len());
        let forms: &[bool] = match isa.row(row).widths {
            _ if effect == Effect::Copy => &[false],
            Widths::Narrow => &[false],
            Widths::Wide | Widths::Both => &[true],
            Widths::Distinct => &[true, false],
        };
        let lane = effect.lane_bytes();
        let is_pack = matches!(effect, Effect::Pack(_));
        let needs_zero = bytes_where(&[0; MAX_WIDTH], |at, _| is_pack && at % lane >= lane / 2);
        let tags = |operand| -> Register {
            std::array::from_fn(
                |at| if needs_zero >> at & 1 == 1 { 0 } else { pick(operand, at) + 1 },
            )
        };
        let (a, b) = (&tags(0), &tags(1));
        for &wide in forms {
            let width = isa.bytes(wide);
            let last = if effect.has_immediate() { u8::MAX } else { 0 };
            for immediate in (0..=last).filter(|&i| effect.takes(i, width) && effect.moves_bytes(i))
            {
                let result = model::apply(effect, width, immediate, [a, b, a, a, a, a]);
                let picks = tidy(&|at| result[at].checked_sub(1).unwrap_or(ZERO));
                if picks.iter().any(|&from| from < ZERO) && seen.insert(picks) {
                    let (is_small, row_end) = (true, 0);
                    all.push(Pattern {
                        picks,
                        effect,
                        needs_zero,
                        is_small,
                        row,
                        wide,
                        immediate,
                        row_end,
                    });
                }
            }
        }
        let end = all.len();
        for pattern in &mut all[start..] {
            (pattern.row_end, pattern.is_small) = (end, end - start <= SMALL_ROW);
        }
    }
    all
}
