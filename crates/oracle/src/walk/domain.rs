//! What the walker asks of the lanes that it routes.

use laneproof_ir::{Attributes, BinaryOp, Element, Flags, Lane, MemoryEffects, Predicate};

use crate::float::FloatScalar;
use crate::places::Places;
use crate::program::{Class, Integer, Stride, Transfer};
use crate::scalar::Scalar;

/// A cause of undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trap {
    Division,
    NotDefined,
    Branch,
    Unreachable,
    Assumption,
    BadPointer,
    OutOfBounds,
    Misaligned,
    ReadOnly,
    Overlap,
    Attribute,
    Length,
    Convention,
    Recursion,
    NoProgress,
    Aliasing,
    Exclusive,
    Captured,
    Uninitialized,
    Tail,
    Race,
    Synchronizes,
    Halts,
    Unwinds,
    Frees,
    Freed,
    Speculated,
}

impl Trap {
    pub(crate) fn is_of_memory(self) -> bool {
        matches!(self, Self::BadPointer | Self::OutOfBounds | Self::Misaligned | Self::ReadOnly)
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Division => "a division by zero, undef or poison, or one that overflows",
            Self::NotDefined => "undef or poison where noundef is promised",
            Self::Branch => "a branch on undef or poison",
            Self::Unreachable => "a path to `unreachable`",
            Self::Assumption => "an assumption that does not hold",
            Self::BadPointer => "an access through a pointer that is null, undef or poison",
            Self::OutOfBounds => "an access outside its object",
            Self::Misaligned => "an access that is less aligned than it promises",
            Self::ReadOnly => {
                "a store to bytes that the source does not write, which may be read-only"
            }
            Self::Length => "an explicit vector length that is out of range",
            Self::Overlap => "a memcpy between bytes that overlap",
            Self::Convention => "a call by another convention than its callee's",
            Self::Recursion => {
                "a call that may recur, where `norecurse` or `nocallback` is promised"
            }
            Self::NoProgress => "an endless loop, where `mustprogress` or `willreturn` is promised",
            Self::Aliasing => "accesses that overlap, against their alias metadata",
            Self::Exclusive => "accesses that overlap, against `noalias`",
            Self::Captured => "a pointer that outlives its call, against `captures`",
            Self::Uninitialized => "bytes that `initializes` names, and that get no plain store",
            Self::Tail => {
                "a `tail` call that can touch an alloca or a `byval` argument of its caller"
            }
            Self::Race => {
                "a plain or partial store to bytes that the source only accesses atomically"
            }
            Self::Synchronizes => {
                "a call or an access that may synchronize, where `nosync` is promised"
            }
            Self::Halts => "a call that may not return, where `willreturn` is promised",
            Self::Unwinds => "a call that may unwind, where `nounwind` is promised",
            Self::Frees => "a call that may free memory, where `nofree` is promised",
            Self::Freed => "an access to memory that a callee may have freed",
            Self::Speculated => {
                "undefined behaviour or an effect, where `speculatable` is promised"
            }
            Self::Attribute => {
                "an attribute that it breaks: `memory`, `readonly`, `writeonly`, `returned` or `noreturn`"
            }
        }
    }
}

/// Why a run does not reach its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Undefined(Trap),
    /// It has taken all the steps that it was given.
    TooLong,
    /// It goes round a loop for ever, which it may.
    Spins,
    /// The domain cannot follow it through this.
    Undecided(&'static str),
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Self {
        Self::Undefined(trap)
    }
}

pub(crate) type Step<T = ()> = Result<T, Stop>;

/// What a call, or the function that it enters, promises of all accesses until it returns.
#[derive(Clone, Copy)]
pub(crate) struct Activation {
    pub(crate) memory: MemoryEffects,
    /// For a `tail` call, the allocations that were made before its caller.
    pub(crate) tail_from: Option<usize>,
    /// Whether it is a `tail` call of the outermost function, whose `byval` arguments are as allocas.
    pub(crate) bars_copies: bool,
    /// The alias metadata of a call.
    pub(crate) class: Class,
    pub(crate) is_outermost: bool,
}

/// The meaning of single lanes, and the memory that holds them: concrete or symbolic.
pub(crate) trait Domain {
    type Lane: Copy + Default + PartialEq;

    fn constant(&mut self, lane: Lane, width: u32) -> Self::Lane;
    /// The bits of a lane that has one value, and is never poison.
    fn known(&self, lane: &Self::Lane) -> Option<u128>;
    /// Where releases disagree on how poisonous an operation is, whether to take it to be the most.
    fn takes_worst_reading(&self) -> bool;
    /// One use of a lane that several results depend on.
    fn used(&mut self, lane: Self::Lane, width: u32) -> Step<Self::Lane>;

    /// `are_same` says that the first two operands are one value.
    fn integer(
        &mut self,
        op: Scalar,
        operands: [&Self::Lane; 3],
        are_same: bool,
    ) -> Step<Self::Lane>;

    /// Computes a whole vector at once, if it can. Otherwise the walker asks for each lane.
    #[inline(always)]
    fn integers(&mut self, _: &Integer, _: &Places, _lanes: &mut [Self::Lane]) -> bool {
        false
    }
    fn float(&mut self, op: FloatScalar, operands: [&Self::Lane; 3], are_same: bool) -> Self::Lane;
    fn reduce(&mut self, op: BinaryOp, width: u32, lanes: &[Self::Lane]) -> Step<Self::Lane>;
    fn freeze(&mut self, lane: Self::Lane, width: u32) -> Self::Lane;
    /// `[condition, if_true, if_false]`
    fn select(&mut self, operands: [&Self::Lane; 3], flags: Flags, element: Element) -> Self::Lane;
    /// A lane after the promises of a parameter, an argument or a result.
    fn promised(
        &mut self,
        lane: Self::Lane,
        promises: &Attributes,
        element: Element,
    ) -> Step<Self::Lane>;

