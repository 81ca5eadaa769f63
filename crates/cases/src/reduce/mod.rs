//! Shrinks a failing function, many candidates at a time.
//!
//! A pass lists edits without asking whether they are valid or help. The driver keeps those that
//! are valid, new and of smaller [`Size`], so reduction ends whatever the passes and the caller do.

mod control;
mod details;
mod loops;
mod neighbours;
mod promises;
mod size;
mod structure;
mod types;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use laneproof_ir::{Function, Op, Type};

use crate::Aim;
use crate::edit::{Edits, normalized};
pub use neighbours::{neighbours, remainders};
use size::Size;

/// The most candidates that are handed over at once.
const BATCH: usize = 256;
/// The lanes, over all nodes of all candidates, at which a batch is full too.
const BATCH_LANES: usize = 1 << 20;

type Pass = for<'a> fn(&'a Function, &'a Aim) -> Edits<'a>;

/// The passes, those that gain most first.
const PASSES: &[Pass] = &[
    control::edits,
    structure::edits,
    types::fixed_lengths,
    types::fewer_lanes,
    loops::edits,
    types::plainer_elements,
    details::operations_and_operands,
    details::masks,
    details::constants,
];

/// A small function that fails as `function` does; `function` itself if no smaller one does.
///
/// `still_fails` is given up to 256 valid candidates, the boldest first, and answers with the index
/// of the first that fails. It never sees a candidate twice that it has passed. To stop early, it
/// answers `None` from then on.
///
/// If `function` is [straight-line code](Function::verify_straight_line), so are the candidates.
/// No poison, undef or type is brought in that `aim` rules out, and if `function` keeps to the aim's
/// operations and masks, so do the candidates. [`Aim::default`] leaves most room.
pub fn reduce(
    function: &Function,
    aim: &Aim,
    still_fails: &mut dyn FnMut(&[Function]) -> Option<usize>,
) -> Function {
    let mut reducer = Reducer {
        best: function.clone(),
        aim,
        keeps_to_aim: aim.covers(function),
        is_straight: function.verify_straight_line().is_ok(),
        passed: HashSet::new(),
        still_fails,
    };
    // A gain may open the way for an earlier pass, so each one starts the list again.
    while function.verify().is_ok() && PASSES.iter().any(|&pass| reducer.exhaust(pass)) {}
    reducer.best
}

/// Whether a parameter is never used. One that outlasts reduction moves the others to the registers
/// or stack slots that matter.
pub fn has_unused_parameter(function: &Function) -> bool {
    normalized(function, false).params().len() < function.params().len()
}

struct Reducer<'a> {
    best: Function,
    aim: &'a Aim,
    keeps_to_aim: bool,
    is_straight: bool,
    /// The hashes of the candidates that did not fail.
    passed: HashSet<u64>,
    still_fails: &'a mut dyn FnMut(&[Function]) -> Option<usize>,
}

impl Reducer<'_> {
    /// Runs `pass` for as long as it gains, and says whether it did.
    fn exhaust(&mut self, pass: Pass) -> bool {
        let mut gained = false;
        while let Some(smaller) = self.step(pass) {
            (self.best, gained) = (smaller, true);
        }
        gained
    }

    fn step(&mut self, pass: Pass) -> Option<Function> {
        let (start, limit) = (normalized(&self.best, true), Size::of(&self.best));
        let has_spare = has_unused_parameter(&start);
        let mut edits = pass(&start, self.aim).peekable();
        while edits.peek().is_some() {
            let (mut batch, mut listed, mut lanes) = (Vec::new(), HashSet::new(), 0);
            while batch.len() + 2 <= BATCH
                && lanes < BATCH_LANES
                && let Some(edit) = edits.next()
            {
                for keep_signature in [false, true].into_iter().take(1 + usize::from(has_spare)) {
                    let candidate = normalized(&edit, keep_signature);
                    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&candidate);
                    if self.passed.contains(&hash)
                        || !listed.insert(hash)
                        || !self.allows(&candidate)
                    {
                        continue;
                    }
                    let size = Size::of(&candidate);
                    if size < limit {
                        lanes += candidate.nodes.iter().map(|node| node.ty.lanes()).sum::<usize>();
                        batch.push((size, hash, candidate));
                    }
                }
            }
            batch.sort_by_key(|entry| entry.0);
            let (hashes, mut candidates): (Vec<_>, Vec<_>) =
                batch.into_iter().map(|it| (it.1, it.2)).unzip();
            if candidates.is_empty() {
                continue;
            }
            let failing = (self.still_fails)(&candidates).filter(|&index| index < candidates.len());
            self.passed.extend(&hashes[..failing.unwrap_or(hashes.len())]);
            if let Some(index) = failing {
                return Some(candidates.swap_remove(index));
            }
        }
        None
    }

    fn allows(&self, candidate: &Function) -> bool {
        let has_outcome =
            !candidate.results.is_empty() || candidate.instructions().next().is_some();
        let is_kernel = candidate.attributes().convention.ends_with("kernel");
        has_outcome
            && (!is_kernel || candidate.results.is_empty())
            && if self.is_straight { candidate.verify_straight_line() } else { candidate.verify() }.is_ok()
            && (returns(candidate) || !returns(&self.best))
            // A loop that has lost its counter may never end, which is slow to find out.
            && (loops::are_counted(candidate) || !loops::are_counted(&self.best))
            && (!self.keeps_to_aim || self.aim.covers(candidate))
            && self.brings_no_type(candidate)
    }

    /// The aim judges instructions, and so lets parameters, results and indices through.
    fn brings_no_type(&self, candidate: &Function) -> bool {
        let is_old = |ty| types_of(&self.best).any(|old| old == ty);
        self.aim.types.is_empty() || types_of(candidate).all(|ty| self.aim.names(ty) || is_old(ty))
    }
}

/// The types of all but the constant operands.
fn types_of(function: &Function) -> impl Iterator<Item = Type> {
    let variables = function.nodes.iter().filter(|node| !matches!(node.op, Op::Const(_)));
    variables.map(|node| node.ty).chain(function.result_types())
}

/// Whether some edge leads to the block that returns.
fn returns(function: &Function) -> bool {
    function.predecessors().last().is_none_or(|edges| !edges.is_empty())
}
