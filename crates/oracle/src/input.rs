//! What a function is run on: its arguments, and the memory that they lead to.
//!
//! Memory follows the source. A first, open run finds out which bytes it touches, and draws their
//! contents as it goes. Then the input is closed: those bytes are all that exists, and those that
//! the source did not write are read-only.

use std::ops::Range;

use laneproof_float::Rounding;
use laneproof_ir::{Element, Function, Lane};

use crate::arena::MAX_OBJECT_BYTES;

/// The address space of an open run is cut into slots of this size, one for each object.
pub(crate) const SLOT: u64 = 1 << 25;
/// Slots below this one are left to the buffers of machine code.
const FIRST_SLOT: u64 = 16;
pub(crate) const MAX_OBJECTS: usize = 100;
/// The most bytes that an object may reach to either side of its first pointer.
pub(crate) const WINDOW: i64 = 1 << 23;

/// The same with pointers of 64 bits, where slots are eight times as far apart.
pub(crate) const FAR_WINDOW: i64 = 1 << 45;

/// Whose memory an object is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// The first parameter that points into it, by index.
    Param(usize),
    /// A global variable.
    Global(Box<str>),
    /// A pointer in other memory leads to it. The number tells such objects apart.
    Loaded(usize),
    /// An unknown function returns a pointer to it, after so many other calls.
    Returned(usize),
    /// An alloca or a table that an unknown function can reach, after so many others.
    Local(usize),
}

/// The least range that holds all offsets which it was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hull(pub(crate) Option<Range<i64>>);

impl Hull {
    #[inline]
    pub(crate) fn add(&mut self, range: Range<i64>) {
        let hull = self.0.get_or_insert(range.clone());
        *hull = hull.start.min(range.start)..hull.end.max(range.end);
    }

    pub(crate) fn with(&self, other: &Self) -> Self {
        let mut both = self.clone();
        other.0.iter().for_each(|range| both.add(range.clone()));
        both
    }

    pub(crate) fn holds(&self, range: &Range<i64>) -> bool {
        self.0.as_ref().is_some_and(|hull| hull.start <= range.start && range.end <= hull.end)
    }
}

/// One allocation that the caller can see. Offsets count from where its first pointer points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Object {
    pub(crate) owner: Owner,
    /// The address of offset 0.
    pub(crate) base: u64,
    /// The byte at `anchor` is aligned to `align`, and the source asks for no more.
    pub(crate) anchor: i64,
    pub(crate) align: u32,
    /// Whether offset 0 is the null pointer, in a function for which that is valid.
    pub(crate) is_at_null: bool,
    /// The bytes that exist.
    pub(crate) extent: Range<i64>,
    /// The bytes that may be written, in ascending order. They are compared, unless the object is dead.
    pub(crate) writable: Vec<Range<i64>>,
    /// Whether the caller never looks at it again.
    pub(crate) is_dead: bool,
    /// Whether it does not if the function unwinds.
    pub(crate) is_dead_on_unwind: bool,
    /// The type of the lanes that the source first stores there.
    pub(crate) stored: Option<Element>,
}

impl Object {
    pub(crate) fn new(owner: Owner) -> Self {
        Self {
            owner,
            base: 0,
            anchor: 0,
            align: 1,
            is_at_null: false,
            extent: 0..0,
            writable: Vec::new(),
            is_dead: false,
            is_dead_on_unwind: false,
            stored: None,
        }
    }

    #[inline]
    pub(crate) fn is_global(&self) -> bool {
        matches!(self.owner, Owner::Global(_))
    }

    /// Whether it is so large that only its [parts](Input::parts) in use are given out.
    pub(crate) fn is_sparse(&self) -> bool {
        !self.is_global() && self.extent.end - self.extent.start > MAX_OBJECT_BYTES
    }

    /// Whether machine code needs far room for it. Beside a low slot, a pointer from which its bytes
    /// lie far could only reach them by wrapping, which C does not allow.
    pub(crate) fn reaches_far(&self) -> bool {
        self.is_sparse() || self.extent.start.abs() > WINDOW
    }

    #[inline]
    pub(crate) fn is_writable(&self, offsets: &Range<i64>) -> bool {
        let next = self.writable.partition_point(|it| it.end < offsets.end);
        self.is_dead || self.writable.get(next).is_some_and(|it| it.start <= offsets.start)
    }

    /// Puts it into the slot for object `index`: as well aligned as can be, or as badly as is allowed.
    pub(crate) fn place(&mut self, index: usize, is_well_aligned: bool, window: i64) {
        if self.is_at_null {
            self.base = 0;
            return;
        }
        let far = if window == FAR_WINDOW { (index as u64 + 1) * 8 * FAR_WINDOW as u64 } else { 0 };
        let aligned = far + (FIRST_SLOT + index as u64) * SLOT + WINDOW as u64;
        self.base = aligned.wrapping_add_signed(-self.anchor % 8192)
            + if is_well_aligned { 0 } else { self.align.into() };
    }
}

/// Where a lane of memory lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Datum {
    pub(crate) object: usize,
    pub(crate) offset: i64,
    pub(crate) element: Element,
}

