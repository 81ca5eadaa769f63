//! An instruction's way of shifting, and its conversion to and from the generic one.

use crate::{Direction, Funnel, Width};

/// An instruction's inputs, in the order of its own manual.
///
/// Bits above the instruction's width are ignored, and so is `second` by a rotate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operands {
    /// The first source; on x86 also the destination.
    pub first: u64,
    /// The second source.
    pub second: u64,
    /// The count, as the register or the immediate holds it.
    pub count: u64,
}

/// One funnel-shift or rotate instruction at one width.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub(crate) name: &'static str,
    pub(crate) width: Width,
    pub(crate) direction: Direction,
    pub(crate) sources: Sources,
    pub(crate) count: Count,
    /// What the manual says. It uses neither the fields above nor the generic operations, so that
    /// each checks the other.
    pub(crate) model: fn(u32, Operands) -> Option<u64>,
}

/// Which halves the sources are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sources {
    HighThenLow,
    LowThenHigh,
    /// The first source is both.
    One,
}

/// What a count means.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Count {
    /// Its remainder by the width.
    Wrapped,
    /// Its remainder by 32, which is undefined past the width.
    FiveBits,
    /// At most the width.
    Clamped,
    /// An immediate, which must be less than the width.
    BelowWidth,
    /// A signed byte, which goes the other way when it is negative.
    SignedByte,
}

impl Variant {
    /// The variant with this [name](Self::name).
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|variant| variant.name == name)
    }

    /// Instruction set, mnemonic and width: `x86.shld.16`, `ptx.shf.l.clamp.32`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The width of its sources, or of one of their lanes.
    pub const fn width(&self) -> Width {
        self.width
    }

    /// Whether it has one source, and so can only rotate.
    pub fn is_rotate(&self) -> bool {
        self.sources == Sources::One
    }

    /// The result by the instruction's own model, or `None` if the count is undefined or cannot be
    /// encoded.
    pub fn run(&self, operands: Operands) -> Option<u128> {
        let fit = |value: u64| self.width.truncate(value.into()) as u64;
        let Operands { first, second, count } = operands;
        let operands = Operands { first: fit(first), second: fit(second), count: fit(count) };
        (self.model)(self.width.bits(), operands).map(|result| fit(result).into())
    }

    /// The generic shift that the instruction does with these operands; `None` where
    /// [`Self::run`] gives that.
    pub fn to_generic(&self, operands: Operands) -> Option<Funnel> {
        let (width, bits) = (self.width, u128::from(self.width.bits()));
        let [first, second, count] =
            [operands.first, operands.second, operands.count].map(|it| width.truncate(it.into()));
        let (high, low) = match self.sources {
            Sources::HighThenLow => (first, second),
            Sources::LowThenHigh => (second, first),
            Sources::One => (first, first),
        };
        let onwards = |amount| Funnel { direction: self.direction, width, high, low, amount };
        let backwards = |amount| {
            let is_left = self.direction == Direction::Left;
            let direction = if is_left { Direction::Right } else { Direction::Left };
            Funnel { direction, ..onwards(amount) }
        };
        let distance = match self.count {
            Count::Wrapped => count % bits,
            Count::FiveBits => count % 32,
            Count::Clamped => count.min(bits),
            Count::BelowWidth => return (count < bits).then(|| onwards(count)),
            Count::SignedByte => {
                let (is_negative, distance) =
                    ((count as i8) < 0, (count as i8).unsigned_abs().into());
                return Some(if is_negative { backwards(distance) } else { onwards(distance) });
            }
        };
        // A shift by the whole width leaves the other half, as the opposite shift by nothing does.
        (distance <= bits).then(|| if distance == bits { backwards(0) } else { onwards(distance) })
    }

    /// Operands with which the instruction computes `funnel`, or `None` if the width is another, or
    /// if a rotate is asked to shift two different halves.
    pub fn operands_for(&self, funnel: Funnel) -> Option<Operands> {
        let Funnel { width, high, low, amount, .. } = funnel.towards(self.direction);
        let (first, second) = match self.sources {
            Sources::HighThenLow => (high, low),
            Sources::LowThenHigh => (low, high),
            Sources::One => (high == low).then_some((high, 0))?,
        };
        let operands =
            Operands { first: first as u64, second: second as u64, count: amount as u64 };
        (width == self.width).then_some(operands)
    }
}
