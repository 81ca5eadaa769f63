//! Threads that run one function over one memory, a node at a time.
//!
//! The caller decides which thread goes next, and answers the calls of functions and intrinsics that
//! the oracle does not know. So it decides what threads mean to each other, and nothing else.

mod breach;
mod buffers;
mod origin;
mod word;

use laneproof_ir::{BlockId, Function, Lane, Value};

pub use self::breach::Breach;
use self::breach::{callee, first_breach, take_breach};
pub use self::origin::{BlockName, Origin};
use self::origin::{Origins, ThreadWalker};
pub use self::word::Word;
pub use super::memory::Access;
use super::run::Concrete;
use super::{Cell, Choices, Flaw, Lanes, Memory, flaw};
use crate::input::Reference;
use crate::program::{Interface, Layout, Program};
use crate::walk::{Frame, Pause, Step, Stop, Storage, Trap, Walker};

/// The most lanes that one thread may compute, and the most that it may hold at once.
const MAX_STEPS: usize = 1 << 17;
const MAX_LIVE: usize = 1 << 16;
const TOO_LONG: &str = "a run of over 131,072 steps, or 65,536 live values, in one thread";

/// Which of a function's behaviours a run follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    /// All at once, as a source is run. Poison and undefined behaviour then mean "may".
    Every,
    /// The one to show: undef stays undef, `freeze` gives the least value, and float arithmetic is
    /// done as it is written.
    Plain,
    /// One that is drawn from this seed, as a replacement is run.
    Drawn(u64),
}

/// A function that is ready to be run by threads.
pub struct Code<'a> {
    function: &'a Function,
    layout: Layout,
    interface: Interface,
}

impl<'a> Code<'a> {
    /// The error names what cannot be run.
    pub fn new(function: &'a Function) -> Result<Self, String> {
        let (mut layout, mut interface) = (Layout::default(), Interface::default());
        layout.has_own_intrinsics = true;
        layout.assign(function, Default::default())?;
        interface.describe(function, [Some(&layout), None])?;
        let globals = function.reachable().globals;
        let variable = globals.iter().find(|(_, it)| !it.is_constant || it.content.is_none());
        if let Some((name, _)) = variable {
            Err(format!("the global variable @{name}"))
        } else if function.is_scalable() {
            Err("a scalable vector".into())
        } else if function.params().iter().any(|it| it.ty.holds_pointers() && it.ty.is_vector()) {
            Err("a parameter that is a vector of pointers".into())
        } else if layout.slots.size > MAX_LIVE {
            Err(TOO_LONG.into())
        } else {
            Ok(Self { function, layout, interface })
        }
    }
}

/// The storage of a run, which can serve one run after another.
#[derive(Default)]
pub struct Room {
    lanes: Lanes,
    memory: Memory,
    visits: Vec<u32>,
    storage: Vec<Storage<Cell>>,
}

/// What a step has led to.
#[derive(Debug)]
pub enum Progress<'a> {
    /// Nothing of note.
    Stepped,
    /// The thread has followed an edge.
    Jumped,
    /// It calls this function with these lanes, and waits for [`Threads::resume`].
    Call(&'a str, Vec<Word>),
    /// It has ended, with these lanes of results.
    Returned(Vec<Word>),
}

/// Why a thread cannot go on.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    /// It has this undefined behaviour, perhaps because of this undefined operand.
    Undefined(&'static str, Option<Word>),
    /// It breaks the `noundef` of a pointer.
    UndefinedPointer,
    /// The run cannot follow it through this.
    Undecided(&'static str),
}

/// Where a thread is in one of its open calls.
#[derive(Clone, Copy, Debug)]
pub struct Position<'a> {
    /// The function that was called.
    pub function: &'a Function,
    /// Its current block.
    pub block: BlockId,
    /// The position of the next node.
    pub node: usize,
}

struct Thread<'a> {
    walker: ThreadWalker<'a>,
    /// Its allocas, which the memory borrows for each step.
    stack: Vec<usize>,
    breach: Option<Breach<'a>>,
}

/// One run. Threads are numbered from 0, and none may be stepped after its end or a [`Halt`].
pub struct Threads<'a> {
    run: Concrete<'a, 'static>,
    behaviour: Behaviour,
    threads: Vec<Thread<'a>>,
    origins: Origins<'a>,
}

