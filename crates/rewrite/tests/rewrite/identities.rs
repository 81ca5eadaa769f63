//! Every funnel rule on all inputs at 8 bits, and on every amount up to twice the width elsewhere.

use std::cell::RefCell;

use laneproof_funnel::Width;
use laneproof_ir::BinaryOp::{self, Add, And, LShr, Or, Shl, Sub, URem, Xor};
use laneproof_ir::{Constant, Direction, Function, Lane, Op, Predicate, Type, Value};
use laneproof_rewrite::{Pass, Rule};

use crate::packed::{Packing, Values};

/// The parameters: two of data, then two amounts.
const A: Value = Value::at(0);
const B: Value = Value::at(1);
const K: Value = Value::at(2);
const J: Value = Value::at(3);

/// Writes the left-hand side of an identity, as for `fshl`, in either direction.
struct Writer {
    function: RefCell<Function>,
    direction: Direction,
    width: Width,
    w: u128,
    /// The amounts that `K` and `J` will have, for the rules that need constants.
    k: u128,
    j: u128,
}

impl Writer {
    fn ty(&self) -> Type {
        Type::int(self.w as u8)
    }

    fn add(&self, op: Op, operands: &[Value]) -> Value {
        let ty = if matches!(op, Op::Compare(_)) { Type::int(1) } else { self.ty() };
        self.function.borrow_mut().add(op, ty, operands)
    }

    fn constant(&self, bits: u128) -> Value {
        self.add(Op::Const(Constant::splat(Lane::Bits(self.width.truncate(bits)))), &[])
    }

    fn op(&self, op: BinaryOp, left: Value, right: Value) -> Value {
        let op = match (self.direction, op) {
            (Direction::Right, Shl) => LShr,
            (Direction::Right, LShr) => Shl,
            _ => op,
        };
        self.add(Op::Binary(op), &[left, right])
    }

    fn with(&self, op: BinaryOp, left: Value, right: u128) -> Value {
        self.op(op, left, self.constant(right))
    }

    fn minus(&self, total: u128, part: Value) -> Value {
        self.op(Sub, self.constant(total), part)
    }

    fn masked(&self, amount: Value) -> Value {
        self.with(And, amount, self.w - 1)
    }

    fn fsh(&self, kept: Value, entering: Value, amount: Value) -> Value {
        let halves =
            if self.direction == Direction::Left { [kept, entering] } else { [entering, kept] };
        self.add(Op::Funnel(self.direction), &[halves[0], halves[1], amount])
    }

    fn rot(&self, value: Value, amount: Value) -> Value {
        self.fsh(value, value, amount)
    }

    fn rotl(&self, value: Value, amount: Value) -> Value {
        self.add(Op::Funnel(Direction::Left), &[value, value, amount])
    }

    /// `A << distance op entering >> rest`
    fn idiom(&self, op: BinaryOp, distance: Value, entering: Value, rest: Value) -> Value {
        self.op(op, self.op(Shl, A, distance), self.op(LShr, entering, rest))
    }

    fn two_step(&self, distance: Value, rest: Value) -> Value {
        self.idiom(Or, distance, self.with(LShr, B, 1), rest)
    }

    fn unless_zero(&self, otherwise: Value) -> Value {
        let is_zero = self.add(Op::Compare(Predicate::Eq), &[K, self.constant(0)]);
        self.add(Op::Select, &[is_zero, A, otherwise])
    }
}

type Side = fn(&Writer) -> Value;

const IDENTITIES: &[(&str, Side)] = &[
    ("zero-amount", |t| t.fsh(A, B, t.constant(t.k))),
    ("reduce-amount", |t| t.fsh(A, B, t.constant(t.k))),
    ("reduced-twice", |t| t.fsh(A, B, t.masked(K))),
    ("reduced-twice", |t| t.fsh(A, B, t.with(URem, K, t.w))),
    ("equal-halves", |t| t.fsh(t.op(Xor, A, B), t.op(Xor, A, B), K)),
    ("rotate-of-rotate", |t| t.rot(t.rotl(A, J), K)),
    ("rotate-of-rotate", |t| t.rot(t.rotl(A, t.constant(t.j)), t.constant(t.k))),
    ("opposite-shifts", |t| t.idiom(Or, K, B, t.minus(t.w, K))),
    ("opposite-shifts", |t| t.idiom(Add, K, B, t.minus(t.w, K))),
    ("opposite-shifts", |t| t.idiom(Xor, t.constant(t.k), B, t.constant(t.w.wrapping_sub(t.k)))),
    ("masked-rotate", |t| t.idiom(Or, t.masked(K), A, t.masked(t.minus(0, K)))),
    ("masked-rotate", |t| t.idiom(Or, t.masked(K), A, t.masked(t.minus(t.w, K)))),
    ("two-step-shift", |t| t.two_step(K, t.minus(t.w - 1, K))),
    ("two-step-shift", |t| t.two_step(K, t.with(Xor, K, t.w - 1))),
    ("two-step-shift", |t| t.two_step(t.masked(K), t.masked(t.with(Xor, K, u128::MAX)))),
    ("guarded-shift", |t| t.unless_zero(t.idiom(Or, K, B, t.minus(t.w, K)))),
    ("guarded-shift", |t| t.unless_zero(t.fsh(A, B, K))),
    ("complement-amount", |t| t.fsh(A, B, t.constant(t.k))),
    ("complement-amount", |t| t.rot(A, t.constant(t.k))),
    ("negate-rotate", |t| t.rot(A, K)),
    ("invert-amount", |t| t.fsh(A, B, K)),
    ("zeros-enter", |t| t.fsh(A, t.constant(0), K)),
    ("expand-constant", |t| t.fsh(A, B, t.constant(t.k))),
    ("expand-variable", |t| t.fsh(A, B, K)),
];

