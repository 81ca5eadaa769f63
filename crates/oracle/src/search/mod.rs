//! The tester: runs both functions on chosen inputs, and shrinks the first one that shows a flaw.

mod explain;
mod inputs;

use laneproof_ir::Lane;

pub(crate) use self::explain::{Unexplained, unexplained};
pub(crate) use self::inputs::Sampler;
use crate::interpret::{Choices, Machine, Trap};
use crate::layout::Program;
use crate::prove::Doubts;
use crate::{Effort, Flaw, Options};

/// The lanes that shrinking may compute, and the runs that it gets however long they are.
const SHRINK_WORK: usize = 1 << 17;
const MIN_SHRINK_RUNS: usize = 48;

/// What is wrong with a run of the target.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Lane(Unexplained),
    Trap(Trap),
}

impl Fault {
    pub(crate) fn flaw(self) -> Flaw {
        match self {
            Self::Lane(unexplained) => unexplained.flaw,
            Self::Trap(_) => Flaw::NewUb,
        }
    }
}

/// How a search ended.
pub(crate) enum Finding {
    /// The tester's input and machines show this.
    Fault(Fault),
    Nothing,
    /// Nothing, but some lane in doubt was only ever seen through floating-point arithmetic.
    Blind,
}

enum Examination {
    /// The source may be undefined, so the input shows nothing.
    Excused,
    Passed,
    Failed(Fault),
}

/// Whether a lane's value has ever been compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    Unseen,
    Opaque,
    Compared,
}

#[derive(Default)]
pub(crate) struct Tester {
    pub(crate) sampler: Sampler,
    pub(crate) source: Machine,
    pub(crate) target: Machine,
    pub(crate) input: Vec<Lane>,
    /// The last defined input on which the source was defined; empty before there is one.
    pub(crate) last_good: Vec<Lane>,
    /// The lanes that searches of frozen values may still compute.
    freeze_budget: usize,
}

impl Tester {
    pub(crate) fn search(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        doubts: &Doubts,
        options: Options,
    ) -> Finding {
        self.sampler.prepare(source, Some(target.function));
        self.last_good.clear();
        let work = source.slots.work + target.slots.work;
        let (budget, least, most) = match options.effort {
            Effort::Quick => (1 << 10, 6, 16),
            Effort::Thorough => (1 << 15, if work < 1 << 14 { 64 } else { 8 }, 512),
        };
        let tagged = self.sampler.tagged_rounds();
        let rounds = tagged + (budget / work).clamp(least, most);
        self.freeze_budget = budget.max(least * work);

        let mut sights = Vec::new();
        let mut hints = doubts.hints.iter().flat_map(|hint| [hint; 2]);
        let mut spoiled = 0;
        for round in 0..rounds + 2 * doubts.hints.len() {
            let seed = if round % 4 == 0 { 0 } else { round as u64 };
            let hint = if round >= tagged { hints.next() } else { None };
            let mut is_defined = true;
            let mut examination = Examination::Excused;
            for attempt in 0..if round < tagged { 1 } else { 2 } {
                self.draw(source, round, attempt);
                if let Some(hint) = hint {
                    hint.iter().for_each(|&(position, lane)| self.input[position] = lane);
                    is_defined = false;
                } else if round >= tagged && round % 3 == 2 {
                    self.spoil(source, spoiled, options);
                    (spoiled, is_defined) = (spoiled + 1, false);
                }
                examination = self.examine(source, target, seed);
                if !matches!(examination, Examination::Excused) {
                    break;
                }
            }
            match examination {
                Examination::Failed(fault) => {
                    return Finding::Fault(self.shrink(source, target, seed, fault));
                }
                Examination::Excused => continue,
                Examination::Passed if is_defined => self.last_good.clone_from(&self.input),
                Examination::Passed => {}
            }
            if round < tagged + 16 {
                self.note_sights(&mut sights);
            }
        }
        let is_blind = match &doubts.lanes {
            Some(lanes) => lanes.iter().any(|&lane| sights.get(lane) == Some(&Sight::Opaque)),
            None => sights.contains(&Sight::Opaque),
        };
        if is_blind { Finding::Blind } else { Finding::Nothing }
    }

    /// Draws the input of a round. Later attempts, made because the source was undefined, stay ever
    /// closer to an input on which it was not.
    pub(crate) fn draw(&mut self, source: Program<'_>, round: usize, attempt: u32) {
        self.sampler.draw(source, round, &mut self.input);
        if attempt > 0 {
            let fresh_one_in = 1 << self.sampler.rng.u32(1..=2 * attempt + 1);
            for (lane, &good) in self.input.iter_mut().zip(&self.last_good) {
                if self.sampler.rng.u32(..fresh_one_in) > 0 {
                    *lane = good;
                }
            }
        }
    }

