//! Checks that values cross a call intact.
//!
//! A caller can be miscompiled, two selectors can disagree on how an odd type is passed, and x87
//! registers quiet a returned NaN. None of that is the fault of the function being judged.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, PoisonError};

use laneproof_exec::{Executor, Outcome as Ran};
use laneproof_ir::{Attributes, Element, Frame, Lane, Op, Pointers, Shape, Type};

use super::caller::Body;
use super::signature::{Passed, Prototype, Signature, keyword, layout, leaves, spell, stored};
use super::{Executable, callers};
use crate::{Compiler, CompilerError, Hangs, Outcome, Unit};

const ROUNDS: usize = 16;

impl Compiler {
    /// Whether arguments and results of this signature arrive unchanged in a function that only
    /// hands them on. If not, what `executable` returns says nothing about its own code. This takes
    /// up to two runs of llc for each signature, so ask only after a mismatch.
    pub fn call_is_sound(
        &self,
        executable: &Executable,
        executor: &mut Executor,
    ) -> Result<bool, CompilerError> {
        let known = || self.callers.soundness.lock().unwrap_or_else(PoisonError::into_inner);
        let prototype = &executable.signature.prototype;
        if let Some(&is_sound) = known().get(prototype) {
            return Ok(is_sound);
        }
        let is_sound = self.run_echo(executable, executor)?;
        known().insert(prototype.clone(), is_sound);
        Ok(is_sound)
    }

    fn run_echo(
        &self,
        executable: &Executable,
        executor: &mut Executor,
    ) -> Result<bool, CompilerError> {
        let echo = Echo::new(executable);
        let render = |_: &[usize]| echo.text(self.pointers());
        let outcome = self.compile(&[Unit::named("echo")], &render, Hangs::Confirm)?.pop();
        let Some(Outcome::Compiled(compiled)) = outcome else { return Ok(false) };
        let is_complete = |image: &Arc<laneproof_exec::Image>| {
            image.symbol("echo").is_some_and(|symbol| symbol.missing().is_none())
        };
        let Some(mut image) = compiled.image.filter(is_complete).map(Arc::unwrap_or_clone) else {
            return Ok(false);
        };
        let callers = callers(self, [&echo.signature].into_iter())?;
        let Ok(entry) = callers.linker().entry(&mut image, "echo", &echo.signature) else {
            return Ok(false);
        };
        let signature = Arc::clone(&echo.signature);
        Ok(echo.holds(&Executable { image: image.into(), entry, signature }, executor))
    }
}

/// A function with one more parameter than the original: a buffer in which it leaves its arguments,
/// and from which it takes its results.
struct Echo {
    signature: Arc<Signature>,
    /// The layout of the buffer, whose "parameters" are the results and the other way round.
    buffer: Frame,
}

impl Echo {
    fn new(executable: &Executable) -> Self {
        let (original, arch) = (&executable.signature.prototype, executable.arch());
        let params = || original.params.iter().map(|param| param.ty);
        let results = || leaves(&original.result).into_iter().map(|(_, ty)| ty);
        let mut inner = layout(arch, params().filter(|&ty| ty != Type::POINTER));
        results().for_each(|ty| _ = inner.add_param(stored(ty)));
        inner.tidy();
        let buffer = Frame::of(&inner);

        let mut outer = layout(arch, results());
        params().for_each(|ty| _ = outer.add_param(stored(ty)));
        let mut size = Attributes::default();
        size.dereferenceable = buffer.bytes() as u32;
        outer.add(Op::Param(size), Type::POINTER, &[]);
        outer.tidy();
        let mut prototype = original.clone();
        prototype.params.push(Passed { ty: Type::POINTER, extension: None });
        let signature = Signature::new(prototype, executable.signature.machine, Frame::of(&outer));
        Self { signature: signature.into(), buffer }
    }

    /// The parameters of the original.
    fn params(&self) -> &[Passed] {
        let params = &self.signature.prototype.params;
        &params[..params.len() - 1]
    }

    fn text(&self, pointers: Pointers) -> String {
        let Prototype { result, result_extension, attributes, target, .. } =
            &self.signature.prototype;
        let mut body = Body::new(pointers);
        let (mut header, mut slots) = (String::new(), self.buffer.results().iter());
        for (index, &param) in self.params().iter().enumerate() {
            header += &format!("{}%p{index}, ", body.passed(param));
            if param.ty != Type::POINTER
                && let Some(slot) = slots.next()
            {
                body.store(slot.offset, param.ty, format!("%p{index}"));
            }
        }
        let ty = spell(result);
        let mut returned = if *result == Shape::Leaf(Type::VOID) { "" } else { "undef" }.to_owned();
        for ((path, leaf), slot) in leaves(result).into_iter().zip(self.buffer.params()) {
            let value = body.load(slot.offset, leaf);
            returned = match path.as_str() {
                "" => value,
                _ => body.define(format!("insertvalue {ty} {returned}, {leaf} {value}{path}")),
            };
        }
        let (extension, pointer) = (keyword(*result_extension), body.ty(Type::POINTER));
        format!(
            "{target}\ndefine {extension}{ty} @echo({header}{pointer} %frame) {attributes} {{\n\
             {}  ret {ty} {returned}\n}}\n",
            body.text
        )
    }

    fn holds(&self, executable: &Executable, executor: &mut Executor) -> bool {
        let bits = |values: &[Vec<Lane>]| -> Vec<Vec<u128>> {
            let values = values.iter().filter(|lanes| !lanes.is_empty());
            values.map(|lanes| lanes.iter().filter_map(|lane| lane.bits()).collect()).collect()
        };
        let (mut frames, mut expected) = (Vec::new(), Vec::new());
        for round in 0..ROUNDS {
            let params = self.params().iter().map(|param| param.ty);
            let results = leaves(&self.signature.prototype.result).into_iter().map(|(_, ty)| ty);
            let mut values =
                params.chain(results).enumerate().map(|(at, ty)| sample(ty, at, round));
            let mut arguments = Vec::from_iter(values.by_ref().take(self.params().len()));
            let results = Vec::from_iter(values);
            expected.push((bits(&arguments), bits(&results)));
            let mut buffer = Vec::new();
            self.buffer.append(&results, &mut buffer);
            arguments.push(buffer.into_iter().map(|byte| Lane::Bits(byte.into())).collect());
            executable.frame().append(&arguments, &mut frames);
        }
        let outcome = executor.run(&[executable.job(&frames)]).ok().and_then(|mut it| it.pop());
        let Some(Ran::Returned(frames)) = outcome else { return false };
        let found = frames.chunks(executable.frame().bytes()).map(|frame| {
            let outer = executable.frame().observe(frame)?;
            Some((self.buffer.observe(outer.buffers.last()?)?.results, outer.results))
        });
        found.eq(expected.into_iter().map(Some))
    }
}

/// Scattered bits, or in the first round signalling NaNs. A pointer has no lanes.
fn sample(ty: Type, position: usize, round: usize) -> Vec<Lane> {
    let lane = |index: usize| {
        let mut hasher = DefaultHasher::new();
        (position, round, index).hash(&mut hasher);
        Lane::Bits(match (round, ty.element()) {
            (0, Element::Half) => 0x7c01,
            (0, Element::BFloat) => 0x7f81,
            (0, Element::Float) => 0x7f80_0001,
            (0, Element::Double) => 0x7ff0_0000_0000_0001,
            (_, element) => (u128::from(hasher.finish()) * (1 << 64 | 1)) & element.all_ones(),
        })
    };
    if ty == Type::POINTER { Vec::new() } else { (0..ty.lanes()).map(lane).collect() }
}
