//! Every verdict on tiny functions, held against brute force over all inputs and all choices.

use std::cell::{Cell, OnceCell};

use fastrand::Rng;
use laneproof_ir::{
    BinaryOp, ByteOrder, CastOp, Constant, Direction, Element, Flags, Function, Lane, Mask, Node,
    Op, Pick, Predicate, Type, UnaryOp, Value,
};
use laneproof_oracle::{Judgement, Options, Oracle};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::reference::{Behaviours, behaviours, product, refines};

/// The functions of one family, each of which is judged against every other.
const FAMILY: usize = 24;

/// Grows functions over a vector of two narrow lanes and one bit.
struct Grower {
    rng: Rng,
    vector: Type,
    has_undef: bool,
}

impl Grower {
    fn seed(&mut self) -> Function {
        let mut function = Function::new("f");
        function.byte_order = if self.rng.bool() { ByteOrder::Big } else { ByteOrder::Little };
        function.results = [function.add_param(self.vector)][..].into();
        function.add_param(Type::int(1));
        function
    }

    /// Two functions that end in steps which are easily taken for each other: the same two steps in
    /// either order, or an operation on equal operands beside one on zero.
    fn twins(&mut self, function: &Function) -> [Function; 2] {
        let (ty, last) = (self.vector, function.results[0]);
        let mut twins = [function.clone(), function.clone()];
        if self.has_undef && self.rng.bool() {
            let splat = Mask::new(2, vec![Pick::lane(self.rng.usize(..2)); 2]).unwrap();
            let frozen = twins[0].add(Op::Freeze, ty, &[last]);
            twins[0].results[0] = twins[0].add_shuffle(frozen, frozen, splat.clone());
            let copied = twins[1].add_shuffle(last, last, splat);
            twins[1].results[0] = twins[1].add(Op::Freeze, ty, &[copied]);
        } else {
            let op = self
                .rng
                .choice([BinaryOp::Xor, BinaryOp::Sub, BinaryOp::Add, BinaryOp::Or])
                .unwrap();
            twins[0].results[0] = twins[0].add(Op::Binary(op), ty, &[last, last]);
            let zero = twins[1].add_const(ty, Constant::ZERO);
            twins[1].results[0] = twins[1].add(Op::Binary(BinaryOp::And), ty, &[last, zero]);
        }
        twins
    }

    /// A relative of `function`: one step longer, or with one node's operands or flags changed.
    fn relative(&mut self, function: &Function) -> Function {
        let mut function = function.clone();
        let at = Value::at(self.rng.usize(..function.nodes.len()));
        let node = function[at].clone();
        match self.rng.u8(..8) {
            0 | 1 if !node.operands.is_empty() => {
                let operand = self.rng.usize(..node.operands.len());
                let ty = function[node.operands[operand]].ty;
                let alike: Vec<_> = function
                    .values()
                    .take(at.index())
                    .filter(|(_, it)| it.ty == ty)
                    .map(|(it, _)| it)
                    .collect();
                function[at].operands[operand] = self.rng.choice(alike).unwrap();
            }
            2 if !node.op.allowed_flags(node.ty).is_empty() => {
                function[at].flags = self.flags(&node)
            }
            3 if matches!(node.op, Op::Const(_)) => function[at].op = self.constant(node.ty),
            4 if self.rng.u8(..4) == 0 => function.result_attributes.noundef ^= true,
            _ => function.results[0] = self.instruction(&mut function, self.vector, 1),
        }
        function.tidy();
        function
    }

    fn flags(&mut self, node: &Node) -> Flags {
        Flags::from_bits_truncate(self.rng.u16(..) & self.rng.u16(..))
            & node.op.allowed_flags(node.ty)
    }

    fn constant(&mut self, ty: Type) -> Op {
        let mut lane = |_| match self.rng.u8(..8) {
            0 => Lane::Poison,
            1 | 2 if self.has_undef => Lane::Undef,
            _ => Lane::Bits(self.rng.u128(..) & ty.element().all_ones()),
        };
        Op::Const((0..ty.lanes()).map(&mut lane).collect())
    }

