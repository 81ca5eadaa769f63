//! Concrete memory: which bytes exist, who may touch them, and what they hold.

mod access;
mod activations;
mod contents;
mod escapes;
mod locals;
mod ordered;
mod overlaps;
mod packed;
mod sharing;

use std::ops::Range;

use laneproof_ir::{ByteOrder, Captures, Element, Function, Global, Lane, PointerFlags};

use self::activations::{Guard, Open};
use self::escapes::Escapes;
pub(crate) use self::escapes::Rights;
use self::ordered::Journal;
pub use self::ordered::OrderedAccess;
use self::overlaps::Overlaps;
pub use self::sharing::Access;
pub(super) use self::sharing::{Contents, Sharing};
use crate::input::{Datum, Hull, Input, Object, Owner, Reference, SLOT};
use crate::interpret::cell::{Cell, Provenance};
use crate::interpret::pages::{PAGE, Pages};
use crate::program::{Program, Uses};
use crate::vector::PlainLane;
use crate::walk::{Step, Stop};

/// The addresses of allocas, and those of constant tables.
const STACK: Range<u64> = 118 * SLOT..119 * SLOT;
const TABLES: Range<u64> = 120 * SLOT..127 * SLOT;

/// How an open run ends after it has moved an object to where an access needs it.
pub(crate) const MOVED: Stop = Stop::Undecided("an access that no placement of its object aligns");

/// Draws what an open run reads first: a lane of this type, of this object. A pointer may also be
/// [`NEW_OBJECT`] or [`LAST_OBJECT`].
pub(crate) type Supply<'a> = dyn FnMut(&Owner, Element) -> Lane + 'a;

/// What is drawn for a pointer to an object of its own, and for one to the object that was added last.
pub(crate) const NEW_OBJECT: Lane = Lane::Bits(1);
pub(crate) const LAST_OBJECT: Lane = Lane::Bits(2);

/// A defined pointer.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub(super) address: u64,
    provenance: Provenance,
}

impl From<&Cell> for Pointer {
    #[inline]
    fn from(cell: &Cell) -> Self {
        Self { address: cell.known.bits as u64, provenance: cell.provenance }
    }
}

