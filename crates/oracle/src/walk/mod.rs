//! The one walk over a function: blocks, calls, and which operand lane goes where.
//!
//! A walk follows one path. What a lane is, and what memory holds, is its [`Domain`]'s business: the
//! interpreter has concrete lanes, and the prover symbolic ones.

mod calls;
mod domain;
mod lane_wise;
mod memory;
mod moves;
mod node;
mod predicated;

use std::ops::Range;

use laneproof_ir::{
    Attributes, BlockId, Callee, Exit, Function, Lane, Node, Op, PointerFlags, Predicate, Type,
    Value,
};

pub(crate) use self::domain::{Domain, Step, Stop, Stride, Transfer, Trap};
use crate::intrinsics::Evaluator;
use crate::program::{Interface, Program, Slots};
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
}

impl<'a, D: Domain> Walker<'a, D> {
    /// Enters `program`. `argument` gives each lane of its parameters, by parameter and position
    /// among all their lanes.
    #[inline]
    pub(crate) fn start(
        program: Program<'a>,
        storage: &'a mut Storage<D::Lane>,
        limit: usize,
        domain: &mut D,
        mut argument: impl FnMut(&mut D, usize, usize) -> D::Lane,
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
            param.span().for_each(|position| lanes[position] = argument(domain, index, position));
        }
        let frame =
            Frame { function, slots, base: 0, block: BlockId(0), next: 0, end: 0, allocations: 0 };
        let mut walker = Self {
            program,
            interface,
            lanes,
            passing,
            frame,
            callers: Vec::new(),
            steps: 0,
            limit,
        };
        walker.enter_function(domain)?;
        Ok(walker)
    }

    /// Walks on to the end, or to a call that the caller must answer with [`Self::resume`].
    pub(crate) fn run(&mut self, domain: &mut D) -> Step<Pause<'a>> {
        loop {
            if let Some(pause) = self.advance(domain)? {
                return Ok(pause);
            }
        }
    }

    /// Runs one node, or the exit of the block.
    #[inline(always)]
    pub(crate) fn advance(&mut self, domain: &mut D) -> Step<Option<Pause<'a>>> {
        let function = self.frame.function;
        if self.frame.next < self.frame.end {
            let (value, node) = (Value::at(self.frame.next), &function.nodes[self.frame.next]);
            self.frame.next += 1;
            match (&node.op, node.op.callee()) {
                (_, Some(name)) => match self.program.function.callee(name) {
                    Some(Callee::Defined(callee)) => self.call(domain, name, callee, node)?,
                    _ => return Ok(Some(Pause::Call(name, node))),
                },
                (Op::Const(_), _) if !function.blocks.is_empty() => {}
                _ if node.attributes.is_some() => self.step_with_promises(domain, value, node)?,
                _ => self.step(domain, value, node)?,
            }
            return Ok(None);
        }
        match function.blocks.get(self.frame.block.0).map(|block| &block.exit) {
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
            if promises.pointer.contains(PointerFlags::NOALIAS) && !self.callers.is_empty() {
                domain.restrict(self.lanes[self.frame.start(param)]);
            }
            self.frame.next += 1;
        }
        let Some(entry) = function.blocks.first() else {
            self.frame.end = function.nodes.len();
            return self.spend(self.frame.slots.work);
        };
        // A constant can be used in any block.
        for (value, node) in function.values().filter(|(_, node)| matches!(node.op, Op::Const(_))) {
            self.spend(node.ty.lanes())?;
            self.step(domain, value, node)?;
        }
        if self.callers.is_empty() {
            domain.visit(BlockId(0));
        }
        self.frame.end = entry.nodes.end;
        self.spend(self.frame.slots.block_work[0])
    }

    fn successor(&mut self, domain: &mut D, exit: &Exit) -> Step<BlockId> {
        let lane = |value: Value| self.lanes[self.frame.start(value)];
        match exit {
            Exit::Jump(target) => Ok(*target),
            &Exit::Branch { condition, taken, otherwise } => {
                Ok(if domain.decide(lane(condition))? { taken } else { otherwise })
            }
            Exit::Switch { selector, cases, otherwise } => {
                let (width, selector) =
                    (self.frame.function[*selector].ty.lane_bits(), lane(*selector));
                self.spend(cases.len())?;
                let mut is_defined = Attributes::default();
                is_defined.noundef = true;
                let selector =
                    domain.promised(selector, &is_defined, laneproof_ir::Element::Int(width as u8));
                let selector = selector.map_err(|_| Trap::Branch)?;
                let equals = Scalar::new(Operation::Compare(Predicate::Eq), width, 1);
                for &(case, target) in cases {
                    let case = domain.constant(Lane::Bits(case), width);
                    let is_it =
                        domain.integer(equals, [&selector, &case, &D::Lane::default()], false)?;
                    if domain.decide(is_it)? {
                        return Ok(target);
                    }
                }
                Ok(*otherwise)
            }
            Exit::Unreachable | Exit::Return => Err(Trap::Unreachable.into()),
        }
    }

    /// Moves along an edge. All phis read their operands before any of them changes.
    fn enter_block(&mut self, domain: &mut D, block: BlockId) -> Step {
        let (function, from) = (self.frame.function, self.frame.block);
        let nodes = function.blocks[block.0].nodes.clone();
        let is_head = |&at: &usize| matches!(function.nodes[at].op, Op::Phi(_) | Op::Const(_));
        let heads = nodes.start..nodes.clone().find(|at| !is_head(at)).unwrap_or(nodes.end);
        let phis = heads.clone().map(Value::at).filter_map(|value| match &function[value].op {
            Op::Phi(blocks) => Some((value, blocks)),
            _ => None,
        });
        self.passing.clear();
        for (phi, blocks) in phis.clone() {
            let edge =
                blocks.iter().position(|&it| it == from).expect("a phi lists every predecessor");
            self.passing
                .extend_from_slice(&self.lanes[self.frame.span(function[phi].operands[edge])]);
        }
        let mut incoming = &self.passing[..];
        for (phi, _) in phis {
            let (span, node) = (self.frame.span(phi), &function[phi]);
            self.lanes[span.clone()]
                .copy_from_slice(incoming.split_off(..span.len()).unwrap_or_default());
            if !node.flags.is_empty() {
                // Fast-math flags mean on a phi what they mean on a select.
                let always = domain.constant(Lane::Bits(1), 1);
                self.lanes[span].iter_mut().for_each(|it| {
                    *it = domain.select([&always, it, it], node.flags, node.ty.element())
                });
            }
        }
        if self.callers.is_empty() {
            domain.visit(block);
        }
        (self.frame.block, self.frame.next, self.frame.end) = (block, heads.end, nodes.end);
        self.spend(self.frame.slots.block_work[block.0])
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
