//! A warp on its way through a kernel.
//!
//! A lane runs by itself until it comes to something that others can tell: an access to memory or an
//! intrinsic. There it waits until no lane is behind it, and goes on with those at the same point.

use std::collections::{BTreeMap, BTreeSet};

use laneproof_ir::{Callee, Function, Op, Type, Value};
use laneproof_oracle::threads::{Access, Behaviour, Halt, Progress, Room, Threads, Word};

use super::convergence::{Course, Point};
use super::faults::{FaultKind, Faults, undefined_name};
use super::input::Input;

use super::program::Program;
use super::races::{Address, Races};
use crate::{LaneSet, WarpError, WarpSize, unsupported};

/// What is not stored by a `store` is shown as vectors of at most this many bytes.
const PIECE: usize = 16;

/// One scalar for each lane of the warp.
pub(super) type Register = Vec<Word>;

/// A call that some lanes make together.
pub(super) struct Call<'a> {
    pub(super) name: &'a str,
    pub(super) arguments: Vec<Register>,
    pub(super) types: Vec<Type>,
    /// The type of each member of the result.
    pub(super) results: Vec<Type>,
    pub(super) active: LaneSet,
}

/// What one lane has stored.
pub(super) struct Stored {
    pub(super) lane: usize,
    pub(super) offset: i64,
    pub(super) ty: Type,
    pub(super) words: Vec<Word>,
}

/// One store to one buffer, as the warp ran it.
pub(super) struct Store {
    pub(super) point: Point,
    pub(super) param: usize,
    pub(super) lanes: Vec<Stored>,
}

pub(super) struct Warp<'p> {
    pub(super) program: &'p Program<'p>,
    pub(super) size: WarpSize,
    pub(super) thread_block: [u64; 3],
    pub(super) threads: Threads<'p>,
    courses: Vec<Course>,
    waiting: BTreeMap<Point, LaneSet>,
    pub(super) races: Races,

    /// The elements of the results of each lane that has returned.
    results: Vec<Option<Vec<Word>>>,
    pub(super) stores: Vec<Store>,
    pub(super) faults: Faults,
    /// Why the run was not followed to its end.
    pub(super) cut_short: Option<String>,
    /// The first reason, other than a race, why a real warp might do something else.
    pub(super) doubt: Option<String>,
    /// The kernel's parameters that served as member masks.
    pub(super) mask_arguments: BTreeSet<usize>,
}

impl<'p> Warp<'p> {
    pub(super) fn run(
        program: &'p Program<'p>,
        room: &'p mut Room,
        input: &Input,
        behaviour: Behaviour,
    ) -> Result<Self, WarpError> {
        let lanes = input.size.all().iter();
        let arguments: Vec<_> = lanes.clone().map(|lane| input.of_lane(lane)).collect();
        let threads = Threads::start(&program.code, room, behaviour, &arguments, input.contents());
        let mut warp = Self {
            program,
            size: input.size,
            thread_block: program.block(input.size)?,
            threads: threads.or_else(unsupported)?,
            courses: lanes.clone().map(|_| Course::default()).collect(),
            waiting: BTreeMap::new(),
            races: Races::default(),
            results: vec![None; input.size.lanes()],
            stores: Vec::new(),
            faults: Faults::default(),
            cut_short: None,
            doubt: None,
            mask_arguments: BTreeSet::new(),
        };
        lanes.for_each(|lane| warp.run_alone(lane));
        while warp.cut_short.is_none()
            && let Some((point, active)) = warp.waiting.pop_first()
        {
            warp.run_together(point, active)?.iter().for_each(|lane| warp.run_alone(lane));
        }
        warp.barrier_for_all();
        Ok(warp)
    }

    /// Runs a lane until it has to wait for the others, or ends.
    fn run_alone(&mut self, lane: usize) {
        self.note_breach(lane);
        while self.cut_short.is_none() {
            if self.threads.upcoming(lane).is_some_and(|(it, value)| self.is_shared(it, value)) {
                return self.waiting.entry(self.point(lane)).or_default().insert(lane);
            }
            match self.step(lane) {
                None => return,
                Some(Progress::Returned(words)) => return self.results[lane] = Some(words),
                Some(Progress::Jumped) => {
                    if let Some((depth, at)) = self.threads.positions(lane).enumerate().last() {
                        let loops = &self.program.loops[&*at.function.name];
                        self.courses[lane].enter(loops, depth, at.block);
                    }
                }
                Some(_) => {}
            }
        }
    }

