//! What the attributes of the open calls demand of all that happens within them.

use laneproof_ir::{
    BlockId, Callee, FunctionAttributes, FunctionFlags, MemoryEffects, Node, Value,
};

use super::{Activation, Domain, Step, Stop, Trap, Walker};
use crate::program::{Uses, guards};

/// The edges and the steps within which a run that is out of steps must come back to the same state.
const MAX_PERIOD: (usize, usize) = (64, 1 << 12);

/// The promises that hold for all that a function calls.
const INHERITED: FunctionFlags = FunctionFlags::WILLRETURN
    .union(FunctionFlags::MUSTPROGRESS)
    .union(FunctionFlags::NOUNWIND)
    .union(FunctionFlags::NOFREE)
    .union(FunctionFlags::NOSYNC)
    .union(FunctionFlags::NORECURSE)
    .union(FunctionFlags::SPECULATABLE);

/// What an unknown function is held to at one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contract {
    pub(crate) flags: FunctionFlags,
    pub(crate) memory: MemoryEffects,
}

impl<'a, D: Domain> Walker<'a, D> {
    /// The attributes of each open function, and of each call that has entered one.
    fn enclosing(&self) -> impl Iterator<Item = &'a FunctionAttributes> {
        let callers = self.callers.iter();
        let outer = callers
            .flat_map(|it| [it.function.attributes(), it.function.nodes[it.next - 1].site()]);
        outer.chain([self.frame.function.attributes()])
    }

    pub(super) fn is_promised(&self, any: FunctionFlags) -> bool {
        self.enclosing().any(|it| it.flags.intersects(any))
    }

    /// The contract of the call of an unknown function that the walk has come to.
    pub(crate) fn contract(&self, name: &str, call: &Node) -> Step<Contract> {
        let (site, none) = (call.site(), FunctionAttributes::default());
        let declared = match self.program.function.callee(name) {
            Some(Callee::Declared(declared)) => declared,
            _ => &none,
        };
        if site.convention != declared.convention {
            return Err(Trap::Convention.into());
        }
        let own = site.flags | declared.flags;
        let mut contract = Contract {
            flags: own & (INHERITED | FunctionFlags::NORETURN | FunctionFlags::CONVERGENT),
            memory: site.memory & declared.memory,
        };
        if own.contains(FunctionFlags::NOCALLBACK) {
            contract.flags |= FunctionFlags::NORECURSE;
        }
        for outer in self.enclosing() {
            contract.flags |= outer.flags & INHERITED;
            // What it may do through an argument depends on where that comes from.
            contract.memory &= outer.memory | MemoryEffects::ARGUMENTS;
        }
        Ok(contract)
    }

    /// Enters the call that the walk has come to, if that promises anything of memory, and says whether
    /// it does. `arguments` has the lanes of all operands.
    pub(crate) fn enter_site(
        &mut self,
        domain: &mut D,
        call: &Node,
        mut arguments: &mut [D::Lane],
    ) -> Step<bool> {
        let class = self.frame.slots.classes.of(Value::at(self.frame.next - 1));
        let class = if call.op.callee().is_some() { class } else { 0 };
        let promises = call.attributes.as_deref().filter(|it| {
            it.is_tail
                || class != 0
                || !call.site().memory.is_all()
                || it.operands.iter().any(guards)
        });
        let Some(promises) = promises.filter(|_| self.program.uses(Uses::POINTERS)) else {
            return Ok(false);
        };
        let tail_from = promises.is_tail.then_some(self.frame.allocations);
        domain.enter(Activation {
            memory: call.site().memory,
            tail_from,
            bars_copies: promises.is_tail && self.callers.is_empty(),
            class,
            is_outermost: false,
        })?;
        let none = Default::default();
        for index in 0..call.operands.len() {
            let ty = self.operand_type(call, index);
            let lanes = arguments.split_off_mut(..ty.lanes()).unwrap_or_default();
            for lane in lanes.iter_mut().filter(|_| ty.holds_pointers()) {
                *lane = domain.bind(*lane, index, promises.operands.get(index).unwrap_or(&none));
            }
        }
        Ok(true)
    }

    /// Holds the function that has just been entered to its own attributes.
    #[inline(never)]
    pub(super) fn enter_guarded(&mut self, domain: &mut D) -> Step {
        let (function, is_outermost) = (self.frame.function, self.callers.is_empty());
        // The outermost function's pointers come with what its `memory` allows.
        let memory = if is_outermost { MemoryEffects::all() } else { function.attributes().memory };
        domain.enter(Activation {
            memory,
            tail_from: None,
            bars_copies: false,
            class: 0,
            is_outermost,
        })?;
        self.frame.activations += 1;
        for (param, node) in function.values() {
            let Some(promises) = function.param_attributes(param) else { break };
            for lane in
                self.lanes[self.frame.span(param)].iter_mut().filter(|_| node.ty.holds_pointers())
            {
                *lane = domain.bind(*lane, param.index(), promises);
            }
        }
        Ok(())
    }

    /// Why a walk that has just entered a block with no steps left does not end. It goes on a little, to
    /// see whether it comes back to the same state without an effect.
    #[cold]
    pub(super) fn out_of_steps(&mut self, domain: &mut D) -> Stop {
        if std::mem::replace(&mut self.is_in_overtime, true) {
            return Stop::TooLong;
        }
        self.limit = self.steps + MAX_PERIOD.1;
        let state = |walker: &Self, domain: &D| {
            (walker.frame.block, walker.callers.len(), domain.effects())
        };
        let (first, lanes) = (state(self, domain), self.lanes[..self.frame.height()].to_vec());
        // The edge back to the first block of the cycle closes its outermost loop.
        let mut outermost = (BlockId(usize::MAX), false);
        for _ in 0..MAX_PERIOD.0 {
            let (from, depth) = (self.frame, self.callers.len());
            let mut is_moving = true;
            while is_moving {
                is_moving = self.callers.len() != depth || self.frame.upcoming().is_some();
                if !matches!(self.advance(domain), Ok(None)) || self.callers.len() < depth {
                    return Stop::TooLong;
                }
            }
            if self.frame.block <= outermost.0 {
                outermost = (self.frame.block, from.function.blocks[from.block.0].must_progress);
            }
            if domain.effects() != first.2 {
                break;
            } else if state(self, domain) == first && self.lanes.starts_with(&lanes) {
                return if self.must_progress(domain, outermost.1) {
                    Trap::NoProgress.into()
                } else {
                    Stop::Spins
                };
            }
        }
        Stop::TooLong
    }

    fn must_progress(&self, domain: &D, by_loop: bool) -> bool {
        let function = self.frame.function;
        let by_function = function.attributes().flags.contains(FunctionFlags::MUSTPROGRESS);
        // LLVM takes a function that must progress and writes nothing to return, whatever it calls.
        let by_caller =
            domain.takes_worst_reading() && self.is_promised(FunctionFlags::MUSTPROGRESS);
        let may_have_effect = function.unmodelled.iter().any(|it| &*it.word == "llvm.sideeffect");
        self.is_promised(FunctionFlags::WILLRETURN)
            || (by_loop || by_function || by_caller) && !may_have_effect
    }
}
