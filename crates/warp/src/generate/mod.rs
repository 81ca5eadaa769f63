//! Kernels without undefined behaviour, to put through an optimiser.
//!
//! Values are of two kinds. A firm one is the same in every behaviour, and only those steer branches,
//! addresses and shuffles. A loose one may be undef, as when a lane reads an inactive one; it goes
//! only into arithmetic that cannot trap, the data of shuffles, and the outputs.

mod crossing;
mod emit;

use std::sync::Arc;

use arbitrary::Unstructured;
use fastrand::Rng;
use laneproof_ir::BinaryOp::*;
use laneproof_ir::{
    Attributes, BlockId, CallAttributes, Callee, Direction, Exit, Flags, Function,
    FunctionAttributes, FunctionFlags, Intrinsic, Lane, Op, PointerFlags, Predicate, Printer,
    Symbols, Type, Value,
};

use self::emit::{Emitter, I32, Operand, WORD};
use crate::Platform;

/// How deep branches nest.
const MAX_DEPTH: usize = 3;
/// The words of the output buffer that each lane owns.
const SLOTS: u32 = 4;

/// A source of choices from up to eight bytes. Running out of bytes is no error.
pub(crate) fn seeded(bytes: &mut Unstructured<'_>) -> Rng {
    Rng::with_seed(bytes.arbitrary().unwrap_or(0))
}

/// A kernel with divergent branches, phis and shuffles, which may call the helpers `name.0` and
/// `name.1`. Any bytes give one, free of undefined behaviour.
pub fn generate_kernel(bytes: &mut Unstructured<'_>, platform: Platform, name: &str) -> Function {
    let mut writer = Writer {
        rng: seeded(bytes),
        platform,
        name,
        code: Emitter::default(),
        symbols: Symbols::default(),
        lane: Value::at(0),
        scope: Scope::default(),
        helpers: 0,
        buffers: None,
    };
    for _ in 0..writer.rng.usize(..3) {
        writer.helper();
    }
    let mut kernel = writer.kernel();
    kernel.symbols = Some(Arc::new(writer.symbols));
    kernel
}

/// The text of a module that holds these kernels, under the platform's triple.
pub fn kernel_module(platform: Platform, kernels: impl IntoIterator<Item = Function>) -> String {
    let triple = match platform {
        Platform::Cuda => "nvptx64-nvidia-cuda",
        Platform::Hip => "amdgcn-amd-amdhsa",
    };
    let mut printer = Printer::default();
    kernels.into_iter().for_each(|kernel| _ = printer.add(&kernel));
    format!("target triple = \"{triple}\"\n\n{printer}")
}

/// What is known at a point of a function.
#[derive(Clone, Default)]
struct Scope {
    firm: Vec<Value>,
    loose: Vec<Value>,
    /// Each aligned group of this many lanes is active or inactive as a whole.
    group: u32,
    /// The lanes that are active, where that is known beforehand.
    members: Option<u32>,
}

#[derive(Clone, Copy)]
struct Buffers {
    output: Value,
    input: Value,
}

struct Writer<'a> {
    rng: Rng,
    platform: Platform,
    name: &'a str,
    code: Emitter,
    symbols: Symbols,
    /// The lane's number.
    lane: Value,
    scope: Scope,
    helpers: usize,
    /// Only the kernel has them.
    buffers: Option<Buffers>,
}

fn promising(noundef: bool, pointer: PointerFlags) -> Attributes {
    let mut attributes = Attributes::default();
    (attributes.noundef, attributes.pointer) = (noundef, pointer);
    attributes
}

