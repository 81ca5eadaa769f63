//! The one walk over a function: blocks, calls, and which operand lane goes where.
//!
//! A walk follows one path. What a lane is, and what memory holds, is its [`Domain`]'s business: the
//! interpreter has concrete lanes, and the prover symbolic ones.

mod calls;
mod domain;
mod fixed_point;
mod lane_wise;
mod memory;
mod moves;
mod node;
mod predicated;
mod promises;
mod record;

use std::ops::Range;

use laneproof_ir::{
    Attributes, BlockId, Callee, Exit, Function, Lane, Node, Op, Predicate, Type, Value,
};

pub(crate) use self::domain::{Activation, Domain, Step, Stop, Trap};
pub(crate) use self::promises::Contract;
pub(crate) use self::record::{Event, Place, Record};
use crate::intrinsics::Evaluator;
use crate::program::{Entry, Instruction, Interface, Program, Slots, Uses};
use crate::scalar::{Operation, Scalar};

/// The lanes of all values. It is kept from walk to walk.
#[derive(Default)]
pub(crate) struct Storage<L> {
    pub(crate) lanes: Vec<L>,
    /// Lanes on their way: into phis, or to and from memory.
    passing: Vec<L>,
}

/// One open call.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) function: &'a Function,
    slots: &'a Slots,
    /// Where its values' lanes start.
    base: usize,
    pub(crate) block: BlockId,
    /// The next node, and the end of the block.
    pub(crate) next: usize,
    end: usize,
    /// The allocations that were made before it.
    allocations: usize,
    /// How many activations end when it returns.
    activations: u8,
}

impl<'a> Frame<'a> {
    /// The node that runs next, unless the exit of the block does.
    pub(crate) fn upcoming(&self) -> Option<Value> {
        (self.next < self.end).then(|| Value::at(self.next))
    }

    /// How to evaluate the call that it has just come to, if that is of a target's intrinsic.
    pub(crate) fn evaluator(&self) -> Option<&'a Evaluator> {
        self.slots.evaluator(Value::at(self.next - 1))
    }

    /// The lanes that it and its callers hold.
    pub(crate) fn height(&self) -> usize {
        self.base + self.slots.size
    }

    #[inline]
    fn start(&self, value: Value) -> usize {
        self.base + self.slots.start(value)
    }

    #[inline]
    fn span(&self, value: Value) -> Range<usize> {
        let start = self.start(value);
        start..start + self.function[value].ty.lanes()
    }
}

/// Where a walk has come to a halt.
pub(crate) enum Pause<'a> {
    /// The outermost function is at its `ret`.
    Returned,
    /// It calls this function, which the module does not define.
    Call(&'a str, &'a Node),
}

pub(crate) struct Walker<'a, D: Domain> {
    program: Program<'a>,
    interface: &'a Interface,
    lanes: &'a mut Vec<D::Lane>,
    passing: &'a mut Vec<D::Lane>,
    pub(crate) frame: Frame<'a>,
    pub(crate) callers: Vec<Frame<'a>>,
    /// The lanes computed and the bytes copied so far, and the most that there may be.
    pub(crate) steps: usize,
    limit: usize,
    /// Whether it has gone on past that limit.
    is_in_overtime: bool,
}

impl<'a, D: Domain> Walker<'a, D> {
    /// Enters `program`. `argument` sets the lanes of each parameter.
    #[inline]
    pub(crate) fn start(
        program: Program<'a>,
        storage: &'a mut Storage<D::Lane>,
        limit: usize,
        domain: &mut D,
        mut argument: impl FnMut(&mut D, usize, &mut [D::Lane]),
    ) -> Step<Self> {
        let (function, slots, interface) =
            (program.function, &program.layout.slots, program.interface);
        let Storage { lanes, passing } = storage;
        if !function.blocks.is_empty() {
            // What a block that is not run leaves behind must not depend on an earlier walk.
            lanes.clear();
        }
        if lanes.len() < slots.size {
            lanes.resize(slots.size, D::Lane::default());
        }
        // The parameters' lanes come first, in order.
        for (index, param) in interface.params.iter().enumerate() {
            argument(domain, index, &mut lanes[param.span()]);
        }
        let frame = Frame {
            function,
            slots,
            base: 0,
            block: BlockId(0),
            next: 0,
            end: 0,
            allocations: 0,
            activations: 0,
        };
        let mut walker = Self {
            program,
            interface,
            lanes,
            passing,
            frame,
            callers: Vec::new(),
            steps: 0,
            limit,
            is_in_overtime: false,
        };
        walker.enter_function(domain)?;
        Ok(walker)
    }

