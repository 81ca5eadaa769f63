//! Memory that is hard on a vector loop: each distance between two arrays that its run-time check must get
//! right, and two events in one lane.
//!
//! That shows nothing unless the other arguments lead to the vector loop, so all are tried
//! with the arguments of one input that did.

use laneproof_ir::{Function, Op, Type};

use super::Tester;
use super::inputs::{Round, Style};
use super::placement::OWN_OBJECT;
use crate::input::{Input, Reference};
use crate::program::{Program, Uses};

/// How memory differs from that of the input that reached the vector loop.
#[derive(Clone, Copy)]
pub(super) enum Variation {
    /// The pointer at one position lies so many bytes past that at another.
    Overlap {
        fixed: usize,
        moved: usize,
        bytes: i64,
    },
    Data(Style),
}

/// The input that went furthest into the replacement's vector loops, for the fewest steps.
#[derive(Default)]
pub(super) struct VectorInput {
    /// The blocks that store vectors or compute with them, if a source without any has a loop.
    blocks: Vec<usize>,
    best: Option<(Input, Round)>,
    depth: u32,
    steps: usize,
}

impl VectorInput {
    pub(super) fn new(source: Program<'_>, replacement: &Function) -> Self {
        let is_wanted = source.uses(Uses::LOOPS)
            && source.uses(Uses::POINTERS)
            && !source.layout.uses.contains(Uses::LICENCE);
        let has_vectors = |&block: &usize| {
            let nodes = &replacement.nodes[replacement.blocks[block].nodes.clone()];
            nodes.iter().any(|it| it.ty.is_vector() && it.op.is_instruction())
        };
        let blocks =
            (0..replacement.blocks.len()).filter(|_| is_wanted).filter(has_vectors).collect();
        Self { blocks, ..Self::default() }
    }

    /// Considers the input that has just passed.
    pub(super) fn consider(&mut self, tester: &Tester) {
        let depth = self.blocks.iter().map(|&it| tester.replacement.visits[it].min(2)).sum();
        let steps = tester.source.steps;
        let is_better = depth > self.depth || depth == self.depth && steps < self.steps;
        if is_better
            && tester.input.lanes[..tester.input.param_lanes()].iter().all(|it| it.bits().is_some())
        {
            (self.depth, self.steps) = (depth, steps);
            self.best = Some((tester.input.clone(), tester.sampler.round));
        }
    }

    /// Arrays of zeros, of which one has two ones that a vector loop may see in the same lane.
    pub(super) fn sparse_data(&self, source: Program<'_>, tester: &Tester) -> Vec<Variation> {
        let Some((input, _)) = &self.best else { return Vec::new() };
        let is_read = |&param: &usize| {
            let own = Reference::of(input.lanes[source.interface.params[param].start]);
            own.is_some_and(|own| input.data.iter().any(|it| it.object == own.object))
        };
        let pointers = (0..source.interface.params.len())
            .filter(|&it| source.interface.params[it].ty == Type::POINTER);
        let arrays = Vec::from_iter(pointers.filter(is_read));
        let of_step = |&step: &u32| {
            arrays
                .iter()
                .map(move |&param| Variation::Data(Style::TwoOnes { param, apart: step as usize }))
        };
        tester.sampler.steps.iter().flat_map(of_step).collect()
    }

    /// The overlaps to try, the likeliest first.
    pub(super) fn overlaps(&self, source: Program<'_>, tester: &Tester) -> Vec<Variation> {
        let Some((input, round)) = &self.best else { return Vec::new() };

        let params = source.interface.params.iter().enumerate();
        let arrays = Vec::from_iter(params.filter_map(|(index, param)| {
            let promises = source.promises(index);
            (param.ty == Type::POINTER && !promises.pointer.intersects(OWN_OBJECT)).then_some(())?;
            let object = &input.objects[Reference::of(input.lanes[param.start])?.object];
            let align = tester.sampler.roles[index].align.max(promises.align).max(1);
            Some((param.start, align, !object.writable.is_empty()))
        }));
        let function = source.function;
        let stores = function.nodes.iter().filter(|it| matches!(it.op, Op::Store(_)));
        let widest =
            stores.map(|it| function[it.operands[0]].ty.lane_bits() / 8).max().unwrap_or(1);
        let (steps, trips) = (&tester.sampler.steps, i64::from(round.trip_count));
        let edges = steps.iter().flat_map(|&it| [it - 1, it].map(i64::from));
        let (longest, mut distances) = (steps.last().copied().unwrap_or(0), Vec::new());
        for distance in [1, 2]
            .into_iter()
            .chain(edges)
            .chain([3, trips - 1, trips, 0])
            .chain(4..=longest.into())
        {
            distances.extend((!distances.contains(&distance)).then_some(distance));
        }
        let mut overlaps = Vec::new();
        for distance in distances {
            for (at, &(moved, align, is_written)) in arrays.iter().enumerate() {
                for &(fixed, other_align, _) in arrays[..at].iter().filter(|it| it.2 || is_written)
                {
                    let bytes = distance * i64::from(align.max(other_align).max(widest));
                    overlaps.push(Variation::Overlap { fixed, moved, bytes });
                    overlaps.extend((bytes != 0).then_some(Variation::Overlap {
                        fixed,
                        moved,
                        bytes: -bytes,
                    }));
                }
            }
        }
        overlaps
    }

    /// Gives the tester those arguments, with this variation, and memory that is yet to be drawn.
    pub(super) fn apply(&self, variation: Variation, tester: &mut Tester) {
        let Some((best, round)) = &self.best else { return };
        let input = &mut tester.input;
        input.clone_from(best);
        input.lanes.truncate(best.param_lanes());
        input.data.clear();
        let style = match variation {
            Variation::Data(style) => style,
            Variation::Overlap { fixed, moved, bytes } => {
                if let Some(base) = Reference::of(input.lanes[fixed]) {
                    input.lanes[moved] = Reference { offset: base.offset + bytes, ..base }.lane();
                }
                if round.is_cautious { Style::Small } else { Style::Random }
            }
        };
        tester.sampler.resume(*round, style);
    }
}
