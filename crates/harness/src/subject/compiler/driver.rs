//! A `main` that shows a miscompile with nothing but llc and a linker.

use std::fmt::Write;

use laneproof_exec::{Format, Runner, Target, find_linker};
use laneproof_ir::{Element, Extension, Function, Lane, Pointers, Type, Value};
use laneproof_llvm::Executable;
use laneproof_oracle::{Owner, Place, Region};

use super::shell::shell_line;
use crate::Failure;
use crate::subject::Driver;

/// A program that shows the failure of `executable` where it was seen.
pub(super) fn for_failure(
    (function, executable): (&Function, &Executable),
    failure: &Failure,
    pointers: Pointers,
) -> Option<Driver> {
    let runner = failure.runner.as_ref().filter(|_| !failure.needs_harness)?;
    let mut text = main_for(function, executable.attributes(), failure, pointers)?;
    if *runner == Runner::NATIVE && Target::host() == Some(executable.target()) {
        return Some(Driver { text, commands: None });
    }
    let target = executable.target();
    let run = |file: &str| shell_line(&[runner.command(), &[file.into()]].concat());
    let linker = find_linker(target).unwrap_or("ld.lld".into());
    let mut commands = String::new();
    if let helpers @ [_, ..] = &Vec::from_iter(executable.helpers())[..] {
        commands = format!("# Add a library for the target that has {}.\n", helpers.join(", "));
    }
    if target.format == Format::Wasm {
        let module = "new WebAssembly.Module(require('fs').readFileSync('repro.wasm'))";
        commands += &format!(
            "{linker} --no-entry --export=start repro.o -o repro.wasm\n\
             echo \"process.exit(new WebAssembly.Instance({module}).exports.start())\" > repro.cjs\n\
             {}",
            run("repro.cjs")
        );
    } else {
        let flags = String::from_iter(target.linker_flags.iter().map(|flag| format!(" {flag}")));
        commands +=
            &format!("{linker} -static -e start{flags} repro.o -o repro\n{}", run("./repro"));
    }
    text += &start(target);
    Some(Driver { text, commands: Some(commands) })
}

/// An entry that needs no C library, and ends with the status of `main`.
fn start(target: &Target) -> String {
    let Some(exit) = target.exit else {
        return "define i32 @start() {\n  %status = call i32 @main()\n  ret i32 %status\n}\n"
            .into();
    };
    let ([number, argument], word) = (exit.registers, Type::int(target.pointer_bits as u8));
    format!(
        "define void @start() \"stackrealign\" {{\n  %status = call i32 @main()\n  \
         %wrong = icmp ne i32 %status, 0\n  %word = zext i1 %wrong to {word}\n  \
         call void asm sideeffect \"{}\", \"{{{number}}},{{{argument}}}\"({word} {}, {word} %word)\n  \
         unreachable\n}}\n",
        exit.instruction, exit.number
    )
}