fn write(side: Side, width: Width, direction: Direction, k: u128, j: u128) -> Function {
    let function = RefCell::new(Function::new("f"));
    let writer = Writer { function, direction, width, w: width.bits().into(), k, j };
    (0..4).for_each(|_| _ = writer.function.borrow_mut().add_param(writer.ty()));
    let result = side(&writer);
    let mut function = writer.function.into_inner();
    function.results.push(result);
    function
}

/// Checks a rule on this data for each pair of amounts, and says how often it fired.
fn check(
    (name, side): (&str, Side),
    width: Width,
    data: [&[u128]; 2],
    amounts: &[[u128; 2]],
) -> usize {
    let (rule, packing) = (Rule::named(name).unwrap(), Packing::new(width));
    let [a, b] = data.map(|values| packing.pack(values));
    let mut arguments = [a, b, Values::Poison, Values::Poison];
    let mut firings = 0;
    for &direction in Direction::ALL {
        for &[k, j] in amounts {
            let before = write(side, width, direction, k, j);
            let after = rule.run(&before);
            if !after.fired.is_empty() {
                [arguments[2], arguments[3]] = [k, j].map(|it| Values::Same(width.truncate(it)));
                let expected = packing.run(&before, &arguments);
                let holds = expected == Values::Poison
                    || expected == packing.run(&after.function, &arguments);
                assert!(holds, "{name} with k = {k}, j = {j}:\n{before}\n{}", after.function);
                firings += 1;
            }
        }
    }
    firings
}

#[test]
fn every_funnel_rule_is_listed() {
    // These make or take shuffles, and `byte_shuffles` has the oracle prove them.
    let listed =
        IDENTITIES.iter().map(|row| row.0).chain(["whole-bytes-to-shuffle", "shuffle-to-rotate"]);
    for rule in Pass::Funnel.rules() {
        assert!(listed.clone().any(|name| name == rule.name()), "{rule:?}");
    }
}

#[test]
fn identities_hold_for_all_inputs_of_eight_bits() {
    let pairs: Vec<[u128; 2]> = (0..1 << 16).map(|both| [both % 256, both / 256]).collect();
    let (first, second): (Vec<_>, Vec<_>) = pairs.iter().map(|&[x, y]| (x, y)).unzip();
    for &identity in IDENTITIES {
        // Three bytes of input each time: one of data and two amounts, or the other way round.
        let (data, amounts) =
            if identity.0 == "rotate-of-rotate" { (256, 1 << 16) } else { (1 << 16, 256) };
        let firings =
            check(identity, Width::W8, [&first[..data], &second[..data]], &pairs[..amounts]);
        assert!(firings > 0, "{} never fired", identity.0);
    }
}

#[test]
fn identities_hold_for_every_amount_up_to_twice_the_width() {
    let mut rng = fastrand::Rng::with_seed(1);
    for width in (1..=128).filter_map(Width::new) {
        let (a, b) = ([u128::MAX, 0, rng.u128(..)], [0, u128::MAX, rng.u128(..)]);
        let amounts = (0..=2 * u128::from(width.bits())).chain([u128::MAX]);
        let amounts: Vec<_> = amounts.map(|k| [k, rng.u128(..)]).collect();
        let firings: usize =
            IDENTITIES.iter().map(|&it| check(it, width, [&a, &b], &amounts)).sum();
        assert!(firings > 10 * amounts.len());
    }
}

#[test]
fn the_packed_interpreter_agrees_with_the_funnel_crate() {
    let mut rng = fastrand::Rng::with_seed(2);
    for width in [1, 7, 8, 50, 128].into_iter().filter_map(Width::new) {
        let packing = Packing::new(width);
        let [a, b] = [(); 2].map(|()| (0..40).map(|_| rng.u128(..)).collect::<Vec<_>>());
        for k in (0..=256).map(|k| width.truncate(k)) {
            let arguments = [packing.pack(&a), packing.pack(&b), Values::Same(k), Values::Poison];
            let run = |direction| {
                packing.run(&write(|t| t.fsh(A, B, K), width, direction, k, 0), &arguments)
            };
            let each = |shift: &dyn Fn(usize) -> u128| {
                packing.pack(&(0..40).map(shift).collect::<Vec<_>>())
            };
            assert_eq!(run(Direction::Left), each(&|i| width.fshl(a[i], b[i], k)));
            assert_eq!(run(Direction::Right), each(&|i| width.fshr(b[i], a[i], k)));
        }
    }
}
