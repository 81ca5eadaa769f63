//! A function that only hands its values on, to show whether they cross a call intact.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use laneproof_emit::ir::{Body, Passed, Prototype, keyword, leaves, spell};
use laneproof_exec::{Arena, Executor, Outcome, Segment};
use laneproof_ir::{Element, Frame, Lane, Pointers, Shape, Type};

use super::Executable;
use super::signature::{Signature, layout};

const ROUNDS: usize = 16;

/// A function with one more parameter than the original: a buffer in which it leaves its arguments,
/// and from which it takes its results.
pub(super) struct Echo {
    pub(super) signature: Arc<Signature>,
    /// The layout of the buffer, whose "parameters" are the results and the other way round.
    buffer: Frame,
}

impl Echo {
    pub(super) fn new(executable: &Executable) -> Self {
        let Signature { prototype, subtarget, .. } = &*executable.signature;
        let params = prototype.params.iter().map(|param| param.ty);
        let results = leaves(&prototype.result).into_iter().map(|(_, ty)| ty);
        let buffer = layout(subtarget.target, results, params);
        let mut prototype = prototype.clone();
        prototype.params.push(Passed {
            ty: Type::POINTER,
            extension: None,
            is_sret: false,
            in_register: false,
        });
        Self { signature: Signature::new(prototype, *subtarget).into(), buffer }
    }

    /// The parameters of the original.
    fn params(&self) -> &[Passed] {
        let params = &self.signature.prototype.params;
        &params[..params.len() - 1]
    }

    pub(super) fn text(&self, pointers: Pointers) -> String {
        let Prototype { result, result_extension, attributes, convention, .. } =
            &self.signature.prototype;
        let mut body = Body::new(pointers);
        let mut header = String::new();
        for (index, (&param, slot)) in self.params().iter().zip(self.buffer.results()).enumerate() {
            header += &format!("{}%p{index}, ", body.passed(param));
            body.store(slot.offset, param.ty, format!("%p{index}"));
        }
        let ty = spell(result, pointers);
        let mut returned = if *result == Shape::Leaf(Type::VOID) { "" } else { "undef" }.to_owned();
        for ((path, leaf), slot) in leaves(result).into_iter().zip(self.buffer.params()) {
            let value = body.load(slot.offset, leaf);
            returned = match path.as_str() {
                "" => value,
                _ => body.define(format!(
                    "insertvalue {ty} {returned}, {} {value}{path}",
                    body.ty(leaf)
                )),
            };
        }
        let (extension, pointer) = (keyword(*result_extension), body.ty(Type::POINTER));
        format!(
            "define {convention} {extension}{ty} @echo({header}{pointer} %frame) {attributes} {{\n\
             {}  ret {ty} {returned}\n}}\n",
            body.text
        )
    }

    pub(super) fn holds(&self, executable: &Executable, executor: &mut Executor) -> bool {
        let vscale = executor.vscale().unwrap_or(1);
        let params = Vec::from_iter(self.params().iter().map(|param| param.ty.at_vscale(vscale)));
        let results = Vec::from_iter(
            leaves(&self.signature.prototype.result).into_iter().map(|it| it.1.at_vscale(vscale)),
        );
        let address = Arena::slot(0, true).start;
        let (mut frames, mut memory, mut sent) = (Vec::new(), Vec::new(), Vec::new());
        for round in 0..ROUNDS {
            let types = params.iter().chain(&results).enumerate();
            let values = Vec::from_iter(types.map(|(at, &ty)| sample(ty, at, round)));
            let (arguments, results) = values.split_at(params.len());
            let mut bytes = Vec::new();
            self.buffer.append(results, &mut bytes);
            memory.push(vec![Segment { address, bytes }]);
            let pointer = vec![Lane::Bits(address.into())];
            executable.frame().append(&[arguments, &[pointer]].concat(), &mut frames);
            sent.push(Some(values));
        }
        let outcome =
            executor.run(&[executable.job(&frames, &memory)]).ok().and_then(|mut it| it.pop());
        let Some(Outcome::Returned { frames, memory, .. }) = outcome else { return false };
        // Whether a result is extended is the function's business, and not its caller's.
        let lanes = |(ty, lanes): (&Type, Vec<u128>)| {
            Vec::from_iter(
                lanes.into_iter().take(ty.lanes()).map(|bits| Lane::Bits(bits & significant(*ty))),
            )
        };
        let found = frames.chunks(executable.frame().bytes()).zip(memory).map(|(frame, memory)| {
            let mut values = self.buffer.observe(&memory.first()?.bytes)?.results;
            values.extend(executable.frame().observe(frame)?.results);
            Some(Vec::from_iter(params.iter().chain(&results).zip(values).map(lanes)))
        });
        found.eq(sent)
    }
}

/// The bits of a lane that every target carries.
fn significant(ty: Type) -> u128 {
    if ty.element() == Element::Pointer { u32::MAX.into() } else { ty.element().all_ones() }
}

/// Scattered bits, or in the first round signalling NaNs.
fn sample(ty: Type, position: usize, round: usize) -> Vec<Lane> {
    let lane = |index: usize| {
        let mut hasher = DefaultHasher::new();
        (position, round, index).hash(&mut hasher);
        Lane::Bits(match (round, ty.element()) {
            (0, Element::Half) => 0x7c01,
            (0, Element::BFloat) => 0x7f81,
            (0, Element::Float) => 0x7f80_0001,
            (0, Element::Double) => 0x7ff0_0000_0000_0001,
            _ => (u128::from(hasher.finish()) * (1 << 64 | 1)) & significant(ty),
        })
    };
    (0..ty.lanes()).map(lane).collect()
}
