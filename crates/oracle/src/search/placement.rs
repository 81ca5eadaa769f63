//! Trip counts, indices, and where pointers point: apart, at one place, or a few lanes from each other.

use laneproof_ir::{BinaryOp, Function, FunctionFlags, Lane, Op, PointerFlags};

use super::Sampler;
use super::roles::Role;
use crate::input::{Input, MAX_OBJECTS, Object, Owner, Reference};
use crate::interpret::{LAST_OBJECT, NEW_OBJECT};
use crate::program::{Program, Uses};
use crate::scalar::{ones, signed};

/// The most iterations that one pass of a vector loop is taken to do.
const MAX_STEP: u128 = 512;

/// A parameter with any of these is made to overlap no other.
pub(super) const OWN_OBJECT: PointerFlags = PointerFlags::NOALIAS
    .union(PointerFlags::BYVAL)
    .union(PointerFlags::DEAD_ON_RETURN)
    .union(PointerFlags::SRET);

impl Sampler {
    /// Lists trip counts on both sides of the edges of the replacement's loops, with long ones first.
    pub(super) fn choose_trip_counts(&mut self, replacement: Option<&Function>) {
        // A vector loop's step is a constant that it adds, divides or masks by, or compares with.
        let mut steps = Vec::new();
        for (function, node) in replacement
            .filter(|it| it.has_loop())
            .into_iter()
            .flat_map(|it| it.nodes.iter().map(move |node| (it, node)))
        {
            steps.extend(node.ty.is_vector().then_some(node.ty.lanes() as u32));
            if matches!(node.op, Op::Binary(BinaryOp::Add | BinaryOp::URem) | Op::Compare(_))
                && !function[node.operands[1]].ty.is_vector()
            {
                let constant = function.constant(node.operands[1]).and_then(|it| it.lane(0).bits());
                steps.extend(
                    constant
                        .filter(|it| (2..=MAX_STEP).contains(it) && it % 2 == 0)
                        .map(|it| it as u32),
                );
            }
        }
        steps.retain(|&it| u128::from(it) <= MAX_STEP);
        if steps.is_empty() {
            steps.extend([4, 8, 32]);
        }
        steps.sort_unstable();
        steps.dedup();
        self.trip_counts.clear();
        let longest = steps[steps.len() - 1];
        self.steps.clone_from(&steps);
        // Two passes of each vector loop and a remainder; then the edges of each, with short counts between.
        self.trip_counts.extend([
            2 * longest + longest / 2 + 3,
            longest + longest.div_ceil(4) + 1,
            1,
            0,
        ]);
        for (turn, step) in (0..).zip(steps.into_iter().rev()) {
            self.trip_counts.extend([
                step,
                step + 1,
                step - 1,
                2 * step,
                2 + turn % 3,
                2 * step + 1,
                2 * step - 1,
            ]);
        }
        // Other choices go by the round too, with even periods.
        if self.trip_counts.len().is_multiple_of(2) {
            self.trip_counts.push(3 * longest + 2);
        }
    }

    /// A bound of a loop. Most are the round's trip count; the others are starts, steps and bytes.
    pub(super) fn count(&mut self) -> u32 {
        if let Some((before, _)) = &mut self.round.long {
            *before = before.wrapping_sub(1);
            return if *before == usize::MAX { self.round.trip_count } else { 1 };
        }
        let bounds = self.roles.iter().filter(|role| role.is_count).count();
        match self.rng.u8(..if bounds > 1 { 8 } else { 40 }) {
            _ if self.round.is_cautious => self.rng.u32(..12),
            0 => 0,
            1 => 1,
            2 => self.rng.u32(..8),
            3 => self.round.trip_count << self.rng.u32(1..=3),
            _ => self.round.trip_count,
        }
    }

