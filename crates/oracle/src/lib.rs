//! Decides whether one vector function keeps the lanes of another.
//!
//! [`Oracle::refines`] first tries a proof, by tracing every result bit to its origin and solving for the
//! lanes that differ. What that leaves open is tested. A refutation always has a concrete input that the interpreter confirms, and on
//! which no choice of the source's undef and frozen values explains the replacement's result.
//!
//! ```
//! use laneproof_ir::Function;
//! use laneproof_oracle::{Judgement, Options, Oracle};
//!
//! let shuffle = |mask: &str| -> Function {
//!     let text = format!(
//!         "define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b) {{
//!            %r = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> {mask}
//!            ret <2 x i8> %r
//!          }}"
//!     );
//!     text.parse().unwrap()
//! };
//! let mut oracle = Oracle::new(Options::default());
//! let before = shuffle("<i32 3, i32 poison>");
//! assert_eq!(oracle.refines(&before, &shuffle("<i32 3, i32 0>")), Judgement::Proved);
//!
//! let Judgement::Refuted(found) = oracle.refines(&before, &shuffle("<i32 1, i32 0>")) else { panic!() };
//! assert!(found.to_string().ends_with("it should come from %b[1], but comes from %a[1]"));
//! ```
//!
//! Machine code is judged by [`Oracle::trials`] and [`Oracle::check_run`].

mod arena;
mod baseline;
mod comparable;
mod counterexample;
mod decide;
mod environment;
mod exceptions;
mod extent;
mod float;
mod gap;
mod input;
mod interpret;
mod intrinsics;
mod known;
mod library;
mod movement;
mod options;
mod origin;
mod places;
mod program;
mod prove;
mod scalar;
mod search;
mod trial;
mod unchecked;
mod vector;
mod verdict;
mod walk;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use laneproof_ir::{Function, Intrinsic, Node, Op};

pub use crate::arena::Arena;
use crate::comparable::{check_comparable, check_promises, is_same};
pub use crate::counterexample::{
    Counterexample, Mismatch, Misuse, Place, Region, is_signalling_nan, table,
};
pub use crate::environment::{Environment, RoundingSlips};
pub use crate::exceptions::Raised;
pub use crate::extent::{Extent, Obstacle};
use crate::gap::Gap;
pub use crate::input::{Owner, Witness};
pub use crate::interpret::{EvalError, Evaluation, Flaw, OrderedAccess, evaluate, threads};
pub use crate::intrinsics::{Evaluator, Intrinsics};
use crate::options::Release;
pub use crate::options::{Effort, Options, Vscales};
pub use crate::origin::Origin;
use crate::program::{Interface, Layout, Program, Uses};
use crate::prove::{Prover, Unproved};
use crate::search::{Finding, Tester};
pub use crate::trial::{Kept, SeenAccess, Trial};
pub use crate::unchecked::callee_with_another_abi;
use crate::unchecked::{gaps, is_beyond_proof, licence, may_swap_pointers};
pub use crate::verdict::{Judgement, Refutation, Verdict};

/// The largest `vscale` of a function that states none: that of SVE.
const LARGEST_UNSTATED_VSCALE: u32 = 16;
/// That of one that has no scalable vector either: RISC-V's.
const LARGEST_VSCALE: u32 = 1 << 10;

/// The judge. It keeps its memory from pair to pair, but no judgement depends on an earlier one.
///
/// All functions must be ones that `Function::verify` accepts.
#[derive(Default)]
pub struct Oracle {
    options: Options,
    interface: Interface,
    source_layout: Layout,
    replacement_layout: Layout,
    prover: Prover,
    tester: Tester,
}

