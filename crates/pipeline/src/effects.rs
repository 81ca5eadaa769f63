//! The rounding mode that code is called in, and the judgement on what it does beyond its results: the
//! status flags that it raises, and its volatile and atomic accesses.

use std::collections::BTreeSet;

use laneproof_exec::{Access, Accesses, Conditions, Effects, Segment, Target};
use laneproof_float::Rounding;
use laneproof_ir::Exceptions;
use laneproof_oracle::{Kept, OrderedAccess, Raised, Region, SeenAccess, Trial};

/// How many trials of a function have their accesses watched, and the most that one may have.
const WATCHED_TRIALS: usize = 24;
const WATCHED_ACCESSES: usize = 48;

/// What an engine can set and see of some code's calls. By default, nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Insight {
    /// The target, if the stub runs the code.
    pub target: Option<&'static Target>,
    /// The status flags that the code is excused for raising.
    pub spurious: Exceptions,
    /// Those that it is excused for not raising.
    pub lost: Exceptions,
    /// Whether it is held to the accesses of its IR.
    pub keeps_accesses: bool,
}

/// Something that the source promises, and that no run has compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unseen {
    Rounding,
    Flags,
    LostFlags,
    Accesses,
    Locals,
    Fences,
}

impl Unseen {
    /// The note for all of these, if there are any.
    pub(crate) fn note(all: &BTreeSet<Self>) -> Option<String> {
        let words = all.iter().map(|it| match it {
            Self::Rounding => "the rounding modes that cannot be set here",
            Self::Flags => "the status flags of floats",
            Self::LostFlags => {
                "the status flags that a library routine, or a conversion out of range, would raise"
            }
            Self::Accesses => "the number, width and order of volatile and atomic accesses",
            Self::Locals => "volatile accesses to the function's own stack and constants",
            Self::Fences => "what orders atomic accesses among threads",
        });
        (!all.is_empty()).then(|| format!("not compared: {}", Vec::from_iter(words).join("; ")))
    }
}

/// Each of a trial's regions that has any bytes, with its segment.
fn placed<'a>(
    trial: &'a Trial,
    segments: &'a [Segment],
) -> impl Iterator<Item = (&'a Region, &'a Segment)> + Clone {
    trial.regions().iter().filter(|it| !it.bytes.is_empty()).zip(segments)
}

/// The one block that holds all of an object.
fn block_of(object: usize, trial: &Trial, segments: &[Segment]) -> Option<u64> {
    let (_, segment) = placed(trial, segments).find(|it| it.0.object == object)?;
    let block = Conditions::block_at(segment.address)?;
    (Conditions::block_at(segment.range().end - 1) == Some(block)).then_some(block)
}

/// The blocks in which a trial's ordered accesses lie, if they can all be watched.
fn blocks(trial: &Trial, segments: &[Segment]) -> Option<Vec<u64>> {
    let accesses = Some(trial.ordered_accesses()).filter(|it| it.len() <= WATCHED_ACCESSES)?;
    let blocks = accesses.iter().filter_map(|it| Some(block_of(it.place?.0, trial, segments)));
    let blocks = Vec::from_iter(blocks.collect::<Option<BTreeSet<_>>>()?);
    (1..=Conditions::MOST_BLOCKS).contains(&blocks.len()).then_some(blocks)
}

impl Insight {
    /// Whether code can be called as this trial asks.
    pub(crate) fn can_run(&self, trial: &Trial) -> bool {
        let mode = trial.rounding();
        mode == Rounding::NearestEven || self.target.is_some_and(|it| it.can_round(mode))
    }

