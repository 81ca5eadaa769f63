//! One symbolic run of a function, which stands for all inputs.

use std::ops::Range;

use laneproof_ir::{
    Attributes, BinaryOp, CallAttributes, CastOp, Element, Flags, FloatOp, Lane, Node, Op,
    Predicate, TargetIntrinsic, Type, Value,
};

use super::conditions::Causes;
use super::freeze::Freezes;
use super::runs::Runs;
use super::terms::{Base, Kind, Slack, Sym, Terms};
use crate::float;
use crate::layout::{Program, restricts};
use crate::movement::{Lookup, Packing, pack_limits, packed_lane, pieces};
use crate::scalar::{Operation, Scalar, sign_bit};

/// A lane for all inputs: its value, which means nothing while its condition makes it poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SymLane {
    pub(super) value: Sym,
    pub(super) poison: Sym,
}

impl SymLane {
    /// What stands in for the operands that an operation does not have.
    const ABSENT: Self = Self::defined(Sym::NEVER);

    const fn defined(value: Sym) -> Self {
        Self { value, poison: Sym::NEVER }
    }

    const fn poison(width: u32) -> Self {
        Self { value: Sym::small(0, width), poison: Sym::ALWAYS }
    }
}

/// What a function gives out, as `Interface::outputs` orders it, and when it is undefined.
pub(super) struct Trace {
    pub(super) outputs: Vec<SymLane>,
    pub(super) undefined: Sym,
}

impl Default for Trace {
    fn default() -> Self {
        Self { outputs: Vec::new(), undefined: Sym::NEVER }
    }
}

/// Which side of a refinement a function is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Source,
    Target,
}

/// The state that the traces of one proof share.
#[derive(Default)]
pub(super) struct Workspace {
    pub(super) terms: Terms,
    pub(super) causes: Causes,
    pub(super) freezes: Freezes,
    /// For each parameter: how its lanes can vary, or `None` if they cannot even be poison.
    pub(super) inputs: Vec<Option<Slack>>,
    lanes: Vec<SymLane>,
}

impl Workspace {
    /// Traces a function, or gives `None` where terms cannot describe it exactly.
    pub(super) fn trace(
        &mut self,
        program: Program<'_>,
        side: Side,
        trace: &mut Trace,
    ) -> Option<()> {
        if self.lanes.len() < program.slots.size {
            self.lanes.resize(program.slots.size, SymLane::ABSENT);
        }
        trace.outputs.clear();
        trace.undefined = Sym::NEVER;
        let Self { terms, causes, freezes, inputs, lanes } = self;
        Tracer { program, side, terms, causes, freezes, inputs, lanes, trace }.run()
    }
}

struct Tracer<'a> {
    program: Program<'a>,
    side: Side,
    terms: &'a mut Terms,
    causes: &'a mut Causes,
    freezes: &'a mut Freezes,
    inputs: &'a [Option<Slack>],
    lanes: &'a mut [SymLane],
    trace: &'a mut Trace,
}

