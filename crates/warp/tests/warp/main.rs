//! The model, the lowerings, and kernels in lock step.

mod comparing;
mod generated;
mod model;
mod running;
mod subject;

use laneproof_ir::Module;
use laneproof_warp::{Launch, Run, WarpError, run_kernel};

/// A kernel `@k(ptr %out, i32 %x)` that has `%lane`, and `%low` for lanes 0 to 15.
fn nvvm(body: &str) -> String {
    format!(
        "define i32 @k(ptr %out, i32 %x) convergent {{
         entry:
           %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
           %low = icmp ult i32 %lane, 16
           {body}
         }}\n"
    )
}

/// The same for 64 lanes.
fn amdgcn(body: &str) -> String {
    let kernel = nvvm(body).replacen("nvvm.read.ptx.sreg.laneid", "amdgcn.workitem.id.x", 1);
    format!("target triple = \"amdgcn-amd-amdhsa\"\n{kernel}")
}

/// Runs the first function that is not internal.
fn launch(text: &str, launch: &Launch) -> Result<Run, WarpError> {
    let module = Module::parse(text).unwrap();
    run_kernel(&module, module.definitions().iter().find(|it| !it.is_internal()).unwrap(), launch)
}

fn run(text: &str) -> Run {
    launch(text, &Launch::default()).unwrap()
}

/// Eight bytes that seed a generator.
fn seed(number: u64) -> [u8; 8] {
    number.to_le_bytes()
}
