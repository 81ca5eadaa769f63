//! Symbolic addresses, loads and stores, and what each needs of its pointer.

use std::ops::Range;

use laneproof_ir::{Attributes, ByteOrder, Flags, Global, Lane, PointerFlags};

use super::{MAX_GRAINS, Pointee, Property, SHARED, Store};
use crate::interpret::initial_byte;
use crate::program::{Stride, Transfer};
use crate::prove::terms::{BEYOND_TERMS, Base, Kind, Sym, SymLane, Terms, Undefness};
use crate::prove::trace::Tracer;
use crate::scalar::{ones, signed};
use crate::walk::{Domain, Step, Trap};

/// The most stores that the loads of one walk are traced through.
const MAX_OVERWRITES: usize = 1 << 16;

/// The alignment that a global variable surely has.
fn least_align(global: &Global) -> u32 {
    if global.align == 0 { global.element.bits() / 8 } else { global.align }
}

impl Terms {
    /// A pointer's base, and its offset from that.
    fn split(&self, pointer: Sym) -> (Sym, i64) {
        match (self.kind(pointer), pointer) {
            (Some(Kind::Offset), _) if self.whole(pointer) == pointer => {
                let &[base, bytes] = self.arguments(pointer) else { return (pointer, 0) };
                (base, self.value(bytes).map_or(0, |it| signed(it, bytes.width()) as i64))
            }
            _ => (pointer, 0),
        }
    }

    fn offset(&mut self, base: Sym, offset: i64) -> Sym {
        match self.constant(offset as u128, base.width()) {
            bytes if self.value(bytes) == Some(0) => base,
            bytes => self.intern(Kind::Offset, base.width(), &[base, bytes]),
        }
    }
}

