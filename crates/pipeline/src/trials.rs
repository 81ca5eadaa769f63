//! The inputs on which a function's code is run, and the judgement on what it leaves behind.

use std::borrow::Cow;
use std::ops::Range;

use laneproof_cases::Case;
use laneproof_exec::{Fault, Segment};
use laneproof_findings::Failure;
use laneproof_ir::{Element, Extension, Frame, Function, Observed, Type};
use laneproof_oracle::{Flaw, Oracle, Owner, Region, Trial};

use crate::{Judgement, Reason, judgement_on};

/// What came of running one function on its trials.
#[derive(Clone, Debug)]
pub enum Run {
    /// Every call returned, and left its frame and its buffers so.
    Frames {
        /// One frame for each trial.
        frames: Vec<u8>,
        /// The buffers of each, if there are any.
        memory: Vec<Vec<Segment>>,
    },
    /// Every call returned these values.
    Values(Vec<Observed>),
    /// A call went wrong.
    Faulted {
        /// Its position.
        trial: usize,
        /// What happened.
        fault: Fault,
    },
    /// A call used up its CPU time.
    Hung {
        /// Its position.
        trial: usize,
    },
    /// The engine has this to say, in place of a result.
    Ended(Judgement),
}

impl Run {
    /// The frames afterwards, if every call returned one.
    pub fn frames(&self) -> Option<&[u8]> {
        if let Self::Frames { frames, .. } = self { Some(frames) } else { None }
    }
}

/// The inputs on which one function's code is run.
pub struct Trials<'a> {
    case: Case<'a>,
    function: &'a Function,
    frame: Frame,
    trials: Vec<Trial>,
    /// The extension that fills the result's slot, if the code has to make one.
    extension: Option<Extension>,
    /// One frame for each trial.
    pub frames: Vec<u8>,
    /// The buffers of each trial, if there are any.
    pub memory: Vec<Vec<Segment>>,
}

impl<'a> Trials<'a> {
    /// Chooses the inputs, or says why there are none. The function is the case as the code means it.
    pub fn new(oracle: &mut Oracle, source: (Case<'a>, &'a Function)) -> Result<Self, Reason> {
        Self::in_frame(oracle, source, Frame::of(source.1), |_| None)
    }

    /// The same for a frame of another layout. `global` gives the addresses of a global variable.
    pub fn in_frame(
        oracle: &mut Oracle,
        (case, function): (Case<'a>, &'a Function),
        frame: Frame,
        global: impl Fn(&str) -> Option<Range<u64>>,
    ) -> Result<Self, Reason> {
        let trials = oracle.all_trials(function).map_err(Reason::Outside)?;
        let mut frames = Vec::with_capacity(frame.bytes() * trials.len());
        trials.iter().for_each(|trial| frame.append_bits(trial.bits(), &mut frames));
        let segment = |Region { owner, address, bytes, .. }: &Region| {
            let address = match owner {
                Owner::Global(name) => {
                    let room = global(name).filter(|it| it.end - it.start >= bytes.len() as u64);
                    room.ok_or_else(|| format!("the code has no room for @{name}"))?.start
                }
                _ => *address,
            };
            Ok::<_, String>(Segment { address, bytes: bytes.clone() })
        };
        let segments = |trial: &Trial| {
            trial.regions().iter().filter(|it| !it.bytes.is_empty()).map(segment).collect()
        };
        let has_memory = trials.iter().any(|trial| !trial.regions().is_empty());
        let memory = trials
            .iter()
            .filter(|_| has_memory)
            .map(segments)
            .collect::<Result<_, _>>()
            .map_err(Reason::Outside)?;
        Ok(Self { case, function, frame, trials, extension: None, frames, memory })
    }

    /// The same for code that a compiled caller calls, and whose result has this extension.
    pub fn through_caller(mut self, extension: Option<Extension>) -> Self {
        // A caller may pass the padding along with a narrow value, and nothing says that it is zero.
        for frame in self.frames.chunks_exact_mut(self.frame.bytes()) {
            for slot in self.frame.params() {
                frame[slot.offset..][slot.bytes..slot.bytes.max(Frame::MIN_SLOT)].fill(0xa5);
            }
        }
        Self { extension, ..self }
    }