    /// The conditions of each trial, or none if no trial needs any. Notes what they will not show.
    pub(crate) fn conditions(
        &self,
        (trials, memory): (&[Trial], &[Vec<Segment>]),
        unseen: &mut BTreeSet<Unseen>,
    ) -> Vec<Conditions> {
        let ordered = trials.iter().flat_map(Trial::ordered_accesses);
        let unseen_of = |it: &OrderedAccess| match it.place {
            None => Some(Unseen::Locals),
            Some(_) => it.ordering.map(|_| Unseen::Fences),
        };
        unseen.extend(ordered.clone().filter_map(unseen_of));
        let watchable = trials.iter().zip(memory).enumerate();
        let watchable = watchable.filter(|_| self.keeps_accesses && self.target.is_some());
        let watchable = Vec::from_iter(
            watchable.filter_map(|(index, (trial, memory))| Some((index, blocks(trial, memory)?))),
        );
        if watchable.is_empty() && ordered.clone().any(|it| it.place.is_some()) {
            unseen.insert(Unseen::Accesses);
        }
        let is_strict =
            |it: &Trial| it.raised().is_some() || it.rounding() != Rounding::NearestEven;
        if self.target.is_none() || watchable.is_empty() && !trials.iter().any(is_strict) {
            return Vec::new();
        }
        let unwatched = |it: &Trial| Conditions { rounding: it.rounding(), watched: Vec::new() };
        let mut all = Vec::from_iter(trials.iter().map(unwatched));
        let step = watchable.len().div_ceil(WATCHED_TRIALS).max(1);
        watchable.into_iter().step_by(step).for_each(|(index, it)| all[index].watched = it);
        all
    }

    /// Says how the flags of a call are not those of its trial.
    pub(crate) fn wrong_flags(
        &self,
        trial: &Trial,
        effects: Option<&Effects>,
        unseen: &mut BTreeSet<Unseen>,
    ) -> Option<String> {
        let due = trial.raised()?;
        let Some(raised) = effects.and_then(|it| it.raised) else {
            unseen.insert(Unseen::Flags);
            return None;
        };
        if due.broken_by(Raised { surely: raised, possibly: raised }).is_some() {
            let is_lost = due.possibly.contains(raised);
            let is_all_excused = self.spurious.is_all();
            unseen.insert(if is_lost && !is_all_excused {
                Unseen::LostFlags
            } else {
                Unseen::Flags
            });
        }
        let lost = self.target.map_or(self.lost, |it| self.lost | it.flags_hidden_by(raised));
        let breach =
            due.broken_by(Raised { surely: raised - self.spurious, possibly: raised | lost });
        breach.map(|it| format!("the code {it}"))
    }
}

/// Says how the accesses of a watched call are not those of its trial.
pub(crate) fn wrong_accesses(
    (trial, segments): (&Trial, &[Segment]),
    effects: Option<&Effects>,
    unseen: &mut BTreeSet<Unseen>,
) -> Option<String> {
    let kept = match effects.map(|it| &it.accesses) {
        None | Some(Accesses::Unseen) => Kept::Perhaps,
        Some(Accesses::Blocks(accessed)) => {
            let is_accessed =
                |it| block_of(it, trial, segments).is_none_or(|it| accessed.contains(&it));
            let dropped = trial.dropped_access(is_accessed);
            dropped.map_or(Kept::Perhaps, |it| Kept::Not(format!("the code does not make {it}")))
        }
        Some(Accesses::Each(all)) => {
            let seen = |&Access { address, bytes, is_store }: &Access| {
                let end = address + u64::from(bytes);
                let met = placed(trial, segments)
                    .filter(move |(_, it)| address < it.range().end && it.address < end);
                met.map(move |(region, segment)| {
                    let start = address.wrapping_sub(segment.address) as i64 - region.origin;
                    SeenAccess {
                        object: region.object,
                        offsets: start..start + i64::from(bytes),
                        is_store,
                    }
                })
            };
            trial.keeps_accesses(&Vec::from_iter(all.iter().flat_map(seen)))
        }
    };
    match kept {
        Kept::Exactly => None,
        Kept::Perhaps => {
            unseen.insert(Unseen::Accesses);
            None
        }
        Kept::Not(how) => Some(how),
    }
}