    fn operand(&mut self, function: &mut Function, ty: Type, depth: u32) -> Value {
        let alike: Vec<Value> =
            function.values().filter(|(_, it)| it.ty == ty).map(|(it, _)| it).collect();
        match self.rng.u8(..8) {
            0..=2 if ty == self.vector => function.results[0],
            0..=4 if !alike.is_empty() => alike[self.rng.usize(..alike.len())],
            0..=5 if depth > 0 => self.instruction(function, ty, depth - 1),
            _ => function.add(self.constant(ty), ty, &[]),
        }
    }

    fn instruction(&mut self, function: &mut Function, ty: Type, depth: u32) -> Value {
        let (vector, bits) = (self.vector, self.vector.lane_bits() as u8);
        let (lane, booleans) = (vector.lane_type(), vector.with_element(Element::Int(1)));
        let index = if self.rng.bool() { lane } else { Type::int(1) };
        let freezes = function.nodes.iter().filter(|it| it.op == Op::Freeze).count();
        let (op, operands) = match self.rng.u8(..16) {
            0 | 1 if self.has_undef && freezes < 2 => (Op::Freeze, vec![ty]),
            2 | 3 if ty.is_vector() => {
                let pick = |_| {
                    Pick::from((self.rng.u8(..8) > 0).then(|| self.rng.usize(..2 * ty.lanes())))
                };
                (
                    Op::Shuffle(
                        Mask::new(ty.lanes(), (0..ty.lanes()).map(pick).collect()).unwrap(),
                    ),
                    vec![ty; 2],
                )
            }
            4 | 5 if ty == vector => {
                let all_bits = Type::vector(Element::Int(1), vector.bits());
                (Op::Bitcast, vec![if self.rng.bool() { Type::int(2 * bits) } else { all_bits }])
            }
            6 if ty == vector => (Op::Insert, vec![vector, lane, index]),
            7 if ty == vector => (
                Op::Cast(if self.rng.bool() { CastOp::SExt } else { CastOp::ZExt }),
                vec![booleans],
            ),
            0..=7 if ty != vector && ty.bits() == vector.bits() => (Op::Bitcast, vec![vector]),
            0..=5 if ty == lane => (Op::Extract, vec![vector, index]),
            6 | 7 if ty == lane => (
                Op::Reduce(
                    *self
                        .rng
                        .choice(BinaryOp::ALL.iter().filter(|it| it.reduces()).collect::<Vec<_>>())
                        .unwrap(),
                ),
                vec![vector],
            ),
            0..=5 if ty == booleans => {
                (Op::Compare(*self.rng.choice(Predicate::ALL).unwrap()), vec![vector; 2])
            }
            6 | 7 if ty == booleans => (Op::Cast(CastOp::Trunc), vec![vector]),
            8 | 9 => (
                Op::Select,
                vec![
                    if self.rng.bool() { Type::int(1) } else { ty.with_element(Element::Int(1)) },
                    ty,
                    ty,
                ],
            ),
            10 => (Op::Funnel(*self.rng.choice(Direction::ALL).unwrap()), vec![ty; 3]),
            11 => {
                let flag = self.rng.bool();
                let ops = [
                    UnaryOp::BitReverse,
                    UnaryOp::CountOnes,
                    UnaryOp::Abs { minimum_is_poison: flag },
                    UnaryOp::LeadingZeros { zero_is_poison: flag },
                    UnaryOp::TrailingZeros { zero_is_poison: flag },
                ];
                (Op::Unary(self.rng.choice(ops).unwrap()), vec![ty])
            }
            _ => (Op::Binary(*self.rng.choice(BinaryOp::ALL).unwrap()), vec![ty; 2]),
        };
        let operands: Vec<Value> =
            operands.into_iter().map(|ty| self.operand(function, ty, depth)).collect();
        let node = Node::new(op, ty, &operands);
        let flags = self.flags(&node);
        function.push(node.with_flags(flags))
    }
}

