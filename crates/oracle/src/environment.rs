//! What a function's attributes, or a compiler's options, say of all its float arithmetic.

use laneproof_ir::{Element, Flags, FunctionAttributes};

/// The flags that allow rewrites which round differently.
pub(crate) const REWRITE_FLAGS: Flags =
    Flags::REASSOC.union(Flags::CONTRACT).union(Flags::ARCP).union(Flags::AFN);

bitflags::bitflags! {
    /// The zeros that may stand for a subnormal.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Flushing: u8 {
        const KEEPS_SIGN = 1;
        const TO_POSITIVE = 1 << 1;
    }
}

impl Flushing {
    /// The modes for operands and for results, from an attribute that lists them the other way round.
    fn parse(modes: &str) -> [Self; 2] {
        let (results, operands) = modes.split_once(',').unwrap_or((modes, modes));
        [operands, results].map(|mode| match mode {
            "ieee" | "" => Self::empty(),
            "preserve-sign" => Self::KEEPS_SIGN,
            "positive-zero" => Self::TO_POSITIVE,
            _ => Self::all(),
        })
    }

    /// Whether it is known which zero stands for a subnormal.
    pub(crate) fn is_one_mode(self) -> bool {
        self.bits().count_ones() == 1
    }

    /// The zeros for a subnormal whose sign bit, alone, is `sign`.
    pub(crate) fn zeros(self, sign: u128) -> impl Iterator<Item = u128> {
        self.iter().map(move |mode| if mode == Self::KEEPS_SIGN { sign } else { 0 })
    }
}

bitflags::bitflags! {
    /// The ways in which an emulator may round wrongly.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct RoundingSlips: u8 {
        /// An integer is rounded to a `double`, and that to the result.
        const BY_WAY_OF_DOUBLE = 1;
        /// A multiply-add is rounded toward the other infinity.
        const MIRRORED_MULTIPLY_ADD = 1 << 1;
    }
}

/// What holds for all float operations of a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Environment {
    /// Each operation counts as having these fast-math flags.
    pub flags: Flags,
    /// It counts as having `reassoc` too, if the source has a loop.
    pub regroups_loops: bool,
    /// An operation may also give what these make of it.
    pub slips: RoundingSlips,
    /// Any subnormal operand or result may be taken as either zero.
    pub flushes_subnormals: bool,
    /// What the attributes say of the operands and results of `float`, and of the other types.
    single: [Flushing; 2],
    others: [Flushing; 2],
}

impl Environment {
    /// The same, with what the attributes of a function add.
    pub(crate) fn within(mut self, attributes: &FunctionAttributes) -> Self {
        const ATTRIBUTES: [(&str, Flags); 5] = [
            ("no-nans-fp-math", Flags::NNAN),
            ("no-infs-fp-math", Flags::NINF),
            ("no-signed-zeros-fp-math", Flags::NSZ),
            ("approx-func-fp-math", Flags::AFN),
            ("unsafe-fp-math", REWRITE_FLAGS.union(Flags::NSZ)),
        ];
        let granted = ATTRIBUTES.iter().filter(|(key, _)| attributes.string(key) == Some("true"));
        self.flags.extend(granted.map(|&(_, flags)| flags));
        self.others = Flushing::parse(attributes.string("denormal-fp-math").unwrap_or(""));
        self.single =
            attributes.string("denormal-fp-math-f32").map_or(self.others, Flushing::parse);
        self
    }

    /// What subnormal operands of this type may be taken as, and subnormal results.
    pub(crate) fn flushing(self, element: Element) -> [Flushing; 2] {
        match element {
            _ if !element.is_float() => [Flushing::empty(); 2],
            _ if self.flushes_subnormals => [Flushing::all(); 2],
            Element::Float => self.single,
            // It is computed as a `float`, whose subnormals it shares.
            Element::BFloat => [0, 1].map(|side| self.single[side] | self.others[side]),
            _ => self.others,
        }
    }
}
