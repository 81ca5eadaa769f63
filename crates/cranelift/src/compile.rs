//! Runs Cranelift on a translated function.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CodegenError, CompiledCode, Context, verify_function};
use laneproof_exec::{Job, Target};
use laneproof_ir::{Frame, Function};

use crate::error::{CompileError, unsupported};
use crate::translate::translate;

/// The x86 extensions that Cranelift may use. Each has lowering rules of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum X86Level {
    /// Up to SSE4.2 and `popcnt`.
    Sse42,
    /// Also AVX2, FMA, BMI and `lzcnt`.
    #[default]
    Avx2,
    /// Also AVX-512 F, VL, DQ, VBMI and BITALG.
    Avx512,
}

impl X86Level {
    fn features(self) -> impl Iterator<Item = &'static str> {
        let levels = [
            (Self::Sse42, "has_sse3 has_ssse3 has_sse41 has_sse42 has_popcnt"),
            (Self::Avx2, "has_avx has_avx2 has_fma has_bmi1 has_bmi2 has_lzcnt"),
            (Self::Avx512, "has_avx512f has_avx512vl has_avx512dq has_avx512vbmi has_avx512bitalg"),
        ];
        let included = levels.into_iter().filter(move |(level, _)| *level <= self);
        included.flat_map(|(_, features)| features.split(' '))
    }
}

/// How Cranelift is set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Whether its mid-end runs, as it does by default.
    pub optimize: bool,
    /// The extensions on x86-64.
    pub x86: X86Level,
}

impl Default for Options {
    fn default() -> Self {
        Self { optimize: true, x86: X86Level::default() }
    }
}

impl Options {
    fn opt_level(self) -> &'static str {
        if self.optimize { "speed" } else { "none" }
    }

    fn features(self, arch: &'static Target) -> impl Iterator<Item = &'static str> {
        self.x86.features().filter(move |_| arch == Target::X86_64)
    }
}

/// Machine code that is entered with a frame.
#[derive(Clone, Debug)]
pub struct Code {
    bytes: Vec<u8>,
    frame: Frame,
}

impl Code {
    /// The layout of its calls: [`Frame::of`] the function.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The job that calls it on each of these frames.
    pub fn job<'a>(&'a self, frames: &'a [u8]) -> Job<'a> {
        Job::new(&self.bytes, 0, frames, self.frame.bytes())
    }
}

/// Compiles `function` with the default [`Options`].
pub fn compile(function: &Function, arch: &'static Target) -> Result<Code, CompileError> {
    compile_with(function, arch, Options::default())
}

/// Compiles `function`.
pub fn compile_with(
    function: &Function,
    arch: &'static Target,
    options: Options,
) -> Result<Code, CompileError> {
    let compiled = run(function, arch, options, false)?;
    Ok(Code { bytes: compiled.code_buffer().to_vec(), frame: Frame::with_addresses(function) })
}

/// What Cranelift is given, as a file for `clif-util test`.
pub fn clif(
    function: &Function,
    arch: &'static Target,
    options: Options,
) -> Result<String, CompileError> {
    let features = String::from_iter(options.features(arch).flat_map(|name| [" ", name]));
    let (level, body) = (options.opt_level(), translate(function, arch)?);
    Ok(format!("test compile\nset opt_level={level}\ntarget {arch}{features}\n\n{body}"))
}

/// Cranelift's listing of the machine code.
pub fn disassembly(
    function: &Function,
    arch: &'static Target,
    options: Options,
) -> Result<String, CompileError> {
    Ok(run(function, arch, options, true)?.vcode.unwrap_or_default())
}

fn target(arch: &'static Target, options: Options) -> Result<OwnedTargetIsa, CompileError> {
    let mut shared = settings::builder();
    shared.set("opt_level", options.opt_level()).map_err(unsupported)?;
    let mut builder =
        isa::lookup_by_name(&format!("{arch}-unknown-linux-gnu")).map_err(unsupported)?;
    options.features(arch).try_for_each(|name| builder.enable(name)).map_err(unsupported)?;
    builder.finish(settings::Flags::new(shared)).map_err(unsupported)
}

fn run(
    function: &Function,
    arch: &'static Target,
    options: Options,
    lists: bool,
) -> Result<CompiledCode, CompileError> {
    let mut context = Context::for_function(translate(function, arch)?);
    let isa = target(arch, options)?;
    context.set_disasm(lists);
    let compile =
        || context.compile(&*isa, &mut ControlPlane::default()).map(drop).map_err(|it| it.inner);
    match catch_unwind(AssertUnwindSafe(compile)) {
        Ok(Ok(())) => {}
        Ok(Err(CodegenError::Verifier(errors))) => {
            // What is wrong before Cranelift has touched it is not Cranelift's doing.
            return Err(match verify_function(&translate(function, arch)?, &*isa) {
                Ok(()) => CompileError::Crash(format!("verifier: {}", errors.to_string().trim())),
                Err(errors) => unsupported(format!("invalid CLIF: {errors}")),
            });
        }
        Ok(Err(CodegenError::Unsupported(reason))) => return Err(unsupported(reason)),
        Ok(Err(error @ (CodegenError::ImplLimitExceeded | CodegenError::CodeTooLarge))) => {
            return Err(unsupported(error));
        }
        Ok(Err(error)) => return Err(CompileError::Crash(error.to_string())),
        Err(panic) => return Err(classify(&*panic)),
    }
    let compiled = context.take_compiled_code().filter(|it| it.buffer.relocs().is_empty());
    compiled.ok_or_else(|| unsupported("the code calls a helper"))
}

fn classify(panic: &(dyn std::any::Any + Send)) -> CompileError {
    let message = panic.downcast_ref::<String>().map(String::as_str);
    let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic");
    let admissions = ["not implemented", "not yet implemented", "should be implemented in ISLE"];
    if admissions.iter().any(|start| message.starts_with(start)) {
        unsupported(message)
    } else {
        CompileError::Crash(message.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_admitted_gap_is_no_crash() {
        let of = |body: fn()| classify(&*catch_unwind(body).unwrap_err());
        assert!(matches!(of(|| unimplemented!("i8x2")), CompileError::Unsupported(_)));
        assert_eq!(of(|| panic!("lane {}", 17)), CompileError::Crash("lane 17".into()));
    }
}