    /// The index of an insert or extract; poison where it can be past the end.
    fn lane_index(&mut self, index: Self::Lane, width: u32, length: usize) -> Step<Self::Lane>;
    /// Puts `element` at an index that is not known.
    fn insert(
        &mut self,
        vector: &mut [Self::Lane],
        element: Self::Lane,
        index: Self::Lane,
        width: u32,
    );
    /// The entry that `selector` picks from a table.
    fn look_up(
        &mut self,
        selector: Self::Lane,
        entries: usize,
        entry: impl Fn(usize) -> Self::Lane,
        past_end: Self::Lane,
        width: u32,
    ) -> Self::Lane;
    /// A bitcast. Lanes of `to` past the old bits stay as they are.
    fn regroup(
        &mut self,
        from: &[Self::Lane],
        from_width: u32,
        to: &mut [Self::Lane],
        to_width: u32,
    );

    /// Which way a branch on this bit goes.
    fn decide(&mut self, condition: Self::Lane) -> Step<bool>;
    /// The same where poison is no undefined behaviour, and is left to the caller unless it is sure.
    fn decide_by_value(&mut self, condition: Self::Lane) -> Step<bool> {
        self.decide(condition)
    }
    /// Makes the run undefined unless this bit is set.
    fn assume(&mut self, condition: Self::Lane) -> Step {
        if self.decide(condition)? { Ok(()) } else { Err(Trap::Assumption.into()) }
    }
    /// A size, which must be defined.
    fn size(&mut self, lane: Self::Lane) -> Step<u128>;
    /// Checks that a result is the argument that is `returned`.
    fn require_same(&mut self, result: Self::Lane, argument: Self::Lane) -> Step;
    /// Notes that the outermost function has entered a block.
    fn visit(&mut self, _block: usize) {}
    /// Shows it the lanes of all open calls, at a moment when the walker holds no others.
    fn tidy(&mut self, _lanes: &mut [Self::Lane]) {}

    fn global(&mut self, name: &str, offset: i64) -> Step<Self::Lane>;
    fn address(
        &mut self,
        pointer: Self::Lane,
        index: Self::Lane,
        stride: Stride,
    ) -> Step<Self::Lane>;
    /// The bits of a pointer as an integer, or the other way round.
    fn cast_pointer(&mut self, lane: Self::Lane) -> Step<Self::Lane>;
    fn compare_pointers(
        &mut self,
        predicate: Predicate,
        flags: Flags,
        pair: [Self::Lane; 2],
    ) -> Step<Self::Lane>;
    /// Holds what follows to the promises of a call, until [`Self::leave`].
    fn enter(&mut self, activation: Activation) -> Step;
    /// A pointer as the call that was last entered takes it, for its parameter at this position.
    fn bind(&mut self, pointer: Self::Lane, param: usize, promises: &Attributes) -> Self::Lane;
    /// Ends the call that was last entered, which returns these lanes.
    fn leave(&mut self, results: &[Self::Lane]) -> Step;
    /// Lets these exclusions forget the accesses so far, as a new instance of their scope begins.
    fn renew(&mut self, _exclusions: &[usize]) -> Step {
        Ok(())
    }
    /// Notes that some bytes of an access have a class of their own.
    fn claim(&mut self, _: Transfer<Self::Lane>, _is_store: bool) {}
    /// A count that grows with each store, and with each volatile or atomic access.
    fn effects(&self) -> usize {
        0
    }

    fn allocate(&mut self, bytes: u128, align: u32) -> Step<Self::Lane>;
    /// How many allocations there have been.
    fn allocations(&self) -> usize;
    /// Frees all but the first `kept` allocations.
    fn release(&mut self, kept: usize);
    fn set_alive(&mut self, pointer: Self::Lane, is_alive: bool) -> Step;
    /// Loads a whole vector at once, if it can. Otherwise the walker asks for the grains.
    #[inline(always)]
    fn load_whole(
        &mut self,
        _: &Transfer,
        _pointer: Self::Lane,
        _: &mut [Self::Lane],
    ) -> Step<bool> {
        Ok(false)
    }
    /// The same for a store.
    #[inline(always)]
    fn store_whole(&mut self, _: &Transfer, _pointer: Self::Lane, _: &[Self::Lane]) -> Step<bool> {
        Ok(false)
    }
    /// Reads the grains of memory.
    fn load(&mut self, transfer: Transfer<Self::Lane>, grains: &mut [Self::Lane]) -> Step;
    fn store(&mut self, transfer: Transfer<Self::Lane>, grains: &[Self::Lane]) -> Step;
    /// What each lane of a load is if its spare bits are not those that a store of its type leaves.
    /// `beside` is the grain of the value that shares their byte.
    fn badly_padded(
        &mut self,
        spare: &[Self::Lane],
        beside: Self::Lane,
        width: u32,
    ) -> Step<Option<Self::Lane>>;
    /// Checks that two stretches of `bytes` bytes are the same or apart.
    fn require_apart(&mut self, pointers: [Self::Lane; 2], bytes: usize) -> Step;
}
