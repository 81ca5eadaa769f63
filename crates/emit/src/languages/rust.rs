//! Rust from 1.82 on, in any edition.

use laneproof_ir::{Direction, FloatOp, Intrinsic, UnaryOp};

use crate::syntax::{
    AlignedArray, Builtin, Form, Jumps, Linkage, Storage, Syntax, arguments, bare, digits,
};

/// Rust
pub static RUST: Syntax = Syntax {
    name: "Rust",
    fence: "rust",
    extension: "rs",
    forms: &[Form::Lanes, Form::Loops],
    define,
    widest_integer: |_| 128,
    intrinsics_header: None,

    cast: |value, ty| format!("({value} as {ty})"),
    integer: |value, width| format!("{}u{width}", digits(value)),
    float: |digits, width| format!("{digits}f{width}"),
    from_bits: |ty, bits| format!("{ty}::from_bits({})", bare(bits)),
    to_bits: |_, value| format!("{value}.to_bits()"),
    operator: |left, operator, right, _| match operator {
        "+" => method("wrapping_add", &[left, right]),
        "-" => method("wrapping_sub", &[left, right]),
        "*" => method("wrapping_mul", &[left, right]),
        _ => format!("({left} {operator} {right})"),
    },
    choice: |it, a, b| format!("(if {} {{ {} }} else {{ {} }})", bare(it), bare(a), bare(b)),
    is_set: |value| format!("({value} != 0)"),
    routine,
    builtin,
    saturates: true,

    declarator: |name, ty, length| match length {
        Some(length) => format!("{name}: [{ty}; {length}]"),
        None => format!("{name}: {ty}"),
    },
    keyword: |storage| if let Storage::Variable = storage { "let mut " } else { "let " },
    blank: |declarator, zero, length| match length {
        Some(length) => format!("let mut {declarator} = [{zero}; {length}];"),
        None => format!("let mut {declarator} = {zero};"),
    },
    brackets: ['[', ']'],
    aligned_array: |&AlignedArray { storage, name, element, length, align, content }| {
        let keyword = match storage {
            Storage::Table => "static",
            Storage::Static => "static mut",
            Storage::Exported => "#[unsafe(no_mangle)]\npub static mut",
            _ => "let mut",
        };
        let content = content.map_or(format!("[0; {length}]"), Into::into);
        format!("{keyword} {name}: Align{align}<[{element}; {length}]> = Align{align}({content});")
    },

    counted_loop: |count, statement| format!("for i in 0..{count} {{ {statement} }}"),
    when: |condition, statement| format!("if {} {{ {statement} }}", bare(condition)),
    jumps: Jumps::Nested { sigil: "'", endless: "loop" },
    hoists: true,
    unreachable: "std::hint::unreachable_unchecked();",

    address_of: |variable, is_written| {
        format!("(&raw {} {variable} as ptr)", if is_written { "mut" } else { "const" })
    },
    offset: |pointer, bytes| format!("{pointer}.offset({bytes} as isize)"),
    wrapping_offset: |pointer, bytes| format!("{pointer}.wrapping_offset({bytes} as isize)"),
    access: |pointer, ty, it, value| {
        let manner = if it.align < it.size { "_unaligned" } else { "" };
        match value {
            Some(value) => format!("({pointer} as *mut {ty}).write{manner}({});", bare(value)),
            None => format!("({pointer} as *const {ty}).read{manner}()"),
        }
    },
    bytes: |intrinsic, to, from, length| match intrinsic {
        Intrinsic::MemSet => format!("{to}.write_bytes({from}, {length});"),
        Intrinsic::MemMove => format!("{to}.copy_from({from}, {length});"),
        _ => format!("{to}.copy_from_nonoverlapping({from}, {length});"),
    },
    pun: None,

    linkage: |linkage| match linkage {
        Linkage::Exported | Linkage::Caller | Linkage::Helper => {
            "#[unsafe(no_mangle)]\npub unsafe extern \"C\" "
        }
        Linkage::Private => "unsafe ",
        Linkage::NeverInlined => "#[inline(never)] unsafe ",
        Linkage::SoftHelper => "#[unsafe(no_mangle)]\npub unsafe extern \"aapcs\" ",
    },
    prototype,
    function_pointer: |name, params, result| {
        format!("{name}: unsafe extern \"C\" {}", prototype("", params, result))
    },
    declares_first: false,
    array_parameter: |ty, length, is_written| {
        format!("&{}[{ty}; {length}]", if is_written { "mut " } else { "" })
    },
    borrow: ["&", "&mut "],
    array_at: |pointer, borrow| format!("{borrow}*{pointer}.cast()"),
    restrict: "",

    request: |words, stub| {
        let call =
            format!("(*({stub} as *const extern \"C\" fn(*mut u64)))(request.as_mut_ptr());");
        format!("let mut request = [{}]; {call}", words.join(", "))
    },
    freestanding: "#![no_builtins]\n",

    main: |body| format!("fn main() {{ unsafe {{\n{body}}} }}\n"),
    mprotect_declaration: "unsafe extern \"C\" { fn mprotect(at: ptr, bytes: usize, access: i32) -> i32; }",
    string: |escaped| format!("b\"{escaped}\".as_ptr()"),
    opaque: |function, declarator| {
        format!("let {declarator} = std::hint::black_box({function} as _);")
    },
    print_lane: |_, before, after| format!("println!(\"{before}{{:#x}}{after}\", lane);"),
    exit: |condition| format!("std::process::exit({condition} as i32);"),
};

