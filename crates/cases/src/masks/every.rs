//! Every mask of a type, by index.

use laneproof_ir::{Function, Type};

use super::MaskPlan;
use crate::AimError;

/// All `(2n + 1)^n` masks from two vectors of `n` lanes to one, poison lanes included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EveryMask {
    ty: Type,
    count: u64,
}

/// Enumerates the masks of `ty`. It is an error if `ty` is not a vector, or has more than 13 lanes:
/// the count then overflows 64 bits.
pub fn every_mask(ty: Type) -> Result<EveryMask, AimError> {
    if !ty.is_vector() || !(1..=128).contains(&ty.lane_bits()) {
        return Err(AimError::Conflict(format!("{ty} is not a vector, so it has no masks")));
    }
    let lanes = ty.lanes();
    let choices = 2 * lanes as u64 + 1;
    let count = choices.checked_pow(lanes as u32).ok_or_else(|| {
        AimError::Conflict(format!("{ty} has {choices}^{lanes} masks, which are too many to count"))
    })?;
    Ok(EveryMask { ty, count })
}

impl EveryMask {
    /// The number of masks.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The function that shuffles its two parameters by mask `index`, if that is below the count.
    pub fn nth(&self, index: u64) -> Option<Function> {
        (index < self.count).then(|| {
            let lanes = self.ty.lanes();
            let plan = MaskPlan { source: lanes, lanes, block: lanes };
            let (mut digits, choices) = (index, 2 * lanes as u64 + 1);
            let picks = plan.picks(|_| {
                let digit = digits % choices;
                digits /= choices;
                digit as usize
            });
            let mut function = Function::new("f");
            let (first, second) = (function.add_param(self.ty), function.add_param(self.ty));
            let shuffle = function.add_shuffle(first, second, plan.finish(picks));
            function.results.push(shuffle);
            function
        })
    }
}
