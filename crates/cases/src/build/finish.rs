//! Gives an expression its signature: registers or memory, and further uses.

use laneproof_ir::{Access, BlockId, Constant, Exit, Function, Node, Op, Type, Value};
use smallvec::SmallVec;

use super::Builder;
use crate::Profile;
use crate::dice::Dice;
use crate::edit::{forget_unused_symbols, observer, splice};
use crate::ops::Ops;
use crate::profile::has_memory_form;

/// Which values pass through memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Memory {
    /// A bit for each parameter, in turn, that is loaded.
    loaded: u8,
    /// Whether the loaded parameters lie one after another behind one pointer.
    adjacent: bool,
    stored: bool,
    /// Whether accesses promise no alignment.
    unaligned: bool,
}

impl Memory {
    pub(crate) fn draw(dice: &mut Dice, rate: u8) -> Self {
        if !dice.chance(rate) {
            return Self::default();
        }
        let (loaded, stored) = dice.pick(&[
            (0xff, true),
            (0xff, true),
            (0xff, false),
            (0xaa, false),
            (0x55, true),
            (0, true),
        ]);
        Self { loaded, stored, adjacent: dice.chance(20), unaligned: dice.chance(30) }
    }

    fn access(self, ty: Type, offset: usize) -> Access {
        let natural = ty.bytes().next_power_of_two().min(64) | offset;
        let align = if self.unaligned { 1 } else { 1 << natural.trailing_zeros() };
        Access { offset: offset as u32, align }
    }
}

/// The outside of a function. Functions that share it share the code that calls them.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) home: Type,
    pub(crate) params: SmallVec<[Type; 6]>,
    pub(crate) result: Type,
    pub(crate) memory: Memory,
}

impl Builder<'_, '_> {
    /// The function that gives `result`.
    pub(crate) fn finish(mut self, result: Value, memory: Memory) -> Function {
        self.function.results.push(result);
        let for_optimizer = self.style.profile == Profile::Optimizer;
        if for_optimizer && self.dice.chance(12) {
            self.observe(result);
        }
        self.end();
        if for_optimizer && self.style.aim.poison && self.dice.chance(self.style.rates.flags) {
            self.promise_of_parameter();
        }
        if memory != Memory::default() {
            self.route_through(memory);
        }
        if self.style.aim.general {
            self.promise_generally();
        }
        if self.style.aim.general && self.style.profile.takes_ir() {
            self.annotate();
            self.choose_float_mode();
            self.choose_subtarget();
        }
        if self.style.profile == Profile::Loops {
            crate::runtimes::fit_constants_to_loop(&mut self.function);
        }
        self.function
    }

    /// The function that gives `result`, with nothing added.
    pub(crate) fn returning(mut self, result: Value) -> Function {
        self.function.results.push(result);
        self.ended()
    }

    /// The function as it stands, without what is dead.
    pub(crate) fn ended(mut self) -> Function {
        self.end();
        self.function
    }

    fn end(&mut self) {
        if !self.function.blocks.is_empty() {
            self.function.end_block(Exit::Return);
        }
        self.function.tidy();
        forget_unused_symbols(&mut self.function);
        self.hidden.clear();
    }

    /// Gives an instruction another use, which keeps rewrites from deleting it.
    fn observe(&mut self, result: Value) {
        let Some(value) = self.earlier(|value, node| {
            value != result && node.op.is_instruction() && node.ty.bits() > 0
        }) else {
            return;
        };
        self.emit(observer(&[self.ty(value)]), Type::VOID, &[value]);
    }

    fn takes_in_memory(&self, ty: Type) -> bool {
        self.style.takes(ty) && has_memory_form(ty)
    }

    /// Turns parameters into loads and the result into a store, as far as they are allowed.
    fn route_through(&mut self, memory: Memory) {
        let old = self.function.params().to_vec();
        let (mut front, mut moved) = (Function::default(), Vec::with_capacity(old.len()));
        let (mut shared, mut end) = (None, 0);
        for (index, node) in old.into_iter().enumerate() {
            let ty = node.ty;
            let loads = memory.loaded >> (index % 8) & 1 == 1
                && self.style.ops.meets(Ops::LOAD)
                && self.takes_in_memory(ty)
                && end + ty.bytes() <= Function::MAX_BUFFER_BYTES;
            moved.push(if loads {
                let pointer = shared.unwrap_or_else(|| front.add_param(Type::POINTER));
                let access = memory.access(ty, end);
                if memory.adjacent && !ty.is_scalable() {
                    (shared, end) = (Some(pointer), end + ty.bytes());
                }
                front.add(Op::Load(access), ty, &[pointer])
            } else {
                front.push(node)
            });
        }
        let (function, count) = (&mut self.function, front.nodes.len());
        let unused = Node::new(Op::Const(Constant::ZERO), Type::VOID, &[]);
        function.nodes[..moved.len()].fill(unused.clone());
        splice(function, BlockId(0), 0, vec![unused; count]);
        function
            .uses_mut(|_| true)
            .for_each(|it| *it = *moved.get(it.index() - count).unwrap_or(it));
        function.nodes.splice(..count, front.nodes);
        let result = function.results[0];
        if memory.stored
            && self.style.ops.meets(Ops::STORE)
            && self.takes_in_memory(self.ty(result))
        {
            let access = memory.access(self.ty(result), 0);
            let pointer = self.function.add_param(Type::POINTER);
            self.function.add(Op::Store(access), Type::VOID, &[result, pointer]);
            self.function.results.clear();
            let end = self.function.nodes.len();
            self.function.blocks.last_mut().into_iter().for_each(|last| last.nodes.end = end);
        }
        self.function.tidy();
    }
}

impl Memory {
    /// The form in which the result is stored and nothing is loaded.
    pub(crate) const STORED: Self =
        Self { loaded: 0, adjacent: false, stored: true, unaligned: false };
}
