//! Proof by exhaustion, for a lane that depends on few input bits.
//!
//! Inputs that are poison need no enumeration. Given the values, each condition either holds anyway
//! or holds when one of certain inputs is poison, so it evaluates to a set: bit 0 for "anyway" and a
//! bit for each input.

use laneproof_ir::{Lane, Range};
use rustc_hash::FxHashSet;

use super::terms::{Base, Kind, Sym, SymLane, Terms};
use crate::float;
use crate::known::Known;

/// Contents for some input lanes, by position, that may show a flaw.
pub(crate) type Hint = Vec<(usize, Lane)>;

const MAX_STEPS: usize = 96;
const MAX_BITS: u32 = 20;

/// An argument of a step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operand {
    Constant(u128),
    /// A run of a leaf; the sym gives only its shape.
    Leaf(usize, Sym),
    Step(usize, Sym),
}

/// The terms behind one lane, without the names of their inputs: most lanes of a vector share one.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Cone {
    steps: Vec<(Kind, Vec<Operand>)>,
    /// The bits of each leaf that matter.
    leaves: Vec<u128>,
    /// The source's value and poison, then the target's.
    roots: Vec<Operand>,
}

/// Builds a cone, remembering what its parts stand for.
struct Compiler<'a> {
    terms: &'a Terms,
    cone: Cone,
    steps: Vec<usize>,
    leaves: Vec<(Base, usize)>,
    poison_inputs: Vec<usize>,
}

impl Compiler<'_> {
    /// `None` if the term cannot be evaluated or is too large. `depth` bounds the recursion.
    fn operand(&mut self, sym: Sym, depth: usize) -> Option<Operand> {
        if let Some(value) = self.terms.value(sym) {
            return Some(Operand::Constant(value));
        }
        if !sym.is_fixed() || depth > MAX_STEPS || self.steps.len() > MAX_STEPS {
            return None;
        }
        let shape = sym.shape();
        match self.terms.kind(sym) {
            None if sym.width() == 0 => {
                let bit = position_of(&mut self.poison_inputs, sym.id()) + 1;
                1_u128.checked_shl(bit as u32).map(Operand::Constant)
            }
            None | Some(Kind::Frozen) => {
                let leaf = position_of(&mut self.leaves, (sym.base(), sym.id()));
                self.cone.leaves.resize(self.leaves.len(), 0);
                self.cone.leaves[leaf] |=
                    crate::scalar::ones(if sym.is_repeated() { 1 } else { sym.width() })
                        << sym.offset();
                (self.cone.bits() <= MAX_BITS).then_some(Operand::Leaf(leaf, shape))
            }
            Some(
                Kind::Float(_)
                | Kind::Copy
                | Kind::Relaxed(_)
                | Kind::Choice
                | Kind::Unknown
                | Kind::Varies
                | Kind::Allocation
                | Kind::Offset
                | Kind::Indexed(_)
                | Kind::Overwritten
                | Kind::BreaksGepFlag(_)
                | Kind::BreaksPointerAttribute(_),
            ) => None,
            Some(kind) => {
                if let Some(step) = self.steps.iter().position(|&id| id == sym.id()) {
                    return Some(Operand::Step(step, shape));
                }
                let arguments = self.terms.arguments(sym);
                let table =
                    if kind == Kind::Pick { self.terms.arguments(arguments[2]) } else { &[] };
                let arguments = if kind == Kind::Pick { &arguments[..2] } else { arguments };
                let mut operands = Vec::new();
                for &argument in arguments.iter().chain(table) {
                    operands.push(self.operand(argument, depth + 1)?);
                    // A constant does not say how wide it is.
                    if matches!(kind, Kind::Join | Kind::Outside) {
                        operands.push(Operand::Constant(argument.width().into()));
                    }
                }
                self.steps.push(sym.id());
                self.cone.steps.push((kind, operands));
                Some(Operand::Step(self.steps.len() - 1, shape))
            }
        }
    }
}

