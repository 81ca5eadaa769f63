//! Scalar code that wants to be vectorized: a vector function, written a lane at a time.
//!
//! The vector function is the kernel. [`straight`] lays its lanes side by side, for SLP, and
//! [`looped`] makes them one iteration of a loop.

mod arrays;
mod looped;
mod straight;

use laneproof_ir::{
    BinaryOp, CastOp, Constant, Element, Flags, FloatOp, Function, Lane, Node, Op, Operands,
    Predicate, Traits, Type, Value,
};

use crate::build::{Builder, Menu};
use crate::dice::Dice;

/// The most instructions of a kernel, times its lanes.
const MOST_LANE_OPERATIONS: usize = 128;

/// A function for the SLP vectorizer, or for the loop vectorizer, with a kernel in `style`.
pub(crate) fn function(menu: &Menu, dice: &mut Dice, is_loop: bool) -> Option<Function> {
    let style = &menu.style;
    let drawn = dice.pick(&style.types);
    let home = match dice.weighted(&[(1, 14), (2, 3), (3, 1), (4, 2)]) {
        1 if is_loop => drawn.lane_type(),
        lanes if is_loop => Type::vector(drawn.element(), lanes),
        _ => Type::vector(drawn.element(), if drawn.lanes() > 1 { drawn.lanes() } else { 4 }),
    };
    let fuel = dice.between(1, style.rates.recipes);
    let mut builder = Builder::new(menu, dice, home, fuel);
    let ty = if builder.dice.chance(8) { home.with_element(Element::Int(1)) } else { home };
    let result = builder.produce(ty)?;
    let kernel = builder.returning(result);
    let work: usize = kernel.instructions().map(|node| node.ty.lanes()).sum();
    if work > MOST_LANE_OPERATIONS || kernel.params().is_empty() {
        return None;
    }
    let mut b = Builder::new(menu, dice, home, 0);
    let mut lanes = Lanes::new(&kernel, &mut b);
    let write = if is_loop { looped::write } else { straight::write };
    write(&mut b, &mut lanes)?;
    Some(b.ended())
}

/// Gives one lane of a parameter of the kernel.
type Read<'r> = &'r mut dyn FnMut(&mut Builder, Value, usize) -> Option<Value>;

/// The lanes of a kernel's values, as scalars. Each is written when it is first asked for.
struct Lanes<'k> {
    kernel: &'k Function,
    written: Vec<Vec<Option<Value>>>,
    /// For each node, the operation that its odd lanes have instead.
    alternates: Vec<Option<Op>>,
    /// Lanes in a hundred that differ from the others.
    misses: u8,
    /// Whether a division by a variable is skipped where that is zero.
    guards_division: bool,
}

impl<'k> Lanes<'k> {
    fn new(kernel: &'k Function, b: &mut Builder) -> Self {
        let written = kernel.nodes.iter().map(|node| vec![None; node.ty.lanes()]).collect();
        let alternate = |node: &Node| {
            (node.op.is(Traits::LANES) && b.dice.chance(10)).then(|| b.sibling(&node.op, node.ty))
        };
        let alternates = kernel.nodes.iter().map(alternate).collect();
        let misses = b.dice.pick(&[0, 0, 4, 10, 25]);
        Self { kernel, written, alternates, misses, guards_division: false }
    }

    fn result(&self) -> (Value, Type) {
        (self.kernel.results[0], self.kernel[self.kernel.results[0]].ty)
    }

    /// Every lane of the result.
    fn all(&mut self, b: &mut Builder, read: Read) -> Option<Vec<Value>> {
        let (result, ty) = self.result();
        (0..ty.lanes()).map(|lane| self.lane(b, read, result, lane)).collect()
    }