fn prototype(name: &str, params: &str, result: Option<&str>) -> String {
    format!("fn {name}({params}){}", result.map(|it| format!(" -> {it}")).unwrap_or_default())
}

fn method(name: &str, operands: &[&str]) -> String {
    format!("{}.{name}({})", operands[0], arguments(&operands[1..]))
}

fn routine(op: FloatOp, _: u32, operands: &[&str]) -> String {
    let name = match op {
        FloatOp::Rem => return format!("({} % {})", operands[0], operands[1]),
        FloatOp::Abs => "abs",
        FloatOp::Fma => "mul_add",
        FloatOp::RoundEven | FloatOp::Rint | FloatOp::NearbyInt => "round_ties_even",
        FloatOp::MinNum => "min",
        FloatOp::MaxNum => "max",
        _ => op.name(),
    };
    method(name, operands)
}

fn builtin(op: Builtin, _: &str, bits: u32, operands: &[&str]) -> Option<String> {
    let call = |name: &str| method(name, operands);
    Some(match op {
        Builtin::Saturating(name) => call(&format!("saturating_{name}")),
        Builtin::Overflows(name) => call(&format!("overflowing_{name}")) + ".1",
        Builtin::Rotate(way) => {
            let side = if way == Direction::Left { "left" } else { "right" };
            format!("{}.rotate_{side}({} as u32)", operands[0], operands[1])
        }
        Builtin::Unary(UnaryOp::CountOnes) => call("count_ones"),
        Builtin::Unary(UnaryOp::TrailingZeros { .. }) => call("trailing_zeros"),
        Builtin::Unary(UnaryOp::LeadingZeros { .. }) => {
            format!("({} - {})", call("leading_zeros"), bits.next_power_of_two().max(8) - bits)
        }
        Builtin::Unary(UnaryOp::ByteSwap) => call("swap_bytes"),
        Builtin::Unary(_) => call("reverse_bits"),
    })
}

/// `Align16` gives anything that alignment.
fn define(word: &str) -> Option<(String, Vec<String>)> {
    if word == "ptr" {
        return Some(("type ptr = *mut u8;".into(), Vec::new()));
    }
    let align: u32 = word.strip_prefix("Align")?.parse().ok()?;
    Some((format!("#[repr(C, align({align}))]\npub struct {word}<T>(T);"), Vec::new()))
}
