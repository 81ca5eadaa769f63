//! Compares the lanes of two traces: by their terms, and else by an obligation for each.

use std::cell::OnceCell;

use laneproof_ir::{FloatOp, Lane};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lowering::{Chooser, Lowering, input_of};
use super::terms::{Base, Kind, Sym, SymLane, Terms};
use super::trace::{Trace, Workspace};
use crate::decide::{Decider, Outcome};
use crate::extent::Obstacle;
use crate::float::FloatKind;

const MAX_HINTS: usize = 4;

/// The most terms that are looked at to find what premises depend on.
const MAX_VISITS: usize = 1 << 16;

/// Contents for some inputs that may show a flaw.
#[derive(Default)]
pub(crate) struct Hint {
    /// Lanes of parameters, by position.
    pub(crate) lanes: Vec<(usize, Lane)>,
    /// Bytes of memory, by the position of a pointer and an offset from that.
    pub(crate) bytes: Vec<(usize, i64, Lane)>,
}

/// What excuses every lane: a cause of the source's undefined behaviour, or that another path is taken.
struct Premise {
    holds: Sym,
    /// The inputs that it depends on.
    inputs: Vec<Sym>,
}

pub(super) struct Comparison<'a> {
    space: &'a mut Workspace,
    source: &'a Trace,
    decider: &'a mut Decider,
    premises: OnceCell<Vec<Premise>>,
    /// How many times the source passes on each float as bits.
    uses: OnceCell<FxHashMap<Sym, usize>>,
    /// Whether lanes of equal bits may still be based on different objects.
    pub(super) may_be_pointers: bool,
    pub(super) hints: Vec<Hint>,
    /// Set at the first failure, after which the verdict can no longer be a proof.
    pub(super) obstacle: Option<Obstacle>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(
        space: &'a mut Workspace,
        source: &'a Trace,
        decider: &'a mut Decider,
    ) -> Self {
        Self {
            space,
            source,
            decider,
            premises: OnceCell::new(),
            uses: OnceCell::new(),
            may_be_pointers: false,
            hints: Vec::new(),
            obstacle: None,
        }
    }

    /// Whether the source is undefined wherever the replacement has this cause to be.
    pub(super) fn is_defined(&mut self, undefined: Sym) -> bool {
        let condition = |poison| SymLane { value: Sym::NEVER, poison };
        if self.space.causes.implies(&self.space.terms, undefined, Sym::NEVER).is_ok() {
            return true;
        }
        let causes = self.space.terms.causes_of(undefined);
        causes.into_iter().all(|it| self.refines(condition(Sym::NEVER), condition(it)))
    }

    #[inline]
    pub(super) fn refines(&mut self, source: SymLane, replacement: SymLane) -> bool {
        source == replacement
            || source.poison == Sym::ALWAYS
            || self.refines_otherwise(source, replacement)
    }

    fn refines_otherwise(&mut self, mut source: SymLane, mut replacement: SymLane) -> bool {
        [source.value, replacement.value] = self.differing_bits(source.value, replacement.value);
        match self.space.causes.implies(&self.space.terms, replacement.poison, source.poison) {
            Ok(()) if source.value == replacement.value => return true,
            Ok(()) => replacement.poison = Sym::NEVER,
            Err(cause) if cause.base() == Base::Input && self.hints.len() < MAX_HINTS => {
                self.hints.push(self.hint([(cause, 1)]));
            }
            Err(_) => {}
        }
        if self.obstacle.is_some() {
            return false;
        }
        // Most lanes need only the premises about their own inputs, and then share an obligation.
        let (mut outcome, mut leaves, is_complete) = self.decide(source, replacement, false);
        if matches!(outcome, Outcome::Flaw(_)) && !is_complete {
            match self.decide(source, replacement, true) {
                (Outcome::TooHard, ..) => {}
                (other, all, _) => (outcome, leaves) = (other, all),
            }
        }
        self.obstacle =
            Some(if outcome == Outcome::TooHard { Obstacle::Budget } else { Obstacle::Unfollowed });
        match outcome {
            Outcome::Holds if self.may_be_pointers && source.value != replacement.value => {}
            Outcome::Holds => self.obstacle = None,
            Outcome::Flaw(values) => {
                self.hints.insert(0, self.hint(leaves.into_iter().zip(values)))
            }
            _ => {}
        }
        self.obstacle.is_none()
    }

    /// The two values without the bits that the source leaves undef, or none if the others are the same.
    fn differing_bits(&mut self, source: Sym, replacement: Sym) -> [Sym; 2] {
        if source == replacement {
            return [Sym::NEVER; 2];
        } else if source.is_fixed() {
            return [source, replacement];
        }
        let (terms, mut offset, mut pairs) = (&mut self.space.terms, 0, Vec::new());
        for run in terms.runs(source) {
            let theirs = terms.slice(replacement, offset, run.width());
            pairs.extend((run.base() != Base::Undef && run != theirs).then_some([run, theirs]));
            offset += run.width();
        }
        [0, 1].map(|side| match pairs[..] {
            [] => Sym::NEVER,
            _ => terms.joined(|runs, terms| pairs.iter().for_each(|it| runs.push(terms, it[side]))),
        })
    }

    /// What comes of a lane's obligation, what its leaves stand for, and whether it had all premises.
    fn decide(
        &mut self,
        source: SymLane,
        replacement: SymLane,
        takes_all: bool,
    ) -> (Outcome, Vec<Sym>, bool) {
        let Workspace { terms, causes, assumptions, .. } = &*self.space;
        let premises =
            self.premises.get_or_init(|| premises(terms, self.source.undefined, assumptions));
        let mut lowering = Lowering::new(terms, causes, self.decider.budget.steps);
        let mut taken = 0;
        let mut lower = || {
            let excuses = terms.causes_of(source.poison);
            excuses
                .iter()
                .filter(|it| it.base() == Base::Input)
                .for_each(|&it| lowering.rule_out(it));
            let expected = lowering.lower(source.value, Chooser::Source)?;
            let actual = lowering.lower(replacement.value, Chooser::Replacement)?;
            let poison = lowering.lower(replacement.poison, Chooser::Replacement)?;
            let mut excused = crate::decide::ABSENT;
            for cause in excuses {
                let own = lowering.lower(cause, Chooser::Source)?;
                excused = lowering.either(excused, own);
            }
            for premise in premises {
                if takes_all || premise.inputs.iter().all(|&it| lowering.has_leaf(it)) {
                    let own = lowering.lower(premise.holds, Chooser::Source)?;
                    (excused, taken) = (lowering.either(excused, own), taken + 1);
                }
            }
            Some([excused, poison, expected, actual])
        };
        let Some(roots) = lower() else {
            let outcome = if lowering.is_too_large { Outcome::TooHard } else { Outcome::Inexact };
            return (outcome, Vec::new(), true);
        };
        let Lowering { mut obligation, leaves, .. } = lowering;
        [obligation.excused, obligation.poison, obligation.expected, obligation.actual] = roots;
        obligation.chooses_nans = self.chooses_nans(source.value);
        (self.decider.decide(obligation), leaves, taken == premises.len())
    }

    /// Whether nothing else shows the NaNs that this lane of the source may hold.
    fn chooses_nans(&self, value: Sym) -> bool {
        let terms = &self.space.terms;
        let uses = || {
            let (mut uses, mut seen) = (FxHashMap::default(), FxHashSet::default());
            let roots = self.source.outputs.iter().flat_map(|it| [it.value, it.poison]);
            let mut pending = Vec::from_iter(
                roots
                    .chain([self.source.undefined])
                    .chain(self.space.assumptions.iter().copied())
                    .map(|it| (it, true)),
            );
            while let Some((sym, is_as_bits)) = pending.pop() {
                let Some(kind) = terms.kind(sym) else { continue };
                *uses.entry(terms.whole(sym)).or_default() += usize::from(is_as_bits);
                let is_blind = matches!(kind, Kind::Float(op) if !op.is_bitwise())
                    || matches!(kind, Kind::Relaxed(_));
                if seen.insert(terms.whole(sym)) {
                    pending.extend(terms.arguments(sym).iter().map(|&it| (it, !is_blind)));
                }
            }
            uses
        };
        let (mut pending, mut has_floats) = (vec![value], false);
        while let Some(sym) = pending.pop() {
            let passed_on = match terms.kind(sym) {
                Some(Kind::Float(op)) if op.kind == FloatKind::Plain(FloatOp::Neg) => {
                    terms.arguments(sym)
                }
                Some(Kind::Select | Kind::Pick) => &terms.arguments(sym)[1..],
                Some(Kind::Table) => terms.arguments(sym),
                Some(Kind::Float(_) | Kind::Copy) => {
                    has_floats = true;
                    &[]
                }
                Some(Kind::Frozen) => return false,
                _ => continue,
            };
            if self.uses.get_or_init(uses).get(&terms.whole(sym)) != Some(&1) {
                return false;
            }
            pending.extend(passed_on);
        }
        has_floats
    }

    /// The inputs among these leaves, with their values.
    fn hint(&self, leaves: impl IntoIterator<Item = (Sym, u128)>) -> Hint {
        let mut inputs =
            Vec::from_iter(leaves.into_iter().filter(|(sym, value)| {
                sym.base() == Base::Input && (sym.width() > 0 || *value == 1)
            }));
        // Poison goes last, to replace a value.
        inputs.sort_by_key(|(sym, _)| sym.width() == 0);
        let mut hint = Hint::default();
        for (sym, value) in inputs {
            let lane = if sym.width() == 0 { Lane::Poison } else { Lane::Bits(value) };
            match sym.id() < self.space.param_lanes {
                true => hint.lanes.push((sym.id(), lane)),
                false => hint.bytes.extend(
                    self.space.memory.byte_of(sym).map(|(pointer, offset)| (pointer, offset, lane)),
                ),
            }
        }
        hint
    }
}

fn premises(terms: &Terms, undefined: Sym, assumptions: &[Sym]) -> Vec<Premise> {
    // That an input is poison is ruled out for all lanes already.
    let causes = terms.causes_of(undefined).into_iter().filter(|it| it.base() != Base::Input);
    let mut visits = 0;
    let premise = |holds: Sym| {
        let (mut pending, mut seen, mut inputs) = (vec![holds], FxHashSet::default(), Vec::new());
        while let Some(sym) = pending.pop().filter(|_| visits < MAX_VISITS) {
            visits += 1;
            match sym.base() {
                Base::Input if sym.width() > 0 => inputs.push(input_of(sym)),
                Base::Join | Base::Term if seen.insert(sym.id()) => {
                    pending.extend(terms.arguments(sym))
                }
                _ => {}
            }
        }
        (visits < MAX_VISITS).then_some(Premise { holds, inputs })
    };
    assumptions.iter().map(|it| it.inverted()).chain(causes).map_while(premise).collect()
}
