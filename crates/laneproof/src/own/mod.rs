//! The bodies of Laneproof's own fuzz targets, which its property tests run too.

mod floats;
mod laws;
mod masks;

use std::cell::RefCell;
use std::collections::HashMap;

use arbitrary::Unstructured;
use laneproof_funnel::{Operands, Variant};
use laneproof_ir::Module;

use self::laws::Kind;
use crate::Check;

/// Runs one input of the fuzz target with this name.
///
/// # Panics
/// With a report, if the input shows a fault.
pub fn fuzz(target: &str, bytes: &[u8]) {
    let source = &mut Unstructured::new(bytes);
    match target {
        "mask" => masks::algebra(source),
        "floats" => {
            floats::agree_with_this_cpu(bytes);
            laws::hold(Kind::Floats, source);
        }
        "proofs" => laws::hold(Kind::Integers, source),
        "loops" => laws::hold(Kind::Loops, source),
        "scalable" => laws::hold(Kind::Scalable, source),
        "reader" => reader(bytes),
        "lower" => subject("lower-avx2", bytes),
        "funnel" => {
            funnel_variants(source);
            subject("funnel", bytes);
        }
        "warp" => {
            laneproof_warp::check_model(source).unwrap_or_else(|fault| panic!("{fault}"));
            subject("warp", bytes);
        }
        "cranelift" => {
            ["cranelift-x86_64", "cranelift-aarch64"].iter().for_each(|it| subject(it, bytes))
        }
        _ => subject(target, bytes),
    }
}

fn subject(name: &str, bytes: &[u8]) {
    thread_local! {
        static CHECKS: RefCell<HashMap<String, Check<'static>>> = RefCell::default();
    }
    CHECKS.with_borrow_mut(|checks| {
        checks.entry(name.into()).or_insert_with(|| Check::own(name)).fuzz(bytes);
    });
}

fn funnel_variants(source: &mut Unstructured) {
    let [first, second, count] = source.arbitrary().unwrap_or_default();
    for variant in Variant::ALL {
        variant.check(Operands { first, second, count }).unwrap_or_else(|fault| panic!("{fault}"));
    }
}

/// Any text is an error or a module, and each function of it is valid and survives printing.
fn reader(bytes: &[u8]) {
    let Ok(module) = Module::parse(String::from_utf8_lossy(bytes)) else { return };
    for function in module.definitions().iter().flat_map(|definition| definition.body()) {
        function.verify().unwrap_or_else(|invalid| panic!("{invalid} in\n{function}"));
        // A name that only an intrinsic may have would clash with the printer's declarations.
        if !function.name.starts_with("llvm.") {
            let reread = |text: &str| {
                let module =
                    Module::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
                let mut bodies = module.definitions().iter().flat_map(|it| it.body());
                let again = bodies.find(|it| it.name == function.name);
                again.unwrap_or_else(|| panic!("no body is read from\n{text}")).to_string()
            };
            // The first reading puts the constants of an aggregate result in their order.
            let printed = reread(&function.to_string());
            assert_eq!(reread(&printed), printed);
        }
    }
    module.extract(&[0]);
}
