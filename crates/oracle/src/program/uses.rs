//! The features of a function that decide how it is run and tested.

bitflags::bitflags! {
    /// What a function and its callees do beyond integer arithmetic in one block.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Uses: u32 {
        const POINTERS = 1;
        /// It compares pointers, or takes their bits.
        const ADDRESSES = 1 << 1;
        const BLOCKS = 1 << 2;
        const LOOPS = 1 << 3;
        const FLOAT_ARITHMETIC = 1 << 4;
        /// It lets a compiler regroup, fuse or approximate float arithmetic.
        const FAST_MATH = 1 << 5;
        const UNKNOWN_CALLS = 1 << 6;
        /// It has `!tbaa` or alias scopes.
        const ALIAS_TAGS = 1 << 7;
        /// Some input may make it undefined.
        const TRAPS = 1 << 8;
        /// Its metadata promises that calls leave some memory alone.
        const SHIELDS_FROM_CALLS = 1 << 9;
        /// It calls a target's intrinsic that is evaluated by running it.
        const TARGET_CALLS = 1 << 10;
        /// It has a keyword that is not modelled, and may allow more than the model does.
        const LICENCE = 1 << 11;
        /// One pass over it computes very many lanes.
        const MANY_LANES = 1 << 12;
        /// It loads, stores or returns pointers, or asks whether a step out of bounds wraps.
        const PLACES = 1 << 13;
        /// It has a volatile or an atomic access.
        const ORDERED = 1 << 14;
        /// It has a load that is not volatile.
        const PLAIN_LOADS = 1 << 15;
        /// It has a float operation whose exceptions count.
        const EXCEPTIONS = 1 << 16;
        /// It has one whose exceptions do not.
        const LOOSE_EXCEPTIONS = 1 << 17;
        /// It has one that may round other than to nearest.
        const ROUNDING = 1 << 18;
        /// It steps through an address space whose offsets wrap at another width.
        const ODD_INDICES = 1 << 19;
    }
}

impl Uses {
    /// What can leave a lane out of the comparison.
    pub(crate) const MAY_BE_OPAQUE: Self =
        Self::FLOAT_ARITHMETIC.union(Self::POINTERS).union(Self::TARGET_CALLS);
}
