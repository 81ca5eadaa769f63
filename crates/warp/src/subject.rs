//! A `shufflevector` as a warp shuffle: one vector lane to a thread.

use arbitrary::Unstructured;
use laneproof_ir::{Constant, Element, Function, Lane, Mask, Observed, Op, Type};

use crate::check::any_shuffle;
use crate::generate::seeded;
use crate::{Mode, Platform, Shuffle, Thread, WarpError, WarpSize, unsupported};

/// A function of one shuffle of 32 or 64 lanes. Its mask is mostly that of a warp shuffle with a
/// uniform operand, and otherwise a near miss or any single-source mask. Any bytes give one.
pub fn shuffle_case(bytes: &mut Unstructured<'_>) -> Function {
    const ELEMENTS: [Element; 4] =
        [Element::Int(32), Element::Float, Element::Int(64), Element::Double];
    let mut rng = seeded(bytes);
    let shuffle = any_shuffle(&mut rng);
    let lanes = shuffle.size.lanes();
    let operand = rng.usize(..if shuffle.mode == Mode::Xor { lanes } else { shuffle.width }) as u32;
    let (style, odd_lane) = (rng.u8(..8), rng.usize(..lanes));
    let mask = Mask::from_fn(lanes, lanes, |lane| match style {
        0 => Some(rng.usize(..lanes)),
        1 if lane == odd_lane => Some(rng.usize(..lanes)),
        2 if rng.u8(..4) == 0 => None,
        _ => Some(shuffle.source(lane, operand)),
    });

    let ty = Type::vector(ELEMENTS[rng.usize(..ELEMENTS.len())], lanes);
    let mut function = Function::new("warp_shuffle");
    let (source, unused) = (function.add_param(ty), function.add_const(ty, Constant::POISON));
    let result =
        function.add_shuffle(source, unused, mask.expect("a lane reads a lane of its warp"));
    function.results.push(result);
    function
}

/// Runs a function that is one single-source shuffle of 32 or 64 lanes through a platform's
/// lowering, in the model of its instruction. Undef and poison arguments are passed as zero.
///
/// Any other function is [`WarpError::Unsupported`], as are 64 lanes on [`Platform::Cuda`].
pub fn run_on_warp(
    function: &Function,
    platform: Platform,
    arguments: &[Vec<Lane>],
) -> Result<Observed, WarpError> {
    let Some((size, mask, param)) = single_shuffle(function) else {
        return unsupported("not one shuffle of one argument of 32 or 64 lanes of up to 64 bits");
    };
    let lanes = size.lanes();
    let Some(values) = arguments.get(param).filter(|values| values.len() == lanes) else {
        return Err(WarpError::Argument("the arguments do not fit the parameters".into()));
    };
    let uniform = as_uniform_shuffle(size, mask);
    let by_index = Shuffle { size, mode: Mode::Idx, width: lanes };
    let threads = values.iter().zip(mask.picks()).map(|(value, pick)| {
        let operand = uniform.map_or((pick.index().unwrap_or(0) % lanes) as u32, |(_, it)| it);
        Some(Thread { value: value.bits().unwrap_or(0) as u64, operand })
    });
    let shuffle = uniform.map_or(by_index, |(shuffle, _)| shuffle);
    let moved = shuffle.run_on(platform, size.all(), &threads.collect::<Vec<_>>())?;
    let result = moved.into_iter().flatten().map(u128::from).collect();
    Ok(Observed { results: vec![result], buffers: Vec::new() })
}

/// The warp, the mask and the parameter that it reads.
fn single_shuffle(function: &Function) -> Option<(WarpSize, &Mask, usize)> {
    let &[result] = &function.results[..] else { return None };
    let node = &function[result];
    let Op::Shuffle(mask) = &node.op else { return None };
    let size = WarpSize::new(mask.lanes()).ok()?;
    let [first, second] = mask.used_operands();
    let source = node.operands[usize::from(second)];
    let has_one_source = !(first && second) || node.operands[0] == source;
    let fits = !mask.changes_length()
        && has_one_source
        && node.ty.lane_bits() <= 64
        && function.param_attributes(source).is_some()
        && function.instructions().count() == 1
        && function.params().iter().all(|param| param.ty != Type::POINTER);
    fits.then_some((size, mask, source.index()))
}

/// A shuffle and a uniform operand that give every defined lane of `mask`.
fn as_uniform_shuffle(size: WarpSize, mask: &Mask) -> Option<(Shuffle, u32)> {
    let picks = mask.defined().map(|(lane, index)| (lane, index & (size.lanes() - 1)));
    // A lane that moves leaves only one operand possible in each mode.
    let (lane, source) = picks.clone().find(|(lane, source)| lane != source)?;
    let operands = [
        (Mode::Xor, Some(lane ^ source)),
        (Mode::Up, lane.checked_sub(source)),
        (Mode::Down, source.checked_sub(lane)),
        (Mode::Idx, Some(source)),
    ];
    operands.into_iter().find_map(|(mode, operand)| {
        let operand = operand? as u32;
        let fits = |shuffle: &Shuffle| {
            shuffle.source(lane, operand) == source
                && picks.clone().all(|(lane, source)| shuffle.source(lane, operand) == source)
        };
        Some((size.widths().map(|width| Shuffle { size, mode, width }).find(fits)?, operand))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_uniform_shuffle_that_moves_a_lane_is_recognised() {
        for size in [WarpSize::Lanes32, WarpSize::Lanes64] {
            for (mode, width) in size.widths().flat_map(|width| Mode::ALL.map(|it| (it, width))) {
                for operand in 0..size.lanes() as u32 {
                    let mask = Shuffle { size, mode, width }.mask(operand);
                    let found =
                        as_uniform_shuffle(size, &mask).map(|(it, operand)| it.mask(operand));
                    assert_eq!(found, (!mask.is_identity()).then_some(mask));
                }
            }
        }
    }
}
