//! Holds machine code against the oracle: trials in, frames through an executor, lanes out.

use std::ops::Range;

use laneproof_exec::{Fault, Job, Outcome, Segment};
use laneproof_ir::{Element, Extension, Frame, Function, Lane, Observed, Type};
use laneproof_llvm::Executable;
use laneproof_oracle::{Judgement, Oracle, Owner, Region, Trial};

use crate::case::Case;
use crate::{Failure, Kind, Verdict};

/// The inputs on which one function's code is run.
pub(super) struct Trials<'a> {
    case: Case<'a>,
    function: &'a Function,
    frame: Frame,
    trials: Vec<Trial>,
    /// The extension that fills the result's slot, if the code has to make one.
    extension: Option<Extension>,
    /// One frame for each trial.
    pub(super) frames: Vec<u8>,
    /// The segments of each trial, if there are any.
    pub(super) memory: Vec<Vec<Segment>>,
}

impl<'a> Trials<'a> {
    /// Chooses the inputs, or says why there are none. `function` is the case as the code means it.
    pub(super) fn new(
        oracle: &mut Oracle,
        source: (Case<'a>, &'a Function),
        frame: Frame,
    ) -> Result<Self, String> {
        Self::with_globals(oracle, source, frame, |_| None)
    }

    /// `global` gives the addresses of a global variable in the code.
    fn with_globals(
        oracle: &mut Oracle,
        (case, function): (Case<'a>, &'a Function),
        frame: Frame,
        global: impl Fn(&str) -> Option<Range<u64>>,
    ) -> Result<Self, String> {
        let trials = oracle.all_trials(function)?;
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
        let memory =
            trials.iter().filter(|_| has_memory).map(segments).collect::<Result<_, _>>()?;
        Ok(Self { case, function, frame, trials, extension: None, frames, memory })
    }

    /// The same for code that is called as llc calls it.
    pub(super) fn for_llc(
        oracle: &mut Oracle,
        source: (Case<'a>, &'a Function),
        executable: &Executable,
    ) -> Result<Self, String> {
        let mut trials = Self::with_globals(oracle, source, executable.frame().clone(), |name| {
            executable.global(name)
        })?;
        // A caller may pass the padding along with a narrow value, and nothing says that it is zero.
        for frame in trials.frames.chunks_exact_mut(trials.frame.bytes()) {
            for slot in trials.frame.params() {
                frame[slot.offset..][slot.bytes..slot.bytes.max(Frame::MIN_SLOT)].fill(0xa5);
            }
        }
        Ok(Self { extension: executable.result_extension(), ..trials })
    }

    pub(super) fn case(&self) -> Case<'a> {
        self.case
    }

    pub(super) fn function(&self) -> &Function {
        self.function
    }

    pub(super) fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(super) fn trials(&self) -> &[Trial] {
        &self.trials
    }

    pub(super) fn job<'b>(&'b self, (code, entry): (&'b [u8], usize)) -> Job<'b> {
        Job { memory: &self.memory, ..Job::new(code, entry, &self.frames, self.frame.bytes()) }
    }

    /// Judges the frames and the segments that the code left behind.
    pub(super) fn judge_frames(
        &self,
        oracle: &mut Oracle,
        frames: &[u8],
        memory: &[Vec<Segment>],
    ) -> Verdict {
        let mut frames = frames.chunks_exact(self.frame.bytes());
        for (index, trial) in self.trials.iter().enumerate() {
            let Some(mut observed) = frames.next().and_then(|frame| self.frame.observe(frame))
            else {
                return Verdict::Unsupported("the code left no frame behind".into());
            };
            // The slot of a scalable vector has room for more lanes than it has at this length.
            let results = observed.results.iter_mut().zip(self.function.result_types());
            results.for_each(|(lanes, ty)| lanes.truncate(ty.lanes()));
            let mut segments = memory.get(index).into_iter().flatten();
            let left = |region: &Region| {
                (!region.bytes.is_empty())
                    .then(|| segments.next())
                    .flatten()
                    .map(|it| it.bytes.clone())
            };
            observed.buffers =
                trial.regions().iter().map(left).map(Option::unwrap_or_default).collect();
            match oracle.check_run(self.function, trial, &observed) {
                Judgement::Tested => {}
                other => return Verdict::of(other, &self.case.param_names()),
            }
            if let Some(failure) = self.wrong_extension(oracle, index, &observed) {
                return failure.into();
            }
        }
        Verdict::Tested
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
        Some(Failure { needs_harness: true, ..self.failure(Kind::WrongValue, trial, &what) })
    }

    /// Judges a run. The error says which instruction or routine this machine lacks.
    pub(super) fn judge(&self, oracle: &mut Oracle, outcome: &Outcome) -> Result<Verdict, String> {
        Ok(match outcome {
            Outcome::Returned { frames, memory } => self.judge_frames(oracle, frames, memory),
            Outcome::Faulted { frame, fault } => {
                let place = fault.address().and_then(|address| self.whereabouts(*frame, address));
                let needs_harness = place.is_some() || !matches!(fault, Fault::Signal { .. });
                let what = format!("the code faults: {fault}{}", place.unwrap_or_default());
                Failure { needs_harness, ..self.failure(Kind::NewUb, *frame, &what) }.into()
            }
            Outcome::Hung { frame } => {
                self.failure(Kind::NewUb, *frame, "the code never returns").into()
            }
            Outcome::DoubtfulLoad(instruction) => Verdict::Unsupported(format!(
                "{instruction} faults, but qemu may read too much for it"
            )),
            Outcome::MissingInstruction { instruction: name, .. }
            | Outcome::MissingSymbol(name) => {
                return Err(name.clone());
            }
        })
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
    pub(super) fn failure(&self, kind: Kind, trial: usize, what: &str) -> Failure {
        let trial = &self.trials[trial.min(self.trials.len() - 1)];
        let input = trial.describe(&self.case.param_names());
        let failure = Failure::new(kind, format!("{what}\n{input}"));
        let memory = (trial.arguments().into(), trial.regions().into());
        Failure { arguments: trial.arguments_with_buffers(), memory, ..failure }
    }
}

/// Holds code that is modelled in this process against the oracle. `run` takes the lanes of the
/// arguments; its error is the verdict.
pub(super) fn check_model(
    oracle: &mut Oracle,
    (case, function): (Case, &Function),
    mut run: impl FnMut(&[Vec<Lane>]) -> Result<Observed, Verdict>,
) -> Verdict {
    let trials = match oracle.all_trials(function) {
        Ok(trials) => trials,
        Err(reason) => return Verdict::Unsupported(reason),
    };
    for trial in &trials {
        match run(trial.arguments()).map(|observed| oracle.check_run(function, trial, &observed)) {
            Ok(Judgement::Tested) => {}
            Ok(other) => return Verdict::of(other, &case.param_names()),
            Err(verdict) => return verdict,
        }
    }
    Verdict::Tested
}
