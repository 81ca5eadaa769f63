//! What each kind of subject is best fed.

use laneproof_ir::Element::{self, BFloat, Double, Float, Half, Int};
use laneproof_ir::{BinaryOp, CastOp, FloatOp, Function, Intrinsic, Node, Op, Traits, Type};

use crate::dice::Dice;
use crate::ops::Ops;
use crate::runtimes;

/// The kind of subject that functions are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// Small chains of shuffles, bitcasts, inserts, extracts and lane-wise operations.
    Combine,
    /// Small functions whose operands can be swapped.
    Commute,
    /// Small functions that are rich in constants, identities and poison.
    Fold,
    /// Small funnel shifts and rotates, and the idioms that spell them.
    Funnel,
    /// Data movement and vector funnel shifts on types that fill registers.
    Lower,
    /// The whole IR, mostly on short vectors, for a middle end such as `opt`.
    Optimizer,
    /// The whole IR, mostly on vectors of one to four registers, for a back end such as `llc`.
    Backend,
    /// 128-bit vectors, and scalars of 8 to 64 bits.
    Cranelift,
    /// Arithmetic and shuffles on a few lanes of usual types, which can be written a lane at a time.
    Lanewise,
    /// What C and Rust can say: [`Self::Backend`] on their types, in up to two wide registers.
    Source,
    /// What the vector libraries of runtimes can say, with many masks, and without memory.
    Runtime,
    /// Lane-wise arithmetic and reductions on vectors so long that each is written as an array.
    Loops,
}

/// A profile's rates. Those of type `u8` are in a hundred.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    /// The most recipes in a function.
    pub(crate) recipes: usize,
    /// Inputs that are a new expression, while recipes are left.
    pub(crate) growth: u8,
    /// Operands that are constants.
    pub(crate) constants: u8,
    /// Masks and constants that have poison or undef lanes.
    pub(crate) holes: u8,
    /// Instructions that have flags.
    pub(crate) flags: u8,
    /// Operands that are an earlier instruction again.
    pub(crate) reuse: u8,
    /// Functions whose values pass through memory.
    pub(crate) memory: u8,
    /// Types that are scalable, where any may be.
    pub(crate) scalable: u8,
}

const USUAL: &[(Element, u8)] =
    &[(Int(8), 6), (Int(16), 5), (Int(32), 6), (Int(64), 4), (Float, 2), (Double, 1)];