    /// Whether a node may access memory, or calls a function that the warp has to answer.
    fn is_shared(&self, function: &Function, value: Value) -> bool {
        let node = &function[value];
        match (&node.op, node.op.callee()) {
            (_, Some(name)) => {
                !matches!(self.program.kernel.callee(name), Some(Callee::Defined(_)))
            }
            (op, _) if op.is_call_like() || op.is_member() => {
                node.operands.iter().any(|&it| function[it].ty.holds_pointers())
            }
            (op, _) => matches!(op, Op::Load(_) | Op::Store(_)),
        }
    }

    /// Runs the node that the `active` lanes wait at, and gives those that go on.
    fn run_together(&mut self, point: Point, active: LaneSet) -> Result<LaneSet, WarpError> {
        let upcoming = active.iter().find_map(|lane| self.threads.upcoming(lane));
        let (function, value) = upcoming.expect("lanes wait at a node");
        match function[value].op.callee() {
            Some(name) => self.call(name, function, value, active),
            None => self.access(point, function, value, active).or_else(unsupported),
        }
    }

    fn call(
        &mut self,
        name: &str,
        function: &Function,
        value: Value,
        active: LaneSet,
    ) -> Result<LaneSet, WarpError> {
        let types: Vec<_> = function[value].operands.iter().map(|&it| function[it].ty).collect();
        let members = [value].into_iter().chain(function.members(value));
        let results = members.map(|it| function[it].ty).filter(|&ty| ty != Type::VOID).collect();
        let mut arguments = vec![vec![Word::exactly(0); self.size.lanes()]; types.len()];
        let active = active.filter(|lane| {
            let Some(Progress::Call(_, words)) = self.step(lane) else { return false };
            arguments.iter_mut().zip(words).for_each(|(register, word)| register[lane] = word);
            true
        });
        if active.is_empty() {
            return Ok(active);
        }
        let registers = self.intrinsic(&Call { name, arguments, types, results, active })?;
        Ok(active.filter(|lane| {
            let words: Vec<_> = registers.iter().map(|register| register[lane]).collect();
            self.threads.resume(lane, &words).map_err(|halt| self.halt(lane, halt)).is_ok()
        }))
    }

