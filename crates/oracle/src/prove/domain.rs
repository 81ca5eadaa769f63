//! The symbolic domain: what the walker's questions mean for terms.

use laneproof_ir::{Attributes, BinaryOp, Element, Flags, Lane, Predicate};

use super::runs::Runs;
use super::terms::{BEYOND_TERMS, Base, Kind, Sym, SymLane};
use super::trace::{Side, Tracer, Workspace};
use crate::environment::{Environment, REWRITE_FLAGS};
use crate::float::{self, Allowed, FloatScalar};
use crate::movement::{Packing, pieces};
use crate::program::{Stride, Transfer};
use crate::scalar::{Operation, Scalar, sign_bit};
use crate::walk::{Activation, Domain, Step, Trap};

impl Tracer<'_> {
    /// An operand, with plain undef settled if the source is to do that.
    #[inline]
    fn operand(&mut self, lane: &SymLane) -> SymLane {
        if lane.value.base() != Base::Undef {
            return *lane;
        }
        self.trace.uses_undef = true;
        match self.side {
            Side::Source(Some(bits)) => {
                SymLane { value: self.space.terms.constant(bits, lane.value.width()), ..*lane }
            }
            _ => *lane,
        }
    }

    /// The value of a float operation, as a constant if it has just one.
    fn float_value(&mut self, mut op: FloatScalar, mut values: [Sym; 3]) -> Sym {
        let (terms, width) = (&mut self.space.terms, op.to.bits());
        op.flags &= REWRITE_FLAGS | Flags::NSZ;
        if let [Some(a), Some(b), Some(c)] = values.map(|it| terms.value(it))
            && op.flags.is_empty()
            && !op.flushes()
            && let Allowed::Bits(bits) = op.outcome([a, b, c])
        {
            return terms.constant(bits, width);
        }
        // Subtracting a constant is adding its opposite.
        if let (float::FloatKind::Plain(laneproof_ir::FloatOp::Sub), Some(bits)) =
            (op.kind, terms.value(values[1]))
        {
            (op.kind, values[1]) = (
                float::FloatKind::Plain(laneproof_ir::FloatOp::Add),
                terms.constant(bits ^ sign_bit(width), width),
            );
        }
        if op.commutes() {
            values[..2].sort_unstable();
        }
        let value = terms.intern(Kind::Float(op), width, &values[..op.arity()]);
        if op.is_deterministic() { value } else { self.own_copy(value) }
    }

    /// Each copy of an operation chooses for itself. The replacement's choices are arbitrary, and the source makes
    /// the same in turn.
    fn own_copy(&mut self, value: Sym) -> Sym {
        let is_replacement = self.is_replacement();
        let [in_source, in_replacement] = self.space.copies.entry(value).or_default();
        let copy = if is_replacement {
            *in_replacement
        } else {
            (*in_source).min(in_replacement.saturating_sub(1))
        };
        *(if is_replacement { in_replacement } else { in_source }) += 1;
        match copy {
            0 => value,
            _ => self.space.terms.intern(Kind::Copy, value.width(), &[value, Sym::small(copy, 32)]),
        }
    }
}