impl std::fmt::Debug for Oracle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Oracle").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Oracle {
    /// An oracle that judges by these rules.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// The same oracle, which also judges calls of the targets' own intrinsics.
    pub fn with_intrinsics(mut self, intrinsics: Arc<dyn Intrinsics>) -> Self {
        self.source_layout.intrinsics = Some(Arc::clone(&intrinsics));
        self.replacement_layout.intrinsics = Some(intrinsics);
        self
    }

    /// The same oracle, which gives up a proof once this is set.
    pub fn stopped_by(mut self, stop: Arc<AtomicBool>) -> Self {
        self.prover.decider.stop = stop;
        self
    }

    /// The rules that it judges by, to be changed.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Tries this input first whenever its source is judged. Inputs follow the replacement too, so a rare
    /// one would not be found again for each stage of a pipeline.
    /// Gives the one that was to lead until now.
    pub fn lead_with(&mut self, witness: Option<Arc<Witness>>) -> Option<Arc<Witness>> {
        std::mem::replace(&mut self.tester.witness, witness)
    }

    /// Judges whether every behaviour of `after` is one that `before` allows.
    pub fn refines(&mut self, before: &Function, after: &Function) -> Judgement {
        if is_same(before, after) {
            return Judgement::Proved;
        }
        let judged = check_comparable(before, after).and_then(|()| {
            match before.is_scalable() || after.is_scalable() {
                true => self.compare_at_each_length(before, after),
                false => self.compare(before, after),
            }
        });
        judged.unwrap_or_else(Judgement::Unsupported)
    }

    /// As [`Self::refines`], but a source without a defined input is not judged: anything refines
    /// it, so nothing was checked.
    pub fn check_refinement(&mut self, before: &Function, after: &Function) -> Judgement {
        let judgement = self.refines(before, after);
        if judgement != Judgement::Proved {
            return judgement;
        }
        let vscale = before
            .is_scalable()
            .then(|| self.vscales(before).0.first().and_then(|&it| before.at_vscale(it)));
        let before = vscale.as_ref().and_then(Option::as_ref).unwrap_or(before);
        self.find_defined_input(before).map_or_else(Judgement::Unsupported, |()| judgement)
    }

    /// A counterexample to `after` that `earlier`, a baseline's form of `before`, does not show alike.
    pub fn fault_beyond(
        &mut self,
        before: &Function,
        after: &Function,
        earlier: &Function,
    ) -> Option<Box<Counterexample>> {
        let vscales = match before.is_scalable() || after.is_scalable() || earlier.is_scalable() {
            true => Vec::from_iter(self.vscales(before).0.into_iter().map(Some)),
            false => vec![None],
        };
        vscales.into_iter().find_map(|vscale| {
            let fixed = |it: &Function| vscale.map_or(Some(it.clone()), |at| it.at_vscale(at));
            let (before, after) = (fixed(before)?, fixed(after)?);
            let mut baseline = baseline::Baseline::default();
            baseline.layout.intrinsics.clone_from(&self.replacement_layout.intrinsics);
            // A baseline that cannot be followed excuses nothing.
            self.tester.baseline = fixed(earlier).and_then(|function| {
                check_comparable(&before, &function).ok()?;
                baseline.layout.assign(&function, self.options.floats).ok()?;
                Some(baseline::Baseline { function, ..baseline }.into())
            });
            let judgement = self.compare(&before, &after);
            self.tester.baseline = None;
            let Ok(Judgement::Refuted(mut example)) = judgement else { return None };
            example.vscale = vscale;
            Some(example)
        })
    }

    /// Where a lane comes from in `before` and in `after`, as far as the prover can trace them.
    /// `lane` counts through all results.
    pub fn origins(
        &mut self,
        before: &Function,
        after: Option<&Function>,
        lane: usize,
    ) -> [Option<Origin>; 2] {
        let after = after.filter(|it| {
            !it.is_scalable()
                && it.pointer_width == before.pointer_width
                && check_comparable(before, it).is_ok()
        });
        if before.is_scalable() || self.lay_out(before, after, false).is_err() {
            return [None, None];
        }
        let program = |function, layout| Program { function, layout, interface: &self.interface };
        let replacement = after.map(|after| program(after, &self.replacement_layout));
        self.prover.origins(program(before, &self.source_layout), replacement, lane)
    }

    /// The values of `vscale` to judge at, and whether the function allows no others.
    fn vscales(&self, function: &Function) -> (Vec<u32>, bool) {
        let range = function.attributes().vscale_range.clone();
        let allowed = (0..32)
            .map(|power| 1 << power)
            .filter(|it| range.as_ref().is_none_or(|range| range.contains(it)));
        let Vscales { values, most } = self.options.vscales;
        let wanted = allowed.clone().filter(|it| values & it != 0);

        let is_bounded =
            values != u32::MAX || range.as_ref().is_some_and(|it| *it.end() != u32::MAX);
        let has_vectors = function
            .nodes
            .iter()
            .any(|it| it.ty.is_scalable() || matches!(it.op, Op::TargetCall(_)));
        let limit = match is_bounded {
            true => u32::MAX,
            false if has_vectors || function.symbols.is_some() => LARGEST_UNSTATED_VSCALE,
            false => LARGEST_VSCALE,
        };
        let within = wanted.clone().filter(|&it| it <= limit);
        // Code that computes with the number itself can single out any value. A loop only steps by it.
        let reads_it = |it: &Node| it.op.intrinsic() == Some(Intrinsic::VScale);
        let steps = function.nodes.iter().any(|it| matches!(it.op, Op::Phi(_)));
        let is_computed_with = !steps && function.nodes.iter().any(reads_it);
        let most = if is_computed_with { most.max(within.clone().count()) } else { most };
        let (mut chosen, largest) = (Vec::from_iter(wanted.take(most)), within.max());
        chosen.extend(largest.filter(|it| chosen.last() < Some(it)));
        let is_all = allowed.count() == chosen.len();
        (chosen, is_all)
    }

    fn compare_at_each_length(
        &mut self,
        before: &Function,
        after: &Function,
    ) -> Result<Judgement, String> {
        let (vscales, is_all) = self.vscales(before);
        let (mut extent, mut is_proved, mut unjudged) = (Extent::default(), is_all, None);
        // What is reached at one length is not missed.
        let mut missed: Option<Vec<String>> = None;
        for (position, &vscale) in vscales.iter().enumerate() {
            let fixed = before.at_vscale(vscale).zip(after.at_vscale(vscale));
            if fixed.is_none() && position >= self.options.vscales.most {
                extent.gaps.push(Gap::Vscale(vscale).to_string());
                is_proved = false;
                continue;
            }
            let too_long = || {
                format!(
                    "a vector of more than {} lanes at vscale {vscale}",
                    laneproof_ir::Type::MAX_LANES
                )
            };
            match fixed
                .ok_or_else(too_long)
                .and_then(|(before, after)| self.compare(&before, &after))
            {
                Ok(Judgement::Refuted(mut example)) => {
                    example.vscale = Some(vscale);
                    return Ok(Judgement::Refuted(example));
                }
                Ok(Judgement::Tested(mut own)) => {
                    let gaps = std::mem::take(&mut own.gaps);
                    missed = missed.filter(|it| it.len() <= gaps.len()).or(Some(gaps));
                    is_proved = false;
                    extent.add(own);
                }
                Ok(_) => extent.obstacle = extent.obstacle.or(Some(Obstacle::Vscale)),
                Err(reason) => unjudged = Some(reason),
            }
        }
        extent.gaps.extend(missed.into_iter().flatten());
        match unjudged {
            Some(reason) => Err(reason),
            None if vscales.is_empty() => {
                Err("its vscale_range allows none of the vector lengths".into())
            }
            None => Ok(if is_proved { Judgement::Proved } else { Judgement::Tested(extent) }),
        }
    }

    fn compare(&mut self, before: &Function, after: &Function) -> Result<Judgement, String> {
        self.lay_out(before, Some(after), false)?;
        let source =
            Program { function: before, layout: &self.source_layout, interface: &self.interface };
        let replacement = Program {
            function: after,
            layout: &self.replacement_layout,
            interface: &self.interface,
        };
        check_promises(source, replacement)?;
        let mut gaps = gaps(source, replacement, self.options.sets_processor);
        let unproved = match self.prover.prove(source, replacement, self.options) {
            Ok(()) if !gaps.is_empty() || is_beyond_proof(source, replacement) => {
                Default::default()
            }
            Ok(()) => return Ok(Judgement::Proved),

            Err(unproved) => {
                gaps.extend(
                    may_swap_pointers(source)
                        .then_some(Gap::Promise("which of two equal pointers is given out")),
                );
                unproved
            }
        };
        match self.tester.search(source, replacement, &unproved, self.options) {
            Finding::Nothing(inputs, more) => {
                gaps.extend(more);
                let Unproved { lanes, obstacle, compared, .. } = unproved;
                let is_in_loop =
                    obstacle == Obstacle::Unfollowed && compared == 0 && source.uses(Uses::LOOPS);
                let results =
                    before.result_types().map(|it| it.lanes()).sum::<usize>().min(compared);
                Ok(Judgement::Tested(Extent {
                    inputs,
                    obstacle: Some(if is_in_loop { Obstacle::Loop } else { obstacle }),
                    proved_lanes: lanes
                        .map_or(0, |open| results - open.partition_point(|&it| it < results)),
                    longest: None,
                    gaps: gaps.iter().map(Gap::to_string).collect(),
                }))
            }
            Finding::Inconclusive(reason) => Err(reason),
            Finding::Fault(fault) => match licence(source) {
                Some(reason) => Err(reason),
                None => Ok(Judgement::Refuted(
                    Counterexample::of_fault(
                        fault,
                        [source, replacement],
                        &self.tester,
                        &mut self.prover,
                    )
                    .into(),
                )),
            },
        }
    }

    fn lay_out(
        &mut self,
        source: &Function,
        replacement: Option<&Function>,
        is_machine_code: bool,
    ) -> Result<(), String> {
        self.interface.release = Release(self.options.llvm_version);
        self.interface.is_machine_code = is_machine_code;
        self.interface.seed = self.options.seed;
        self.interface.is_cramped = is_machine_code && self.options.arena.far.is_none();
        let mut floats = self.options.floats;
        if floats.regroups_loops && unchecked::with_callees(source).iter().any(|it| it.has_loop()) {
            floats.flags |= laneproof_ir::Flags::REASSOC;
        }
        self.source_layout.assign(source, floats)?;
        replacement.map_or(Ok(()), |it| self.replacement_layout.assign(it, floats))?;
        let baseline = self.tester.baseline.as_ref().map(|it| &it.layout);
        let layouts =
            [Some(&self.source_layout), replacement.map(|_| &self.replacement_layout), baseline];
        self.interface.describe(source, layouts)
    }
}
