//! One symbolic run of a function, which stands for all inputs.

mod lane_wise;
mod moves;

use laneproof_ir::{Attributes, CallAttributes, Element, Lane, Node, Op, Type, Value};

use super::conditions::Causes;
use super::freeze::Freezes;
use super::terms::{Base, Kind, Slack, Sym, Terms};
use crate::layout::{Program, restricts};
use crate::movement::{Packing, pieces};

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
    /// Whether an operation other than freeze had plain undef as an operand.
    pub(super) uses_undef: bool,
}

impl Default for Trace {
    fn default() -> Self {
        Self { outputs: Vec::new(), undefined: Sym::NEVER, uses_undef: false }
    }
}

/// Which side of a refinement a function is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// The source may settle the undef operands of its operations: to these bits, if there are any.
    Source(Option<u128>),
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
        (trace.undefined, trace.uses_undef) = (Sym::NEVER, false);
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
}