impl Tracer<'_> {
    /// What a base points into, and whether it is that allocation's own first address.
    fn pointee(&self, mut base: Sym) -> Step<(Pointee, bool)> {
        let (terms, interface, mut is_first) = (&self.space.terms, self.program.interface, true);
        while let Some(Kind::Indexed(_)) = terms.kind(base).filter(|_| terms.whole(base) == base) {
            (base, is_first) = (terms.split(terms.arguments(base)[0]).0, false);
        }
        let is_param = base
            == Sym::new(Base::Input, base.id() as u32, interface.pointer_bits, Undefness::Fixed)
            && base.id() < interface.param_lanes;
        let param = is_param
            .then(|| interface.param_at(base.id()).0)
            .filter(|&it| interface.params[it].ty.holds_pointers());
        let pointee =
            param.map(Pointee::Param).or_else(|| self.space.memory.pointees.get(&base).cloned());
        Ok((pointee.ok_or(BEYOND_TERMS)?, is_first))
    }

    pub(in crate::prove) fn new_local(
        &mut self,
        bytes: u128,
        align: u32,
        table: Option<&str>,
    ) -> Step<Sym> {
        let bytes =
            i64::try_from(bytes).ok().filter(|&it| it <= MAX_GRAINS as i64).ok_or(BEYOND_TERMS)?;
        let (terms, memory) = (&mut self.space.terms, &mut self.space.memory);
        let serial = terms.serial();
        let base = terms.intern(Kind::Allocation, self.program.interface.pointer_bits, &[serial]);
        memory.pointees.insert(
            base,
            Pointee::Local { bytes, align, table: table.map(Box::from), is_alive: true },
        );
        memory.stack.extend(table.is_none().then_some(base));
        Ok(base)
    }

    pub(in crate::prove) fn global_address(&mut self, name: &str, offset: i64) -> Step<Sym> {
        let global = self.program.function.global(name).ok_or(BEYOND_TERMS)?;
        let base = if global.is_constant && global.content.is_some() {
            self.new_local(global.bytes() as u128, least_align(global), Some(name))?
        } else {
            let (terms, memory) = (&mut self.space.terms, &mut self.space.memory);
            let number = Sym::small(memory.globals.len() as u32, 31);
            let base = *memory.globals.entry(name.into()).or_insert_with(|| {
                terms.intern(Kind::Allocation, self.program.interface.pointer_bits, &[number])
            });
            memory.pointees.insert(base, Pointee::Global(name.into()));
            base
        };
        Ok(self.space.terms.offset(base, offset))
    }

    /// Notes what the function relies on. Its own allocations it has to get right by itself, and
    /// then there is no cause of poison.
    fn need(&mut self, base: Sym, property: Property, cause: Option<Sym>) -> Step<Sym> {
        let (bytes, own_align) = match self.pointee(base) {
            Ok((Pointee::Local { bytes, align, .. }, true)) => (bytes, align),
            Ok((Pointee::Global(name), true)) => self
                .program
                .function
                .global(&name)
                .map_or((0, 1), |it| (it.bytes() as i64, least_align(it))),
            Ok((Pointee::Local { .. }, false)) if cause.is_none() => return Err(BEYOND_TERMS),
            _ => {
                self.trace.effects.needs.push((base, property, cause));
                return Ok(cause.unwrap_or(Sym::NEVER));
            }
        };
        let holds = match property {
            Property::Exists(span) | Property::InBounds(span) => {
                0 <= span.start && span.end <= bytes
            }
            Property::Aligned { offset, align } => {
                align <= own_align && offset % i64::from(align) == 0
            }
        };
        if holds { Ok(Sym::NEVER) } else { Err(BEYOND_TERMS) }
    }

    /// An address, and when its flags make it poison.
    pub(in crate::prove) fn step_from(
        &mut self,
        pointer: Sym,
        index: Sym,
        stride: Stride,
    ) -> Step<(Sym, Sym)> {
        let terms = &mut self.space.terms;
        if !(pointer.is_fixed() && index.is_fixed()) {
            return Err(BEYOND_TERMS);
        }
        let (base, from) = terms.split(pointer);
        let bytes = terms
            .value(index)
            .and_then(|it| signed(it, stride.index_width).checked_mul(stride.bytes.into()));
        let bytes = bytes
            .and_then(|it| i32::try_from(it).ok())
            .map(i64::from)
            .filter(|it| (from + it).abs() < 1 << 30);
        let address = match bytes {
            Some(0) => return Ok((pointer, Sym::NEVER)),
            Some(bytes) => terms.offset(base, from + bytes),
            None => terms.intern(Kind::Indexed(stride.bytes), pointer.width(), &[pointer, index]),
        };
        let implied =
            if stride.flags.contains(Flags::INBOUNDS) { Flags::NUSW } else { Flags::empty() };
        let mut wraps = Sym::NEVER;
        for flag in stride.flags | implied {
            let mut cause =
                self.space.terms.intern(Kind::BreaksGepFlag(flag), 0, &[pointer, address]);
            // Within one object nothing wraps, unless a step back is read as unsigned.
            if let Some(bytes) = bytes.filter(|&it| it > 0 || flag != Flags::NUW) {
                let span = from.min(from + bytes)..from.max(from + bytes);
                let is_fact = flag == Flags::INBOUNDS || self.is_replacement();
                cause = if is_fact {
                    self.need(base, Property::InBounds(span), Some(cause))?
                } else {
                    cause
                };
            }
            wraps = self.any([wraps, cause]);
        }
        Ok((address, wraps))
    }

    /// When the attributes of a pointer make it poison.
    pub(in crate::prove) fn promised_pointer(
        &mut self,
        pointer: Sym,
        promises: &Attributes,
    ) -> Step<Sym> {
        let (base, offset) = self.space.terms.split(pointer);
        let mut broken = Sym::NEVER;
        if promises.align > 1 {
            let cause = self.space.terms.intern(
                Kind::BreaksPointerAttribute(promises.align),
                0,
                &[pointer],
            );
            broken =
                self.need(base, Property::Aligned { offset, align: promises.align }, Some(cause))?;
        }
        if promises.pointer.contains(PointerFlags::NONNULL) {
            // A byte that exists does not lie at zero, but a pointer that is not null need have none.
            let mut cause = self.space.terms.intern(Kind::BreaksPointerAttribute(0), 0, &[pointer]);
            if self.is_replacement() {
                cause = self.need(base, Property::Exists(offset..offset + 1), Some(cause))?;
            }
            broken = self.any([broken, cause]);
        }
        let may_be_null = promises.pointer.contains(PointerFlags::DEREFERENCEABLE_OR_NULL);
        if promises.dereferenceable > 0 && (self.is_replacement() || !may_be_null) {
            self.need(
                base,
                Property::Exists(offset..offset + i64::from(promises.dereferenceable)),
                None,
            )?;
        }
        Ok(broken)
    }

    /// Checks an access. Gives its base, its pointee, its class if the caller can see it, and its first grain.
    fn admit(
        &mut self,
        transfer: &Transfer<SymLane>,
        is_store: bool,
    ) -> Step<(Sym, Pointee, Option<usize>, i64)> {
        if transfer.pointer.poison == Sym::ALWAYS {
            return Err(Trap::BadPointer.into());
        }
        self.forbid(transfer.pointer.poison);
        let (base, offset) = self.space.terms.split(transfer.pointer.value);
        let (offset, (pointee, is_first)) = (offset + transfer.offset as i64, self.pointee(base)?);
        let (pending, end) = (&mut self.space.memory.pending, offset + i64::from(transfer.bytes));
        if is_store && !pending.is_empty() {
            let rest = |(own, it): (Sym, Range<i64>)| match own == base {
                true => [(own, it.start..it.end.min(offset)), (own, it.start.max(end)..it.end)],
                false => [(own, it), (own, 0..0)],
            };
            *pending = pending.drain(..).flat_map(rest).filter(|it| !it.1.is_empty()).collect();
        } else if pending
            .iter()
            .any(|(own, it)| !is_first || *own == base && it.start < end && offset < it.end)
        {
            return Err(BEYOND_TERMS);
        }
        self.need(base, Property::Exists(offset..offset + transfer.bytes as i64), None)?;
        if transfer.align > 1 {
            self.need(base, Property::Aligned { offset, align: transfer.align }, None)?;
        }
        let may = |param| self.program.permissions(param)[usize::from(is_store)];
        let (is_allowed, class) = match &pointee {
            &Pointee::Param(param) => (may(Some(param)), Some(self.space.memory.classes[param])),
            Pointee::Global(name) => (
                may(None) && self.program.function.global(name).is_some_and(|it| !it.is_constant),
                Some(SHARED),
            ),
            Pointee::Local { table, is_alive, .. } => {
                (*is_alive && !(is_store && table.is_some()), None)
            }
        };
        is_allowed
            .then_some((
                base,
                pointee,
                class,
                offset * self.program.interface.grains_per_byte() as i64,
            ))
            .ok_or(BEYOND_TERMS)
    }

    pub(in crate::prove) fn read(
        &mut self,
        transfer: Transfer<SymLane>,
        grains: &mut [SymLane],
    ) -> Step {
        let (base, pointee, class, first) = self.admit(&transfer, false)?;
        let (function, width) = (self.program.function, self.program.interface.grain);
        let is_foreign = |it: &&Store| Some(it.class) == class && it.base != base;
        let has_foreign = class
            .and_then(|it| self.space.memory.only_bases.get(&it))
            .is_some_and(|it| *it != Some(base));
        for (lane, grain) in grains.iter_mut().zip(first..) {
            let position = self.space.memory.position(base, grain)?;
            let time;
            (*lane, time) = match (self.space.memory.grains[position], &pointee) {
                (Some(stored), _) => stored,
                (None, Pointee::Local { table, .. }) => {
                    let (byte, bit) = (
                        grain as u64 * u64::from(width) / 8,
                        (grain as u32).wrapping_mul(width) % 8,
                    );
                    let shift =
                        if function.byte_order == ByteOrder::Big { 8 - width - bit } else { bit };
                    let table = table.as_ref().and_then(|name| function.global(name));
                    let content = match table
                        .map_or(Lane::Undef, |it| initial_byte(it, byte, function.byte_order))
                    {
                        Lane::Bits(bits) => Lane::Bits(bits >> shift & ones(width)),
                        other => other,
                    };
                    (self.constant(content, width), 0)
                }
                (None, _) => (self.space.memory.given(position), 0),
            };
            if has_foreign {
                let (terms, memory) = (&mut self.space.terms, &mut self.space.memory);
                memory.overwrites += memory.stores.len() - time;
                (memory.overwrites < MAX_OVERWRITES).then_some(()).ok_or(BEYOND_TERMS)?;
                let here = Sym::small(position as u32, 32);
                for store in memory.stores[time..].iter().filter(is_foreign) {
                    let there = Sym::small(store.position as u32, 32);
                    *lane = SymLane {
                        value: terms.intern(
                            Kind::Overwritten,
                            width,
                            &[lane.value, here, there, store.lane.value],
                        ),
                        poison: terms.intern(
                            Kind::Overwritten,
                            0,
                            &[lane.poison, here, there, store.lane.poison],
                        ),
                    };
                }
            }
        }
        Ok(())
    }

    pub(in crate::prove) fn write(
        &mut self,
        transfer: Transfer<SymLane>,
        grains: &[SymLane],
    ) -> Step {
        let (base, _, class, first) = self.admit(&transfer, true)?;
        let memory = &mut self.space.memory;
        if let Some(class) = class {
            memory.only_bases.entry(class).or_insert(Some(base)).take_if(|it| *it != base);
        }
        for (&lane, grain) in grains.iter().zip(first..) {
            let position = memory.position(base, grain)?;
            memory.stores.extend(class.map(|class| Store { class, base, position, lane }));
            memory.grains[position] = Some((lane, memory.stores.len()));
        }
        Ok(())
    }

    /// Whether two stretches of memory surely are the same or apart.
    pub(in crate::prove) fn are_apart(&self, pointers: [Sym; 2], bytes: usize) -> Step<bool> {
        let [(a, from), (b, to)] = pointers.map(|it| self.space.terms.split(it));
        let class = |base| {
            self.pointee(base).map(|(pointee, _)| match pointee {
                Pointee::Param(param) => Some(self.space.memory.classes[param]),
                Pointee::Global(_) => Some(SHARED),
                Pointee::Local { .. } => None,
            })
        };
        Ok(if a == b {
            !(1..bytes as u64).contains(&from.abs_diff(to))
        } else {
            class(a)?.is_none() || class(a)? != class(b)?
        })
    }
}