    fn access(
        &mut self,
        point: Point,
        function: &Function,
        value: Value,
        active: LaneSet,
    ) -> Result<LaneSet, &'static str> {
        let node = &function[value];
        // By the position among a lane's stores, and the buffer.
        let mut stores = BTreeMap::<_, Vec<Stored>>::new();
        let mut going_on = LaneSet::default();
        for lane in active.iter() {
            if self.step(lane).is_some() {
                going_on.insert(lane);
            }
            let mut position = 0..;
            for Access { param, bytes, is_store } in self.threads.take_accesses() {
                let address = |offset| Address { param, offset };
                if !is_store {
                    bytes.for_each(|offset| self.races.load(lane, address(offset)));
                    continue;
                }
                let mut shown = Vec::new();
                for offset in bytes.clone().step_by(PIECE) {
                    let ty = Type::int(8).with_lanes(PIECE.min((bytes.end - offset) as usize));
                    let words = self.threads.read(param, offset, ty)?;
                    for (offset, &word) in (offset..).zip(&words) {
                        self.races.store(lane, address(offset), word);
                    }
                    shown.push(Stored { lane, offset, ty, words });
                }
                if let (Op::Store(_), &[stored, _]) = (&node.op, &node.operands[..]) {
                    let (ty, words) = (function[stored].ty, self.threads.words(lane, stored));
                    shown = vec![Stored { lane, offset: bytes.start, ty, words }];
                }
                for stored in shown {
                    stores.entry((position.next(), param)).or_default().push(stored);
                }
            }
        }
        let store = |((_, param), lanes)| Store { point: point.clone(), param, lanes };
        self.stores.extend(stores.into_iter().map(store));
        Ok(going_on)
    }

    /// Runs one step of a lane; `None` if that is its last because of a fault or a limit.
    fn step(&mut self, lane: usize) -> Option<Progress<'p>> {
        let progress = self.threads.step(lane).map_err(|halt| self.halt(lane, halt)).ok()?;
        self.note_breach(lane);
        Some(progress)
    }

    fn point(&self, lane: usize) -> Point {
        self.courses[lane].point(self.threads.positions(lane))
    }

    fn halt(&mut self, lane: usize, halt: Halt) {
        match halt {
            Halt::Undefined(what, culprit) => self.fault(
                FaultKind::UndefinedBehaviour,
                lane,
                format!("there is {what},"),
                culprit,
            ),
            Halt::UndefinedPointer => {
                let what = "a pointer is noundef, but it is undef or poison".into();
                self.fault(FaultKind::Noundef, lane, what, None)
            }
            Halt::Undecided(reason) => {
                let place = self.threads.place(lane);
                self.cut_short.get_or_insert_with(|| format!("{reason}, {place}"));
            }
        }
    }

    fn note_breach(&mut self, lane: usize) {
        let Some(breach) = self.threads.take_breach(lane) else { return };
        if !breach.word.is_determined() {
            return self.note_doubt(lane, &format!("{} might be undefined", breach.subject));
        }
        let wording = [
            format!("{} is noundef, but it is {}", breach.subject, undefined_name(breach.word)),
            format!(
                "{}. It comes from {}. Either drop the noundef attribute, or freeze the value first.",
                breach.place,
                self.describe(breach.word),
            ),
        ];
        self.faults.add(self.point(lane), FaultKind::Noundef, lane, wording);
    }

    /// Notes `what` is wrong where a lane is, and the word that is to blame.
    pub(super) fn fault(&mut self, kind: FaultKind, lane: usize, what: String, word: Option<Word>) {
        let from = word.map(|it| format!(" It comes from {}.", self.describe(it)));
        let place = format!("{}.{}", self.threads.place(lane), from.unwrap_or_default());
        self.faults.add(self.point(lane), kind, lane, [what, place]);
    }

    pub(super) fn note_doubt(&mut self, lane: usize, reason: &str) {
        let place = self.threads.place(lane);
        self.doubt.get_or_insert_with(|| format!("{reason}, {place}"));
    }

    /// Notes that the `active` lanes have communicated. LLVM does not say which rounds of a loop
    /// meet once lanes have parted, and its loop passes change that.
    pub(super) fn note_crossing(&mut self, active: LaneSet) {
        let looping = active.iter().next().filter(|&lane| self.courses[lane].is_in_loop());
        if let Some(lane) = looping.filter(|_| active != self.size.all()) {
            self.note_doubt(lane, "only some lanes make a cross-lane call within a loop");
        }
    }

    /// Orders memory, if these are all lanes.
    pub(super) fn barrier(&mut self, lanes: LaneSet) {
        // LLVM moves the accesses of a `noalias` pointer across calls, barriers among them.
        if lanes == self.size.all() && !self.program.has_noalias {
            self.barrier_for_all();
        }
    }

    fn barrier_for_all(&mut self) {
        if let Err(limit) = self.races.settle(&mut self.threads) {
            self.cut_short.get_or_insert(limit.into());
        }
    }

    /// The elements of one of a lane's results, if it has returned.
    pub(super) fn result(&self, lane: usize, index: usize) -> Option<&[Word]> {
        let mut lengths = self.program.kernel.result_types().map(|ty| ty.lanes());
        let start: usize = lengths.by_ref().take(index).sum();
        Some(&self.results[lane].as_ref()?[start..][..lengths.next()?])
    }

    /// Why the kernel might also behave in a way that this run does not cover.
    pub(super) fn caveat(&self) -> Option<String> {
        let race = "one lane loads what another stores, with no barrier between them";
        let reason = self.cut_short.as_deref().or(self.doubt.as_deref());
        reason.or(self.races.has_raced.then_some(race)).map(String::from)
    }

    /// The first fault of a run of every behaviour, which no single one need have.
    pub(super) fn possible_fault(&self) -> Option<String> {
        Some(format!("it might be that {}", self.faults.list().first()?))
    }

    /// Where a word comes from that has not just one value.
    pub(super) fn describe(&self, word: Word) -> String {
        self.threads.origin(word).map_or_else(|| "an undefined value".into(), |it| it.to_string())
    }
}