    pub(super) fn index(&mut self) -> i32 {
        match self.rng.u8(..8) {
            _ if self.round.is_cautious => self.rng.i32(..).rem_euclid(4),
            0 => 0,
            1 | 2 => 1,
            3 => self.rng.i32(-4..0),
            4 => self.rng.i32(0..64),
            _ => self.rng.i32(0..8),
        }
    }

    /// Gives each pointer of the arguments its object.
    pub(super) fn place_pointers(
        &mut self,
        source: Program<'_>,
        may_overlap: bool,
        input: &mut Input,
    ) {
        input.objects.clone_from(&self.globals);
        let is_open = |it: &Object| {
            let Owner::Global(name) = &it.owner else { return false };
            !source.interface.is_machine_code
                && source.function.global(name).is_some_and(|it| !it.is_constant && !it.is_internal)
        };
        // The pointers so far that others may overlap.
        let globals = input.objects.iter().enumerate().filter(|(_, it)| is_open(it));
        let mut shared: Vec<Reference> =
            globals.map(|(object, _)| Reference { object, offset: 0 }).collect();
        let has_range =
            self.roles.iter().filter(|it| it.is_compared).count() > 1 && source.uses(Uses::LOOPS);
        let is_long = self.round.long.is_some();
        // What is not modelled may have promised that nothing overlaps.
        let overlaps = !source.layout.uses.contains(Uses::LICENCE)
            && (may_overlap && !self.round.is_cautious || has_range)
            && (is_long || self.rng.u8(..8) < if has_range { 6 } else { 4 });

        for (index, param) in
            source.interface.params.iter().enumerate().filter(|(_, it)| it.ty.holds_pointers())
        {
            let (role, promises) = (self.roles[index], source.promises(index));
            let is_own = promises.pointer.intersects(OWN_OBJECT);
            let unit = i64::from(role.align.max(promises.align).max(1));
            let mut first: Option<Reference> = None;
            for position in param.span() {
                let is_full = input.objects.len() >= MAX_OBJECTS;
                let reference = match first {
                    // The lanes of a vector of pointers lie in one array, in any order.
                    Some(first) if overlaps || is_full => Reference {
                        offset: first.offset
                            + unit * self.rng.i64(..).rem_euclid(2 * param.ty.lanes() as i64),
                        ..first
                    },
                    Some(first) => Reference {
                        offset: first.offset + unit.max(16) * (position - param.start) as i64,
                        ..first
                    },
                    None if !is_own
                        && !shared.is_empty()
                        && (is_full
                            || overlaps
                                && if is_long {
                                    role.is_compared
                                } else {
                                    self.rng.u8(..4) > 0
                                }) =>
                    {
                        let other = shared[self.rng.usize(..shared.len())];
                        let lanes = if input.objects[other.object].is_global() {
                            self.rng.i64(0..2)
                        } else {
                            self.distance(role.is_compared && source.uses(Uses::LOOPS))
                        };
                        let bytes = self.own_offset().map_or(unit * lanes, |it| it / unit * unit);
                        Reference { offset: other.offset + bytes, ..other }
                    }
                    None => {
                        input.objects.push(Object::new(Owner::Param(index)));
                        Reference { object: input.objects.len() - 1, offset: 0 }
                    }
                };
                let is_null = (role.is_compared
                    || self.adds_nonnull
                    || promises.pointer.contains(PointerFlags::DEREFERENCEABLE_OR_NULL))
                    && may_overlap
                    && !self.round.is_cautious
                    && self.rng.u8(..12) == 0;
                let is_odd =
                    may_overlap && !self.round.is_cautious && promises.dereferenceable == 0;
                input.lanes[position] = match self.may_wrap && is_odd {
                    _ if is_null => Lane::Bits(0),
                    true if self.rng.u8(..8) == 0 => {
                        Lane::Bits(self.last_address(source.interface.pointer_bits, unit))
                    }
                    true if role.is_compared
                        && input.objects[reference.object].owner != Owner::Param(index)
                        && self.rng.bool() =>
                    {
                        input.setting.stranded = Some(index);
                        reference.lane()
                    }
                    _ => reference.lane(),
                };
                first.get_or_insert(reference);
            }
            shared.extend(first.filter(|_| !is_own));
        }
        let null_is_valid =
            source.function.attributes().flags.contains(FunctionFlags::NULL_POINTER_IS_VALID);
        if null_is_valid
            && may_overlap
            && !source.interface.is_machine_code
            && input.objects.len() > self.globals.len()
            && self.rng.u8(..4) == 0
        {
            let object = self.rng.usize(self.globals.len()..input.objects.len());
            input.objects[object].is_at_null = true;
        }
        self.overlapped = overlaps.then_some(shared);
    }

