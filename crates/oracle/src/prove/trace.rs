//! One symbolic walk along one path, which stands for all inputs that take it.

use laneproof_ir::FunctionFlags;
use rustc_hash::FxHashMap;

use super::conditions::Causes;
use super::freeze::Freezes;
use super::memory::{Effects, Memory};
use super::terms::{BEYOND_TERMS, Base, Sym, SymLane, Terms, Undefness};
use crate::program::{Program, Uses};
use crate::walk::{Contract, Pause, Step, Stop, Storage, Walker};

/// What a function gives out, and when it is undefined.
pub(super) struct Trace {
    /// The lanes of the results, then those of unknown callees' arguments.
    pub(super) outputs: Vec<SymLane>,
    /// Each unknown callee, with the lanes that it is given and what it is held to.
    pub(super) calls: Vec<(Box<str>, usize, Contract)>,
    pub(super) effects: Effects,
    pub(super) undefined: Sym,
    /// Whether an operation other than freeze had plain undef as an operand.
    pub(super) uses_undef: bool,
}

impl Default for Trace {
    fn default() -> Self {
        Self {
            outputs: Vec::new(),
            calls: Vec::new(),
            effects: Effects::default(),
            undefined: Sym::NEVER,
            uses_undef: false,
        }
    }
}

/// Which side of a refinement a function is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// The source may settle the undef operands of its operations: to these bits, if there are any.
    Source(Option<u128>),
    Replacement,
}

/// The state that the traces of one proof share.
#[derive(Default)]
pub(super) struct Workspace {
    pub(super) terms: Terms,
    pub(super) causes: Causes,
    pub(super) freezes: Freezes,
    pub(super) memory: Memory,
    /// How often the source and the replacement have computed each float whose value is a choice.
    pub(super) copies: FxHashMap<Sym, [u32; 2]>,
    /// For each parameter: how its lanes can vary, or `None` if they cannot even be poison.
    pub(super) params: Vec<Option<Undefness>>,
    pub(super) param_lanes: usize,
    /// The steps of a walk, beyond one pass over the function. Callees, copies and loops take more.
    pub(super) extra_steps: usize,
    /// The bits that are taken to be set on this path.
    pub(super) assumptions: Vec<Sym>,
    /// The bit that a walk ended at, because no assumption decides it.
    pub(super) fork: Option<Sym>,
}

impl Workspace {
    /// Traces a function, or gives `None` where it forks or terms cannot describe it exactly.
    pub(super) fn trace(
        &mut self,
        program: Program<'_>,
        storage: &mut Storage<SymLane>,
        side: Side,
        trace: &mut Trace,
    ) -> Option<()> {
        trace.outputs.clear();
        trace.calls.clear();
        self.copies.values_mut().for_each(|it| it[0] = 0);
        (trace.undefined, trace.uses_undef) = (Sym::NEVER, false);
        if program.uses(Uses::POINTERS) {
            trace.effects.clear();
            self.memory.begin_walk();
        }
        match (Tracer { program, side, space: self, trace }).run(storage) {
            Ok(()) => {}
            // What the calls so far have seen still counts.
            Err(Stop::Undefined(_)) if trace.calls.is_empty() => trace.undefined = Sym::ALWAYS,
            Err(_) => return None,
        }
        (!self.terms.is_full()).then_some(())
    }
}

pub(super) struct Tracer<'a> {
    pub(super) program: Program<'a>,
    pub(super) side: Side,
    pub(super) space: &'a mut Workspace,
    pub(super) trace: &'a mut Trace,
}

impl Tracer<'_> {
    fn run(&mut self, storage: &mut Storage<SymLane>) -> Step {
        let program = self.program;
        let argument = |tracer: &mut Self, param: usize, lanes: &mut [SymLane]| {
            let positions = program.interface.params[param].span();
            lanes.iter_mut().zip(positions).for_each(|(it, at)| *it = tracer.argument(param, at))
        };
        let mut walker = Walker::start(
            program,
            storage,
            program.work() + self.space.extra_steps,
            self,
            argument,
        )?;
        let mut outputs = std::mem::take(&mut self.trace.outputs);
        let mut before_calls = None;
        while let Pause::Call(name, call) = walker.run(self)? {
            let contract = walker.contract(name, call)?;
            // A callee that returns something or never, or has memory to reach, is left to the tester.
            if program.uses(Uses::POINTERS)
                || contract.flags.contains(FunctionFlags::NORETURN)
                || walker.returned_types().next().is_some()
            {
                return Err(BEYOND_TERMS);
            }
            walker.arguments(self, call, &mut outputs)?;
            self.trace.calls.push((name.into(), outputs.len(), contract));
            before_calls.get_or_insert(self.trace.undefined);
        }
        let seen = outputs.len();
        walker.results(self, &mut outputs)?;
        // A callee need not return, so what is undefined after it excuses nothing before it.
        if !self.is_replacement() && before_calls.is_some_and(|it| it != self.trace.undefined) {
            return Err(BEYOND_TERMS);
        }
        outputs.rotate_left(seen);
        self.trace.outputs = outputs;
        if program.uses(Uses::POINTERS) {
            self.space.memory.end_walk(&mut self.trace.effects);
        }
        Ok(())
    }

    #[inline]
    fn argument(&mut self, param: usize, position: usize) -> SymLane {
        let (interface, undefness) = (self.program.interface, self.space.params[param]);
        let width = interface.width(interface.params[param].ty.element());
        let poison = if undefness.is_some() {
            Sym::new(Base::Input, position as u32, 0, Undefness::Fixed)
        } else {
            Sym::NEVER
        };
        SymLane {
            value: self.assumed(Sym::new(
                Base::Input,
                position as u32,
                width,
                undefness.unwrap_or(Undefness::Fixed),
            )),
            poison,
        }
    }

    /// A constant, if the path decides this value.
    #[inline]
    pub(super) fn assumed(&self, value: Sym) -> Sym {
        match self.space.assumptions.iter().find(|&&it| it == value || it == value.inverted()) {
            Some(&set) => Sym::small((set == value).into(), 1),
            None => value,
        }
    }

    #[inline]
    pub(super) fn any<const N: usize>(&mut self, conditions: [Sym; N]) -> Sym {
        conditions
            .into_iter()
            .fold(Sym::NEVER, |all, condition| self.space.terms.either(all, condition))
    }

    pub(super) fn is_replacement(&self) -> bool {
        self.side == Side::Replacement
    }

    /// Makes the function undefined where this condition holds.
    pub(super) fn forbid(&mut self, condition: Sym) {
        self.trace.undefined = self.any([self.trace.undefined, condition]);
    }
}