impl<'a> Threads<'a> {
    /// Starts a thread for each list of `arguments`, which holds the lanes of all parameters.
    ///
    /// Whatever its lane is, a pointer leads to a buffer of its own, whose bytes `contents` gives by
    /// parameter and offset. It reaches 1 TiB to either side, or 8 MiB where pointers have 32 bits.
    pub fn start(
        code: &'a Code<'a>,
        room: &'a mut Room,
        behaviour: Behaviour,
        arguments: &[Vec<Lane>],
        contents: impl Fn(usize, i64) -> u8 + Send + Sync + 'static,
    ) -> Result<Self, &'static str> {
        let (Code { function, layout, interface }, Room { lanes, memory, visits, storage }) =
            (code, room);
        let program = Program { function, layout, interface };
        let choices = match behaviour {
            Behaviour::Every => Choices::Every,
            Behaviour::Plain => Choices::LeastFrozen,
            Behaviour::Drawn(seed) => Choices::One(seed),
        };
        lanes.start(choices, interface);
        (lanes.is_literal, lanes.breaches) = (behaviour == Behaviour::Plain, Some(Vec::new()));
        let buffers = buffers::lay_out(program, memory, Box::new(contents))?;
        visits.clear();
        visits.resize(layout.blocks, 0);
        storage.resize_with(arguments.len(), Storage::default);

        let (mut run, mut origins) =
            (Concrete { program, lanes, memory, visits, supply: None }, Origins::default());
        let mut threads = Vec::new();
        for (storage, lanes) in storage.iter_mut().zip(arguments) {
            let mut lane = |run: &mut Concrete<'a, 'static>, param: usize, position: usize| match (
                buffers.binary_search(&param),
                interface.params[param].ty.element(),
            ) {
                (Ok(object), _) => {
                    run.memory.pointer(Reference { object, offset: 0 }.lane(), Some(param), 0)
                }
                (_, element) => {
                    origins.mark(Cell::of(lanes[position], element.bits()), Origin::Argument(param))
                }
            };
            let argument = |run: &mut Concrete<'a, 'static>, param: usize, cells: &mut [Cell]| {
                let positions = interface.params[param].span();
                cells.iter_mut().zip(positions).for_each(|(it, at)| *it = lane(run, param, at))
            };
            let mut walker =
                Walker::start(program, storage, MAX_STEPS, &mut run, argument).map_err(reason)?;
            origins.note_entry(&mut walker);
            let breach = take_breach(&mut run, &mut walker, None);
            threads.push(Thread { walker, stack: Vec::new(), breach });
        }
        Ok(Self { run, behaviour, threads, origins })
    }

    /// Which behaviours it follows.
    pub fn behaviour(&self) -> Behaviour {
        self.behaviour
    }

    /// The open calls of a thread, the outermost first.
    pub fn positions(&self, thread: usize) -> impl Iterator<Item = Position<'a>> {
        let walker = &self.threads[thread].walker;
        let frames = walker.callers.iter().chain([&walker.frame]);
        frames.map(|it| Position { function: it.function, block: it.block, node: it.next })
    }

    /// The block that a thread is in.
    pub fn place(&self, thread: usize) -> BlockName<'a> {
        BlockName::of(self.threads[thread].walker.frame)
    }

    /// The node that a thread runs next, with its function; `None` at the exit of a block.
    pub fn upcoming(&self, thread: usize) -> Option<(&'a Function, Value)> {
        let frame = self.threads[thread].walker.frame;
        Some((frame.function, frame.upcoming()?))
    }

    /// The lanes of a value of a thread's innermost call.
    pub fn words(&mut self, thread: usize, value: Value) -> Vec<Word> {
        let walker = &mut self.threads[thread].walker;
        walker.lanes_of(walker.frame, value).iter().copied().map(Word).collect()
    }

    /// Runs a node or the exit of a block.
    pub fn step(&mut self, thread: usize) -> Result<Progress<'a>, Halt> {
        let Self { run, origins, behaviour, .. } = self;
        let Thread { walker, stack, breach } = &mut self.threads[thread];
        let (before, depth) = (walker.frame, walker.callers.len());
        std::mem::swap(stack, &mut run.memory.stack);
        let progress = advance(run, walker);
        std::mem::swap(stack, &mut run.memory.stack);
        let progress = progress.map_err(|stop| halt(walker, before, stop))?;

        *breach = take_breach(run, walker, Some(before));
        match (before.upcoming(), &progress) {
            _ if walker.callers.len() > depth => origins.note_entry(walker),
            (Some(value), Progress::Stepped) => {
                for value in [value].into_iter().chain(before.function.members(value)) {
                    if *behaviour == Behaviour::Plain {
                        let cells = walker.lanes_of(before, value).iter_mut();
                        cells.for_each(|cell| *cell = word::least(run.lanes, *cell));
                    }
                    origins.note_result(walker, value);
                }
            }
            (None, Progress::Stepped) if walker.callers.len() == depth => {
                return Ok(Progress::Jumped);
            }
            _ => {}
        }
        Ok(progress)
    }

    /// Ends a thread's call with the lanes of all members of its result.
    pub fn resume(&mut self, thread: usize, results: &[Word]) -> Result<(), Halt> {
        let Thread { walker, breach, .. } = &mut self.threads[thread];
        let cells: Vec<_> = results.iter().map(|it| it.0).collect();
        let call = &walker.frame.function.nodes[walker.frame.next - 1];
        walker.resume(&mut self.run, &cells).map_err(|stop| Halt::Undecided(reason(stop)))?;
        *breach = first_breach(&mut self.run).map(|word| Breach {
            subject: format!("the result of {}", callee(call)),
            word,
            place: BlockName::of(walker.frame),
        });
        Ok(())
    }

    /// The `noundef` that a thread has broken as it last started, stepped or was resumed.
    pub fn take_breach(&mut self, thread: usize) -> Option<Breach<'a>> {
        self.threads[thread].breach.take()
    }

    /// Where a word comes from, if it is an argument or is not defined.
    pub fn origin(&self, word: Word) -> Option<Origin<'a>> {
        self.origins.of(&word.0)
    }

    /// The same word, with this origin.
    pub fn with_origin(&mut self, word: Word, origin: Origin<'a>) -> Word {
        Word(self.origins.mark(word.0, origin))
    }

    /// What is wrong with `actual`, where this run of every behaviour has `expected`.
    pub fn flaw(&self, expected: Word, actual: Word) -> Option<Flaw> {
        flaw(self.run.lanes, &expected.0, &actual.0)
    }
}

