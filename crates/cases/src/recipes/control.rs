//! Values that come by way of branches, loops and calls.

use laneproof_ir::BinaryOp::*;
use laneproof_ir::{
    BlockId, Callee, Exit, FunctionFlags, Intrinsic, Op, Operands, Predicate, Type, Value,
};

use super::chains::join;
use super::lanewise::condition;
use crate::build::{AlignedPointer, Builder, INDEX, lane_bytes, named_by};
use crate::ops::Ops;

/// A branch on poison is undefined behaviour, so what decides one is often frozen.
fn decider(b: &mut Builder, value: Value) -> Value {
    let frozen = b.dice.chance(30).then(|| b.emit(Op::Freeze, b.ty(value), &[value]));
    frozen.flatten().unwrap_or(value)
}

/// What an arm gives: mostly something made in it, and like what the arm before it gave.
fn outcome(b: &mut Builder, ty: Type, like: Option<(Value, usize)>) -> Option<Value> {
    match (b.dice.below(8), like) {
        (0..=2, Some((value, since))) => b.twin(value, since),
        (7, _) => Some(b.constant(ty)),
        _ => b.produce(ty).or_else(|| Some(b.leaf(ty))),
    }
}

/// A diamond or a triangle, with a phi.
pub(super) fn branch(b: &mut Builder, ty: Type) -> Option<Value> {
    (b.may_branch && b.style.ops.meets(Ops::BRANCH)).then_some(())?;
    let condition = condition(b, Type::int(1));
    let condition = decider(b, condition);
    if b.dice.chance(40) {
        let otherwise = b.operand(ty);
        b.focus = Some(otherwise);
        return b.when(condition, Some(otherwise), |b| outcome(b, ty, None));
    }
    let (mut fork, mark) = (b.fork(), b.function.nodes.len());
    let yes = b.arm(&mut fork, |b| outcome(b, ty, None))?;
    let no = b.arm(&mut fork, |b| outcome(b, ty, Some((yes, mark))))?;
    b.join(&fork, Exit::Branch { condition, taken: fork.starts[0], otherwise: fork.starts[1] });
    Some(b.phi(&[(fork.ends[0], yes), (fork.ends[1], no)]))
}

/// A switch over a few small values. With constants in all arms, it becomes a table.
pub(super) fn switch(b: &mut Builder, ty: Type) -> Option<Value> {
    (b.may_branch && b.style.ops.meets(Ops::BRANCH)).then_some(())?;
    let (width, most) = (b.dice.pick(&[32, 32, 8, 64]), b.dice.pick(&[3, 7]));
    let selector = b.bounded(Type::int(width), most);
    let selector = decider(b, selector);
    let (is_table, usual) = (b.dice.chance(35), b.operand(ty));
    let (mut fork, mark) = (b.fork(), b.function.nodes.len());
    let mut values: Vec<Value> = Vec::new();
    for _ in 0..b.dice.between(2, 4) {
        let like = values.first().map(|&it| (it, mark));
        let arm =
            |b: &mut Builder| if is_table { Some(b.constant(ty)) } else { outcome(b, ty, like) };
        values.push(b.arm(&mut fork, arm)?);
    }
    let (arms, first, step) = (values.len(), b.dice.below(2), b.dice.pick(&[1, 1, 2]));
    let case = |index: usize| ((first + index * step) as u128, fork.starts[index % arms]);
    let cases = (0..arms + b.dice.below(3)).map(case).collect();
    b.join(&fork, Exit::Switch { selector, cases, otherwise: b.block() });
    let arms = fork.ends.iter().copied().zip(values);
    Some(b.phi(&arms.chain([(fork.head, usual)]).collect::<Vec<(BlockId, _)>>()))
}

/// A loop of a few rounds that carries a value, and may walk an array of such.
pub(super) fn small_loop(b: &mut Builder, ty: Type) -> Option<Value> {
    (b.may_branch && b.style.ops.meets(Ops::LOOP)).then_some(())?;
    let (start, last) = (b.operand(ty), b.bounded(INDEX, 7));
    let (last, zero) = (decider(b, last), b.splat(INDEX, 0));
    let header = b.enter_loop();
    let (counter, carried) = (b.carried(zero), b.carried(start));
    let element = |b: &mut Builder| {
        let stride = lane_bytes(ty)? * ty.lanes() as u32;
        let base = b.pointer()?;
        let pointer = b.address_after(base, counter, stride);
        Some(AlignedPointer { pointer, align: 1 << stride.trailing_zeros().min(6) })
    };
    b.focus = Some(carried);
    let mut next = b.produce(ty).unwrap_or(carried);
    if b.dice.chance(50) {
        let loaded = element(b).and_then(|place| b.load(place, ty));
        next = loaded.and_then(|it| join(b, next, it)).unwrap_or(next);
    }
    if b.dice.chance(25) {
        element(b).and_then(|place| b.store(next, place));
    }
    let one = b.splat(INDEX, 1);
    let stepped = b.function.add(Op::Binary(Add), INDEX, &[counter, one]);
    let (predicate, again) = b.dice.pick(&[(Predicate::Ult, true), (Predicate::Eq, false)]);
    let test = b.function.add(Op::Compare(predicate), Type::int(1), &[counter, last]);
    b.leave_loop(header, (test, again), &[(counter, stepped), (carried, next)]);
    Some(if b.dice.chance(15) { carried } else { next })
}

/// A call of a small function that the module defines.
pub(super) fn call(b: &mut Builder, ty: Type) -> Option<Value> {
    (b.may_branch && b.style.ops.meets(Ops::CALL) && b.style.takes(ty)).then_some(())?;
    let mut inner = Builder::new(b.menu, b.dice, b.home, 1);
    inner.may_branch = false;
    let result = inner.produce(ty)?;
    let mut callee = inner.returning(result);
    if b.dice.chance(50) {
        callee.header.get_or_insert_default().flags |= FunctionFlags::NOINLINE;
    }
    let mut arguments = Operands::new();
    for ty in callee.params().iter().map(|param| param.ty) {
        arguments.push(if ty == Type::POINTER { b.pointer()? } else { b.operand(ty) });
    }
    let globals = callee.symbols.take().map(|it| it.globals.clone()).unwrap_or_default();
    let name = named_by("callee", &callee);
    callee.name = name.to_string().into();
    b.symbols().globals.extend(globals);
    b.symbols().callees.insert(name.clone(), Callee::Defined(callee));
    Some(b.function.add(Op::Call(name), ty, &arguments))
}

/// An expression of a value, one of whose lanes is assumed to pass a test that most inputs pass.
pub(super) fn assumed(b: &mut Builder, ty: Type) -> Option<Value> {
    let value = b.leaf(ty);
    let lane = b.dice.below(ty.lanes());
    let tested = if ty.is_vector() { b.extract(value, lane)? } else { value };
    let ones = ty.element().all_ones();
    let (predicate, bound) = b.dice.pick(&[
        (Predicate::Ne, 0),
        (Predicate::Sgt, ones),
        (Predicate::Slt, 0),
        (Predicate::Ult, (ones >> 2) + 1),
        (Predicate::Ugt, 1),
    ]);
    let bound = b.splat(ty.lane_type(), bound);
    let holds = b.function.add(Op::Compare(predicate), Type::int(1), &[tested, bound]);
    (ty.lane_bits() > 1).then_some(())?;
    b.intrinsic(Intrinsic::Assume, Type::VOID, &[holds])?;
    b.focus = Some(value);
    Some(b.produce(ty).unwrap_or(value))
}
