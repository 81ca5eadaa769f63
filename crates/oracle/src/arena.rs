//! The addresses of the memory that machine code is given.

use crate::input::Object;
use crate::walk::{Step, Stop};

/// The most bytes of one object that exist in machine code.
pub(crate) const MAX_OBJECT_BYTES: i64 = 1 << 19;

/// Where objects can lie while machine code runs: in slots with inaccessible memory on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arena {
    /// The address of the first slot that can be written.
    pub writable: u64,
    /// The address of the first slot that cannot.
    pub read_only: u64,
    /// The bytes from one slot to the next of its kind.
    pub stride: u64,
    /// The size of a slot, which is over 512 KiB.
    pub slot_bytes: u64,
    /// The number of slots of each kind.
    pub slots: usize,
    /// The first address and the size of room for objects that no slot holds, if there is any.
    pub far: Option<(u64, u64)>,
}

/// The executor's.
impl Default for Arena {
    fn default() -> Self {
        Self {
            writable: 288 << 20,
            read_only: 320 << 20,
            stride: 2 << 20,
            slot_bytes: 1 << 20,
            slots: 16,
            far: None,
        }
    }
}

impl Arena {
    /// By turns an object lies against the end of its slot, against its start, and no better
    /// aligned than it has to be. With `lies_high`, it lies in the far room if there is any.
    pub(crate) fn place(
        &self,
        (object, is_written): (&mut Object, bool),
        slot: usize,
        (turn, lies_high): (usize, bool),
    ) -> Step {
        if slot >= self.slots {
            return Err(Stop::Undecided("memory of over 16 objects"));
        }
        let (first, stride, bytes) = match self.far {
            _ if !(object.reaches_far() || lies_high && self.far.is_some()) => (
                if is_written { self.writable } else { self.read_only },
                self.stride,
                self.slot_bytes,
            ),
            Some((first, room)) => {
                let stride = room / self.slots as u64;
                if object.extent.end.max(0) - object.extent.start.min(0) > (stride / 2) as i64 {
                    return Err(Stop::Undecided(
                        "an object too large for the room in machine code",
                    ));
                }
                (first + stride / 8, stride, stride / 4 * 3)
            }
            None => {
                return Err(Stop::Undecided(
                    "an object of over 512 KiB, on a machine with no room for it",
                ));
            }
        };
        let start = (first + slot as u64 * stride) as i64;
        let (align, end) = (i64::from(object.align), start + bytes as i64);
        let at_or_below = |base: i64, align: i64| base - (base + object.anchor).rem_euclid(align);
        object.base = match turn % 3 {
            0 => at_or_below(end - object.extent.end, align),
            1 => at_or_below(start - object.extent.start + align - 1, align),
            _ => at_or_below(end - object.extent.end - 128, 2 * align) - align,
        } as u64;
        Ok(())
    }
}