    /// Lane `lane` of `value`, or `value` if that is a scalar.
    fn lane(&mut self, b: &mut Builder, read: Read, value: Value, lane: usize) -> Option<Value> {
        let (kernel, lane) = (self.kernel, lane % self.written[value.index()].len());
        if let Some(written) = self.written[value.index()][lane] {
            return Some(written);
        }
        let node = &kernel[value];
        let index =
            |place: usize| Some(kernel.constant(node.operands[place])?.lane(0).bits()? as usize);
        let scalar = match &node.op {
            Op::Param(_) => read(b, value, lane)?,
            Op::Const(constant) => {
                let bits = constant.lane(lane).bits().unwrap_or(1);
                b.function.add_const(node.ty.lane_type(), Constant::splat(Lane::Bits(bits)))
            }
            Op::Shuffle(mask) => {
                let pick = mask.picks()[lane].index().unwrap_or(0);
                self.lane(b, read, node.operands[pick / mask.source_lanes()], pick)?
            }
            Op::Insert => {
                self.lane(b, read, node.operands[usize::from(index(2)? == lane)], lane)?
            }
            Op::Extract => self.lane(b, read, node.operands[0], index(1)?)?,
            op if op.is(Traits::LANES) || *op == Op::Bitcast => {
                let operands = node.operands.iter().map(|&it| self.lane(b, read, it, lane));
                let mut scalar =
                    Node::new(op.clone(), node.ty.lane_type(), &[]).with_flags(node.flags);
                scalar.operands = operands.collect::<Option<Operands>>()?;
                if let Some(alternate) =
                    self.alternates[value.index()].clone().filter(|_| lane % 2 == 1)
                {
                    scalar.op = alternate;
                }
                self.operation(b, scalar, &node.op, node.ty.is_vector())?
            }
            _ => return None,
        };
        self.written[value.index()][lane] = Some(scalar);
        Some(scalar)
    }

    /// Appends one lane of the operation `usual`. If it `has_peers`, it is now and then a near miss.
    fn operation(
        &self,
        b: &mut Builder,
        mut node: Node,
        usual: &Op,
        has_peers: bool,
    ) -> Option<Value> {
        let operands = node.operands.clone();
        let divides = matches!(usual, Op::Binary(op) if op.divides());
        let last = operands.len() - 1;
        let by_constant = b.function.constant(operands[last]).is_some();
        let misses = has_peers && b.dice.chance(self.misses);
        match (misses.then(|| b.dice.below(6)), &node.op) {
            (Some(0), _) if b.ty(operands[0]) == node.ty => return Some(operands[0]),
            (Some(1), Op::Binary(_)) if by_constant => {
                use BinaryOp::*;
                node.op =
                    Op::Binary(b.dice.pick(&[Shl, Shl, Mul, Mul, Add, Sub, Or, And, Xor, AShr]));
                node.operands[1] = b.constant_for(&node.op, 1, operands[1]);
            }
            (Some(2), Op::Binary(_) | Op::Compare(_) | Op::Float(_)) if last == 1 && !divides => {
                node.operands.swap(0, 1);
            }
            (Some(3), _) => node.flags = Flags::empty(),
            (Some(_), _) => node.op = b.sibling(&node.op, node.ty),
            (None, _) => {}
        }
        if !b.style.ops.has(&node.op) {
            (node.op, node.operands) = (usual.clone(), operands.clone());
        }
        node.flags &= node.op.allowed_flags(node.ty);
        if divides && !by_constant && self.guards_division {
            let zero = b.splat(node.ty, 0);
            let is_safe = test(b, Predicate::Sgt, operands[1], zero);
            return b.when(is_safe, Some(operands[0]), |b| Some(b.function.push(node)));
        }
        let value = b.function.push(node);
        b.maybe_flags(value, if has_peers { 2 * self.misses } else { 0 });
        Some(value)
    }
}

fn test(b: &mut Builder, predicate: Predicate, left: Value, right: Value) -> Value {
    b.function.add(Op::Compare(predicate), Type::int(1), &[left, right])
}

/// `value` as a scalar of type `ty`, by the usual conversion.
fn converted(b: &mut Builder, value: Value, ty: Type) -> Value {
    let from = b.ty(value);
    let op = match (from.element().is_float(), ty.element().is_float()) {
        _ if from == ty => return value,
        (false, true) => Op::Float(FloatOp::FromSigned),
        (true, _) => Op::Float(FloatOp::Extend),
        _ if ty.bits() < from.bits() => Op::Cast(CastOp::Trunc),
        _ => Op::Cast(b.dice.pick(&[CastOp::ZExt, CastOp::SExt])),
    };
    b.function.add(op, ty, &[value])
}

