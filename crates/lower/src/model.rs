//! The definition of each effect on bytes. Selection derives its patterns by running it on tags.

use laneproof_ir::Direction;

use crate::effect::{Effect, MAX_OPERANDS, Side};

/// The bytes of the widest register.
pub(crate) const MAX_WIDTH: usize = 32;
/// The bytes within which most AVX2 instructions work.
pub(crate) const BLOCK: usize = 16;

/// The content of a register. A narrower one is followed by zeros.
pub(crate) type Register = [u8; MAX_WIDTH];

const ZEROS: Register = [0; MAX_WIDTH];

/// The result of an instruction of `width` bytes.
pub(crate) fn apply(
    effect: Effect,
    width: usize,
    immediate: u8,
    operands: [&Register; MAX_OPERANDS],
) -> Register {
    use Effect::*;
    let [a, b, c, ..] = operands;
    let (immediate, size) = (usize::from(immediate), effect.lane_bytes());
    let (count, bits) = (width >> size.trailing_zeros(), 8 * size as u64);
    // Lane counts are powers of two, so `i & last` is the position of lane `i` in its block.
    let per_block = width.min(BLOCK) >> size.trailing_zeros();
    let last = per_block.max(1) - 1;
    let two_bits = |field: usize| immediate >> (2 * field) & 3;
    let get = |register: &Register, lane: usize| lane_of(register, size, lane);
    let look_up = |index: u8, first: usize, registers: u8| {
        (index / 16 < registers)
            .then(|| operands[first + usize::from(index / 16)][usize::from(index % 16)])
    };
    macro_rules! pick {
        ($source:expr) => {
            pick_lanes(width, size, $source)
        };
    }
    macro_rules! lanes {
        ($value:expr) => {
            compute_lanes(width, size, $value)
        };
    }
    match effect {
        Copy => bytes(width, |i| a[i]),
        KeepFirst(_) | FromScalar(_) | ToScalar(_) => bytes(size, |i| a[i]),
        Zip(_, side) => {
            let start = side as usize * per_block / 2;
            pick!(|i| (operands[i % 2], (i & !last) + start + (i & last) / 2))
        }
        Unzip(_, side) => {
            pick!(|i| (if 2 * i < count { a } else { b }, ((2 * i) & last) + side as usize))
        }
        Transpose(_, side) => pick!(|i| (operands[i % 2], (i & !1) + side as usize)),
        Align => bytes(width, |i| match (i & last) + immediate {
            at @ 0..16 => b[(i & !last) + at],
            at @ 16..32 => a[(i & !last) + at - 16],
            _ => 0,
        }),
        Slide => {
            bytes(width, |i| if i + immediate < width { a } else { b }[(i + immediate) & last])
        }
        ShiftBytes(Direction::Left) => {
            bytes(width, |i| if i & last >= immediate { a[i - immediate] } else { 0 })
        }
        ShiftBytes(Direction::Right) => {
            bytes(width, |i| if (i & last) + immediate < BLOCK { a[i + immediate] } else { 0 })
        }
        Reverse { group, .. } => {
            let flip = usize::from(group) / size - 1;
            pick!(|i| (a, i ^ flip))
        }
        BroadcastFirst(_) | BroadcastScalar(_) => pick!(|_| (a, 0)),
        Broadcast(_) => pick!(|_| (a, immediate)),
        Insert(_) => pick!(|i| if i == immediate % 16 { (b, immediate / 16) } else { (a, i) }),
        InsertScalar(_) => pick!(|i| if i == immediate & last { (b, 0) } else { (a, i) }),
        ExtractScalar(_) => pick_lanes(size, size, |_| (a, immediate & last)),
        InsertAndClear => pick!(|i| match i {
            _ if immediate >> i & 1 == 1 => (&ZEROS, 0),
            _ if i == two_bits(2) => (b, two_bits(3)),
            _ => (a, i),
        }),
        InsertBlock => pick!(|i| if i == immediate % 2 { (b, 0) } else { (a, i) }),
        ExtractBlock => pick_lanes(BLOCK, size, |_| (a, immediate % 2)),
        PickBlocks => pick!(|i| match immediate >> (4 * i) {
            field if field & 8 != 0 => (&ZEROS, 0),
            field => (operands[field >> 1 & 1], field & 1),
        }),
        PickFour { size: 2, first } => pick!(|i| match i & 4 == usize::from(first) {
            true => (a, (i & !3) + two_bits(i % 4)),
            false => (a, i),
        }),
        PickFour { .. } => pick!(|i| (a, (i & !3) + two_bits(i % 4))),
        PickPairs => pick!(|i| (operands[i / 2 % 2], (i & !3) + two_bits(i % 4))),
        PickSingles => pick!(|i| (operands[i % 2], (i & !1) + (immediate >> i & 1))),
        Blend(_) => pick!(|i| (operands[immediate >> (i % 8) & 1], i)),
        Extend { to, side, .. } => {
            compute_lanes(width, to.into(), |i| get(a, side as usize * count / 2 + i))
        }
        Raise(_, side) => {
            compute_lanes(width, 2 * size, |i| get(a, side as usize * count / 2 + i) << bits)
        }
        ClearByte(_) => lanes!(|i| get(a, i) & !(0xff << (8 * immediate))),
        Pack(_) => compute_lanes(width, size / 2, |i| {
            let (block, at) = (i / (2 * per_block), i % (2 * per_block));
            let value = get(operands[at / per_block], block * per_block + (at & last));
            if value >> (bits - 1) == 1 { 0 } else { value.min((1 << (bits / 2)) - 1) }
        }),
        Shift(direction, _) => lanes!(|i| shift(direction, get(a, i), immediate as u64)),
        ShiftInsert(direction, _) => {
            let moved = |value| shift(direction, value, immediate as u64);
            lanes!(|i| moved(get(b, i)) | get(a, i) & !moved(u64::MAX >> (64 - bits)))
        }
        ShiftEach(direction, _) => lanes!(|i| shift(direction, get(a, i), get(b, i))),
        ShiftAll(direction, _) => lanes!(|i| shift(direction, get(a, i), lane_of(b, 8, 0))),
        ShiftSigned(_) => lanes!(|i| {
            let amount = get(b, i) as i8;
            let direction = if amount < 0 { Direction::Right } else { Direction::Left };
            shift(direction, get(a, i), amount.unsigned_abs().into())
        }),
        ShuffleBytes => {
            bytes(width, |i| if b[i] < 0x80 { a[(i & BLOCK) + usize::from(b[i] % 16)] } else { 0 })
        }
        PermuteLanes => pick!(|i| (b, usize::from(a[4 * i] % 8))),
        Table(registers) => bytes(width, |i| look_up(a[i], 1, registers).unwrap_or(0)),
        TableOr(registers) => bytes(width, |i| look_up(b[i], 2, registers).unwrap_or(a[i])),
        BlendBytes => bytes(width, |i| if c[i] < 0x80 { a[i] } else { b[i] }),
        Select => bytes(width, |i| a[i] & b[i] | !a[i] & c[i]),
        KeepWhereSet => bytes(width, |i| c[i] & a[i] | !c[i] & b[i]),
        And => bytes(width, |i| a[i] & b[i]),
        AndNot => bytes(width, |i| a[i] & !b[i]),
        Or => bytes(width, |i| a[i] | b[i]),
        Xor => bytes(width, |i| a[i] ^ b[i]),
        Add => bytes(width, |i| a[i].wrapping_add(b[i])),
        AddSaturating => bytes(width, |i| a[i].saturating_add(b[i])),
        Subtract => bytes(width, |i| a[i].wrapping_sub(b[i])),
        Negate => bytes(width, |i| a[i].wrapping_neg()),
        Equal => bytes(width, |i| if a[i] == b[i] { 0xff } else { 0 }),
        Multiply(Side::Low) => lanes!(|i| get(a, i) * get(b, i)),
        Multiply(Side::High) => lanes!(|i| (get(a, i) * get(b, i)) >> 16),
        Zero => ZEROS,
        Fill => bytes(width, |_| immediate as u8),
    }
}

