//! The block of memory through which machine code takes its arguments and gives its results.

use crate::{ByteOrder, Element, Function, Lane, Type};

/// The place of one parameter or result in a [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Bytes from the start of the frame.
    pub offset: usize,
    /// The type of the value. For [`Type::POINTER`] the slot is the buffer itself.
    pub ty: Type,
    /// The bytes that hold the value or the buffer, without padding.
    pub bytes: usize,
}

/// What a run of machine code left behind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    /// The lanes of each result.
    pub results: Vec<Vec<u128>>,
    /// The bytes of each pointer parameter's buffer, in the order of the parameters.
    pub buffers: Vec<Vec<u8>>,
}

/// The layout of one call in memory. Each value lies as LLVM's `store` writes it.
///
/// A slot is aligned and padded to its size rounded up to a power of two, and to at least
/// [`Frame::MIN_SLOT`] bytes: compilers read a 12-byte vector with a 16-byte aligned load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    params: Vec<Slot>,
    results: Vec<Slot>,
    bytes: usize,
    align: usize,
    byte_order: ByteOrder,
}

impl Frame {
    /// The least size and alignment of a slot.
    pub const MIN_SLOT: usize = 16;

    /// The layout for calls of `function`.
    pub fn of(function: &Function) -> Self {
        Self::with_slots(function, false)
    }

    /// The same, but with an address of 64 bits in place of each buffer.
    pub fn with_addresses(function: &Function) -> Self {
        Self::with_slots(function, true)
    }

    fn with_slots(function: &Function, holds_addresses: bool) -> Self {
        let (mut end, mut align) = (0_usize, Self::MIN_SLOT);
        let mut place = |ty: Type, bytes: usize, promised_align: usize| {
            let size = bytes.next_power_of_two().max(Self::MIN_SLOT).max(promised_align);
            let offset = end.next_multiple_of(size);
            (end, align) = (offset + size, align.max(size));
            Slot { offset, ty, bytes }
        };
        let params = (function.values().take(function.params().len()))
            .map(|(value, node)| match node.ty.element() {
                Element::Pointer if holds_addresses => place(Type::int(64), 8, 1),
                Element::Pointer => {
                    place(node.ty, function.buffer_bytes(value), function.buffer_align(value))
                }
                _ => place(node.ty, node.ty.bytes(), 1),
            })
            .collect();
        let results = function.result_types().map(|ty| place(ty, ty.bytes(), 1)).collect();
        let bytes = end.max(1).next_multiple_of(align);
        Self { params, results, bytes, align, byte_order: function.byte_order }
    }

    /// One slot for each parameter.
    pub fn params(&self) -> &[Slot] {
        &self.params
    }

    /// One slot for each result.
    pub fn results(&self) -> &[Slot] {
        &self.results
    }

    /// The size of the frame, a multiple of its alignment.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The alignment that the frame needs.
    pub fn align(&self) -> usize {
        self.align
    }

    /// Appends one frame to `memory`, holding these arguments: the lanes of each value, or the bytes
    /// of each buffer. Undef and poison lanes, spare bits and padding are zero.
    pub fn append(&self, arguments: &[Vec<Lane>], memory: &mut Vec<u8>) {
        let values = arguments.iter().map(|it| it.iter().map(|lane| lane.bits().unwrap_or(0)));
        self.append_bits(values, memory);
    }

    /// The same, from the bits of each argument's lanes.
    pub fn append_bits(
        &self,
        arguments: impl Iterator<Item = impl Iterator<Item = u128>>,
        memory: &mut Vec<u8>,
    ) {
        let start = memory.len();
        memory.resize(start + self.bytes, 0);
        for (slot, values) in self.params.iter().zip(arguments) {
            let place = &mut memory[start + slot.offset..][..slot.bytes];
            if slot.ty == Type::POINTER {
                place.iter_mut().zip(values).for_each(|(byte, value)| *byte = value as u8);
            } else {
                pack(slot.ty, self.byte_order, values, place);
            }
        }
    }

    /// Reads the results and buffers from a frame, or `None` if `frame` is too short to be one.
    pub fn observe(&self, frame: &[u8]) -> Option<Observed> {
        let frame = frame.get(..self.bytes)?;
        let place = |slot: &Slot| &frame[slot.offset..][..slot.bytes];
        let results = self.results.iter().map(|slot| unpack(slot.ty, self.byte_order, place(slot)));
        let buffers = self.params.iter().filter(|slot| slot.ty == Type::POINTER);
        Some(Observed {
            results: results.collect(),
            buffers: buffers.map(|slot| place(slot).to_vec()).collect(),
        })
    }
}

/// Where a lane starts in the one integer that a stored vector is.
fn first_bit(ty: Type, order: ByteOrder, lane: usize) -> usize {
    let position = if order == ByteOrder::Big { ty.lanes() - 1 - lane } else { lane };
    position * ty.lane_bits() as usize
}

fn pack(ty: Type, order: ByteOrder, lanes: impl Iterator<Item = u128>, place: &mut [u8]) {
    let width = ty.lane_bits() as usize;
    match width {
        8 => return pack_whole::<1>(order, lanes, place),
        16 => return pack_whole::<2>(order, lanes, place),
        32 => return pack_whole::<4>(order, lanes, place),
        64 => return pack_whole::<8>(order, lanes, place),
        _ => {}
    }
    for (lane, value) in lanes.take(ty.lanes()).enumerate() {
        let (mut at, mut done) = (first_bit(ty, order, lane), 0);
        while done < width {
            let count = (8 - at % 8).min(width - done);
            place[at / 8] |= ((value >> done) as u8 & 0xff >> (8 - count)) << (at % 8);
            (at, done) = (at + count, done + count);
        }
    }
    if order == ByteOrder::Big {
        place.reverse();
    }
}

/// The usual widths, for which a lane is one move.
fn pack_whole<const BYTES: usize>(
    order: ByteOrder,
    lanes: impl Iterator<Item = u128>,
    place: &mut [u8],
) {
    for (bytes, value) in place.as_chunks_mut::<BYTES>().0.iter_mut().zip(lanes) {
        bytes.copy_from_slice(&value.to_le_bytes()[..BYTES]);
        if order == ByteOrder::Big {
            bytes.reverse();
        }
    }
}

fn unpack_whole<const BYTES: usize>(place: &[u8]) -> Vec<u128> {
    let lane = |bytes: &[u8; BYTES]| bytes.iter().rfold(0, |high, &it| high << 8 | u64::from(it));
    place.as_chunks().0.iter().map(|it| lane(it).into()).collect()
}

fn unpack(ty: Type, order: ByteOrder, place: &[u8]) -> Vec<u128> {
    let width = ty.lane_bits() as usize;
    match (width, order) {
        (8, _) => return unpack_whole::<1>(place),
        (16, ByteOrder::Little) => return unpack_whole::<2>(place),
        (32, ByteOrder::Little) => return unpack_whole::<4>(place),
        (64, ByteOrder::Little) => return unpack_whole::<8>(place),
        _ => {}
    }
    let byte = |at: usize| place[if order == ByteOrder::Big { place.len() - 1 - at } else { at }];
    let lane = |first: usize| -> u128 {
        if width.is_multiple_of(8) {
            (first / 8..(first + width) / 8).rfold(0, |high, at| high << 8 | u128::from(byte(at)))
        } else {
            let bit = |at: usize| u128::from(byte(at / 8) >> (at % 8) & 1);
            (first..first + width).rfold(0, |high, at| high << 1 | bit(at))
        }
    };
    (0..ty.lanes()).map(|index| lane(first_bit(ty, order, index))).collect()
}