    /// Their case.
    pub fn case(&self) -> Case<'a> {
        self.case
    }

    /// Its function, as the code means it.
    pub fn function(&self) -> &Function {
        self.function
    }

    /// The layout of each frame.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The inputs.
    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    /// Holds a run of all trials against the oracle.
    pub fn judge(&self, oracle: &mut Oracle, run: &Run) -> Judgement {
        match *run {
            Run::Frames { .. } | Run::Values(_) => (0..self.trials.len())
                .map(|index| {
                    self.judge_trial(oracle, index, self.observe(index, (run, index)), None)
                })
                .find(|it| !matches!(it, Judgement::Tested))
                .unwrap_or(Judgement::Tested),
            Run::Faulted { trial, fault } => {
                let place = fault.address().and_then(|address| self.whereabouts(trial, address));
                let needs_harness = place.is_some() || !matches!(fault, Fault::Signal { .. });
                let what = format!("the code faults: {fault}{}", place.unwrap_or_default());
                self.failure(Flaw::NewUb, trial, what, needs_harness).into()
            }
            Run::Hung { trial } => {
                self.failure(Flaw::NewUb, trial, "the code never returns".into(), false).into()
            }
            Run::Ended(ref judgement) => judgement.clone(),
        }
    }

    /// What the code left behind after one trial, which was this call of a run.
    fn observe<'run>(
        &self,
        index: usize,
        (run, call): (&'run Run, usize),
    ) -> Option<Cow<'run, Observed>> {
        let (frame, segments) = match run {
            Run::Frames { frames, memory } => {
                (frames.get(call * self.frame.bytes()..), memory.get(call))
            }
            Run::Values(values) => return values.get(call).map(Cow::Borrowed),
            _ => return None,
        };
        let mut observed = self.frame.observe(frame?)?;
        // The slot of a scalable vector has room for more lanes than it has at this length.
        let results = observed.results.iter_mut().zip(self.function.result_types());
        results.for_each(|(lanes, ty)| lanes.truncate(ty.lanes()));
        let mut segments = segments.into_iter().flatten();
        let left = |region: &Region| {
            (!region.bytes.is_empty()).then(|| segments.next()).flatten().map(|it| it.bytes.clone())
        };
        let regions = self.trials.get(index)?.regions().iter();
        observed.buffers = regions.map(left).map(Option::unwrap_or_default).collect();
        Some(Cow::Owned(observed))
    }

    /// What a baseline's code left behind too, as `earlier`, is no fault.
    fn judge_trial(
        &self,
        oracle: &mut Oracle,
        index: usize,
        observed: Option<Cow<Observed>>,
        earlier: Option<&Observed>,
    ) -> Judgement {
        let Some(observed) = observed else {
            return Reason::Doubtful("the code left no frame behind".into()).into();
        };
        match judgement_on(
            self.case,
            oracle.check_run_beyond(self.function, &self.trials[index], &observed, earlier),
        ) {
            Judgement::Tested if earlier.is_none_or(|it| it.results != observed.results) => {
                self.wrong_extension(oracle, index, &observed).map_or(Judgement::Tested, Into::into)
            }
            other => other,
        }
    }

    /// Judges the run of one trial alone, beside that of a baseline's code.
    pub(crate) fn judge_beyond(
        &self,
        oracle: &mut Oracle,
        (trial, run): (usize, Run),
        (baseline, earlier): (&Self, &Run),
    ) -> Judgement {
        // Where the code lies differs from build to build.
        let gist = |fault: Fault| match fault {
            Fault::Signal { signal, address, .. } => {
                Fault::Signal { signal, offset: None, address }
            }
            other => other,
        };
        match (run, earlier) {
            (Run::Faulted { fault, .. }, &Run::Faulted { fault: old, .. })
                if gist(fault) == gist(old) =>
            {
                Judgement::Tested
            }
            (Run::Hung { .. }, Run::Hung { .. }) => Judgement::Tested,
            (Run::Faulted { fault, .. }, _) => self.judge(oracle, &Run::Faulted { trial, fault }),
            (Run::Hung { .. }, _) => self.judge(oracle, &Run::Hung { trial }),
            (Run::Ended(judgement), _) => judgement,
            (run, _) => {
                let earlier = baseline.observe(trial, (earlier, 0));
                self.judge_trial(oracle, trial, self.observe(trial, (&run, 0)), earlier.as_deref())
            }
        }
    }

    /// The failure of a result that is right, but not extended as it promises.
    fn wrong_extension(
        &self,
        oracle: &mut Oracle,
        trial: usize,
        observed: &Observed,
    ) -> Option<Failure> {
        let (extension, &found) = (self.extension?, observed.results.first()?.first()?);
        let [narrow, wide]: [Element; 2] =
            [self.function.result_types().next()?, self.frame.results()[0].ty].map(Type::element);
        let is_filled = extension == Extension::Sign && found >> (narrow.bits() - 1) & 1 == 1;
        let high = wide.all_ones() & !narrow.all_ones();
        let expected = if is_filled { found | high } else { found & !high };
        (found != expected).then_some(())?;
        // Nothing is promised of poison.
        oracle.expected_results(self.function, &self.trials[trial])?.first()?.bits()?;
        let keyword = if extension == Extension::Sign { "signext" } else { "zeroext" };
        let what =
            format!("the {keyword} result is returned as {wide} {found:#x}, not {expected:#x}");
        Some(self.failure(Flaw::WrongValue, trial, what, true))
    }

    /// Where an address lies, if that is in or near one of a trial's buffers.
    fn whereabouts(&self, trial: usize, address: u64) -> Option<String> {
        let regions = self.trials.get(trial)?.regions().iter().filter(|it| !it.bytes.is_empty());
        let distance = |it: &Segment| address.abs_diff(address.clamp(it.address, it.range().end));
        let (region, segment) =
            regions.zip(self.memory.get(trial)?).min_by_key(|it| distance(it.1))?;
        let name = region.owner.describe(&self.case.param_names());
        let (offset, first) =
            (address.wrapping_sub(segment.address) as i64 - region.origin, -region.origin);
        let last = first + segment.bytes.len() as i64 - 1;
        (distance(segment) < 1 << 16)
            .then(|| format!(", at byte {offset} of {name}, which has bytes {first} to {last}"))
    }

    /// A failure on one trial that is not a wrong lane.
    pub fn failure(&self, flaw: Flaw, trial: usize, what: String, needs_harness: bool) -> Failure {
        let example =
            self.trials[trial.min(self.trials.len() - 1)].counterexample(self.function, flaw, what);
        Failure::refuted(example.into(), &self.case.param_names(), needs_harness)
    }
}
