//! A function made ready for runs: what it uses, where its lanes lie, and its decoded instructions.

mod classes;
mod code;
mod instruction;
mod layout;
mod rewritable;
mod slots;
mod uses;

use std::ops::Range;

use crate::input::{FAR_WINDOW, WINDOW};
use crate::options::Release;
use laneproof_ir::{
    Attributes, Captures, Element, Function, MemoryEffects, PointerFlags, Type, Value,
};

pub(crate) use self::classes::{Class, Classes};
pub(crate) use self::code::Entry;
pub(crate) use self::instruction::{
    Action, Instruction, Integer, Stride, Transfer, guards, restricts,
};
pub(crate) use self::layout::Layout;
pub(crate) use self::rewritable::rounds;
pub(crate) use self::slots::{MAX_LIVE_LANES, Slots};
pub(crate) use self::uses::Uses;

/// One parameter.
#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub(crate) ty: Type,
    /// The position of its first lane among all input lanes.
    pub(crate) start: usize,
    /// What of it the source may capture.
    pub(crate) captures: Captures,
}

impl Param {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.start + self.ty.lanes()
    }
}

/// What a source and its replacement have in common: their parameters and the rules of their runs.
#[derive(Default)]
pub(crate) struct Interface {
    pub(crate) params: Vec<Param>,
    /// The lanes of all parameters.
    pub(crate) param_lanes: usize,
    /// Memory is kept in units of this many bits: 8, or fewer where lanes split a byte, because
    /// poison survives lane by lane.
    pub(crate) grain: u32,
    pub(crate) pointer_bits: u32,
    /// How far an object may reach to either side of its first pointer.
    pub(crate) window: i64,
    pub(crate) release: Release,
    /// Chooses the inputs.
    pub(crate) seed: u64,
    /// Whether the replacement is machine code.
    pub(crate) is_machine_code: bool,
    /// Whether it runs where no object can reach far.
    pub(crate) is_cramped: bool,
    /// What either function does.
    pub(crate) uses: Uses,
}

impl Interface {
    /// Describes a source, and a replacement with the same parameters.
    pub(crate) fn describe<const N: usize>(
        &mut self,
        source: &Function,
        layouts: [Option<&Layout>; N],
    ) -> Result<(), String> {
        self.params.clear();
        self.param_lanes = 0;
        for (value, node) in source.values().take(source.params().len()) {
            let captures =
                source.param_attributes(value).map_or_else(Captures::all, |it| it.captures);
            self.params.push(Param { ty: node.ty, start: self.param_lanes, captures });
            self.param_lanes += node.ty.lanes();
        }
        let layouts = layouts.into_iter().flatten();
        self.grain = layouts.clone().map(|it| it.grain).fold(8, u32::min);
        self.uses = layouts.map(|it| it.uses).collect();
        self.pointer_bits = source.pointer_width.bits().into();
        let is_near =
            self.pointer_bits < 64 || self.is_cramped || self.uses.contains(Uses::ODD_INDICES);
        self.window = if is_near { WINDOW } else { FAR_WINDOW };
        if self.uses.contains(Uses::POINTERS) && self.pointer_bits < 32 {
            return Err(format!("pointers of {} bits", self.pointer_bits));
        }
        Ok(())
    }

    /// The bits of one lane.
    #[inline]
    pub(crate) fn width(&self, element: Element) -> u32 {
        if element == Element::Pointer { self.pointer_bits } else { element.bits() }
    }

    #[inline]
    pub(crate) fn grains_per_byte(&self) -> usize {
        8 >> self.grain.trailing_zeros()
    }

    /// The parameter and lane at a position among the parameters' lanes.
    pub(crate) fn param_at(&self, position: usize) -> (usize, usize) {
        let param = self.params.partition_point(|it| it.span().end <= position);
        (param, position - self.params[param].start)
    }
}

/// A function that is ready to be run.
#[derive(Clone, Copy)]
pub(crate) struct Program<'a> {
    pub(crate) function: &'a Function,
    pub(crate) layout: &'a Layout,
    pub(crate) interface: &'a Interface,
}

impl<'a> Program<'a> {
    /// The lanes that one pass over its nodes computes.
    pub(crate) fn work(&self) -> usize {
        self.layout.slots.work
    }

    /// Whether it, or the function that it is compared with, does any of this.
    pub(crate) fn uses(&self, any: Uses) -> bool {
        self.interface.uses.intersects(any)
    }

    /// Whether a result, a store or an argument of a call may be a pointer.
    pub(crate) fn may_give_out_pointers(&self) -> bool {
        self.uses(Uses::PLACES) || self.uses(Uses::POINTERS) && self.uses(Uses::UNKNOWN_CALLS)
    }

    /// What a parameter promises.
    pub(crate) fn promises(&self, param: usize) -> &'a Attributes {
        self.function.param_attributes(Value::at(param)).expect("parameters come first")
    }

    /// Whether its attributes let it read, and write, through a parameter or else any other pointer
    /// to its caller's memory.
    #[inline]
    pub(crate) fn permissions(&self, param: Option<usize>) -> [bool; 2] {
        let flags = param.map_or(PointerFlags::empty(), |it| self.promises(it).pointer);
        let place = match param {
            _ if flags.contains(PointerFlags::BYVAL) => return [true; 2],
            Some(_) => MemoryEffects::ARGUMENTS,
            None => MemoryEffects::READS_OTHER | MemoryEffects::WRITES_OTHER,
        };
        let effects = self.function.header.as_ref().map_or(place, |it| it.memory & place);
        [
            (MemoryEffects::READS, PointerFlags::WRITEONLY),
            (MemoryEffects::WRITES, PointerFlags::READONLY),
        ]
        .map(|(access, denial)| effects.intersects(access) && !flags.contains(denial))
    }

    /// Whether a caller may pass undef or poison for this parameter.
    pub(crate) fn may_be_undefined(&self, param: usize) -> bool {
        !self.promises(param).noundef && self.promises(param).dereferenceable == 0
    }
}