const ODD_WIDTHS: &[u8] =
    &[1, 2, 3, 4, 4, 5, 6, 7, 7, 9, 12, 15, 17, 24, 31, 33, 48, 63, 65, 128, 128];

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = &[
        Self::Combine,
        Self::Commute,
        Self::Fold,
        Self::Funnel,
        Self::Lower,
        Self::Optimizer,
        Self::Backend,
        Self::Cranelift,
        Self::Lanewise,
        Self::Source,
        Self::Runtime,
        Self::Loops,
    ];

    /// Its column in the table of recipes.
    pub(crate) const fn column(self) -> usize {
        (match self {
            Self::Source | Self::Runtime => Self::Backend,
            Self::Loops => Self::Lanewise,
            own => own,
        }) as usize
    }

    pub(crate) fn rates(self) -> Rates {
        let (recipes, constants, holes, flags, reuse, memory) = match self {
            Self::Combine => (2, 12, 25, 12, 10, 0),
            Self::Commute => (2, 25, 25, 10, 10, 0),
            Self::Fold => (3, 50, 35, 15, 10, 0),
            Self::Funnel => (2, 10, 12, 4, 10, 0),
            Self::Lower => (4, 15, 20, 0, 15, 0),
            Self::Optimizer => (5, 22, 25, 12, 20, 8),
            Self::Backend => (9, 18, 20, 3, 25, 35),
            Self::Cranelift => (6, 20, 8, 0, 25, 0),
            Self::Lanewise => (4, 25, 0, 12, 20, 0),
            Self::Source => (5, 20, 3, 0, 25, 25),
            Self::Runtime => (3, 20, 0, 0, 25, 0),
            Self::Loops => (3, 25, 0, 0, 20, 0),
        };
        // llc spends as long on setting up a function as on several instructions.
        let growth = if self == Self::Backend { 80 } else { 65 };
        let scalable = if self == Self::Backend { 35 } else { 10 };
        Rates { recipes, growth, constants, holes, flags, reuse, memory, scalable }
    }

    /// Whether the subject is a compiler, which takes everything or nearly so.
    pub(crate) fn is_broad(self) -> bool {
        matches!(self, Self::Optimizer | Self::Backend | Self::Source | Self::Runtime)
    }

    /// Whether the subject reads LLVM's IR, with all its attributes.
    pub(crate) fn takes_ir(self) -> bool {
        matches!(self, Self::Optimizer | Self::Backend)
    }

    pub(crate) fn ops(self) -> Ops {
        let outside = Ops::LOAD.with(Ops::STORE).with(Ops::CALL).with(Ops::TARGET).with(Ops::FLOAT);
        match self {
            Self::Lower => [Ops::INSERT, Ops::EXTRACT, Ops::BITCAST, Ops::FREEZE, Ops::SELECT]
                .into_iter()
                .fold(Ops::SHUFFLE.with(Ops::FUNNEL), Ops::with),
            Self::Combine => Ops::ALL.without(outside).with(Ops::TARGET),
            Self::Optimizer => Ops::ALL,
            // Most back ends cannot select these yet.
            Self::Backend => Ops::ALL.without(Ops::WIDE_INTERLEAVES),
            Self::Source => Ops::ALL.without(Ops::VP).without(Ops::SCALING),
            Self::Lanewise => Ops::ALL.without(outside).without(Ops::VP).with(Ops::FLOAT),
            Self::Runtime | Self::Loops => {
                let plain = Ops::ALL.without(outside).with(Ops::FLOAT).without(Ops::GENERAL);
                runtimes::INTRINSICS.iter().fold(plain, |ops, &it| ops.with(Ops::of(&it.into())))
            }
            _ => Ops::ALL.without(outside),
        }
    }

    /// Draws the type of a lane.
    pub(crate) fn element(self, dice: &mut Dice) -> Element {
        let odd = match self {
            Self::Lower | Self::Cranelift | Self::Lanewise | Self::Source => 0,
            Self::Runtime | Self::Loops if dice.chance(12) => return dice.pick(&[Float, Double]),
            Self::Runtime | Self::Loops => 0,
            Self::Backend => 12,
            Self::Funnel => 40,
            _ => 22,
        };
        if !dice.chance(odd) {
            return match dice.weighted(USUAL) {
                float if self == Self::Funnel => Int(float.bits() as u8),
                element => element,
            };
        }
        match dice.below(16) {
            0..=9 => Int(dice.pick(ODD_WIDTHS)),
            10..=11 => Int(dice.between(1, 128) as u8),
            _ if self == Self::Funnel => Int(dice.between(2, 16) as u8),
            12..=14 => Int(1),
            _ => dice.pick(&[Half, Half, Half, BFloat]),
        }
    }

    /// Draws a scalar or a vector of `element`, for a target whose widest register has these bits.
    pub(crate) fn shape(self, dice: &mut Dice, element: Element, register: usize) -> Type {
        let (scalars, odd_lengths) = match self {
            Self::Runtime => return runtimes::shape(dice, element, register),
            Self::Loops => return runtimes::array(dice, element),
            Self::Lower | Self::Lanewise => (0, 0),
            Self::Cranelift => (12, 0),
            Self::Funnel => (30, 12),
            Self::Optimizer => (10, 12),
            Self::Backend => (6, 9),
            Self::Source => (15, 4),
            _ => (0, 12),
        };
        if dice.chance(scalars) {
            return Type::scalar(element);
        }
        let filling = |bits: usize| (bits / element.bits().next_power_of_two() as usize).max(2);
        let lanes = match self {
            _ if dice.chance(odd_lengths) => dice.pick(&[3, 3, 3, 1, 1, 5, 6, 6, 7, 9, 12, 24]),
            Self::Cranelift => filling(128),
            Self::Lanewise => dice.weighted(&[(2, 5), (4, 14), (8, 8), (16, 2), (3, 1), (6, 1)]),
            Self::Lower => {
                filling(dice.weighted(&[(64, 2), (128, 7), (256, 7), (512, 2), (1024, 1)]))
            }
            Self::Source => {
                filling(dice.weighted(&[(32, 1), (64, 3), (128, 10), (256, 5), (512, 1)])).min(32)
            }
            Self::Backend if element.bits() < 8 => dice.pick(&[2, 4, 4, 8, 8, 16, 16, 32, 64]),
            Self::Backend => {
                // The widest register has the newest and least tried patterns.
                let any = [(32, 1), (64, 4), (128, 9), (256, 7), (512, 4), (1024, 1)];
                let widths =
                    any.map(|(bits, weight)| (bits, weight + 12 * u8::from(bits == register)));
                filling(dice.weighted(&widths)).min(64)
            }
            Self::Optimizer if dice.chance(25) => filling(dice.pick(&[128, 128, 256])).min(32),
            _ => dice.weighted(&[(2, 10), (4, 14), (8, 5), (16, 2), (32, 1)]),
        };
        Type::vector(element, lanes)
    }

    /// Whether the subject takes values of `ty`, at a fair cost.
    #[inline]
    pub(crate) fn takes(self, ty: Type) -> bool {
        let usual = || matches!(ty.element(), Int(8 | 16 | 32 | 64) | Float | Double);
        let (lanes, bits) = (ty.lanes(), ty.bits());
        match self {
            Self::Runtime => runtimes::takes(ty),
            Self::Loops => runtimes::takes_in_loop(ty),
            // These are the scalable types that both SVE and RISC-V can split or promote.
            _ if ty.is_scalable() => {
                let fits = self.is_broad()
                    && (2..=32).contains(&lanes)
                    && lanes.is_power_of_two()
                    && bits <= 512;
                fits && (usual() || ty.element() == Int(1))
            }
            Self::Source => lanes <= 32 && bits <= 512 && (usual() || ty.element() == Int(1)),
            Self::Lanewise => lanes <= 16 && (usual() || ty.element() == Int(1)),
            Self::Lower if ty.is_vector() => {
                usual() && lanes > 1 && lanes.is_power_of_two() && (64..=1024).contains(&bits)
            }
            Self::Lower => usual(),
            Self::Cranelift if ty.element() == Int(1) => lanes <= 16,
            Self::Cranelift => usual() && (!ty.is_vector() || bits == 128),
            // The time that llc takes grows with the registers that it must split a vector into.
            Self::Backend => lanes <= 128 && bits <= 1024,
            Self::Optimizer => lanes <= 64,
            _ => lanes <= 32,
        }
    }

    /// Whether the subject takes this form of an operation that it has.
    #[inline]
    pub(crate) fn takes_form(self, function: &Function, node: &Node) -> bool {
        let constant = |index: usize| function.constant(node.operands[index]).is_some();
        let types = || node.operands.iter().map(|&it| function[it].ty).chain([node.ty]);
        let is_whole = |ty: Type| !ty.is_vector() || ty.lanes() > 1 && ty.lanes().is_power_of_two();
        let is_bool = |ty: Type| ty.element() == Int(1);
        let moves_by_length =
            matches!(node.op.intrinsic(), Some(Intrinsic::VpReverse | Intrinsic::VpSplice));
        match (self, node.op.plain()) {
            (Self::Runtime, _) => runtimes::takes_form(function, node),
            (Self::Loops, _) => runtimes::takes_form_in_loop(function, node),
            (Self::Backend, _) if moves_by_length && !types().all(is_whole) => false,
            // These are meant for whole registers, and few back ends can widen or unroll them.
            (Self::Backend, op) if op.is(Traits::ARRANGES) && !types().all(is_whole) => false,
            (Self::Backend, Op::Load(_) | Op::Store(_)) => types().all(has_memory_form),
            // These become calls that return a `long`, which may have only 32 bits.
            (Self::Backend, op) if returns_long(op) && node.ty.lane_bits() > 32 => false,
            (Self::Backend, op) if is_unrolled(op) => !types().any(Type::is_scalable),
            (Self::Lanewise, Op::Insert) => constant(2),
            (Self::Lanewise, Op::Extract) => constant(1),
            (Self::Lanewise, Op::Bitcast) => {
                function[node.operands[0]].ty.lanes() == node.ty.lanes()
            }
            (Self::Cranelift, Op::Insert) if !constant(2) => false,
            (Self::Cranelift, Op::Extract) if !constant(1) => false,
            (Self::Lower, Op::Select) => constant(0) && function[node.operands[0]].ty.is_vector(),
            (Self::Lower, Op::Funnel(_)) => node.ty.is_vector(),
            // Cranelift has no one-bit lanes: conditions are made by comparing, and are then used.
            (Self::Cranelift, Op::Compare(_)) => !is_bool(function[node.operands[0]].ty),
            (Self::Cranelift, _) if is_bool(node.ty) => false,
            (Self::Cranelift, Op::Select | Op::Cast(CastOp::SExt | CastOp::ZExt)) => true,
            (Self::Cranelift, _) => node.operands.iter().all(|&it| !is_bool(function[it].ty)),
            _ => true,
        }
    }
}

/// Whether every back end that has `ty` can load and store it. SVE cannot for most predicates.
pub(crate) fn has_memory_form(ty: Type) -> bool {
    !ty.is_scalable() || ty.lane_bits() != 1
}

fn returns_long(op: &Op) -> bool {
    matches!(op.intrinsic(), Some(Intrinsic::LRint | Intrinsic::LRound))
}

/// Whether back ends may do `op` a lane at a time, which they cannot for a scalable vector.
fn is_unrolled(op: &Op) -> bool {
    use Intrinsic::*;
    match op {
        Op::Float(FloatOp::Rem) | Op::Reduce(BinaryOp::Mul) => true,
        _ if Ops::SCALING.has(op) => true,
        _ => matches!(
            op.intrinsic(),
            Some(ReduceFMul | LRound | LLRound | ExpandLoad | CompressStore | Compress)
        ),
    }
}