impl Datum {
    /// Whether some byte of it exists. One that an earlier run read may lie across its object's start.
    pub(crate) fn lies_in(self, object: &Object, bytes: i64) -> bool {
        self.offset < object.extent.end && object.extent.start < self.offset + bytes
    }
}

/// A pointer of an input. It names its object, so that the object can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    pub(crate) object: usize,
    pub(crate) offset: i64,
}

impl Reference {
    /// Any lane of a pointer is one, but for undef, poison and a bare address such as null.
    pub(crate) fn of(lane: Lane) -> Option<Self> {
        let bits = lane.bits()?;
        Some(Self { object: ((bits >> 64) as usize).checked_sub(1)?, offset: bits as i64 })
    }

    pub(crate) fn lane(self) -> Lane {
        Lane::Bits((self.object as u128 + 1) << 64 | u128::from(self.offset as u64))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Input {
    /// The lanes of the parameters, and then one for each of `data`.
    pub(crate) lanes: Vec<Lane>,
    /// What the source reads of the memory that it is given.
    pub(crate) data: Vec<Datum>,
    pub(crate) objects: Vec<Object>,
    /// Decides what unknown functions return, and whether they write memory.
    pub(crate) seed: u64,
    pub(crate) setting: Setting,
}

/// What an input says beyond its lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Setting {
    /// The rounding mode that the caller has set.
    pub(crate) rounding: Rounding,
    /// A parameter that has its address, but is based on an object that does not reach there.
    pub(crate) stranded: Option<usize>,
    /// Whether unknown functions return poison now and then.
    pub(crate) gives_poison: bool,
    /// A value near the functions' constants, which they return now and then.
    pub(crate) favourite: u128,
    /// The call of one that does not return, by its number.
    pub(crate) last_call: Option<usize>,
    /// Whether that call unwinds, where it may also halt.
    pub(crate) unwinds: bool,
    /// The call that frees what it is given, by its number.
    pub(crate) freeing_call: Option<usize>,
}

impl Input {
    pub(crate) fn clear(&mut self) {
        self.lanes.clear();
        self.data.clear();
        self.objects.clear();
        self.setting = Setting::default();
    }

    /// The position of the first lane of memory.
    pub(crate) fn param_lanes(&self) -> usize {
        self.lanes.len() - self.data.len()
    }

    /// Each lane of memory with its place.
    pub(crate) fn contents(&self) -> impl Iterator<Item = (Datum, Lane)> {
        self.data.iter().copied().zip(self.lanes[self.param_lanes()..].iter().copied())
    }

    /// The stretches of a sparse object that are read or written, in ascending order.
    pub(crate) fn parts(&self, index: usize) -> Vec<Range<i64>> {
        /// Bytes that lie this near are in one stretch. No lane is wider.
        const NEAR: i64 = 256;
        let object = &self.objects[index];
        let read = self.data.iter().filter(|it| it.object == index && it.lies_in(object, NEAR));
        let all = read.map(|it| it.offset..it.offset + NEAR).chain(object.writable.iter().cloned());
        let within =
            |it: Range<i64>| it.start.max(object.extent.start)..it.end.min(object.extent.end);
        let mut parts = Vec::from_iter(all.map(within));
        parts.sort_unstable_by_key(|it| it.start);
        parts.dedup_by(|next, last| {
            let is_joined = next.start <= last.end + NEAR;
            last.end = if is_joined { last.end.max(next.end) } else { last.end };
            is_joined
        });
        parts
    }

    /// The address that a pointer's lane stands for.
    pub(crate) fn address(&self, lane: Lane) -> Lane {
        match Reference::of(lane) {
            Some(it) => {
                Lane::Bits(self.objects[it.object].base.wrapping_add_signed(it.offset).into())
            }
            None => lane,
        }
    }
}

/// An input that has shown a flaw, with the source that it is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    pub(crate) source: Function,
    pub(crate) input: Input,
}

/// A byte of an object that the source never reads: anything but a likely value.
#[inline]
pub(crate) fn unread_byte(object: usize, offset: i64) -> u8 {
    (offset as u8).wrapping_mul(37).wrapping_add((object as u8).wrapping_mul(11)) % 64 + 0x81
}

/// The objects of the global variables that a source shares with its replacement. A constant table is
/// each function's own.
pub(crate) fn shared_globals(source: &Function, replacement: Option<&Function>) -> Vec<Object> {
    if source.symbols.is_none() {
        return Vec::new();
    }
    let globals = source.reachable().globals.into_iter();
    let shared = globals.filter(|(_, it)| !(it.is_constant && it.content.is_some()));
    let object = |(name, global): (&str, &laneproof_ir::Global)| {
        // A compiler may raise the alignment of a variable, and chooses one that is not stated.
        let stated =
            [Some(global), replacement.and_then(|it| it.global(name))].into_iter().flatten();
        let align = stated.map(|it| if it.align == 0 { 4096 } else { it.align }).fold(1, u32::max);
        Object {
            align,
            extent: 0..global.bytes() as i64,
            ..Object::new(Owner::Global(name.into()))
        }
    };
    shared.map(object).collect()
}
