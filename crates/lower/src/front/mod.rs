//! Flattens a function into byte maps. Data movement only rearranges maps; instructions are
//! selected when a funnel shift, a variable index or the result needs bytes in a register.

mod funnel;
mod indexed;
mod map;

use std::ops::Range;

use laneproof_ir::{Function, Lane, Node, Op, Traits, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use self::map::{Map, bytes_of};
use crate::back::schedule::Results;
use crate::back::signature::{MAX_VALUE_BYTES, Signature, is_integer};
use crate::error::LowerError;
use crate::select::{Byte, Selector};

const MAX_NODES: usize = 16_384;
/// Stops selection early for a function whose code would be too long anyway.
const MAX_CANDIDATES: usize = 500_000;

struct Translator<'a> {
    function: &'a Function,
    selector: &'a mut Selector,
    /// The maps of all values, one after another.
    bytes: Vec<Byte>,
    places: SmallVec<[Range<usize>; 16]>,
    frozen_count: u32,
    /// The frozen bytes that an instruction has read as zero.
    pinned: FxHashSet<u32>,
}

/// Selects the instructions of a function, and gives the registers of its result.
pub(crate) fn translate(
    function: &Function,
    signature: &Signature,
    selector: &mut Selector,
) -> Result<Results, LowerError> {
    LowerError::check_size("instructions", function.nodes.len(), MAX_NODES)?;
    let mut live: SmallVec<[bool; 64]> = smallvec![false; function.nodes.len()];
    live[function.results[0].index()] = true;
    let mut total = 0;
    for (value, node) in function.values().rev() {
        if node.op.is(Traits::EFFECT) {
            return Err(LowerError::Operation(node.op.name()));
        }
        if live[value.index()] {
            LowerError::check_size("bits in a value", 8 * map_bytes(node.ty), 8 * MAX_VALUE_BYTES)?;
            total += map_bytes(node.ty);
            node.operands.iter().for_each(|operand| live[operand.index()] = true);
        }
    }

    let width = selector.graph.isa.width;
    let (bytes, places) = (Vec::with_capacity(total), SmallVec::new());
    let pinned = FxHashSet::default();
    let mut translator = Translator { function, selector, bytes, places, frozen_count: 0, pinned };
    let mut next_input = 0;
    for (node, live) in function.nodes.iter().zip(live) {
        let start = translator.bytes.len();
        if let Op::Param(_) = node.op {
            let size = node.ty.bytes().min(width);
            for _ in 0..node.ty.bytes() / size {
                translator.bytes.extend(bytes_of(next_input, if live { size } else { 0 }));
                next_input += 1;
            }
        } else if live {
            translator.append(node)?;
            let candidates = translator.selector.graph.nodes.len();
            LowerError::check_size("machine instructions", candidates, MAX_CANDIDATES)?;
        }
        translator.places.push(start..translator.bytes.len());
    }
    Ok(translator.finish(signature))
}