fn position_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|it| *it == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Cone {
    fn bits(&self) -> u32 {
        self.leaves.iter().map(|used| used.count_ones()).sum()
    }

    fn cost(&self) -> usize {
        (self.steps.iter().map(|(_, operands)| operands.len()).sum::<usize>() + self.roots.len())
            << self.bits()
    }

    /// Leaf values for which the target's lane is wrong, with the inputs that must then be poison.
    fn find_flaw(&self) -> Option<(Vec<u128>, u128)> {
        let mut leaves = vec![0; self.leaves.len()];
        let mut results = vec![0; self.steps.len()];
        loop {
            for (index, (kind, operands)) in self.steps.iter().enumerate() {
                results[index] =
                    evaluate(*kind, operands.len(), |at| read(operands[at], &leaves, &results));
            }
            let [expected, allowed, actual, poison] =
                [0, 1, 2, 3].map(|root| read(self.roots[root], &leaves, &results));
            if allowed & 1 == 0 && (expected != actual || poison & !allowed != 0) {
                return Some((
                    leaves,
                    if expected != actual || poison & 1 == 1 { 0 } else { poison & !allowed },
                ));
            }
            // Count through the bits that matter, like an odometer.
            leaves.iter_mut().zip(&self.leaves).position(|(leaf, &used)| {
                *leaf = leaf.wrapping_sub(used) & used;
                *leaf != 0
            })?;
        }
    }
}

#[inline]
fn read(operand: Operand, leaves: &[u128], results: &[u128]) -> u128 {
    match operand {
        Operand::Constant(value) => value,
        Operand::Leaf(leaf, shape) => shape.of(leaves[leaf]),
        Operand::Step(step, shape) if shape.width() == 0 => results[step],
        Operand::Step(step, shape) => shape.of(results[step]),
    }
}

fn evaluate(kind: Kind, count: usize, operand: impl Fn(usize) -> u128) -> u128 {
    match kind {
        Kind::Join => {
            (0..count / 2).rfold(0, |high, run| high << operand(2 * run + 1) | operand(2 * run))
        }
        Kind::Scalar(op) if op.arity() == 2 => {
            (1..count).fold(operand(0), |total, at| op.value([total, operand(at), 0]))
        }
        Kind::Scalar(op) => op.value([0, 1, 2].map(|at| if at < count { operand(at) } else { 0 })),
        Kind::Select => operand(if operand(0) == 1 { 1 } else { 2 }),
        Kind::Pick => {
            operand(if operand(0) < (count - 2) as u128 { operand(0) as usize + 2 } else { 1 })
        }
        Kind::Either => operand(0) | operand(1),
        Kind::Poisons(op) => op.is_poison([operand(0), operand(1), 0]).into(),
        Kind::Traps(op) => op.traps([operand(0), operand(1), 0]).into(),
        Kind::Outside => {
            let range = Range { start: operand(2), end: operand(4) };
            (!Known::exactly(operand(0)).is_within(&range, operand(1) as u32)).into()
        }
        Kind::InClass(classes, element) => {
            classes.intersects(float::class(element, operand(0))).into()
        }
        _ => unreachable!("a cone holds only terms that can be evaluated"),
    }
}

/// Enumerates lanes within one budget.
pub(super) struct Enumerator {
    proved: FxHashSet<Cone>,
    /// How many more operands may be read.
    budget: usize,
}

impl Enumerator {
    pub(super) fn new(budget: usize) -> Self {
        Self { proved: FxHashSet::default(), budget }
    }

    /// Proves that `target` refines `source`, or else gives inputs for which it may not, if any.
    pub(super) fn prove(
        &mut self,
        terms: &Terms,
        source: SymLane,
        target: SymLane,
    ) -> Result<(), Option<Hint>> {
        let mut compiler = Compiler {
            terms,
            cone: Cone::default(),
            steps: Vec::new(),
            leaves: Vec::new(),
            poison_inputs: Vec::new(),
        };
        for root in [source.value, source.poison, target.value, target.poison] {
            let root = compiler.operand(root, 0).ok_or(None)?;
            compiler.cone.roots.push(root);
        }
        if self.proved.contains(&compiler.cone) {
            return Ok(());
        }
        self.budget = self.budget.checked_sub(compiler.cone.cost()).ok_or(None)?;
        let Some((values, poison)) = compiler.cone.find_flaw() else {
            self.proved.insert(compiler.cone);
            return Ok(());
        };
        let inputs =
            compiler.leaves.iter().zip(values).filter(|((base, _), _)| *base == Base::Input);
        let mut hint: Hint =
            inputs.map(|(&(_, position), value)| (position, Lane::Bits(value))).collect();
        hint.extend(
            (poison != 0).then(|| {
                (compiler.poison_inputs[poison.trailing_zeros() as usize - 1], Lane::Poison)
            }),
        );
        Err(Some(hint))
    }
}
