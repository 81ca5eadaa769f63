//! Calls and returns: the lanes that pass from one function to another.

use laneproof_ir::{Attributes, BlockId, Exit, Function, FunctionFlags, Node, Op, Type, Value};

use super::{Domain, Frame, Step, Stop, Trap, Walker};
use crate::program::{MAX_LIVE_LANES, restricts};

/// The most calls that may be open at once.
const MAX_DEPTH: usize = 256;

impl<'a, D: Domain> Walker<'a, D> {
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
        let is_idle = |node: &Node| node.op.is_member() || !node.op.is_instruction();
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
        if function[call].site().flags.contains(FunctionFlags::NORETURN) {
            return Err(Trap::Attribute.into());
        } else if function[call].ty == Type::VOID {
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
        let (promises, start) = (Some(&function.result_attributes), out.len());
        function
            .results
            .iter()
            .try_for_each(|&result| self.give_out(domain, result, promises, out))?;
        (0..self.frame.activations).try_for_each(|_| domain.leave(&out[start..]))
    }

    /// The same lanes, without a list to put them in.
    pub(crate) fn result_lanes(&mut self, domain: &mut D) -> Step<&[D::Lane]> {
        let mut results = std::mem::take(self.passing);
        results.clear();
        let outcome = self.results(domain, &mut results);
        *self.passing = results;
        outcome.map(|()| &self.passing[..])
    }

    pub(super) fn call(
        &mut self,
        domain: &mut D,
        name: &str,
        callee: &'a Function,
        call: &Node,
    ) -> Step {
        let (slots, base) =
            (&self.program.layout.callees[name], self.frame.base + self.frame.slots.size);
        if self.callers.len() == MAX_DEPTH || base + slots.size > 2 * MAX_LIVE_LANES {
            return Err(Stop::Undecided("calls nested over 256 deep, or holding over 2^21 lanes"));
        }
        let is_open =
            || self.callers.iter().chain([&self.frame]).any(|it| it.function.name == callee.name);
        if call.site().convention != callee.attributes().convention {
            return Err(Trap::Convention.into());
        } else if callee.attributes().flags.contains(FunctionFlags::NORECURSE) && is_open() {
            return Err(Trap::Recursion.into());
        }
        if self.lanes.len() < base + slots.size {
            self.lanes.resize(base + slots.size, D::Lane::default());
        }
        let mut arguments = std::mem::take(self.passing);
        arguments.clear();
        self.arguments(domain, call, &mut arguments)?;
        let activations = self.enter_site(domain, call, &mut arguments)?.into();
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
            activations,
        };
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        self.enter_function(domain)
    }

    pub(super) fn return_to_caller(&mut self, domain: &mut D) -> Step {
        self.result_lanes(domain)?;
        let results = std::mem::take(self.passing);
        domain.release(self.frame.allocations);
        self.frame = self.callers.pop().expect("only a callee returns to a caller");
        self.resume(domain, &results)?;
        *self.passing = results;
        Ok(())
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
}
