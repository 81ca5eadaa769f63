//! What an instruction does to its operands, in terms that both targets share.

use laneproof_ir::Direction;

/// The most operands of any instruction: `tbx` with four table registers.
pub(crate) const MAX_OPERANDS: usize = 6;

/// Which of two twin instructions is meant: the low or the high half, the even or the odd lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Low = 0,
    High = 1,
}

/// The effect of an instruction on operands `a`, `b`, `c` and an immediate. A bare number is the
/// size of a lane in bytes. A *block* is 16 bytes, or the whole of a shorter register.
/// [`crate::model`] holds the definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// `a`. The narrow form thereby clears the upper half.
    Copy,
    /// The first lane of `a`, then zeros.
    KeepFirst(u8),
    /// Interleaves one half of each block of `a` and `b`.
    Zip(u8, Side),
    /// Every other lane of `a`, then of `b`.
    Unzip(u8, Side),
    /// Every other lane of `a` and `b`, interleaved.
    Transpose(u8, Side),
    /// Each block of `b` followed by that of `a`, from byte `immediate` on.
    Align,
    /// `a` followed by `b`, from byte `immediate` on.
    Slide,
    /// Moves the bytes of each block, and fills with zeros.
    ShiftBytes(Direction),
    /// Reverses the lanes in each group of bytes.
    Reverse { size: u8, group: u8 },
    /// The first lane of `a` in every lane.
    BroadcastFirst(u8),
    /// Lane `immediate` of `a` in every lane.
    Broadcast(u8),
    /// `a`, with lane `immediate % 16` replaced by lane `immediate / 16` of `b`.
    Insert(u8),
    /// `a`, with one 32-bit lane replaced by one of `b`, and any lanes cleared.
    InsertAndClear,
    /// `a`, with one block replaced by the low block of `b`.
    InsertBlock,
    /// One block of `a`.
    ExtractBlock,
    /// Each block is any block of `a` or `b`, or zero.
    PickBlocks,
    /// Permutes four lanes, starting at lane `first` of each block, by two bits each.
    PickFour { size: u8, first: u8 },
    /// In each block, any two 32-bit lanes of `a`, then any two of `b`.
    PickPairs,
    /// In each block, either 64-bit lane of `a`, then either of `b`.
    PickSingles,
    /// Lane `i` is that of `b` if bit `i % 8` is set, else that of `a`.
    Blend(u8),
    /// Zero-extends the first lanes, or those of the upper half.
    Extend { from: u8, to: u8, side: Side },
    /// Puts each lane of one half above as many zero bytes.
    Raise(u8, Side),
    /// Clears byte `immediate` of each lane.
    ClearByte(u8),
    /// Halves the signed lanes of each block of `a`, then `b`, saturating to unsigned.
    Pack(u8),
    /// Shifts each lane by the immediate.
    Shift(Direction, u8),
    /// Shifts each lane of `b` by the immediate, and fills with the bits of `a`.
    ShiftInsert(Direction, u8),
    /// Shifts each lane of `a` by that of `b`.
    ShiftEach(Direction, u8),
    /// Shifts each lane of `a` by the first 64 bits of `b`.
    ShiftAll(Direction, u8),
    /// Shifts each lane of `a` left by the signed low byte of that of `b`.
    ShiftSigned(u8),
    /// Byte `b & 15` of the same block of `a`, or zero where `b` is negative.
    ShuffleBytes,
    /// The 32-bit lanes of `b` that `a` names.
    PermuteLanes,
    /// The bytes that `a` names in a table of this many further operands, or zero past its end.
    Table(u8),
    /// The bytes that `b` names in a table of this many further operands, or `a` past its end.
    TableOr(u8),
    /// `b` where the byte of `c` is negative, else `a`.
    BlendBytes,
    /// The bits of `b` where `a` is set, else those of `c`.
    Select,
    /// The bits of `a` where `c` is set, else those of `b`.
    KeepWhereSet,
    /// `a & b`
    And,
    /// `a & !b`
    AndNot,
    /// `a | b`
    Or,
    /// `a ^ b`
    Xor,
    /// `a + b` in bytes.
    Add,
    /// `a + b` in unsigned bytes, saturating.
    AddSaturating,
    /// `a - b` in bytes.
    Subtract,
    /// `-a` in bytes.
    Negate,
    /// All ones in each byte where `a == b`.
    Equal,
    /// One half of each product of unsigned 16-bit lanes.
    Multiply(Side),
    /// Zero.
    Zero,
    /// The immediate in every byte.
    Fill,
    /// A general register in the first lane, then zeros.
    FromScalar(u8),
    /// A general register in every lane.
    BroadcastScalar(u8),
    /// `a`, with lane `immediate` replaced by a general register.
    InsertScalar(u8),
    /// The first lane, zero-extended into a general register.
    ToScalar(u8),
    /// Lane `immediate`, zero-extended into a general register.
    ExtractScalar(u8),
}

use Effect::*;