    /// Walks on to the end, or to a call that the caller must answer with [`Self::resume`].
    pub(crate) fn run(&mut self, domain: &mut D) -> Step<Pause<'a>> {
        'calls: loop {
            let Frame { slots, next, end, .. } = self.frame;
            for instruction in slots.code.among(next..end) {
                if !instruction.needs_care {
                    self.execute(domain, instruction)?;
                } else if let Some(pause) = self.execute_with_care(domain, instruction)? {
                    return Ok(pause);
                } else {
                    continue 'calls;
                }
            }
            if let Some(pause) = self.leave_block(domain)? {
                return Ok(pause);
            }
        }
    }

    /// Runs one node, or the exit of the block.
    pub(crate) fn advance(&mut self, domain: &mut D) -> Step<Option<Pause<'a>>> {
        let Frame { slots, next, end, .. } = self.frame;
        if next == end {
            return self.leave_block(domain);
        }
        self.frame.next += 1;
        slots
            .code
            .among(next..next + 1)
            .first()
            .map_or(Ok(None), |it| self.execute_with_care(domain, it))
    }

    /// Runs any instruction, and moves the frame past it.
    #[inline(never)]
    fn execute_with_care(
        &mut self,
        domain: &mut D,
        instruction: &Instruction,
    ) -> Step<Option<Pause<'a>>> {
        let node = &self.frame.function[instruction.value];
        self.frame.next = instruction.value.index() + 1;
        match node.op.callee().map(|name| (name, self.program.function.callee(name))) {
            Some((name, Some(Callee::Defined(callee)))) => self.call(domain, name, callee, node)?,
            Some((name, _)) => return Ok(Some(Pause::Call(name, node))),
            None => self.execute_with_promises(domain, instruction, node)?,
        }
        domain.tidy(self.lanes);
        Ok(None)
    }

    #[inline(always)]
    fn leave_block(&mut self, domain: &mut D) -> Step<Option<Pause<'a>>> {
        match self.frame.function.blocks.get(self.frame.block.0).map(|block| &block.exit) {
            None | Some(Exit::Return) if self.callers.is_empty() => {
                return Ok(Some(Pause::Returned));
            }
            None | Some(Exit::Return) => self.return_to_caller(domain)?,
            Some(exit) => {
                let next = self.successor(domain, exit)?;
                self.enter_block(domain, next)?;
            }
        }
        Ok(None)
    }

    /// The lanes of a value of an open call.
    pub(crate) fn lanes_of(&mut self, frame: Frame<'a>, value: Value) -> &mut [D::Lane] {
        &mut self.lanes[frame.span(value)]
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Step {
        self.steps += steps;
        if self.steps > self.limit { Err(Stop::TooLong) } else { Ok(()) }
    }

    /// Starts the function of the frame, whose parameters have their lanes.
    #[inline]
    fn enter_function(&mut self, domain: &mut D) -> Step {
        let function = self.frame.function;
        for (param, node) in function.values() {
            let Op::Param(promises) = &node.op else { break };
            self.promise(domain, param, promises)?;
            self.frame.next += 1;
        }
        if self.frame.slots.is_guarded && self.program.uses(Uses::POINTERS) {
            self.enter_guarded(domain)?;
        }
        if !self.frame.slots.classes.scoped.is_empty() {
            domain.renew(&self.frame.slots.classes.scoped)?;
        }
        domain.tidy(self.lanes);
        let Some(entry) = function.blocks.first() else {
            self.frame.end = function.nodes.len();
            return self.spend(self.frame.slots.work);
        };
        for constant in &self.frame.slots.code.constants {
            self.spend(constant.places.count as usize)?;
            self.execute(domain, constant)?;
        }
        domain.visit(self.frame.slots.first_block);
        self.frame.end = entry.nodes.end;
        self.spend(self.frame.slots.block_work[0])
    }

    #[inline(always)]
    fn successor(&mut self, domain: &mut D, exit: &Exit) -> Step<BlockId> {
        let lane = |value: Value| self.lanes[self.frame.start(value)];
        match exit {
            Exit::Jump(replacement) => Ok(*replacement),
            &Exit::Branch { condition, taken, otherwise } => {
                Ok(if domain.decide(lane(condition))? { taken } else { otherwise })
            }
            Exit::Switch { selector, cases, otherwise } => {
                Ok(self.switch(domain, *selector, cases)?.unwrap_or(*otherwise))
            }
            Exit::Unreachable | Exit::Return => Err(Trap::Unreachable.into()),
        }
    }

    /// Where a `switch` goes, if one of its cases holds.
    #[inline(never)]
    fn switch(
        &mut self,
        domain: &mut D,
        selector: Value,
        cases: &[(u128, BlockId)],
    ) -> Step<Option<BlockId>> {
        let (element, selector) =
            (self.frame.function[selector].ty.element(), self.lanes[self.frame.start(selector)]);
        self.spend(cases.len())?;
        let mut is_defined = Attributes::default();
        is_defined.noundef = true;
        let selector = domain.promised(selector, &is_defined, element).map_err(|_| Trap::Branch)?;
        let equals = Scalar::new(Operation::Compare(Predicate::Eq), element.bits(), 1);
        for &(case, replacement) in cases {
            let is_it = Self::with_constant(domain, equals, selector, case)?;
            if domain.decide(is_it)? {
                return Ok(Some(replacement));
            }
        }
        Ok(None)
    }

    /// Moves along an edge.
    #[inline(always)]
    fn enter_block(&mut self, domain: &mut D, block: BlockId) -> Step {
        let slots = self.frame.slots;
        let entry = &slots.code.entries[block.0];
        if entry.is_tangled || entry.has_flags {
            self.set_phis_together(domain, block, entry);
        } else {
            let lanes = &mut self.lanes[self.frame.base..];
            for it in slots.code.moves(self.frame.block, entry) {
                match it.lanes {
                    1 => lanes[it.to as usize] = lanes[it.from as usize],
                    count => lanes
                        .copy_within(it.from as usize..(it.from + count) as usize, it.to as usize),
                }
            }
        }
        domain.visit(slots.first_block + block.0);
        domain.tidy(self.lanes);
        (self.frame.block, self.frame.next, self.frame.end) =
            (block, entry.body.start, entry.body.end);
        self.spend(slots.block_work[block.0]).map_err(|_| self.out_of_steps(domain))
    }

    /// All phis read their operands before any of them changes.
    #[inline(never)]
    fn set_phis_together(&mut self, domain: &mut D, block: BlockId, entry: &Entry) {
        let Frame { function, slots, base, .. } = self.frame;
        self.passing.clear();
        for it in slots.code.moves(self.frame.block, entry) {
            self.passing
                .extend_from_slice(&self.lanes[base + it.from as usize..][..it.lanes as usize]);
        }
        let mut incoming = &self.passing[..];
        let heads = (function.blocks[block.0].nodes.start..entry.body.start).map(Value::at);
        for phi in heads.filter(|&it| function[it].op.is_instruction()) {
            let (lanes, node) = (&mut self.lanes[self.frame.span(phi)], &function[phi]);
            lanes.copy_from_slice(incoming.split_off(..lanes.len()).unwrap_or_default());
            if !node.flags.is_empty() {
                // Fast-math flags mean on a phi what they mean on a select.
                let (always, element) = (domain.constant(Lane::Bits(1), 1), node.ty.element());
                lanes
                    .iter_mut()
                    .for_each(|it| *it = domain.select([&always, it, it], node.flags, element));
            }
        }
    }

    #[inline]
    fn operand(&self, node: &Node, index: usize) -> Range<usize> {
        self.frame.span(node.operands[index])
    }

    #[inline]
    fn operand_type(&self, node: &Node, index: usize) -> Type {
        self.frame.function[node.operands[index]].ty
    }

    /// The first lane of an operand.
    #[inline]
    fn scalar(&self, node: &Node, index: usize) -> D::Lane {
        self.lanes[self.frame.start(node.operands[index])]
    }
}