impl Writer<'_> {
    fn lanes(&self) -> u32 {
        if self.platform == Platform::Cuda { 32 } else { 64 }
    }

    /// A function that any lanes may call. Its first argument and its result are loose.
    fn helper(&mut self) {
        let (name, none) = (format!("{}.{}", self.name, self.helpers), FunctionFlags::empty());
        let inlining =
            self.pick(&[none, none, FunctionFlags::NOINLINE, FunctionFlags::ALWAYSINLINE]);
        let [x, a] = [false, true].map(|noundef| self.param(I32, noundef, PointerFlags::empty()));
        self.begin(Scope { firm: vec![a], loose: vec![x], group: 1, members: None });
        self.statements(2, MAX_DEPTH - 1);
        self.cross_lanes();
        let helper = self.end(&name, "", inlining, Some(self.digest()));
        self.symbols.callees.insert(name.into(), Callee::Defined(helper));
        self.helpers += 1;
    }

    fn kernel(&mut self) -> Function {
        let (is_entry_point, none) = (self.rng.bool(), PointerFlags::empty());
        let convention = match self.platform {
            _ if !is_entry_point => "",
            Platform::Cuda => "ptx_kernel",
            Platform::Hip => "amdgpu_kernel",
        };
        let (alias, noundef) = (self.pick(&[none, PointerFlags::NOALIAS]), self.rng.bool());
        let [output, input] = [alias, none].map(|flags| self.param(Type::POINTER, false, flags));
        let firm = vec![self.param(I32, noundef, none), self.param(I32, false, none)];
        self.buffers = Some(Buffers { output, input });
        self.begin(Scope { firm, loose: Vec::new(), group: self.lanes(), members: Some(!0) });
        self.statements(4, 0);

        let early_exit = (self.rng.u8(..6) == 0).then(|| {
            let (condition, group, _) = self.condition();
            let ([_, stay, leave], exit) = (self.code.branch(condition), self.code.label());
            self.code.enter(leave);
            let sum = self.give_out(is_entry_point);
            let early = (self.code.jump(exit), sum);
            self.code.enter(stay);
            (self.scope.group, self.scope.members) = (self.scope.group.min(group), None);
            (exit, early)
        });
        self.cross_lanes();
        self.statements(3, 0);
        let sum = self.give_out(is_entry_point);
        let mut result = (!is_entry_point).then_some(sum);
        if let Some((exit, early)) = early_exit {
            let late = self.code.jump(exit);
            self.code.enter(exit);
            result = result.map(|sum| self.code.phi(&[early, (late, sum)]));
        }
        self.end(self.name, convention, FunctionFlags::empty(), result)
    }

    fn param(&mut self, ty: Type, noundef: bool, pointer: PointerFlags) -> Value {
        self.code.add(Op::Param(promising(noundef, pointer)), ty, &[])
    }

    fn begin(&mut self, scope: Scope) {
        (self.scope, self.lane) = (scope, self.lane_id());
        self.scope.firm.push(self.lane);
    }

    fn end(
        &mut self,
        name: &str,
        convention: &str,
        flags: FunctionFlags,
        result: Option<Value>,
    ) -> Function {
        let mut header = FunctionAttributes::default();
        (header.flags, header.convention) = (flags | FunctionFlags::CONVERGENT, convention.into());
        let mut function = std::mem::take(&mut self.code).finish(result);
        (function.name, function.header) = (name.to_owned().into(), Some(header.into()));
        function
    }

    /// Stores the latest loose value, and sums the latest firm ones apart from it, since it would
    /// hide them. An entry point stores that sum too.
    fn give_out(&mut self, is_entry_point: bool) -> Value {
        let mut sum = self.firm();
        for &value in self.scope.firm.clone().iter().rev().take(4) {
            let op = self.pick(&[Add, Xor]);
            sum = self.code.binary(op, sum, value);
        }
        if let Some(&loose) = self.scope.loose.last() {
            self.store(loose, 1);
        }
        if is_entry_point {
            self.store(sum, 0);
        }
        sum
    }

    /// The latest value of either kind.
    fn digest(&self) -> Value {
        *self.scope.firm.last().max(self.scope.loose.last()).unwrap_or(&self.lane)
    }

    fn statements(&mut self, most: usize, depth: usize) {
        for _ in 0..self.rng.usize(1..=most) {
            match (self.rng.u8(..16), self.buffers) {
                (0..4, _) => self.cross_lanes(),
                (4..7, _) if depth < MAX_DEPTH => self.branch(depth),
                (7, _) if depth < MAX_DEPTH => self.switch(depth),
                (8, _) if self.helpers > 0 => self.call_helper(),
                (9, Some(_)) => {
                    let ((value, _), slot) = (self.any(), self.rng.u32(2..SLOTS));
                    self.store(value, slot);
                }
                (10, Some(Buffers { input, .. })) => {
                    let index = self.masked(63);
                    let address = self.code.element(input, index);
                    let loaded = self.code.add(Op::Load(WORD), I32, &[address.into()]);
                    self.define(loaded, true);
                }
                (11 | 12, _) if self.scope.group > 1 => self.set_in_one_lane(),
                _ => self.arithmetic(),
            }
        }
    }

    fn call_helper(&mut self) {
        let (helper, (x, _), a) = (self.rng.usize(..self.helpers), self.any(), self.firm());
        let callee = Op::Call(format!("{}.{helper}", self.name).into());
        let call = self.code.add(callee, I32, &[x.into(), a.into()]);
        let operands = [false, true].map(|it| promising(it, PointerFlags::empty())).into();
        self.code.function[call].attributes =
            Some(CallAttributes { operands, ..Default::default() }.into());
        self.define(call, false);
    }

    fn arithmetic(&mut self) {
        let ((x, is_firm), y) = (self.any(), self.operand());
        let binary = |op, right: Operand| (Op::Binary(op), vec![x.into(), right]);
        let (op, operands) = match self.rng.u8(..12) {
            0 => binary(self.pick(&[Shl, LShr, AShr]), self.masked(31).into()),
            1 => (Op::Select, vec![self.condition().0.into(), x.into(), y]),
            2 => binary(self.pick(&[UMin, SMax]), y),
            3 => (Op::Funnel(Direction::Left), vec![x.into(), y, self.operand()]),
            4 => {
                let divisor = self.code.add(Op::Binary(Or), I32, &[y, 1.into()]);
                binary(self.pick(&[UDiv, URem]), divisor.into())
            }
            5 => (Op::Freeze, vec![x.into()]),
            6 => {
                let holds = self.code.compare(Predicate::Ult, self.lane, self.lanes());
                self.code.add(Intrinsic::Assume.into(), Type::VOID, &[holds.into()]);
                binary(Add, self.lane.into())
            }
            _ => binary(self.pick(&[Add, Sub, Mul, And, Or, Xor]), y),
        };
        let value = self.code.add(op, I32, &operands);
        self.define(value, is_firm);
    }

    /// An `i1`, the size of the groups that it keeps together, and where it holds if that is known.
    fn condition(&mut self) -> (Value, u32, Option<u32>) {
        use Predicate::*;
        let group = 1_u32 << self.rng.u32(..5);
        let ((predicate, left, right), group, holds) = match self.rng.u8(..4) {
            0 => {
                let bit = self.code.binary(And, self.lane, group);
                let holds = (0..32).filter(|lane| lane & group == 0).map(|lane| 1 << lane).sum();
                ((Eq, bit, 0.into()), group, Some(holds))
            }
            1 => {
                let bound = group * self.rng.u32(1..32 / group);
                ((Ult, self.lane, bound.into()), group, Some((1 << bound) - 1))
            }
            2 => ((Ne, self.masked(group), 0.into()), 1, None),
            _ => ((self.pick(&[Ult, Slt, Sgt, Uge, Eq]), self.firm(), self.operand()), 1, None),
        };
        (self.code.compare(predicate, left, right), group, holds)
    }

    fn branch(&mut self, depth: usize) {
        let (condition, group, holds) = self.condition();
        let [_, taken, otherwise] = self.code.branch(condition);
        self.arms(vec![(taken, holds), (otherwise, holds.map(|it| !it))], group, depth);
    }

    fn switch(&mut self, depth: usize) {
        let selector = self.masked(3);
        let arms: Vec<_> = (0..self.rng.usize(3..=4)).map(|_| (self.code.label(), None)).collect();
        let cases = (0..).zip(arms[1..].iter().map(|&(label, _)| label)).collect();
        self.code.function.end_block(Exit::Switch { selector, cases, otherwise: arms[0].0 });
        self.arms(arms, 1, depth + 1);
    }

    /// Writes each arm, with the lanes that take it if they are known, and joins them in a phi.
    fn arms(&mut self, arms: Vec<(BlockId, Option<u32>)>, group: u32, depth: usize) {
        let (outer, join) = (self.scope.clone(), self.code.label());
        let (mut incoming, mut all_firm) = (Vec::new(), true);
        // Arms that begin or end alike tempt an optimiser to merge their shuffles.
        let twins = (self.rng.u8(..4) == 0).then(|| self.rng.fork());
        for (label, lanes) in arms {
            self.scope.group = outer.group.min(group);
            self.scope.members = outer.members.zip(lanes).map(|(outer, own)| outer & own);
            self.code.enter(label);
            if let Some(twins) = &twins {
                let own = std::mem::replace(&mut self.rng, twins.clone());
                self.cross_lanes();
                self.rng = own;
            }
            if self.rng.u8(..3) > 0 {
                self.statements(2, depth + 1);
            }
            let value = match self.rng.u8(..16) {
                0 => self.code.constant(I32, Lane::Undef),
                _ => self.digest(),
            };
            all_firm &= self.scope.firm.contains(&value);
            incoming.push((self.code.jump(join), value));
            self.scope = outer.clone();
        }
        self.code.enter(join);
        let joined = self.code.phi(&incoming);
        self.define(joined, all_firm);
    }

    fn store(&mut self, value: Value, slot: u32) {
        let Some(Buffers { output, .. }) = self.buffers else { return };
        let first = self.code.binary(Mul, self.lane, SLOTS);
        let index = self.code.binary(Add, first, slot);
        for step in [first, index] {
            self.code.function[step].flags = Flags::NUW | Flags::NSW;
        }
        let address = self.code.element(output, index);
        self.code.add(Op::Store(WORD), Type::VOID, &[value.into(), address.into()]);
    }

    /// A firm value, more often a recent one.
    fn firm(&mut self) -> Value {
        let count = self.scope.firm.len();
        self.scope.firm[self.rng.usize(..count).max(self.rng.usize(..count))]
    }

    /// A value, and whether it is firm.
    fn any(&mut self) -> (Value, bool) {
        match self.rng.choice(&self.scope.loose) {
            Some(&loose) if self.rng.u8(..4) == 0 => (loose, false),
            _ => (self.firm(), true),
        }
    }

    /// A firm value or a constant.
    fn operand(&mut self) -> Operand {
        match self.rng.u8(..6) {
            0 => self.rng.i32(-2..40).cast_unsigned().into(),
            1 => self.rng.u32(..).into(),
            _ => self.firm().into(),
        }
    }

    fn masked(&mut self, mask: u32) -> Value {
        let value = self.firm();
        self.code.binary(And, value, mask)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Lets later instructions use an `i32`.
    fn define(&mut self, value: Value, is_firm: bool) {
        if is_firm { &mut self.scope.firm } else { &mut self.scope.loose }.push(value);
    }
}