/// IR that calls `function` on the failing input, and returns 1 if the lane is wrong. There is none
/// for an aggregate, a name that needs quotes, typed pointers, or other memory than that of arguments.
fn main_for(
    function: &Function,
    attributes: &str,
    failure: &Failure,
    pointers: Pointers,
) -> Option<String> {
    let has_buffers = function.params().iter().any(|param| param.ty == Type::POINTER);
    let (values, regions) = &failure.memory;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if function.result_shape.is_some()
        || function.results.len() > 1
        || function
            .result_types()
            .chain(function.params().iter().map(|it| it.ty).filter(|it| it.is_vector()))
            .any(Type::holds_pointers)
        || regions.iter().any(|it| !matches!(it.owner, Owner::Param(_)))
        || (has_buffers || function.is_scalable()) && pointers == Pointers::Typed
        || function
            .values()
            .any(|(it, _)| function.param_attributes(it).is_some_and(|it| it.in_register))
        || !function.name.chars().all(is_plain)
    {
        return None;
    }

    let (mut text, mut loads, mut arguments) = (String::new(), String::new(), Vec::new());
    regions.iter().enumerate().for_each(|(index, region)| text += &buffer(index, region));
    for ((param, node), lanes) in function.values().zip(values) {
        arguments.push(match node.ty {
            Type::POINTER => pointer(regions, lanes.first()?.bits()? as u64)?,
            ty if ty.is_scalable() => scalable((&mut text, &mut loads), param, ty, lanes)?,
            ty => {
                let extension = match function.param_attributes(param)?.extension {
                    Some(Extension::Zero) => " zeroext",
                    Some(Extension::Sign) => " signext",
                    None => "",
                };
                format!("{ty}{extension} {}", constant(ty, lanes))
            }
        });
    }
    let returned = function.result_types().next().unwrap_or(Type::VOID);
    let named = if returned == Type::VOID { "" } else { "%result = " };
    let keyword = format!("call {}", function.attributes().convention);
    let keyword = keyword.trim_end();
    let call = format!("{named}{keyword} {returned} @{}({})", function.name, arguments.join(", "));
    let header = format!("define i32 @main() {}", attributes.trim());
    writeln!(text, "{} {{\n{loads}  {call}", header.trim_end()).ok()?;

    let Some(mismatch) = &failure.mismatch else { return Some(text + "  ret i32 0\n}\n") };
    let (lane, bits) = (mismatch.lane, Type::int(mismatch.element.bits() as u8));
    match mismatch.place {
        Place::Memory { ref owner, offset, .. } => {
            let region =
                regions.iter().find(|it| it.owner == *owner).filter(|_| bits.bits() > 0)?;
            let at = pointer(
                regions,
                region.address.wrapping_add_signed(region.origin + offset)
                    + (lane * bits.bytes()) as u64,
            )?;
            writeln!(text, "  %lane = load {bits}, {at}, align 1").ok()?;
        }
        _ => {
            let lanes = returned.with_lanes(returned.lanes()).with_element(bits.element());
            writeln!(text, "  %lanes = bitcast {returned} %result to {lanes}").ok()?;
            writeln!(text, "  %lane = extractelement {lanes} %lanes, i32 {lane}").ok()?;
        }
    }
    // Where several values are allowed, the one that was seen is known to be wrong.
    let test = match mismatch.expected.get(lane)?.bits() {
        Some(expected) => format!("ne {bits} %lane, {expected}"),
        None => format!("eq {bits} %lane, {}", mismatch.actual.get(lane)?.bits()?),
    };
    writeln!(text, "  %wrong = icmp {test}\n  %status = zext i1 %wrong to i32").ok()?;
    Some(text + "  ret i32 %status\n}\n")
}

/// The most alignment that a function can ask for. A buffer lies as far past a multiple of it as its
/// region did.
const BUFFER_ALIGN: u64 = 4096;

/// Defines a global that holds a region.
fn buffer(index: usize, region: &Region) -> String {
    let (padding, size) = (region.address % BUFFER_ALIGN, region.bytes.len());
    let content: String = region.bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
    let [before, bytes] = [padding as usize, size].map(|length| format!("[{length} x i8]"));
    format!(
        "@buffer{index} = global {{ {before}, {bytes} }} {{ {before} zeroinitializer, {bytes} c\"{content}\" }}, align {BUFFER_ALIGN}\n"
    )
}

/// The operand that stands for an address in or near one of the regions.
fn pointer(regions: &[Region], address: u64) -> Option<String> {
    if address == 0 {
        return Some("ptr null".into());
    }
    let (index, region) =
        regions.iter().enumerate().min_by_key(|(_, it)| it.address.abs_diff(address))?;
    let offset = address.wrapping_sub(region.address / BUFFER_ALIGN * BUFFER_ALIGN) as i64;
    Some(format!("ptr getelementptr (i8, ptr @buffer{index}, i64 {offset})"))
}

/// Defines a global with the lanes of a scalable argument, and returns the argument loaded from it.
fn scalable(
    (text, loads): (&mut String, &mut String),
    param: Value,
    ty: Type,
    lanes: &[Lane],
) -> Option<String> {
    let wide = match ty.element() {
        Element::Int(bits) => ty.with_element(Element::Int(bits.next_power_of_two().max(8))),
        _ => ty,
    };
    let (fixed, index) = (Type::vector(wide.element(), lanes.len()), param.index());
    writeln!(text, "@lanes{index} = global {fixed} {}, align 16", constant(fixed, lanes)).ok()?;
    writeln!(loads, "  %wide{index} = load {wide}, ptr @lanes{index}, align 16").ok()?;
    let cast = if wide == ty { "bitcast" } else { "trunc" };
    writeln!(loads, "  %argument{index} = {cast} {wide} %wide{index} to {ty}").ok()?;
    Some(format!("{ty} %argument{index}"))
}

fn constant(ty: Type, lanes: &[Lane]) -> String {
    let element = ty.element();
    let lane = |lane: &Lane| match lane.bits().unwrap_or(0) {
        bits if element.is_int() => bits.to_string(),
        bits => format!("bitcast (i{} {bits} to {element})", element.bits()),
    };
    if !ty.is_vector() {
        return lanes.iter().map(lane).collect();
    }
    let typed: Vec<_> = lanes.iter().map(|it| format!("{element} {}", lane(it))).collect();
    format!("<{}>", typed.join(", "))
}