    /// Makes some lanes poison or undef: in turn one lane, a few, one argument, and many.
    fn spoil(&mut self, source: Program<'_>, turn: usize, options: Options) {
        let (rng, interface) = (&mut self.sampler.rng, source.interface);
        if interface.input_lanes == 0 {
            return;
        }
        let spoiler = if options.undef_inputs && rng.bool() { Lane::Undef } else { Lane::Poison };
        let (single, whole) =
            (turn / 2 % interface.input_lanes, rng.usize(..interface.inputs.len()));
        for (param, input) in
            interface.inputs.iter().enumerate().filter(|&(param, _)| source.may_be_undefined(param))
        {
            for position in input.span() {
                let is_spoiled = match turn % 6 {
                    1 => rng.u8(..8) == 0,
                    3 => param == whole,
                    5 => rng.bool(),
                    _ => position == single,
                };
                if is_spoiled {
                    self.input[position] = spoiler;
                }
            }
        }
    }

    fn examine(&mut self, source: Program<'_>, target: Program<'_>, seed: u64) -> Examination {
        if self.source.run(source, &self.input, Choices::Every).is_err() {
            return Examination::Excused;
        }
        if let Err(trap) = self.target.run(target, &self.input, Choices::One(seed)) {
            return Examination::Failed(Fault::Trap(trap));
        }
        // One search gets a share only, so that other inputs get theirs.
        let share = self.freeze_budget / 4;
        let mut left = share;
        let found =
            unexplained(&mut self.source, source, &self.input, &self.target.outputs, &mut left);
        self.freeze_budget -= share - left;
        found.map_or(Examination::Passed, |it| Examination::Failed(Fault::Lane(it)))
    }

    fn note_sights(&self, sights: &mut Vec<Sight>) {
        sights.resize(self.target.outputs.len(), Sight::Unseen);
        for ((sight, expected), actual) in
            sights.iter_mut().zip(&self.source.outputs).zip(&self.target.outputs)
        {
            let now = match expected.poison {
                _ if expected.opaque || actual.opaque => Sight::Opaque,
                true => Sight::Unseen,
                false => Sight::Compared,
            };
            *sight = now.max(*sight);
        }
    }

    /// Makes as many lanes as it can zero, and the rest defined and small, while the flaw stays.
    fn shrink(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        seed: u64,
        found: Fault,
    ) -> Fault {
        let work = source.slots.work + target.slots.work;
        let freeze_budget = if matches!(found, Fault::Lane(it) if it.is_joint) {
            (1 << 15).max(64 * work)
        } else {
            0
        };
        let mut runs = (SHRINK_WORK / (work + freeze_budget / 64)).max(MIN_SHRINK_RUNS);
        let mut best = self.input.clone();
        let mut attempt = |best: &mut Vec<Lane>, span: std::ops::Range<usize>, lane: Lane| {
            if runs == 0 || best[span.clone()].iter().all(|it| *it == lane || *it == Lane::Bits(0))
            {
                return false;
            }
            runs -= 1;
            self.input.clone_from(best);
            self.input[span]
                .iter_mut()
                .filter(|it| **it != Lane::Bits(0))
                .for_each(|it| *it = lane);
            self.freeze_budget = freeze_budget;
            let is_kept = matches!(self.examine(source, target, seed), Examination::Failed(it) if it.flaw() == found.flaw());
            if is_kept {
                best.clone_from(&self.input);
            }
            is_kept
        };

        for plain in [0, 1] {
            let mut pending = vec![(0, best.len())];
            while let Some((start, end)) = pending.pop() {
                let is_plain =
                    best[start..end].iter().all(|it| it.bits().is_some_and(|bits| bits <= plain));
                if !is_plain
                    && !attempt(&mut best, start..end, Lane::Bits(plain))
                    && end - start > 1
                {
                    pending.extend([(start.midpoint(end), end), (start, start.midpoint(end))]);
                }
            }
        }
        for position in 0..best.len() {
            // Each step lowers the value, so this ends.
            while let Some(value) = best[position].bits().filter(|&value| value > 1) {
                let top = 1 << value.ilog2();
                let mut lower = [
                    0,
                    1,
                    2,
                    3,
                    top,
                    value >> (value.ilog2() / 2),
                    value / 2,
                    value - top,
                    value & (value - 1),
                ]
                .into_iter();
                if !lower.any(|it| {
                    it < value && attempt(&mut best, position..position + 1, Lane::Bits(it))
                }) {
                    break;
                }
            }
        }

        self.input = best;
        self.freeze_budget = freeze_budget;
        match self.examine(source, target, seed) {
            Examination::Failed(fault) => fault,
            _ => unreachable!(
                "runs are deterministic, and this input has failed with no more budget"
            ),
        }
    }
}