impl From<PlainLane> for Pointer {
    #[inline]
    fn from(lane: PlainLane) -> Self {
        Self { address: lane.bits, provenance: Provenance(lane.provenance()) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pointee {
    Object(usize),
    Local(usize),
}

/// A pointer that others are derived from.
#[derive(Clone, Copy)]
struct Root {
    pointee: Pointee,
    param: Option<usize>,
    /// The root of the argument that it stands for, if a call has made it.
    parent: Provenance,
    /// Its place among the guards, while that call is open.
    guard: Option<u32>,
    /// Whether attributes let the function read through it, and write.
    permissions: [bool; 2],
    /// What `captures` has left of those for good.
    lasting: [bool; 2],
}

/// An alloca or a constant table. The caller cannot see it, nor tell its address.
struct Local {
    span: Range<u64>,
    is_alive: bool,
    table: Option<Box<str>>,
}

/// What an open run has learnt of an object.
#[derive(Clone, Default)]
pub(crate) struct Footprint {
    /// The bytes that are accessed, or promised to exist.
    pub(crate) touched: Hull,
    /// Where `inbounds` steps start, and where they end.
    pub(crate) starts: Hull,
    pub(crate) ends: Hull,
}

#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) objects: Vec<Object>,
    /// One for each object in an open run; none in a closed one.
    pub(crate) footprints: Vec<Footprint>,
    /// What an open run has drawn.
    pub(crate) drawn: Vec<(Datum, Lane)>,
    is_open: bool,
    window: i64,
    /// Whether an open run has asked for a byte beyond that.
    pub(super) has_overreached: bool,
    /// Whether the run is of one behaviour of a replacement.
    pub(super) is_replacement: bool,
    open: Vec<Open>,
    guards: Vec<Guard>,
    /// Whether each access needs a second look, and whether it does outside all calls too.
    is_watched: bool,
    is_always_watched: bool,
    pub(super) overlaps: Overlaps,
    pub(crate) journal: Journal,
    escapes: Escapes,
    /// The stores so far, and the volatile or atomic accesses.
    pub(super) effects: usize,
    /// Why a load has given poison that its memory does not hold, if one has.
    pub(crate) spoilage: Option<&'static str>,
    /// Whether a volatile load finds other bits than the last one did.
    is_restless: bool,
    stranded: Option<usize>,
    /// Whether the run has depended on where its objects lie, in a way that no scan foresees.
    pub(crate) has_looked_at_places: std::cell::Cell<bool>,
    /// For each parameter and then for any other pointer, [`Program::permissions`].
    permissions: Vec<[bool; 2]>,
    /// The objects that are constant variables.
    constants: Vec<usize>,
    /// Those that are passed `byval`.
    copies: Vec<usize>,
    pages: Pages,
    roots: Vec<Root>,
    locals: Vec<Local>,
    /// The allocas of the open calls.
    pub(super) stack: Vec<usize>,
    tables_end: u64,
    /// Set where several threads use it.
    pub(super) sharing: Option<Sharing>,
}

impl Memory {
    /// Lays out an input. An open run can add to it, and one that `packs` keeps plain bytes as bytes.
    pub(super) fn start(
        &mut self,
        program: Program<'_>,
        input: &Input,
        is_open: bool,
        packs: bool,
    ) -> Step {
        let params = (0..program.interface.params.len()).map(Some).chain([None]);
        self.permissions.clear();
        self.permissions.extend(params.map(|it| program.permissions(it)));
        let is_constant = |&index: &usize| matches!(&input.objects[index].owner, Owner::Global(name) if program.function.global(name).is_some_and(|it| it.is_constant));
        self.constants.clear();
        self.copies.clear();
        self.constants.extend((0..input.objects.len()).filter(is_constant));
        self.objects.clone_from(&input.objects);
        self.footprints.clear();
        self.drawn.clear();
        self.roots.clear();
        self.locals.clear();
        self.stack.clear();
        self.open.clear();
        self.guards.clear();
        self.escapes.clear();
        self.overlaps.start(&program.layout.classes);
        self.is_always_watched = program.uses(Uses::ORDERED)
            || program.layout.classes.is_watched(0)
            || !self.overlaps.spoiled.is_empty()
            || input.setting.stranded.is_some();
        (self.is_watched, self.window, self.stranded) =
            (self.is_always_watched, program.interface.window, input.setting.stranded);
        (self.has_overreached, self.spoilage) = (false, None);
        // A plain load may be merged with a volatile one, or moved across it.
        self.is_restless = input.seed % 2 == 1
            && !program.uses(Uses::PLAIN_LOADS)
            && !program.interface.is_machine_code;
        self.pages.clear(program.interface.grains_per_byte(), program.function.byte_order, packs);
        self.has_looked_at_places.set(false);
        (self.is_open, self.tables_end) = (is_open, TABLES.start);
        if is_open {
            self.footprints.resize(self.objects.len(), Footprint::default());
            for (index, object) in self.objects.iter_mut().enumerate() {
                object.place(index, !object.is_global(), self.window);
                object.writable.clear();
            }
        }
        for (datum, lane) in input.contents() {
            let bytes = program.interface.width(datum.element) / 8;
            if is_open || datum.lies_in(&self.objects[datum.object], bytes.into()) {
                self.put(program, datum, lane)?;
            }
        }
        Ok(())
    }

    fn root(&mut self, pointee: Pointee, param: Option<usize>) -> Provenance {
        // Those of the input are few, and a local has no other.
        let same = |it: &Root| it.pointee == pointee && it.param == param;
        let found =
            if let Pointee::Object(_) = pointee { self.roots.iter().position(same) } else { None };
        let index = found.unwrap_or_else(|| {
            let permissions =
                self.permissions.get(param.unwrap_or(usize::MAX)).or(self.permissions.last());
            let permissions = permissions
                .copied()
                .filter(|_| matches!(pointee, Pointee::Object(_)))
                .unwrap_or([true; 2]);
            self.roots.push(Root {
                pointee,
                param,
                parent: Provenance::NONE,
                guard: None,
                permissions,
                lasting: [true; 2],
            });
            self.roots.len() - 1
        });
        Provenance(index as u32 + 1)
    }

    /// A pointer of the input, as a parameter's lane or in memory.
    pub(super) fn pointer(&mut self, lane: Lane, param: Option<usize>, width: u32) -> Cell {
        let Some(Reference { object, offset }) = Reference::of(lane) else {
            return Cell::of(lane, width);
        };
        let address = self.objects[object].base.wrapping_add_signed(offset);
        Cell::pointer(address, self.root(Pointee::Object(object), param))
    }

    /// Applies the attributes that speak of a parameter's whole object.
    pub(super) fn hand_over(&mut self, lane: Lane, flags: PointerFlags, bytes: u32) {
        self.copies.extend(
            Reference::of(lane).filter(|_| flags.contains(PointerFlags::BYVAL)).map(|it| it.object),
        );
        let Some(Reference { object, offset }) = Reference::of(lane).filter(|_| self.is_open)
        else {
            return;
        };
        let object = &mut self.objects[object];
        object.is_dead_on_unwind |=
            flags.intersects(PointerFlags::DEAD_ON_UNWIND | PointerFlags::SRET);
        object.is_dead |= flags.intersects(PointerFlags::DEAD_ON_RETURN | PointerFlags::BYVAL);
        if flags.intersects(PointerFlags::WRITABLE | PointerFlags::SRET) && bytes > 0 {
            object.writable.push(offset..offset + i64::from(bytes));
        }
    }

    pub(super) fn global(&mut self, function: &Function, name: &str) -> Step<Cell> {
        let global = function
            .global(name)
            .ok_or(Stop::Undecided("a global variable that is not declared"))?;
        if !(global.is_constant && global.content.is_some()) {
            let is_it = |it: &Object| {
                matches!(&it.owner, Owner::Global(own) if **own == *name)
                    && it.extent.end == global.bytes() as i64
            };
            let object = self
                .objects
                .iter()
                .position(is_it)
                .ok_or(Stop::Undecided("a global variable that the source does not have"))?;
            return Ok(self.pointer(Reference { object, offset: 0 }.lane(), None, 0));
        }
        let is_it = |it: &Root| matches!(it.pointee, Pointee::Local(local) if self.locals[local].table.as_deref() == Some(name));
        if let Some(index) = self.roots.iter().position(is_it)
            && let Pointee::Local(local) = self.roots[index].pointee
        {
            return Ok(Cell::pointer(self.locals[local].span.start, Provenance(index as u32 + 1)));
        }
        let align = if global.align == 0 { 4096 } else { global.align };
        let span =
            least_aligned(self.tables_end.next_multiple_of(PAGE), global.bytes() as u64, align);
        self.tables_end = span.end;
        self.add_local(span, TABLES.end, Some(name.into()))
    }

    #[inline]
    fn root_of(&self, pointer: Pointer) -> Option<&Root> {
        self.roots.get((pointer.provenance.0 as usize).wrapping_sub(1))
    }

    /// The allocation that a pointer, or a part of one, is based on.
    pub(super) fn based_on(&self, cell: &Cell) -> Option<Pointee> {
        self.root_of(cell.into()).filter(|_| !cell.poison).map(|it| it.pointee)
    }

    /// The allocation that a defined pointer leads into.
    #[inline(always)]
    pub(super) fn pointee(&self, pointer: impl Into<Pointer>) -> Option<Pointee> {
        let pointer = pointer.into();
        match self.root_of(pointer) {
            Some(root) => Some(root.pointee),
            None => self.pointee_at(pointer.address),
        }
    }

    #[inline(never)]
    fn pointee_at(&self, address: u64) -> Option<Pointee> {
        self.has_looked_at_places.set(self.has_looked_at_places.get() || address != 0);
        let is_near = |it: &Object| match self.is_open && !it.is_global() {
            true => address.abs_diff(it.base) < self.window as u64,
            false => {
                (it.extent.start..=it.extent.end).contains(&(address.wrapping_sub(it.base) as i64))
            }
        };
        let local =
            || self.locals.iter().rposition(|it| (it.span.start..=it.span.end).contains(&address));
        self.objects
            .iter()
            .position(is_near)
            .map(Pointee::Object)
            .or_else(|| local().map(Pointee::Local))
    }

    /// Whether a pointer is based on an argument whose address is not to be captured.
    pub(super) fn hides_address(&self, pointer: &Cell) -> bool {
        self.guards_of(pointer.provenance).any(|it| !it.captures.contains(Captures::ADDRESS))
    }

    /// The object and the offset that a defined pointer leads to.
    pub(crate) fn locate(&self, program: Program<'_>, pointer: &Cell) -> Option<Reference> {
        let Pointee::Object(object) = self.pointee(pointer)? else { return None };
        Some(Reference {
            object,
            offset: self.offsets(program, object, pointer.known.bits as u64, 0).start,
        })
    }
}

/// The first place from `start` on that is aligned to `align`, and no better.
fn least_aligned(start: u64, bytes: u64, align: u32) -> Range<u64> {
    let start = start.next_multiple_of(2 * u64::from(align)) + u64::from(align);
    start..start + bytes
}

/// One byte of a variable's initializer.
pub(crate) fn initial_byte(global: &Global, offset: u64, order: ByteOrder) -> Lane {
    let size = u64::from(global.element.bits() / 8);
    let rank = if order == ByteOrder::Big { size - 1 - offset % size } else { offset % size };
    match global.content.as_ref().map_or(Lane::Undef, |it| it.lane((offset / size) as usize)) {
        Lane::Bits(bits) => Lane::Bits(bits >> (8 * rank) & 0xff),
        other => other,
    }
}