fn advance<'a>(
    run: &mut Concrete<'a, 'static>,
    walker: &mut ThreadWalker<'a>,
) -> Step<Progress<'a>> {
    let mut cells = Vec::new();
    match walker.advance(run)? {
        None if walker.frame.height() > MAX_LIVE => Err(Stop::TooLong),
        None => Ok(Progress::Stepped),
        Some(Pause::Call(name, call)) => {
            walker.arguments(run, call, &mut cells)?;
            Ok(Progress::Call(name, cells.into_iter().map(Word).collect()))
        }
        Some(Pause::Returned) => {
            walker.results(run, &mut cells)?;
            Ok(Progress::Returned(cells.into_iter().map(|it| run.given_out(it)).collect()))
        }
    }
}

fn reason(stop: Stop) -> &'static str {
    match stop {
        Stop::Undefined(trap) => trap.describe(),
        Stop::TooLong | Stop::Spins => TOO_LONG,
        Stop::Undecided(reason) => reason,
    }
}

/// Explains why the step from `frame` has failed.
fn halt<'a>(walker: &mut ThreadWalker<'a>, frame: Frame<'a>, stop: Stop) -> Halt {
    let (function, Stop::Undefined(trap)) = (frame.function, stop) else {
        return Halt::Undecided(reason(stop));
    };
    // A divisor and an address are last among the operands.
    let operand = match frame.upcoming() {
        Some(value) => function[value].operands.last().copied(),
        None => function.blocks.get(frame.block.0).and_then(|it| it.exit.condition()),
    };
    let culprit = operand
        .and_then(|it| walker.lanes_of(frame, it).iter().copied().find(|it| !it.is_defined()));
    match (trap, culprit) {
        (_, Some(Cell { opaque: true, .. })) => {
            Halt::Undecided("undefined behaviour that depends on a value which is not determined")
        }
        (Trap::NotDefined, _) => Halt::UndefinedPointer,
        _ => Halt::Undefined(trap.describe(), culprit.map(Word)),
    }
}
