//! The result of lowering, and its spellings.

use std::fmt::Write;

use crate::back::code::{Code, Step};
use crate::back::intrinsics;
use crate::back::schedule::Schedule;
use crate::back::signature::Signature;
use crate::back::simulator::Simulator;
use crate::dialect::Language;
use crate::target::Target;

/// A function in the instructions of a [`Target`].
#[derive(Clone, Debug)]
pub struct Lowered {
    target: Target,
    signature: Signature,
    schedule: Schedule,
    code: Code,
}

impl Lowered {
    pub(crate) fn new(
        target: Target,
        signature: Signature,
        schedule: Schedule,
        code: Code,
    ) -> Self {
        Self { target, signature, schedule, code }
    }

    /// The number of instructions. `ret`, `vzeroupper` and moves between registers are free. A
    /// constant fetched from memory costs one, whether it is loaded or folded into an instruction.
    pub fn cost(&self) -> u32 {
        self.code.steps.iter().map(Step::cost).sum()
    }

    /// The row of [`Target::instructions`] behind each instruction, in order. Loads, stores and
    /// what manages the stack are not rows.
    pub fn mnemonics(&self) -> impl Iterator<Item = &'static str> {
        self.code.steps.iter().filter_map(|step| match step {
            Step::Operation(operation) => Some(operation.row.name),
            _ => None,
        })
    }

    /// The instructions alone, as they stand in [`Self::assembly`], ending with the return.
    pub fn listing(&self) -> Vec<String> {
        let steps = self.code.steps.iter().chain([&Step::Return]);
        steps.map(|step| (self.target.isa().print)(step, &self.code)).collect()
    }

    /// Text for GNU `as`: a global symbol of the function's name, in the calling convention that
    /// llc gives the function. The texts of differently named functions can be concatenated.
    pub fn assembly(&self) -> String {
        let symbol = symbol(&self.code.name);
        let mut text = format!(
            "\t.text\n\t.globl {symbol}\n\t.p2align 4\n\t.type {symbol}, %function\n{symbol}:\n"
        );
        for line in self.listing() {
            let _ = writeln!(text, "\t{line}");
        }
        let _ = writeln!(text, "\t.size {symbol}, .-{symbol}");
        let width = self.target.isa().width;
        if !self.code.constants.is_empty() {
            // AArch64's literal loads need their constants near the code.
            text += if self.target == Target::Avx2 { "\t.section .rodata\n" } else { "" };
            let _ = writeln!(text, "\t.balign {width}");
        }
        for (index, constant) in self.code.constants.chunks(width).enumerate() {
            let bytes: Vec<_> = constant.iter().map(u8::to_string).collect();
            let label = self.code.label((index * width) as u32);
            let _ = writeln!(text, "{label}:\n\t.byte {}", bytes.join(", "));
        }
        text + "\t.section .note.GNU-stack, \"\", %progbits\n"
    }

    /// The function's name in [`Self::rust`] and [`Self::c`]. Two names of the IR can have the same.
    pub fn identifier(&self) -> String {
        intrinsics::identifier(&self.code.name)
    }

    /// A Rust function with intrinsics, to follow [`Target::rust_prelude`].
    pub fn rust(&self) -> String {
        self.source(Language::Rust)
    }

    /// A C function with intrinsics, to follow [`Target::c_prelude`].
    pub fn c(&self) -> String {
        self.source(Language::C)
    }

    /// Position-independent code with its constants, and the offset of its entry.
    ///
    /// The entry is an `extern "C" fn(frame: *mut u8)`, for a frame that
    /// [`Frame::of`](laneproof_ir::Frame::of) lays out. It loads the arguments, runs the
    /// instructions of [`Self::listing`] and stores the result.
    pub fn machine_code(&self) -> (Vec<u8>, usize) {
        let entry = self.code.constants.len();
        let steps = self.code.steps.len() + self.signature.inputs.len() + 8;
        let mut image = Vec::with_capacity(entry + 8 * steps);
        image.extend(&self.code.constants);
        let encode = self.target.isa().encode;
        self.call(|step| encode(step, &mut image));
        (image, entry)
    }

    /// Does to `frame` what [`Self::machine_code`] does, byte for byte, in a model of the
    /// instructions.
    ///
    /// # Panics
    /// If `frame` is shorter than the function's [`Frame`](laneproof_ir::Frame).
    pub fn run_model(&self, frame: &mut [u8]) {
        let frame = &mut frame[..self.signature.frame_bytes];
        let mut simulator = Simulator::new(self.target.isa(), &self.code.constants, frame);
        self.call(|step| simulator.run(step));
    }

    /// The steps of a whole call on a frame.
    fn call(&self, mut visit: impl FnMut(&Step)) {
        self.signature.enter(self.target.isa(), |step| visit(&step));
        self.code.steps.iter().for_each(&mut visit);
        let defined = self.schedule.results.iter().map(Option::is_some);
        self.signature.leave(defined, |step| visit(&step));
    }

    fn source(&self, language: Language) -> String {
        let isa = self.target.isa();
        intrinsics::function(&self.code.name, isa, language, &self.signature, &self.schedule)
    }
}

/// The name as an assembler reads it.
fn symbol(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    if name.chars().all(is_plain) && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    {
        return name.into();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}
