//! Decides whether some behaviour of the source explains what a replacement gave out.

use crate::interpret::{Cell, Flaw, Interpreter, RunConfig, flaw};
use crate::known::Known;
use crate::program::Program;

/// The most frozen bits whose combinations are all tried.
const MAX_JOINT_BITS: usize = 10;

/// An output lane that the source cannot give.
#[derive(Clone, Copy)]
pub(crate) struct Unexplained {
    pub(crate) flaw: Flaw,
    pub(crate) lane: usize,
    /// Whether the lane is possible on its own, but not under one choice for all frozen values.
    pub(crate) is_joint: bool,
}

/// The first lane that the last run of `source` rules out, preferring a wrong value to poison.
fn mismatch(source: &Interpreter, actual: &[Cell]) -> Option<Unexplained> {
    let lanes = source.outputs.cells.iter().zip(actual).enumerate();
    let flaws = lanes.filter_map(|(lane, (expected, actual))| {
        Some((flaw(&source.lanes, expected, actual)?, lane))
    });
    let (flaw, lane) = flaws.min_by_key(|&(flaw, _)| flaw != Flaw::WrongValue)?;
    Some(Unexplained { flaw, lane, is_joint: false })
}

/// Looks for a lane of `actual` that no choice explains. `interpreter` holds a run of the source over
/// every choice, and does so again afterwards. Searching the frozen values
/// spends `budget`, in steps.
pub(crate) fn unexplained(
    interpreter: &mut Interpreter,
    source: Program<'_>,
    config: RunConfig<'_>,
    actual: &[Cell],
    budget: &mut usize,
) -> Option<Unexplained> {
    if let Some(found) = mismatch(interpreter, actual) {
        return Some(found);
    }
    if *budget < interpreter.steps || interpreter.lanes.frozen.iter().all(|it| it.unknown == 0) {
        return None;
    }
    let open = interpreter.lanes.frozen.clone();
    let found =
        FreezeSearch { interpreter, source, config, actual, budget, conflict: None }.refute(&open);
    interpreter.lanes.pins.clear();
    interpreter.run(source, config).ok()?;
    let found = found?;
    Some(Unexplained { is_joint: true, ..found })
}

/// A search for one value of each freeze that explains all lanes together.
struct FreezeSearch<'a> {
    interpreter: &'a mut Interpreter,
    source: Program<'a>,
    config: RunConfig<'a>,
    actual: &'a [Cell],
    budget: &'a mut usize,
    /// Why the last choice that failed did so.
    conflict: Option<Unexplained>,
}

impl FreezeSearch<'_> {
    /// The conflict if every choice fails; `None` if one works or the budget runs out.
    fn refute(&mut self, open: &[Known]) -> Option<Unexplained> {
        // Compilers mostly freeze to zero, and so does the replacement's first run.
        self.interpreter.lanes.pins = vec![Known::exactly(0); open.len()];
        if self.is_possible()? {
            return None;
        }
        self.interpreter.lanes.pins.fill(Known::any(128));

        // A bit that fails one way is forced the other way. Low bits go first, since the known bits of
        // sums depend on them, and each bit of all lanes before the next, since most conflicts show in any bit.
        let lanes_with = |bit: u128| {
            (0..open.len())
                .filter(move |&lane| open[lane].unknown & bit != 0)
                .map(move |lane| (lane, bit))
        };
        let mut undecided = Vec::new();
        for (lane, bit) in (0..128).flat_map(|index| lanes_with(1 << index)) {
            match (self.try_bit(lane, bit, false)?, self.try_bit(lane, bit, true)?) {
                (false, false) => return self.conflict,
                (true, true) => undecided.push((lane, bit)),
                (_, forced) => self.pin(lane, bit, Some(forced)),
            }
        }
        if undecided.len() > MAX_JOINT_BITS {
            // Ruling out all values of some bits is a refutation too.
            undecided.truncate(MAX_JOINT_BITS / 2);
        }
        if self.any_combination(&undecided)? { None } else { self.conflict }
    }

    fn any_combination(&mut self, bits: &[(usize, u128)]) -> Option<bool> {
        let is_possible = self.is_possible()?;
        let Some((&(lane, bit), rest)) = bits.split_first().filter(|_| is_possible) else {
            return Some(is_possible);
        };
        for value in [false, true] {
            self.pin(lane, bit, Some(value));
            if self.any_combination(rest)? {
                return Some(true);
            }
        }
        self.pin(lane, bit, None);
        Some(false)
    }

    fn try_bit(&mut self, lane: usize, bit: u128, value: bool) -> Option<bool> {
        self.pin(lane, bit, Some(value));
        let is_possible = self.is_possible();
        self.pin(lane, bit, None);
        is_possible
    }

    fn pin(&mut self, lane: usize, bit: u128, value: Option<bool>) {
        let pin = &mut self.interpreter.lanes.pins[lane];
        pin.unknown = if value.is_none() { pin.unknown | bit } else { pin.unknown & !bit };
        pin.bits = if value == Some(true) { pin.bits | bit } else { pin.bits & !bit };
    }

    /// Whether the pins leave room for the replacement's lanes; `None` once the budget is spent.
    fn is_possible(&mut self) -> Option<bool> {
        *self.budget = self.budget.checked_sub(self.interpreter.steps)?;
        let outcome = self.interpreter.run(self.source, self.config);
        if outcome.is_err() || self.interpreter.outputs.cells.len() != self.actual.len() {
            return Some(true);
        }
        *self.budget = self.budget.saturating_sub(self.interpreter.lanes.extra_work);
        let conflict = mismatch(self.interpreter, self.actual);
        self.conflict = conflict.or(self.conflict);
        Some(conflict.is_none())
    }
}