    /// An address of no object, from which a short step wraps as an unsigned number or as a signed one.
    fn last_address(&mut self, bits: u32, align: i64) -> u128 {
        let end = ones(bits - u32::from(self.rng.u8(..4) == 0));
        (end - u128::from(self.rng.u8(..16))) & !(align as u128 - 1)
    }

    /// A pointer that the source finds in memory.
    pub(super) fn loaded_pointer(&mut self, role: Role) -> Lane {
        // A list has to end.
        if (role.is_compared || self.adds_nonnull) && self.rng.u8(..6) == 0 {
            return Lane::Bits(0);
        }
        let Some(shared) = self
            .overlapped
            .as_ref()
            .filter(|_| !self.uses.contains(Uses::LOOPS) || self.rng.u8(..8) == 0)
        else {
            return NEW_OBJECT;
        };
        match self.rng.usize(..shared.len() + 2).checked_sub(2) {
            Some(index) => shared[index].lane(),
            None if self.rng.bool() => LAST_OBJECT,
            None => NEW_OBJECT,
        }
    }

    pub(super) fn note_offsets(&mut self, source: Program<'_>) {
        self.offsets.clear();
        let function = source.function;
        for node in function.nodes.iter().filter(|_| source.uses(Uses::POINTERS)) {
            self.offsets.extend(match &node.op {
                Op::Load(access) | Op::Store(access) => Some(access.offset.into()),
                Op::Const(constant) => constant.as_address().map(|(_, offset)| offset),
                &Op::Address { stride } => {
                    let (index, width) =
                        (node.operands[1], function[node.operands[1]].ty.lane_bits());
                    let count = function.constant(index).and_then(|it| it.lane(0).bits());
                    count.map(|it| (signed(it, width) as i64).wrapping_mul(stride.into()))
                }
                _ => None,
            });
        }
        self.offsets.retain(|it| (1..1 << 16).contains(&it.unsigned_abs()));
    }

    /// Now and then, a distance in bytes at which two of the source's constant accesses meet.
    fn own_offset(&mut self) -> Option<i64> {
        if self.offsets.is_empty() || self.round.long.is_some() || self.rng.u8(..3) > 0 {
            return None;
        }
        let [first, second] = [(); 2].map(|()| self.offsets[self.rng.usize(..self.offsets.len())]);
        Some([first, -first, first - second][self.rng.usize(..3)])
    }

    /// How many lanes one pointer lies past another: within a vector, or around a whole loop's reach.
    fn distance(&mut self, is_end: bool) -> i64 {
        let trips = i64::from(self.round.trip_count);
        let lanes = match self.rng.u8(..12) {
            _ if self.round.long.is_some() => return trips,
            0..=8 if is_end => return trips,
            0 | 1 => 0,
            2..=4 => 1,
            5..=7 => self.rng.i64(2..=4),
            8 | 9 => self.trip_counts[self.rng.usize(..self.trip_counts.len())].into(),
            10 => trips * self.rng.i64(1..=4) + self.rng.i64(-1..=1),
            _ => self.rng.i64(0..=trips.max(16)),
        };
        if self.rng.u8(..3) == 0 { -lanes } else { lanes }
    }
}