/// How often each verdict was checked, and how often a flaw was missed.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    proved: usize,
    refuted: usize,
    missed: usize,
}

fn check_family(
    seed: u64,
    width: u8,
    has_undef: bool,
    options: Options,
    tally: &mut Tally,
) -> Result<(), TestCaseError> {
    let mut grower = Grower {
        rng: Rng::with_seed(seed),
        vector: Type::vector(Element::Int(width), 2),
        has_undef,
    };
    let mut family = vec![grower.seed()];
    while family.len() < FAMILY {
        let parent = grower.rng.usize(..family.len());
        if family.len() % 8 == 4 {
            family.extend(grower.twins(&family[parent]));
            continue;
        }
        let relative = grower.relative(&family[parent]);
        relative.verify_straight_line().unwrap();
        if !family.contains(&relative) {
            family.push(relative);
        }
    }

    let lanes = |width: u8| {
        (0..1 << width)
            .map(Lane::Bits)
            .chain([Lane::Poison])
            .chain(options.undef_inputs.then_some(Lane::Undef))
            .collect()
    };
    let inputs = product([product([lanes(width), lanes(width)]), product([lanes(1)])]);
    let known: Vec<OnceCell<Vec<Behaviours>>> = vec![OnceCell::new(); FAMILY];
    let all = |at: usize| {
        known[at]
            .get_or_init(|| inputs.iter().map(|input| behaviours(&family[at], input)).collect())
    };
    let holds = |source: usize, replacement: usize| {
        all(source).iter().zip(all(replacement)).all(|(s, t)| refines(s, t))
    };

    let mut oracle = Oracle::new(options);
    for (source, replacement) in
        (0..FAMILY).flat_map(|s| (0..FAMILY).map(move |t| (s, t))).filter(|(s, t)| s != t)
    {
        let (before, after) = (&family[source], &family[replacement]);
        match oracle.refines(before, after) {
            Judgement::Proved => {
                prop_assert!(holds(source, replacement), "false proof:\n{before}\n{after}");
                tally.proved += 1;
            }
            Judgement::Refuted(found) => {
                let at = inputs.iter().position(|it| *it == found.arguments).unwrap();
                prop_assert!(
                    !refines(&all(source)[at], &all(replacement)[at]),
                    "false alarm:\n{before}\n{after}\n{found}"
                );
                tally.refuted += 1;
            }
            Judgement::Tested(_) => tally.missed += usize::from(!holds(source, replacement)),
            // Few inputs are defined, and none of them was tried.
            Judgement::Unsupported(reason) if reason.contains("undefined on every input") => {
                tally.missed += usize::from(!holds(source, replacement));
            }
            Judgement::Unsupported(reason) => {
                prop_assert!(false, "{reason}:\n{before}\n{after}")
            }
        }
    }
    Ok(())
}

/// `PROPTEST_CASES` sets the number of families, for longer runs.
fn check(families: u32, width: u8, has_undef: bool, undef_inputs: bool) {
    let mut options = Options::default();
    options.undef_inputs = undef_inputs;
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() {
        Config::default().cases
    } else {
        families
    };
    // A smaller seed is no simpler a case.
    let config = Config {
        cases,
        max_shrink_iters: 0,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(width.into()),
        ..Config::default()
    };
    let total = Cell::new(Tally::default());
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        let mut tally = total.get();
        check_family(seed, width, has_undef, options, &mut tally)?;
        total.set(tally);
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    let tally = total.get();
    println!("{tally:?}");
    assert!(tally.proved > 20 * cases as usize && tally.missed * 50 < tally.refuted, "{tally:?}");
}

#[test]
fn verdicts_hold_with_undef_and_freeze() {
    check(24, 2, true, false);
}

#[test]
fn verdicts_hold_with_undef_inputs() {
    check(10, 2, true, true);
}

#[test]
fn verdicts_hold_at_an_odd_width() {
    check(16, 3, false, false);
}

#[test]
fn verdicts_hold_on_bytes() {
    check(8, 4, false, false);
}