impl Effect {
    /// The number of operands.
    pub(crate) fn arity(self) -> usize {
        match self {
            Zero | Fill => 0,
            Copy | KeepFirst(_) | ShiftBytes(_) | Reverse { .. } | BroadcastFirst(_) => 1,
            Broadcast(_) | ExtractBlock | PickFour { .. } | Extend { .. } | Raise(..) => 1,
            ClearByte(_) | Shift(..) | Negate => 1,
            FromScalar(_) | BroadcastScalar(_) | ToScalar(_) | ExtractScalar(_) => 1,
            BlendBytes | Select | KeepWhereSet => 3,
            Table(registers) => 1 + usize::from(registers),
            TableOr(registers) => 2 + usize::from(registers),
            _ => 2,
        }
    }

    /// The size in bytes of the lanes that it reads.
    pub(crate) fn lane_bytes(self) -> usize {
        usize::from(match self {
            KeepFirst(size) | BroadcastFirst(size) | Broadcast(size) | Insert(size) => size,
            Zip(size, _) | Unzip(size, _) | Transpose(size, _) | Raise(size, _) => size,
            Reverse { size, .. } | PickFour { size, .. } | Extend { from: size, .. } => size,
            Blend(size) | ClearByte(size) | Pack(size) | ShiftSigned(size) => size,
            Shift(_, size) | ShiftInsert(_, size) | ShiftEach(_, size) | ShiftAll(_, size) => size,
            FromScalar(size) | BroadcastScalar(size) | InsertScalar(size) => size,
            ToScalar(size) | ExtractScalar(size) => size,
            Multiply(_) => 2,
            InsertAndClear | PickPairs | PermuteLanes => 4,
            PickSingles => 8,
            InsertBlock | ExtractBlock | PickBlocks => 16,
            _ => 1,
        })
    }

    /// Whether it takes an immediate.
    pub(crate) fn has_immediate(self) -> bool {
        matches!(self, Align | Slide | ShiftBytes(_) | Broadcast(_) | Insert(_) | InsertAndClear)
            || matches!(self, InsertBlock | ExtractBlock | PickBlocks | PickFour { .. })
            || matches!(self, PickPairs | PickSingles | Blend(_) | ClearByte(_) | Shift(..))
            || matches!(self, ShiftInsert(..) | Fill | InsertScalar(_) | ExtractScalar(_))
    }

    /// Whether selection may use this immediate in registers of `width` bytes.
    pub(crate) fn takes(self, immediate: u8, width: usize) -> bool {
        let (value, size) = (usize::from(immediate), self.lane_bytes());
        match self {
            Align | Slide | ShiftBytes(_) => (1..width.min(16)).contains(&value),
            Broadcast(_) | InsertScalar(_) | ExtractScalar(_) => value < 16 / size,
            Insert(_) => value % 16 < 16 / size && value / 16 < 16 / size,
            InsertBlock | ExtractBlock => value == 1,
            PickBlocks => [value % 16, value / 16].iter().all(|field| matches!(field, 0..4 | 8)),
            PickSingles | Blend(_) => value < 1 << (width / size),
            ClearByte(_) => value < size,
            Shift(..) | ShiftInsert(..) => (1..8 * size).contains(&value),
            _ => self.has_immediate() || value == 0,
        }
    }

    /// Whether, with this immediate, each result byte is a fixed operand byte or zero. For
    /// [`Pack`] that needs the upper half of each lane to be zero.
    pub(crate) fn moves_bytes(self, immediate: u8) -> bool {
        match self {
            Shift(..) | ShiftInsert(..) => immediate.is_multiple_of(8),
            Fill | InsertScalar(_) | ExtractScalar(_) => false,
            Copy | KeepFirst(_) | Zip(..) | Unzip(..) | Transpose(..) | Reverse { .. } => true,
            BroadcastFirst(_) | Extend { .. } | Raise(..) | Pack(_) => true,
            _ => self.has_immediate(),
        }
    }

    /// Whether this operand is a general register.
    pub(crate) fn reads_scalar(self, operand: usize) -> bool {
        matches!((self, operand), (FromScalar(_) | BroadcastScalar(_), 0) | (InsertScalar(_), 1))
    }

    /// Whether the result is a general register.
    pub(crate) fn writes_scalar(self) -> bool {
        matches!(self, ToScalar(_) | ExtractScalar(_))
    }

    /// The first of the operands that form a table, and so must be consecutive registers.
    pub(crate) fn table_start(self) -> Option<usize> {
        match self {
            Table(_) => Some(1),
            TableOr(_) => Some(2),
            _ => None,
        }
    }

    /// Whether the wide or narrow form reads the upper half of this operand.
    pub(crate) fn reads_wide(self, wide: bool, operand: usize) -> bool {
        match (self, operand) {
            (BroadcastFirst(_) | Extend { side: Side::Low, .. } | Raise(_, Side::Low), _) => false,
            (InsertBlock | ShiftAll(..), 1) => false,
            (Broadcast(_), _) | (Table(_), 1..) | (TableOr(_), 2..) => true,
            _ => wide,
        }
    }

    /// Whether the wide or narrow form fills the upper half of its result, or else clears it.
    pub(crate) fn writes_wide(self, wide: bool) -> bool {
        wide && self != ExtractBlock
    }
}
