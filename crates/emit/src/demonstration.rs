//! One call that goes wrong, as a `main` in any language makes it.

use laneproof_ir::{Element, Lane};
use laneproof_oracle::{Counterexample, Mismatch, Owner, Place, Region};

/// The most alignment that a function can ask for. A buffer lies as far past a multiple of it as it
/// did in the executor.
pub(crate) const PAGE: u64 = 4096;

pub(crate) struct Demonstration<'a> {
    /// The lanes of each argument. Those of a pointer are addresses.
    pub(crate) arguments: &'a [Vec<Lane>],
    /// All the memory that the function touches.
    pub(crate) buffers: &'a [Region],
    /// The wrong lane. Without one the call faults.
    pub(crate) check: Option<Check>,
}

/// A lane that is looked at after the call.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub(crate) place: Watched,
    pub(crate) element: Element,
    /// Its right value, or where it has several, the wrong one that was seen.
    pub(crate) known: u128,
    pub(crate) is_right: bool,
}

/// Where a lane is.
#[derive(Clone, Copy)]
pub(crate) enum Watched {
    Result { index: usize, lane: usize },
    Memory { buffer: usize, offset: i64 },
}

impl<'a> Demonstration<'a> {
    /// There is none for memory that only other memory points to, for a wrong pointer, or for
    /// an input that is more than a plain call.
    pub(crate) fn of(example: &'a Counterexample) -> Option<Self> {
        example.is_plain_call().then_some(())?;
        let (arguments, buffers) = &example.memory;
        buffers.iter().all(|it| !matches!(it.owner, Owner::Loaded(_))).then_some(())?;
        let check = |mismatch: &Mismatch| {
            let (lane, element) = (mismatch.lane, mismatch.element);
            let place = match mismatch.place {
                _ if element == Element::Pointer => return None,
                Place::Result(index) => Watched::Result { index, lane },
                Place::Memory { ref owner, offset, .. } => {
                    let buffer = buffers.iter().position(|it| it.owner == *owner)?;
                    let past = lane as i64 * i64::from(element.bits().div_ceil(8));
                    Watched::Memory { buffer, offset: buffers[buffer].origin + offset + past }
                }
                Place::CallArgument { .. } | Place::Volatile => return None,
            };
            let right = mismatch.expected.get(lane)?.bits();
            let known = right.or(mismatch.actual.get(lane)?.bits())?;
            Some(Check { place, element, known, is_right: right.is_some() })
        };
        let check = example.mismatch.as_ref().map_or(Some(None), |it| check(it).map(Some))?;
        Some(Self { arguments, buffers, check })
    }

    /// A pointer as a buffer and an offset, unless it is null.
    pub(crate) fn pointer(&self, lanes: &[Lane]) -> Option<(usize, i64)> {
        let address = lanes.first()?.bits().filter(|&it| it != 0)? as u64;
        let buffers = self.buffers.iter().enumerate();
        let (buffer, nearest) = buffers.min_by_key(|(_, it)| it.address.abs_diff(address))?;
        Some((buffer, address.wrapping_sub(nearest.address) as i64))
    }
}