impl Domain for Tracer<'_> {
    type Lane = SymLane;

    #[inline]
    fn constant(&mut self, lane: Lane, width: u32) -> SymLane {
        match lane {
            Lane::Bits(bits) => SymLane::defined(self.space.terms.constant(bits, width)),
            Lane::Undef => SymLane::defined(Sym::undef(width)),
            Lane::Poison => SymLane::poison(width),
        }
    }

    #[inline]
    fn known(&self, lane: &SymLane) -> Option<u128> {
        self.space.terms.value(lane.value).filter(|_| lane.poison == Sym::NEVER)
    }

    fn takes_worst_reading(&self) -> bool {
        true
    }

    /// One undef would tie several lanes together, which terms cannot say.
    fn used(&mut self, lane: SymLane, _: u32) -> Step<SymLane> {
        Some(self.operand(&lane)).filter(|it| it.value.is_fixed()).ok_or(BEYOND_TERMS)
    }

    #[inline]
    fn integer(&mut self, op: Scalar, operands: [&SymLane; 3], _: bool) -> Step<SymLane> {
        let [a, b, c] = operands.map(|it| self.operand(it));
        let mut poison = self.any([a.poison, b.poison, c.poison]);
        if op.divides() {
            let traps = self.space.terms.traps(op, a.value, a.poison, b.value);
            self.trace.undefined = self.any([self.trace.undefined, b.poison, traps]);
            // Saying so in the lane too lets it be enumerated without the other lanes' divisors.
            poison = self.any([poison, traps]);
        }
        if poison != Sym::ALWAYS && (op.is_partial() || !op.flags.is_empty()) {
            let own = self.space.terms.poisons(op, a.value, b.value);
            poison = self.any([poison, own]);
        }
        if poison == Sym::ALWAYS {
            return Ok(SymLane::poison(op.result_width()));
        } else if self.space.terms.is_full() {
            return Err(BEYOND_TERMS);
        }
        let value = self.space.terms.apply(op, [a.value, b.value, c.value]);
        Ok(SymLane { value: self.assumed(value), poison })
    }

    fn float(&mut self, op: FloatScalar, operands: [&SymLane; 3], _: bool) -> SymLane {
        let [a, b, c] = operands.map(|it| self.operand(it));
        let value = self.float_value(op, [a.value, b.value, c.value]);
        let poison_flags = op.flags & (Flags::NNAN | Flags::NINF | Flags::NNEG);
        // Causes name the operation and not its value, which a constant may share with others.
        let mut own = Sym::NEVER;
        if !poison_flags.is_empty() || op.is_partial() && !value.is_constant() {
            let (terms, bare) =
                (&mut self.space.terms, FloatScalar { flags: Flags::empty(), ..op });
            let [first, second] = if op.commutes() {
                [a.value.min(b.value), a.value.max(b.value)]
            } else {
                [a.value, b.value]
            };
            let operation =
                terms.intern(Kind::Float(bare), op.to.bits(), &[first, second, c.value]);
            let out_of_range = if op.is_partial() {
                terms.intern(Kind::Relaxed(Flags::empty()), 0, &[operation])
            } else {
                Sym::NEVER
            };
            let broken = terms.relaxed(operation, poison_flags);
            own = self.any([out_of_range, broken]);
        }
        SymLane {
            value: self.assumed(value),
            poison: self.any([a.poison, b.poison, c.poison, own]),
        }
    }

    fn reduce(&mut self, op: BinaryOp, _: u32, lanes: &[SymLane]) -> Step<SymLane> {
        let values: Vec<Sym> = lanes.iter().map(|lane| lane.value).collect();
        let poison = lanes.iter().fold(Sym::NEVER, |all, lane| self.any([all, lane.poison]));
        let value = self.space.terms.associative(op, &values);
        Ok(SymLane { value: self.assumed(value), poison })
    }

    fn freeze(&mut self, lane: SymLane, _: u32) -> SymLane {
        let Workspace { terms, causes, freezes, .. } = self.space;
        SymLane::defined(match self.side {
            Side::Source(_) => freezes.in_source(terms, causes, lane),
            Side::Replacement => freezes.in_replacement(terms, lane),
        })
    }

    fn select(
        &mut self,
        [condition, if_true, if_false]: [&SymLane; 3],
        flags: Flags,
        element: Element,
    ) -> SymLane {
        let condition = self.operand(condition);
        let (bit, terms) = (self.assumed(condition.value), &mut self.space.terms);
        // The value of an arm that is always poison does not matter.
        let mut value = match (if_true.poison, if_false.poison) {
            (Sym::ALWAYS, _) => if_false.value,
            (_, Sym::ALWAYS) => if_true.value,
            _ => terms.select(bit, if_true.value, if_false.value),
        };
        let chosen = terms.select(bit, if_true.poison, if_false.poison);
        let mut poison = terms.either(condition.poison, chosen);
        if !flags.is_empty() {
            let excluded = terms.in_classes(value, float::forbidden_by(flags), element);
            poison = terms.either(poison, excluded);
        }
        if flags.contains(Flags::NSZ) {
            // A copy of a sign onto the value itself, which may flip a zero.
            let floats = Environment::default();
            let op = FloatScalar::new(
                float::FloatKind::Plain(laneproof_ir::FloatOp::CopySign),
                [element; 2],
                Flags::NSZ,
                floats,
            );
            value = terms.intern(Kind::Float(op), element.bits(), &[value]);
            value = self.own_copy(value);
        }
        SymLane { value, poison }
    }

    fn promised(
        &mut self,
        SymLane { value, poison }: SymLane,
        promises: &Attributes,
        element: Element,
    ) -> Step<SymLane> {
        if promises.intervals.is_some() && self.is_replacement() {
            return Err(BEYOND_TERMS);
        }
        let terms = &mut self.space.terms;
        let outside =
            promises.range.as_deref().map_or(Sym::NEVER, |range| terms.outside(value, range));
        let excluded = terms.in_classes(value, promises.nofpclass, element);
        let broken = if element == Element::Pointer {
            self.promised_pointer(value, promises)?
        } else {
            Sym::NEVER
        };
        let poison = self.any([poison, outside, excluded, broken]);
        if promises.noundef || promises.dereferenceable > 0 {
            let varies = if value.is_fixed() {
                Sym::NEVER
            } else {
                self.space.terms.intern(Kind::Varies, 0, &[value])
            };
            self.trace.undefined = self.any([self.trace.undefined, poison, varies]);
        }
        Ok(SymLane { value, poison })
    }

    fn lane_index(
        &mut self,
        SymLane { value, poison }: SymLane,
        _: u32,
        length: usize,
    ) -> Step<SymLane> {
        let past_end = self.space.terms.reaches(value, length as u32);
        match self.any([poison, past_end]) {
            Sym::ALWAYS => Ok(SymLane::poison(value.width())),
            poison => value.is_fixed().then_some(SymLane { value, poison }).ok_or(BEYOND_TERMS),
        }
    }

    fn insert(&mut self, vector: &mut [SymLane], element: SymLane, index: SymLane, _: u32) {
        let greatest = self.space.terms.known(index.value).max();
        for (lane, old) in vector.iter_mut().enumerate() {
            let value = match lane as u128 <= greatest {
                true => self.space.terms.compare(
                    Predicate::Eq,
                    index.value,
                    Sym::small(lane as u32, index.value.width()),
                ),
                false => Sym::small(0, 1),
            };
            *old = self.select(
                [&SymLane { value, ..index }, &element, old],
                Flags::empty(),
                Element::Void,
            );
        }
    }

    #[inline]
    fn look_up(
        &mut self,
        selector: SymLane,
        entries: usize,
        entry: impl Fn(usize) -> SymLane,
        past_end: SymLane,
        _: u32,
    ) -> SymLane {
        let terms = &mut self.space.terms;
        let picked = match terms.value(selector.value) {
            Some(index) if index < entries as u128 => entry(index as usize),
            Some(_) => past_end,
            None => {
                let (values, poisons): (Vec<_>, Vec<_>) =
                    (0..entries).map(entry).map(|it| (it.value, it.poison)).unzip();
                let value = terms.pick(selector.value, &values, past_end.value);
                SymLane { value, poison: terms.pick(selector.value, &poisons, past_end.poison) }
            }
        };
        SymLane { poison: terms.either(selector.poison, picked.poison), ..picked }
    }

    fn regroup(&mut self, from: &[SymLane], from_width: u32, to: &mut [SymLane], to_width: u32) {
        if from_width == to_width && from.len() == to.len() {
            return to.copy_from_slice(from);
        }
        let (old, new) = (
            Packing { lanes: from.len(), width: from_width },
            Packing { lanes: to.len(), width: to_width },
        );
        let (terms, mut runs, mut poison) = (&mut self.space.terms, Runs::default(), Sym::NEVER);
        for piece in pieces(old, new, self.program.function.byte_order) {
            let part = from[piece.from_lane];
            to[piece.to_lane] = if piece.width == to_width {
                SymLane { value: terms.slice(part.value, piece.from_bit, to_width), ..part }
            } else {
                runs.push_slice(terms, part.value, piece.from_bit, piece.width);
                poison = terms.either(poison, part.poison);
                if piece.to_bit + piece.width < to_width {
                    continue;
                }
                SymLane {
                    value: runs.finish(terms),
                    poison: std::mem::replace(&mut poison, Sym::NEVER),
                }
            };
        }
    }

    fn decide(&mut self, condition: SymLane) -> Step<bool> {
        self.forbid(condition.poison);
        let bit = self.assumed(condition.value);
        let value = self.space.terms.value(bit);
        self.space.fork = (value.is_none() && bit.is_fixed()).then_some(bit);
        value.map(|it| it == 1).ok_or(BEYOND_TERMS)
    }

    fn decide_by_value(&mut self, condition: SymLane) -> Step<bool> {
        match condition.poison {
            Sym::ALWAYS => Err(Trap::Branch.into()),
            _ => self.decide(SymLane::defined(condition.value)),
        }
    }

    fn assume(&mut self, condition: SymLane) -> Step {
        let bit =
            Some(self.assumed(condition.value)).filter(|it| it.is_fixed()).ok_or(BEYOND_TERMS)?;
        let fails = self.space.terms.select(bit, Sym::NEVER, Sym::ALWAYS);
        self.forbid(condition.poison);
        self.forbid(fails);
        Ok(())
    }

    fn size(&mut self, lane: SymLane) -> Step<u128> {
        self.known(&lane).ok_or(BEYOND_TERMS)
    }

    fn require_same(&mut self, result: SymLane, argument: SymLane) -> Step {
        if result == argument { Ok(()) } else { Err(BEYOND_TERMS) }
    }

    fn global(&mut self, name: &str, offset: i64) -> Step<SymLane> {
        self.global_address(name, offset).map(SymLane::defined)
    }

    fn address(&mut self, pointer: SymLane, index: SymLane, stride: Stride) -> Step<SymLane> {
        let (value, wraps) = self.step_from(pointer.value, index.value, stride)?;
        Ok(SymLane { value, poison: self.any([pointer.poison, index.poison, wraps]) })
    }

    fn cast_pointer(&mut self, _: SymLane) -> Step<SymLane> {
        Err(BEYOND_TERMS)
    }

    fn compare_pointers(
        &mut self,
        predicate: Predicate,
        flags: Flags,
        [a, b]: [SymLane; 2],
    ) -> Step<SymLane> {
        let op = Scalar::new(Operation::Compare(predicate), self.program.interface.pointer_bits, 1);
        self.integer(op.with_flags(flags), [&a, &b, &SymLane::default()], false)
    }

    /// That a source is undefined for more inputs than its trace says takes nothing from a proof.
    fn enter(&mut self, activation: Activation) -> Step {
        if self.is_replacement() && !activation.is_outermost { Err(BEYOND_TERMS) } else { Ok(()) }
    }

    fn bind(&mut self, pointer: SymLane, _: usize, promises: &Attributes) -> SymLane {
        let ranges = promises
            .initializes
            .iter()
            .flat_map(|it| &it.0)
            .filter(|_| self.side == Side::Replacement);
        self.space.memory.pending.extend(ranges.map(|it| (pointer.value, it.clone())));
        pointer
    }

    fn leave(&mut self, _: &[SymLane]) -> Step {
        if self.space.memory.pending.is_empty() { Ok(()) } else { Err(BEYOND_TERMS) }
    }

    fn allocate(&mut self, bytes: u128, align: u32) -> Step<SymLane> {
        self.new_local(bytes, align, None).map(SymLane::defined)
    }

    fn allocations(&self) -> usize {
        self.space.memory.allocations()
    }

    fn release(&mut self, kept: usize) {
        self.space.memory.release(kept);
    }

    fn set_alive(&mut self, pointer: SymLane, is_alive: bool) -> Step {
        self.space.memory.set_alive(pointer.value, is_alive)
    }

    fn load(&mut self, transfer: Transfer<SymLane>, grains: &mut [SymLane]) -> Step {
        self.read(transfer, grains)
    }

    fn store(&mut self, transfer: Transfer<SymLane>, grains: &[SymLane]) -> Step {
        self.write(transfer, grains)
    }

    fn badly_padded(&mut self, spare: &[SymLane], _: SymLane, _: u32) -> Step<Option<SymLane>> {
        // Spare bits must be those of a store of such a type, or the caller's own.
        let is_given =
            |it: Sym| it.base() == Base::Input && it.id() >= self.program.interface.param_lanes;
        let is_padding = |lane: &SymLane| {
            lane.value.base() == Base::Undef && lane.poison == Sym::NEVER || is_given(lane.value)
        };
        spare.iter().all(is_padding).then_some(None).ok_or(BEYOND_TERMS)
    }

    fn require_apart(&mut self, pointers: [SymLane; 2], bytes: usize) -> Step {
        // That a source is undefined for more inputs than its trace says takes nothing from a proof.
        let is_sure =
            !self.is_replacement() || self.are_apart(pointers.map(|it| it.value), bytes)?;
        if is_sure { Ok(()) } else { Err(BEYOND_TERMS) }
    }
}
