//! Shuffles of shuffles.

use laneproof_ir::{Mask, Node, Pick, Value};

use crate::Rule;
use crate::builder::Builder;
use crate::patterns::{as_shuffle, locate};

pub(crate) const RULES: &[Rule] = &[Rule::simplify("shuffle-of-shuffles", shuffle_of_shuffles)];

/// `shuffle(shuffle(a, b, m), shuffle(c, d, n), p)` is one shuffle, if it reads two vectors of one type
pub(super) fn shuffle_of_shuffles(b: &mut Builder, node: &Node) -> Option<Value> {
    let (operands, mask) = as_shuffle(node)?;
    let inner = operands.map(|operand| as_shuffle(&b[operand]).is_some().then_some(operand));
    let (sources, picks) = match inner {
        [None, None] => return None,
        // Opening both may reach too many vectors where opening one does not.
        [Some(first), Some(second)] => [inner, [Some(first), None], [None, Some(second)]]
            .into_iter()
            .find_map(|opened| trace(b, operands, mask, opened))?,
        _ => trace(b, operands, mask, inner)?,
    };
    let [Some(first), second] = sources else { return Some(b.add_poison(node.ty)) };
    let merged = Mask::new(b[first].ty.lanes(), picks).ok()?;
    Some(b.add_shuffle(first, second, merged))
}

/// Follows each lane through the `opened` operands. Gives the vectors reached, in the order of
/// their first use, and the picks over them.
fn trace(
    b: &Builder,
    operands: [Value; 2],
    mask: &Mask,
    opened: [Option<Value>; 2],
) -> Option<([Option<Value>; 2], Vec<Pick>)> {
    let mut sources = [None; 2];
    let mut picks = vec![Pick::POISON; mask.lanes()];
    let mut went_through = false;
    for (lane, index) in mask.defined() {
        let (mut source, mut source_lane) = locate(operands, mask, index);
        if opened.contains(&Some(source)) {
            went_through = true;
            let (inner_operands, inner) = as_shuffle(&b[source])?;
            let Some(index) = inner.picks()[source_lane].index() else { continue };
            (source, source_lane) = locate(inner_operands, inner, index);
        }
        if !b.is_poison(source) {
            let side = sources.iter_mut().position(|slot| *slot.get_or_insert(source) == source)?;
            picks[lane] = Pick::lane(side * b[source].ty.lanes() + source_lane);
        }
    }
    let has_two_types =
        matches!(sources, [Some(first), Some(second)] if b[first].ty != b[second].ty);
    (went_through && !has_two_types).then_some((sources, picks))
}
