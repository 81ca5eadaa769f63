//! Inserts and extracts at an index that is not constant, without going through memory.

use laneproof_ir::Direction;
use smallvec::{SmallVec, smallvec};

use super::map::{Map, bytes_of};
use crate::effect::Effect;
use crate::graph::Id;
use crate::model::BLOCK;
use crate::select::{Byte, Selector};

/// Compares the index with each byte's lane number, and blends the element in where they match.
pub(super) fn insert(
    selector: &mut Selector,
    vector: &[Byte],
    element: &[Byte],
    index: Byte,
) -> Map {
    let width = selector.graph.isa.width;
    let span = vector.len().min(width);
    let indices: Map = smallvec![index; span];
    let elements: Map = element.iter().cycle().take(span).copied().collect();
    let (indices, elements) = (selector.register(&indices), selector.register(&elements));
    let mut map = Map::new();
    for piece in vector.chunks(width) {
        let (old, first, graph) = (selector.register(piece), map.len(), &mut selector.graph);
        let lane = |at: usize| (at < piece.len()).then(|| ((first + at) / element.len()) as u8);
        let lanes = graph.constant(lane);
        let matches = graph.apply(Effect::Equal, &[indices, lanes]);
        let new = (graph.try_apply(Effect::Select, 0, &[matches, elements, old]))
            .unwrap_or_else(|| graph.apply(Effect::BlendBytes, &[old, elements, matches]));
        map.extend(bytes_of(new, piece.len()));
    }
    map
}

/// Turns the index into the positions of the lane's bytes, and looks those up.
pub(super) fn extract(selector: &mut Selector, vector: &[Byte], size: usize, index: Byte) -> Map {
    let width = selector.graph.isa.width;
    // On AVX2 each block does its own look-up.
    let span = if vector.len().min(width) > BLOCK { width } else { size };
    let indices: Map = smallvec![index; span];
    let mut places = selector.register(&indices);
    let pieces = selector.registers(vector.chunks(width));
    let graph = &mut selector.graph;
    if size > 1 {
        // An index in range shifts no bit out of its byte, so wider lanes do no harm.
        let shift = Effect::Shift(Direction::Left, 2);
        let firsts = graph.apply_with(shift, size.trailing_zeros() as u8, &[places]);
        let offsets = graph.constant(|at| (at < span).then_some((at % size) as u8));
        places = graph.apply(Effect::Add, &[firsts, offsets]);
    }
    let found = match graph.isa.find(Effect::Table(1)) {
        Some(_) => by_tables(selector, &pieces, places),
        None if vector.len() <= BLOCK => graph.apply(Effect::ShuffleBytes, &[pieces[0], places]),
        None => by_blocks(selector, &pieces, places),
    };
    bytes_of(found, size).collect()
}

/// A look-up past the end of a table gives zero, so those of all tables can be or-ed together.
fn by_tables(selector: &mut Selector, pieces: &[Id], mut places: Id) -> Id {
    let graph = &mut selector.graph;
    let mut found = None;
    for table in pieces.chunks(4) {
        if found.is_some() {
            let step = graph.constant(|_| Some((4 * BLOCK as u8).wrapping_neg()));
            places = graph.apply(Effect::Add, &[places, step]);
        }
        let operands: SmallVec<[Id; 5]> = [places].iter().chain(table).copied().collect();
        let here = graph.apply(Effect::Table(table.len() as u8), &operands);
        found = Some(found.map_or(here, |earlier| graph.apply(Effect::Or, &[earlier, here])));
    }
    found.unwrap_or(places)
}

/// Makes the positions negative in every block but their own, where `vpshufb` then gives zero.
fn by_blocks(selector: &mut Selector, pieces: &[Id], places: Id) -> Id {
    let (width, graph) = (selector.graph.isa.width, &mut selector.graph);
    let bias = graph.constant(|_| Some(0x80 - BLOCK as u8));
    let mut found = None;
    for (index, &piece) in pieces.iter().enumerate() {
        let starts = graph.constant(|at| Some((index * width + (at & BLOCK)) as u8));
        let within = graph.apply(Effect::Xor, &[places, starts]);
        let control = graph.apply(Effect::AddSaturating, &[within, bias]);
        let here = graph.apply(Effect::ShuffleBytes, &[piece, control]);
        found = Some(found.map_or(here, |earlier| graph.apply(Effect::Or, &[earlier, here])));
    }
    let found = found.unwrap_or(places);
    let upper = graph.apply_with(Effect::ExtractBlock, 1, &[found]);
    graph.apply(Effect::Or, &[found, upper])
}