impl Tracer<'_> {
    fn run(&mut self) -> Option<()> {
        let program = self.program;
        for (value, node) in program.function.values() {
            match (&node.op, node.attributes.as_deref()) {
                (Op::Param(promises), _) => self.take_in(value, promises),
                (Op::Call(_), attributes) => {
                    for (index, &argument) in node.operands.iter().enumerate() {
                        self.give_out(argument, attributes.and_then(|it| it.operands.get(index)));
                    }
                }
                (_, Some(attributes)) => self.step_with_promises(value, node, attributes)?,
                (_, None) => self.step(value, node)?,
            }
            if self.terms.is_full() {
                return None;
            }
        }
        for &result in &program.function.results {
            self.give_out(result, Some(&program.function.result_attributes));
        }
        program
            .buffers()
            .for_each(|buffer| self.trace.outputs.extend_from_slice(&self.lanes[buffer]));
        Some(())
    }

    fn take_in(&mut self, param: Value, promises: &Attributes) {
        let input = self.program.interface.inputs[param.index()];
        let (start, width) = (self.program.slots.start(param), input.element().bits());
        let slack = self.inputs[param.index()];
        let sym =
            |position: usize, width, slack| Sym::new(Base::Input, position as u32, width, slack);
        if input.is_buffer() {
            let grains = self.program.interface.grains(input.lanes);
            for piece in pieces(
                Packing { lanes: input.lanes, width },
                grains,
                self.program.function.byte_order,
            ) {
                let byte = sym(input.start + piece.from_lane, width, Slack::Fixed);
                self.lanes[start + piece.to_lane] =
                    SymLane::defined(byte.run(piece.from_bit, piece.width, false));
            }
            return;
        }
        for (lane, position) in self.lanes[start..].iter_mut().zip(input.span()) {
            lane.value = sym(position, width, slack.unwrap_or(Slack::Fixed));
            lane.poison = if slack.is_some() { sym(position, 0, Slack::Fixed) } else { Sym::NEVER };
        }
        self.promise(param, promises);
    }

    fn give_out(&mut self, value: Value, promises: Option<&Attributes>) {
        let span = self.program.span(value);
        let Some(promises) = promises.filter(|it| restricts(it)) else {
            return self.trace.outputs.extend_from_slice(&self.lanes[span]);
        };
        for at in span {
            let lane =
                self.promised(self.lanes[at], promises, self.program.function[value].ty.element());
            self.trace.outputs.push(lane);
        }
    }

    /// Promises on operands hold for this use alone.
    fn step_with_promises(
        &mut self,
        value: Value,
        node: &Node,
        attributes: &CallAttributes,
    ) -> Option<()> {
        let mut saved = Vec::new();
        for (&operand, promises) in node.operands.iter().zip(&attributes.operands) {
            if restricts(promises) && self.program.function[operand].ty != Type::POINTER {
                let span = self.program.span(operand);
                saved.push((span.clone(), self.lanes[span].to_vec()));
                self.promise(operand, promises);
            }
        }
        self.step(value, node)?;
        saved.into_iter().rev().for_each(|(span, lanes)| self.lanes[span].copy_from_slice(&lanes));
        self.promise(value, &attributes.result);
        Some(())
    }

    fn promise(&mut self, value: Value, promises: &Attributes) {
        let ty = self.program.function[value].ty;
        if restricts(promises) && ty != Type::VOID {
            self.program.span(value).for_each(|at| {
                self.lanes[at] = self.promised(self.lanes[at], promises, ty.element())
            });
        }
    }

    fn promised(
        &mut self,
        SymLane { value, poison }: SymLane,
        promises: &Attributes,
        element: Element,
    ) -> SymLane {
        let outside =
            promises.range.as_deref().map_or(Sym::NEVER, |range| self.terms.outside(value, range));
        let excluded = self.terms.in_classes(value, promises.nofpclass, element);
        let poison = self.any([poison, outside, excluded]);
        if promises.noundef {
            let varies = if value.is_fixed() {
                Sym::NEVER
            } else {
                self.terms.intern(Kind::Varies, 0, &[value])
            };
            self.trace.undefined = self.any([self.trace.undefined, poison, varies]);
        }
        SymLane { value, poison }
    }

    #[inline]
    fn any<const N: usize>(&mut self, conditions: [Sym; N]) -> Sym {
        conditions.into_iter().fold(Sym::NEVER, |all, condition| self.terms.either(all, condition))
    }

    #[inline]
    fn step(&mut self, value: Value, node: &Node) -> Option<()> {
        let program = self.program;
        let (out, width) = (program.span(value), node.ty.lane_bits());
        let operand = |index: usize| program.span(node.operands[index]);
        let operand_type = |index: usize| program.function[node.operands[index]].ty;
        match &node.op {
            Op::Const(constant) => match constant.stored_lanes() {
                &[lane] => {
                    let lane = self.constant(lane, width);
                    self.lanes[out].fill(lane);
                }
                lanes => out
                    .zip(lanes)
                    .for_each(|(at, &lane)| self.lanes[at] = self.constant(lane, width)),
            },
            Op::Shuffle(mask) => {
                let unchosen = self.constant(
                    if program.interface.undef_mask_lanes { Lane::Undef } else { Lane::Poison },
                    width,
                );
                let (first, second) = (operand(0), operand(1).start);
                for (at, pick) in out.zip(mask.picks()) {
                    self.lanes[at] = pick.index().map_or(unchosen, |index| {
                        self.lanes[if index < first.len() {
                            first.start + index
                        } else {
                            second + index - first.len()
                        }]
                    });
                }
            }
            Op::Insert => {
                let index = self.lane_index(node.operands[2], out.len())?;
                self.insert(operand(0), self.lanes[operand(1).start], index, out);
            }
            Op::Extract => {
                let vector = operand(0);
                let index = self.lane_index(node.operands[1], vector.len())?;
                let past_end = SymLane::defined(Sym::small(0, width));
                self.lanes[out.start] =
                    self.look_up(index, vector.len(), |entry| vector.start + entry, past_end);
            }
            Op::Bitcast => self.regroup(operand(0), operand_type(0).lane_bits(), out, width),
            Op::Reduce(op) => {
                let values: Vec<Sym> =
                    self.lanes[operand(0)].iter().map(|lane| lane.value).collect();
                let poison = operand(0)
                    .fold(Sym::NEVER, |all, at| self.terms.either(all, self.lanes[at].poison));
                self.lanes[out.start] =
                    SymLane { value: self.terms.associative(*op, &values), poison };
            }
            Op::Target(intrinsic) => self.intrinsic(node, intrinsic, out),
            Op::Load(access) => {
                let grains = program.memory(node.operands[0], *access, node.ty)?;
                // Spare bits must be those of a store of such a type, or this buffer's own.
                let is_padding = |lane: &SymLane| {
                    matches!(lane.value.base(), Base::Undef | Base::Input)
                        && lane.poison == Sym::NEVER
                };
                self.lanes[program.spare(grains.clone(), node.ty)]
                    .iter()
                    .all(is_padding)
                    .then_some(())?;
                self.regroup(grains, program.interface.grain, out, width);
            }
            Op::Store(access) => {
                let (grains, grain) = (
                    program.memory(node.operands[1], *access, operand_type(0))?,
                    program.interface.grain,
                );
                self.lanes[program.spare(grains.clone(), operand_type(0))]
                    .fill(SymLane::defined(Sym::undef(grain)));
                self.regroup(operand(0), operand_type(0).lane_bits(), grains, grain);
            }
            _ => self.lane_wise(node, out)?,
        }
        Some(())
    }

    #[inline]
    fn constant(&mut self, lane: Lane, width: u32) -> SymLane {
        match lane {
            Lane::Bits(bits) => SymLane::defined(self.terms.constant(bits, width)),
            Lane::Undef => SymLane::defined(Sym::undef(width)),
            Lane::Poison => SymLane::poison(width),
        }
    }

    fn lane_wise(&mut self, node: &Node, out: Range<usize>) -> Option<()> {
        let first = self.program.function[node.operands[0]].ty;
        let starts =
            [0, 1, 2].map(|index| node.operands.get(index).map(|&it| self.program.slots.start(it)));
        let has_one_condition = first.lanes() < out.len();
        // One undef condition would tie the lanes together, which terms cannot say.
        if has_one_condition && !self.lanes[starts[0]?].value.is_fixed() {
            return None;
        }
        let scalar = Scalar::of(node, first.lane_bits());
        for (lane, at) in out.enumerate() {
            let operand = |index: usize, lane: usize| {
                starts[index].map_or(SymLane::ABSENT, |start| self.lanes[start + lane])
            };
            let operands = [
                operand(0, if has_one_condition { 0 } else { lane }),
                operand(1, lane),
                operand(2, lane),
            ];
            self.lanes[at] = match (scalar, &node.op, self.side) {
                (Some(op), _, _) => self.arithmetic(op, operands),
                (_, Op::Select, _) => self.select(operands, node.flags, node.ty.element()),
                (_, &Op::Float(op), _) => self.float(op, node, first.element(), operands),
                (_, Op::Freeze, Side::Source) => {
                    SymLane::defined(self.freezes.in_source(self.terms, self.causes, operands[0]))
                }
                (_, Op::Freeze, Side::Target) => {
                    SymLane::defined(self.freezes.in_target(self.terms, operands[0]))
                }
                _ => return None,
            };
        }
        Some(())
    }

    fn arithmetic(&mut self, op: Scalar, [a, b, c]: [SymLane; 3]) -> SymLane {
        let mut poison = self.any([a.poison, b.poison, c.poison]);
        if op.divides() {
            let traps = self.terms.traps(op, a.value, a.poison, b.value);
            self.trace.undefined = self.any([self.trace.undefined, b.poison, traps]);
            // Saying so in the lane too lets it be enumerated without the other lanes' divisors.
            poison = self.terms.either(poison, traps);
        }
        if poison != Sym::ALWAYS && (op.is_partial() || !op.flags.is_empty()) {
            let own = self.terms.poisons(op, a.value, b.value);
            poison = self.terms.either(poison, own);
        }
        if poison == Sym::ALWAYS {
            return SymLane::poison(op.result_width());
        }
        SymLane { value: self.terms.apply(op, [a.value, b.value, c.value]), poison }
    }

    fn select(
        &mut self,
        [condition, if_true, if_false]: [SymLane; 3],
        flags: Flags,
        element: Element,
    ) -> SymLane {
        // The value of an arm that is always poison does not matter.
        let value = match (if_true.poison, if_false.poison) {
            (Sym::ALWAYS, _) => if_false.value,
            (_, Sym::ALWAYS) => if_true.value,
            _ => self.terms.select(condition.value, if_true.value, if_false.value),
        };
        let chosen = self.terms.select(condition.value, if_true.poison, if_false.poison);
        let mut poison = self.terms.either(condition.poison, chosen);
        if !flags.is_empty() {
            let excluded = self.terms.in_classes(value, float::forbidden_by(flags), element);
            let relaxed = self.terms.relaxed(value, flags.intersection(Flags::NSZ));
            poison = self.any([poison, excluded, relaxed]);
        }
        SymLane { value, poison }
    }

    fn float(
        &mut self,
        op: FloatOp,
        node: &Node,
        from: Element,
        [a, b, c]: [SymLane; 3],
    ) -> SymLane {
        use FloatOp::*;
        let to = node.ty.element();
        // Subtracting a constant is adding its opposite.
        let (op, mut values) = match self.terms.value(b.value) {
            Some(bits) if op == Sub => (
                Add,
                [a.value, self.terms.constant(bits ^ sign_bit(to.bits()), to.bits()), c.value],
            ),
            _ => (op, [a.value, b.value, c.value]),
        };
        if matches!(
            op,
            Add | Mul
                | Fma
                | MulAdd
                | Oeq
                | One
                | Ueq
                | Une
                | Ord
                | Uno
                | Minimum
                | Maximum
                | MinNum
                | MaxNum
        ) {
            values[..2].sort_unstable();
        }
        let value = self.terms.intern(Kind::Float(op, from, to), to.bits(), &values[..op.arity()]);
        let out_of_range = if float::is_partial(op) {
            self.terms.intern(Kind::Relaxed(Flags::empty()), 0, &[value])
        } else {
            Sym::NEVER
        };
        let relaxed = self.terms.relaxed(value, node.flags);
        SymLane { value, poison: self.any([a.poison, b.poison, c.poison, out_of_range, relaxed]) }
    }

    /// The index of an insert or extract, poison where it is past the end.
    fn lane_index(&mut self, index: Value, length: usize) -> Option<SymLane> {
        let SymLane { value, poison } = self.lanes[self.program.slots.start(index)];
        let past_end = if self.program.is_literal_undef(index) {
            Sym::ALWAYS
        } else {
            self.terms.reaches(value, length as u32)
        };
        match self.terms.either(poison, past_end) {
            Sym::ALWAYS => Some(SymLane::poison(value.width())),
            poison => value.is_fixed().then_some(SymLane { value, poison }),
        }
    }

    fn insert(
        &mut self,
        vector: Range<usize>,
        element: SymLane,
        index: SymLane,
        out: Range<usize>,
    ) {
        self.lanes.copy_within(vector, out.start);
        if let (Some(lane), Sym::NEVER) = (self.terms.value(index.value), index.poison) {
            self.lanes[out.start + lane as usize] = element;
            return;
        }
        let greatest = self.terms.known(index.value).max();
        for (lane, at) in out.enumerate() {
            let value = match lane as u128 <= greatest {
                true => self.terms.compare(
                    Predicate::Eq,
                    index.value,
                    Sym::small(lane as u32, index.value.width()),
                ),
                false => Sym::small(0, 1),
            };
            self.lanes[at] = self.select(
                [SymLane { value, ..index }, element, self.lanes[at]],
                Flags::empty(),
                Element::Void,
            );
        }
    }

    /// The entry that `selector` picks from a table whose entries `place` locates.
    fn look_up(
        &mut self,
        selector: SymLane,
        entries: usize,
        place: impl Fn(usize) -> usize,
        past_end: SymLane,
    ) -> SymLane {
        let picked = match self.terms.value(selector.value) {
            Some(entry) if entry < entries as u128 => self.lanes[place(entry as usize)],
            Some(_) => past_end,
            None => {
                let (values, poisons): (Vec<_>, Vec<_>) = (0..entries)
                    .map(|entry| self.lanes[place(entry)])
                    .map(|it| (it.value, it.poison))
                    .unzip();
                let value = self.terms.pick(selector.value, &values, past_end.value);
                SymLane {
                    value,
                    poison: self.terms.pick(selector.value, &poisons, past_end.poison),
                }
            }
        };
        SymLane { poison: self.terms.either(selector.poison, picked.poison), ..picked }
    }

    fn intrinsic(&mut self, node: &Node, intrinsic: &TargetIntrinsic, out: Range<usize>) {
        let (slots, width) = (self.program.slots, node.ty.lane_bits());
        let place = |(operand, lane): (usize, usize)| slots.start(node.operands[operand]) + lane;
        let lookup = Lookup::of(intrinsic);
        for (lane, at) in out.enumerate() {
            self.lanes[at] = if let Some(lookup) = lookup {
                let index = self.lanes[place((lookup.index_operand, lane))];
                let shifted = self.with_constant(BinaryOp::LShr, index, lookup.shift.into());
                let selector = self.with_constant(BinaryOp::And, shifted, lookup.mask);
                let zero = SymLane::defined(Sym::small(0, width));
                let past_end = lookup
                    .fallback_operand
                    .map_or(zero, |operand| self.lanes[place((operand, lane))]);
                self.look_up(
                    selector,
                    lookup.entries,
                    |entry| place(lookup.entry(lane, entry)),
                    past_end,
                )
            } else {
                let (least, greatest) = pack_limits(intrinsic);
                let wide = self.with_constant(
                    BinaryOp::SMax,
                    self.lanes[place(packed_lane(intrinsic, lane))],
                    least,
                );
                let wide = self.with_constant(BinaryOp::SMin, wide, greatest);
                let truncate = Scalar::new(Operation::Cast(CastOp::Trunc), 2 * width, width);
                self.arithmetic(truncate, [wide, SymLane::ABSENT, SymLane::ABSENT])
            };
        }
    }

    fn with_constant(&mut self, op: BinaryOp, lane: SymLane, constant: u128) -> SymLane {
        let constant = self.terms.constant(constant, lane.value.width());
        SymLane { value: self.terms.apply_binary(op, lane.value, constant), ..lane }
    }

    fn regroup(&mut self, from: Range<usize>, from_width: u32, to: Range<usize>, to_width: u32) {
        if from_width == to_width && from.len() == to.len() {
            return self.lanes.copy_within(from, to.start);
        }
        let old = Packing { lanes: from.len(), width: from_width };
        let new = Packing { lanes: to.len(), width: to_width };
        let (mut runs, mut poison) = (Runs::default(), Sym::NEVER);
        for piece in pieces(old, new, self.program.function.byte_order) {
            let part = self.lanes[from.start + piece.from_lane];
            self.lanes[to.start + piece.to_lane] = if piece.width == to_width {
                SymLane { value: self.terms.slice(part.value, piece.from_bit, to_width), ..part }
            } else {
                runs.push_slice(self.terms, part.value, piece.from_bit, piece.width);
                poison = self.terms.either(poison, part.poison);
                if piece.to_bit + piece.width < to_width {
                    continue;
                }
                SymLane {
                    value: runs.finish(self.terms),
                    poison: std::mem::replace(&mut poison, Sym::NEVER),
                }
            };
        }
    }
}
