//! What a call runs under beyond its memory, and what is seen of it beyond its results.

use laneproof_float::Rounding;
use laneproof_ir::Exceptions;

use crate::memory::{CODE, GLOBALS};
use crate::{Arena, Operation, Target};

pub(crate) const MOST_BLOCKS: usize = 16;
/// The stub stops watching a call after this many accesses.
pub(crate) const MOST_ACCESSES: usize = 128;
/// The size of `struct conditions` in `stub/stub.c`.
pub(crate) const BYTES: usize = 4 * (4 + MOST_BLOCKS + 2 * MOST_ACCESSES);

/// What one call runs under.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    /// A mode that the target [has](Target::can_round). The helpers follow it too.
    pub rounding: Rounding,
    /// The [blocks](Self::block_at) whose accesses are noted, each once. Each access costs two signals.
    pub watched: Vec<u64>,
}

/// What a call under [`Conditions`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effects {
    /// The status flags that it left set, if the target has any.
    pub raised: Option<Exceptions>,
    /// Its accesses to the watched blocks.
    pub accesses: Accesses,
}

/// As much as is known of some accesses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Accesses {
    /// Nothing: the target protects no memory, or they were too many.
    Unseen,
    /// Only these blocks were accessed at all.
    Blocks(Vec<u64>),
    /// All of them, in order. An instruction that reads and writes makes two.
    Each(Vec<Access>),
}

/// One load or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// Its first byte.
    pub address: u64,
    /// Its width.
    pub bytes: u32,
    /// Whether it writes.
    pub is_store: bool,
}

impl Conditions {
    /// The most blocks that one call may have watched.
    pub const MOST_BLOCKS: usize = MOST_BLOCKS;

    /// The start of the block that holds an address, if it can be watched: a slot of the [`Arena`],
    /// or as much of the globals.
    pub fn block_at(address: u64) -> Option<u64> {
        let is_mapped = Arena::slot_at(address).is_some_and(|it| it.contains(&address))
            || GLOBALS.contains(&address);
        is_mapped.then_some(address - address % Arena::SLOT_BYTES as u64)
    }

    pub(crate) fn check(&self, target: &Target) -> Result<(), &'static str> {
        if !target.can_round(self.rounding) {
            Err("the target lacks its rounding mode")
        } else if self.watched.len() > MOST_BLOCKS {
            Err("a call has more than 16 blocks watched")
        } else if self.watched.iter().any(|&it| Self::block_at(it) != Some(it)) {
            Err("a watched address is not the start of a block")
        } else {
            Ok(())
        }
    }

    /// Appends them to a request.
    pub(crate) fn write(&self, target: &Target, data: &mut Vec<u8>) {
        let floats = target.float_register.and_then(|it| it.set_to(self.rounding)).unwrap_or(0);
        let rounding = match self.rounding {
            Rounding::NearestEven => Operation::RoundEven,
            Rounding::NearestAway => Operation::RoundAway,
            Rounding::TowardZero => Operation::Truncate,
            Rounding::Down => Operation::Floor,
            Rounding::Up => Operation::Ceiling,
        };
        let end = data.len() + BYTES;
        target.push(&[floats.into(), rounding as u64, self.watched.len() as u64, 0], data);
        target.push(&self.watched, data);
        data.resize(end, 0);
    }
}

impl Effects {
    /// Reads them from a call's part of a reply. `code` lay at this offset among all the code.
    pub(crate) fn read(target: &Target, reply: &[u8], (code, offset): (&[u8], usize)) -> Self {
        let word = |index| target.read(reply, index);
        let raised = target.float_register.map(|it| it.raised(word(0)));
        let count = word(3) as usize;
        if count > MOST_ACCESSES || !target.protects_memory() {
            return Self { raised, accesses: Accesses::Unseen };
        }
        let noted = (4 + MOST_BLOCKS..).step_by(2).take(count);
        let noted = noted.map(|at| [word(at), word(at + 1)].map(u64::from));
        let each = target.memory_operand.and_then(|operand_of| {
            let mut each = Vec::new();
            for [pc, address] in noted.clone() {
                let at = pc.checked_sub(CODE.start + offset as u64)?;
                let (bytes, directions) = operand_of(code.get(at as usize..)?)?;
                each.extend(directions.iter().map(|&is_store| Access { address, bytes, is_store }));
            }
            Some(Accesses::Each(each))
        });
        let blocks = || noted.filter_map(|[_, address]| Conditions::block_at(address)).collect();
        Self { raised, accesses: each.unwrap_or_else(|| Accesses::Blocks(blocks())) }
    }
}