/// An operation that lanes are combined by, in any order.
#[derive(Clone)]
struct Reduction {
    op: Op,
    flags: Flags,
    /// Whether it is spelled with a select.
    selects: bool,
    /// The steps in a hundred of a sum that subtract.
    subtracts: u8,
}

impl Reduction {
    fn draw(b: &mut Builder, ty: Type) -> Self {
        use FloatOp::*;
        let op = match ty.element() {
            Element::Int(1) => {
                Op::Binary(b.dice.pick(&[BinaryOp::And, BinaryOp::Or, BinaryOp::Xor]))
            }
            Element::Int(_) => Op::Binary(b.reduction()),
            _ if b.style.aim.reads(17) && b.dice.chance(8) => {
                Op::Float(b.dice.pick(&[Minimum, Maximum]))
            }
            _ => Op::Float(b.dice.pick(&[Add, Add, Add, Add, Mul, MinNum, MaxNum])),
        };
        let flags = match op {
            _ if !b.style.aim.poison || b.dice.chance(12) => Flags::empty(),
            Op::Float(Add | Mul) => b.dice.pick(&[Flags::REASSOC | Flags::NSZ, Flags::FAST]),
            Op::Float(_) => b.dice.pick(&[Flags::NNAN | Flags::NSZ, Flags::FAST]),
            Op::Binary(BinaryOp::Add | BinaryOp::Mul) if b.dice.chance(25) => {
                b.dice.pick(&[Flags::NSW, Flags::NUW])
            }
            _ => Flags::empty(),
        };
        let selects = b.dice.chance(40);
        // Older releases take a select of floats for a minimum only where the whole function says this.
        if selects && op.is(Traits::BOUNDS) && !flags.is_empty() && b.dice.chance(50) {
            b.quote("no-nans-fp-math", "true");
            b.quote("no-signed-zeros-fp-math", "true");
        }
        Self { op, flags, selects, subtracts: b.dice.weighted(&[(0, 6), (100, 1), (50, 1)]) }
    }

    fn step(&self, b: &mut Builder, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        let ty = b.ty(left);
        let flagged = |b: &mut Builder, op: Op, ty: Type, operands: &[Value]| {
            let flags =
                self.flags & if op == Op::Select { Flags::FAST } else { op.allowed_flags(ty) };
            b.function.push(Node::new(op, ty, operands).with_flags(flags))
        };
        let mut by = |op: Op| [flagged(b, op, Type::int(1), &[left, right]), left, right];
        let picked = match self.op {
            _ if !self.selects => None,
            Op::Binary(SMin) => Some(by(Op::Compare(Predicate::Slt))),
            Op::Binary(SMax) => Some(by(Op::Compare(Predicate::Sgt))),
            Op::Binary(UMin) => Some(by(Op::Compare(Predicate::Ult))),
            Op::Binary(UMax) => Some(by(Op::Compare(Predicate::Ugt))),
            Op::Float(FloatOp::MinNum) => Some(by(Op::Float(FloatOp::Olt))),
            Op::Float(FloatOp::MaxNum) => Some(by(Op::Float(FloatOp::Ogt))),
            // These stop poison, which the bitwise forms do not.
            Op::Binary(And) if ty.bits() == 1 => Some([left, right, b.splat(ty, 0)]),
            Op::Binary(Or) if ty.bits() == 1 => Some([left, b.splat(ty, 1), right]),
            _ => None,
        };
        let op = match self.op {
            Op::Binary(Add) if b.dice.chance(self.subtracts) => Op::Binary(Sub),
            Op::Float(FloatOp::Add) if b.dice.chance(self.subtracts) => Op::Float(FloatOp::Sub),
            _ => self.op.clone(),
        };
        match picked {
            Some(operands) => flagged(b, Op::Select, ty, &operands),
            None => flagged(b, op, ty, &[left, right]),
        }
    }
}
