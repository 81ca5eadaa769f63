//! The one walk over a function: blocks, calls, and which operand lane goes where.
//!
//! A walk follows one path. What a lane is, and what memory holds, is its [`Domain`]'s business: the
//! interpreter has concrete lanes, and the prover symbolic ones.

mod domain;
mod lane_wise;
mod memory;
mod moves;
mod predicated;

use std::ops::Range;

use laneproof_ir::{
    Attributes, BlockId, Callee, Exit, Function, FunctionFlags, Lane, Node, Op, PointerFlags,
    Predicate, Type, Value,
};

pub(crate) use self::domain::{Domain, Step, Stop, Stride, Transfer, Trap};
use crate::intrinsics::Evaluator;
use crate::program::{Interface, MAX_LIVE_LANES, Program, Slots, restricts};
use crate::scalar::{Operation, Scalar};

/// The most calls that may be open at once.
const MAX_DEPTH: usize = 256;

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
            None | Some(Exit::Return(_)) if self.callers.is_empty() => {
                return Ok(Some(Pause::Returned));
            }
            None | Some(Exit::Return(_)) => self.return_to_caller(domain)?,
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

    /// Appends the lanes of the arguments of the call that the walk has come to.
    pub(crate) fn arguments(
        &mut self,
        domain: &mut D,
        call: &Node,
        out: &mut Vec<D::Lane>,
    ) -> Step {
        for (index, &argument) in call.operands.iter().enumerate() {
            let promises = call.attributes.as_ref().and_then(|it| it.operands.get(index));
            self.give_out(domain, argument, promises, out)?;
        }
        Ok(())
    }

    /// Whether the call that the walk has come to cannot return: `unreachable` follows it.
    pub(crate) fn is_at_dead_end(&self) -> bool {
        let Frame { function, block, next, end, .. } = self.frame;
        let is_idle = |node: &Node| node.op == Op::member() || !node.op.is_instruction();
        function.blocks.get(block.0).is_some_and(|it| it.exit == Exit::Unreachable)
            && function.nodes[next..end].iter().all(is_idle)
    }

    /// The types that the call which the walk has come to returns.
    pub(crate) fn returned_types(&self) -> impl Iterator<Item = Type> + use<'a, D> {
        let (function, call) = (self.frame.function, Value::at(self.frame.next - 1));
        [call]
            .into_iter()
            .chain(function.members(call))
            .map(|it| function[it].ty)
            .filter(|&ty| ty != Type::VOID)
    }

    /// Ends the call that the walk has come to with these lanes, those of all members in order.
    pub(crate) fn resume(&mut self, domain: &mut D, mut results: &[D::Lane]) -> Step {
        let (function, call) = (self.frame.function, Value::at(self.frame.next - 1));
        if function[call].ty == Type::VOID {
            return Ok(());
        }
        for value in [call].into_iter().chain(function.members(call)) {
            let (span, rest) = (self.frame.span(value), &mut results);
            let lanes = rest.split_off(..span.len()).expect("each member has its lanes");
            self.lanes[span].copy_from_slice(lanes);
            function[call]
                .attributes
                .iter()
                .try_for_each(|it| self.promise(domain, value, &it.result))?;
        }
        Ok(())
    }

    /// Appends the lanes of the results of the function that is at its `ret`.
    pub(crate) fn results(&mut self, domain: &mut D, out: &mut Vec<D::Lane>) -> Step {
        let function = self.frame.function;
        if function.header.as_ref().is_some_and(|it| it.flags.contains(FunctionFlags::NORETURN)) {
            return Err(Trap::Attribute.into());
        }
        let is_returned =
            |node: &Node| matches!(&node.op, Op::Param(promises) if promises.returned);
        if let (Some(param), &[result]) =
            (function.params().iter().position(is_returned), &function.results[..])
        {
            let pairs = self.frame.span(result).zip(self.frame.span(Value::at(param)));
            pairs.into_iter().try_for_each(|(ours, given)| {
                domain.require_same(self.lanes[ours], self.lanes[given])
            })?;
        }
        let promises = Some(&function.result_attributes);
        function.results.iter().try_for_each(|&result| self.give_out(domain, result, promises, out))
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

    fn call(&mut self, domain: &mut D, name: &str, callee: &'a Function, call: &Node) -> Step {
        let (slots, base) =
            (&self.program.layout.callees[name], self.frame.base + self.frame.slots.size);
        if self.callers.len() == MAX_DEPTH || base + slots.size > 2 * MAX_LIVE_LANES {
            return Err(Stop::Undecided("calls nested over 256 deep, or holding over 2^21 lanes"));
        }
        if self.lanes.len() < base + slots.size {
            self.lanes.resize(base + slots.size, D::Lane::default());
        }
        let mut arguments = std::mem::take(self.passing);
        arguments.clear();
        self.arguments(domain, call, &mut arguments)?;
        self.lanes[base..][..arguments.len()].copy_from_slice(&arguments);
        *self.passing = arguments;
        let allocations = domain.allocations();
        let frame = Frame {
            function: callee,
            slots,
            base,
            block: BlockId(0),
            next: 0,
            end: 0,
            allocations,
        };
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        self.enter_function(domain)
    }

    fn return_to_caller(&mut self, domain: &mut D) -> Step {
        let mut results = std::mem::take(self.passing);
        results.clear();
        self.results(domain, &mut results)?;
        domain.release(self.frame.allocations);
        self.frame = self.callers.pop().expect("only a callee returns to a caller");
        self.resume(domain, &results)?;
        *self.passing = results;
        Ok(())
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
            Exit::Unreachable | Exit::Return(_) => Err(Trap::Unreachable.into()),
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

    fn give_out(
        &mut self,
        domain: &mut D,
        value: Value,
        promises: Option<&Attributes>,
        out: &mut Vec<D::Lane>,
    ) -> Step {
        let (lanes, element) =
            (&self.lanes[self.frame.span(value)], self.frame.function[value].ty.element());
        match promises.filter(|it| restricts(it)) {
            None => out.extend_from_slice(lanes),
            Some(promises) => {
                for &lane in lanes {
                    out.push(domain.promised(lane, promises, element)?);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn promise(&mut self, domain: &mut D, value: Value, promises: &Attributes) -> Step {
        let ty = self.frame.function[value].ty;
        if restricts(promises) && ty != Type::VOID {
            for lane in &mut self.lanes[self.frame.span(value)] {
                *lane = domain.promised(*lane, promises, ty.element())?;
            }
        }
        Ok(())
    }

    /// Runs a node whose operands or result carry promises. Those on operands hold for this use alone.
    fn step_with_promises(&mut self, domain: &mut D, value: Value, node: &Node) -> Step {
        let Some(attributes) = node.attributes.as_deref() else {
            return self.step(domain, value, node);
        };
        let mut saved = Vec::new();
        for (&operand, promises) in
            node.operands.iter().zip(&attributes.operands).filter(|(_, it)| restricts(it))
        {
            let span = self.frame.span(operand);
            saved.push((span.clone(), self.lanes[span].to_vec()));
            self.promise(domain, operand, promises)?;
        }
        self.step(domain, value, node)?;
        saved.into_iter().rev().for_each(|(span, lanes)| self.lanes[span].copy_from_slice(&lanes));
        // What an alloca promises is its size.
        match node.op.intrinsic() {
            Some(laneproof_ir::Intrinsic::Alloca) => Ok(()),
            _ => self.promise(domain, value, &attributes.result),
        }
    }

    #[inline]
    fn step(&mut self, domain: &mut D, value: Value, node: &Node) -> Step {
        let (out, width) = (self.frame.span(value), self.interface.width(node.ty.element()));
        match &node.op {
            Op::Const(constant) => match (constant.stored_lanes(), constant.as_address()) {
                (_, Some((name, offset))) => self.lanes[out.start] = domain.global(name, offset)?,
                (&[lane], _) => self.lanes[out].fill(domain.constant(lane, width)),
                (lanes, _) => self.lanes[out]
                    .iter_mut()
                    .zip(lanes)
                    .for_each(|(to, &lane)| *to = domain.constant(lane, width)),
            },
            Op::Shuffle(mask) => self.shuffle(domain, node, mask, out),
            Op::Insert => self.insert(domain, node, out)?,
            Op::Extract => self.extract(domain, node, out.start)?,
            Op::Bitcast => {
                let (from, from_width) =
                    (self.operand(node, 0), self.operand_type(node, 0).lane_bits());
                let [from, to] = self
                    .lanes
                    .get_disjoint_mut([from, out])
                    .expect("values do not share storage while alive");
                domain.regroup(from, from_width, to, width);
            }
            Op::Reduce(op) => {
                self.lanes[out.start] =
                    domain.reduce(*op, width, &self.lanes[self.operand(node, 0)])?
            }
            Op::Target(intrinsic) => self.target_intrinsic(domain, node, intrinsic, out)?,
            Op::Load(access) => self.load(domain, node, *access, out)?,
            Op::Store(access) => self.store(domain, node, *access)?,
            Op::Call(_) => match node.op.intrinsic() {
                // A member is computed with its call.
                None => node
                    .op
                    .unpredicated()
                    .map_or(Ok(()), |plain| self.predicated(domain, value, node, plain))?,
                Some(intrinsic) if intrinsic.is_lane_wise() => {
                    self.lane_wise(domain, value, node, out)?
                }
                Some(intrinsic) => self.intrinsic(domain, value, node, intrinsic)?,
            },
            _ => self.lane_wise(domain, value, node, out)?,
        }
        Ok(())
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