/// A shift that gives zero from the width of the lane on, once the lane is cut to size.
fn shift(direction: Direction, value: u64, amount: u64) -> u64 {
    match direction {
        _ if amount >= 64 => 0,
        Direction::Left => value << amount,
        Direction::Right => value >> amount,
    }
}

fn lane_of(register: &Register, size: usize, lane: usize) -> u64 {
    let (words, _) = register.as_chunks::<8>();
    let first = lane * size;
    u64::from_le_bytes(words[first / 8]) >> (8 * (first % 8)) & u64::MAX >> (64 - 8 * size)
}

#[inline(always)]
fn bytes(width: usize, byte: impl Fn(usize) -> u8) -> Register {
    let mut result = ZEROS;
    // A loop of a constant length is unrolled, or done by vector instructions.
    match width {
        BLOCK => (0..BLOCK).for_each(|i| result[i] = byte(i)),
        MAX_WIDTH.. => (0..MAX_WIDTH).for_each(|i| result[i] = byte(i)),
        _ => (0..width).for_each(|i| result[i] = byte(i)),
    }
    result
}

/// Fills each lane from a lane of some register.
#[inline(always)]
fn pick_lanes<'a>(
    width: usize,
    size: usize,
    source: impl Fn(usize) -> (&'a Register, usize),
) -> Register {
    let mut result = ZEROS;
    for lane in 0..width >> size.trailing_zeros() {
        let (register, from) = source(lane);
        set_lane(&mut result[lane * size..], size, &register[from * size..]);
    }
    result
}

/// Fills each lane with the low bytes of a number.
#[inline(always)]
fn compute_lanes(width: usize, size: usize, value: impl Fn(usize) -> u64) -> Register {
    let mut result = ZEROS;
    for lane in 0..width >> size.trailing_zeros() {
        set_lane(&mut result[lane * size..], size, &value(lane).to_le_bytes());
    }
    result
}

/// A copy of a constant length is one instruction, and any other a call.
#[inline(always)]
fn set_lane(to: &mut [u8], size: usize, from: &[u8]) {
    match size {
        1 => to[0] = from[0],
        2 => to[..2].copy_from_slice(&from[..2]),
        4 => to[..4].copy_from_slice(&from[..4]),
        8 => to[..8].copy_from_slice(&from[..8]),
        _ => to[..BLOCK].copy_from_slice(&from[..BLOCK]),
    }
}