impl Translator<'_> {
    /// Appends the map of a node.
    fn append(&mut self, node: &Node) -> Result<(), LowerError> {
        let place = |operand: usize| self.places[node.operands[operand].index()].clone();
        let operand_type = |operand: usize| self.function[node.operands[operand]].ty;
        let (size, start) = (lane_bytes(node.ty), self.bytes.len());
        let unsupported = |ty| Err(LowerError::OperandType(node.op.name(), ty));
        match &node.op {
            Op::Const(constant) => {
                for lane in 0..node.ty.lanes() {
                    self.bytes.extend((0..size).map(|at| match constant.lane(lane) {
                        Lane::Bits(bits) => Byte::Constant((bits >> (8 * at)) as u8),
                        Lane::Undef | Lane::Poison => Byte::Any,
                    }));
                }
            }
            Op::Shuffle(mask) => {
                let (first, second, lanes) = (place(0).start, place(1).start, mask.source_lanes());
                self.bytes.resize(start + mask.lanes() * size, Byte::Any);
                for (to, from) in mask.defined() {
                    let from = if from < lanes {
                        first + from * size
                    } else {
                        second + (from - lanes) * size
                    };
                    (0..size)
                        .for_each(|at| self.bytes[start + to * size + at] = self.bytes[from + at]);
                }
            }
            Op::Bitcast => {
                for ty in [operand_type(0), node.ty] {
                    if !ty.lane_bits().is_multiple_of(8) {
                        return unsupported(ty);
                    }
                }
                self.bytes.extend_from_within(place(0));
            }
            Op::Freeze => {
                self.bytes.extend_from_within(place(0));
                for byte in self.bytes[start..].iter_mut().filter(|byte| **byte == Byte::Any) {
                    *byte = Byte::Frozen(self.frozen_count);
                    self.frozen_count += 1;
                }
            }
            Op::Select => {
                let (arms, step) = ([place(2).start, place(1).start], operand_type(0).is_vector());
                let condition = self.read(node, 0);
                for lane in 0..node.ty.lanes() {
                    let arm = match condition[if step { lane } else { 0 }] {
                        Byte::Of(..) => return Err(LowerError::VariableSelect),
                        Byte::Constant(0) => arms[0],
                        _ => arms[1],
                    };
                    self.bytes.extend_from_within(arm + lane * size..arm + (lane + 1) * size);
                }
            }
            Op::Insert | Op::Extract => {
                let (vector, element, lanes) = (place(0), place(1), operand_type(0).lanes());
                let index = self.read(node, node.operands.len() - 1);
                match (constant_of(&index), node.op == Op::Insert) {
                    (Some(lane), _) if lane >= lanes as u128 => {
                        self.bytes.resize(start + map_bytes(node.ty), Byte::Any);
                    }
                    (Some(lane), true) => {
                        self.bytes.extend_from_within(vector);
                        self.bytes.copy_within(element, start + lane as usize * size);
                    }
                    (Some(lane), false) => {
                        let first = vector.start + lane as usize * size;
                        self.bytes.extend_from_within(first..first + size);
                    }
                    (None, _) if !has_machine_lanes(node.ty) => return unsupported(node.ty),
                    (None, inserts) => {
                        // An index past the end gives poison, so its low byte is all that matters.
                        let (vector, index) = (self.read(node, 0), index[0]);
                        let map = if inserts {
                            let element = self.read(node, 1);
                            indexed::insert(self.selector, &vector, &element, index)
                        } else {
                            indexed::extract(self.selector, &vector, size, index)
                        };
                        self.bytes.extend_from_slice(&map);
                    }
                }
            }
            Op::Funnel(_) if !has_machine_lanes(node.ty) => return unsupported(node.ty),
            Op::Funnel(direction) => {
                let operands = [0, 1, 2].map(|operand| self.read(node, operand));
                let map = funnel::lower(self.selector, *direction, size, &operands);
                self.bytes.extend_from_slice(&map);
            }
            other => return Err(LowerError::Operation(other.name())),
        }
        Ok(())
    }

    /// The map of an operand whose value matters, which fixes its frozen bytes at zero.
    fn read(&mut self, node: &Node, operand: usize) -> Map {
        let mut map =
            Map::from_slice(&self.bytes[self.places[node.operands[operand].index()].clone()]);
        for byte in &mut map {
            if let Byte::Frozen(number) = *byte {
                self.pinned.insert(number);
                *byte = Byte::Constant(0);
            }
        }
        map
    }

    fn finish(mut self, signature: &Signature) -> Results {
        let map = &mut self.bytes[self.places[self.function.results[0].index()].clone()];
        // A frozen byte that is seen only once is as free as poison.
        let mut uses = FxHashMap::<u32, u32>::default();
        for byte in map.iter() {
            if let Byte::Frozen(number) = *byte {
                *uses.entry(number).or_default() += 1;
            }
        }
        for byte in map.iter_mut() {
            if let Byte::Frozen(number) = *byte {
                let is_free = uses[&number] == 1 && !self.pinned.contains(&number);
                *byte = if is_free { Byte::Any } else { Byte::Constant(0) };
            }
        }

        let is_defined = |piece: &[Byte]| piece.iter().any(|byte| *byte != Byte::Any);
        if is_integer(signature.result) {
            let needed = is_defined(map) || signature.zero_extends;
            return smallvec![needed.then(|| self.selector.scalar(map, signature.zero_extends))];
        }
        let pieces = map.chunks(self.selector.graph.isa.width);
        let mut ids =
            self.selector.registers(pieces.clone().filter(|piece| is_defined(piece))).into_iter();
        pieces.map(|piece| if is_defined(piece) { ids.next() } else { None }).collect()
    }
}

fn lane_bytes(ty: Type) -> usize {
    ty.lane_bits().div_ceil(8) as usize
}

fn map_bytes(ty: Type) -> usize {
    ty.lanes() * lane_bytes(ty)
}

fn has_machine_lanes(ty: Type) -> bool {
    matches!(ty.lane_bits(), 8 | 16 | 32 | 64)
}

/// The number that these bytes spell, if they are constant. Undefined ones count as zero.
fn constant_of(bytes: &[Byte]) -> Option<u128> {
    bytes.iter().try_rfold(0, |high, byte| match *byte {
        Byte::Of(..) => None,
        Byte::Constant(value) => Some(high << 8 | u128::from(value)),
        Byte::Any | Byte::Frozen(_) => Some(high << 8),
    })
}
