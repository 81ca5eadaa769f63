//! C99 with GNU's extensions, as GCC 10 and clang 17 read it.

use laneproof_ir::{FloatOp, UnaryOp};

use crate::syntax::{
    AlignedArray, Builtin, Form, Jumps, Linkage, Storage, Syntax, arguments, bare, digits,
};

/// Marks what the executor calls or is called by, whatever `-mabi` gives the other functions.
const EXECUTORS_CONVENTION: &str = "\n#ifdef __x86_64__\n__attribute__((sysv_abi))\n#endif\n";

/// C for a compiler to which a constant without a suffix is a `float`.
pub static C_WITH_LONG_CONSTANTS: Syntax = Syntax {
    float: |digits, width| match digits.parse::<f64>() {
        // With so many digits, it does not matter that it is rounded twice.
        Ok(value) if width == 64 => format!("((double){value:.20e}L)"),
        _ => (C.float)(digits, width),
    },
    ..C
};

/// C
pub static C: Syntax = Syntax {
    name: "C",
    fence: "c",
    extension: "c",
    forms: &[Form::Lanes, Form::Vectors, Form::Loops],
    define,
    intrinsics_header: Some("#include <immintrin.h>\n"),
    widest_integer: |pointer_bits| if pointer_bits < 64 { 64 } else { 128 },

    cast: |value, ty| format!("({ty}){value}"),
    integer: |value, width| match width {
        8 | 16 => digits(value),
        32 => digits(value) + "u",
        64 => digits(value) + "ull",
        _ => format!("((u128)0x{:x}ull << 64 | 0x{:x}ull)", value >> 64, value as u64),
    },
    float: |digits, width| format!("{digits}{}", if width == 32 { "f" } else { "" }),
    from_bits: |ty, bits| format!("{ty}_from_bits({})", bare(bits)),
    to_bits: |ty, value| format!("{ty}_to_bits({})", bare(value)),
    // Narrow integers are computed in `int`, which a product of two shorts can overflow.
    operator: |left, operator, right, width| match (operator, width) {
        ("*", 16) => format!("(u16)((u32){left} * {right})"),
        (_, 8 | 16) => format!("(u{width})({left} {operator} {right})"),
        _ => format!("({left} {operator} {right})"),
    },
    choice: |condition, a, b| format!("({condition} ? {} : {})", bare(a), bare(b)),
    is_set: |value| value.into(),
    routine,
    builtin,
    saturates: false,

    declarator: |name, ty, length| match length {
        Some(length) => format!("{ty} {name}[{length}]"),
        None => format!("{ty} {name}"),
    },
    keyword,
    blank: |declarator, _, _| format!("{declarator};"),
    brackets: ['{', '}'],
    aligned_array: |&AlignedArray { storage, name, element, length, align, content }| {
        let (keyword, content) = (keyword(storage), content.unwrap_or("{0}"));
        format!(
            "{keyword}{element} {name}[{length}] __attribute__((aligned({align}))) = {content};"
        )
    },

    counted_loop: |count, statement| format!("for (int i = 0; i < {count}; i++) {statement}"),
    when: |condition, statement| format!("if ({}) {{ {statement} }}", bare(condition)),
    jumps: Jumps::Goto,
    hoists: false,
    unreachable: "__builtin_unreachable();",

    address_of: |variable, _| format!("(ptr)&{variable}"),
    offset: |pointer, bytes| format!("({pointer} + (isize){bytes})"),
    wrapping_offset: |pointer, bytes| format!("(ptr)((usize){pointer} + {bytes})"),
    access: |pointer, ty, it, value| match value {
        Some(value) => format!("*({ty}_at{} *){pointer} = {};", it.align, bare(value)),
        None => format!("(*({ty}_at{} *){pointer})", it.align),
    },
    bytes: |it, to, from, length| format!("__builtin_{}({to}, {from}, {length});", it.name()),
    pun: Some(|to, from, is_array, bytes| {
        format!("__builtin_memcpy(&{to}, {}{from}, {bytes});", if is_array { "" } else { "&" })
    }),

    linkage: |linkage| match linkage {
        Linkage::Exported => "",
        Linkage::Caller => EXECUTORS_CONVENTION,
        Linkage::Private => "static ",
        Linkage::NeverInlined => "__attribute__((noinline)) static ",
        Linkage::Helper => "__attribute__((weak)) ",
        Linkage::SoftHelper => "__attribute__((weak, pcs(\"aapcs\"))) ",
    },
    prototype,
    function_pointer: |name, params, result| prototype(&format!("(*{name})"), params, result),
    declares_first: true,
    array_parameter: |ty, _, is_written| {
        format!("{}{ty} *", if is_written { "" } else { "const " })
    },
    borrow: ["", ""],
    array_at: |pointer, _| format!("(void *){pointer}"),
    restrict: " __restrict",

    // An initialiser could become a call of `memset`.
    request: |words, stub| {
        let stores = words.iter().enumerate().map(|(at, word)| format!("request[{at}] = {word}; "));
        let (length, stores) = (words.len(), String::from_iter(stores));
        let call = format!("(*(void ({EXECUTORS_CONVENTION}**)(u64 *)){stub})(request);");
        format!("u64 request[{length}] __attribute__((aligned(16))); {stores}{call}")
    },
    freestanding: "",

    main: |body| format!("int main(void) {{\n{body}}}\n"),
    mprotect_declaration: "extern int mprotect(void *, usize, int);",
    string: |escaped| format!("\"{escaped}\""),
    opaque: |function, declarator| {
        let declarator = declarator.replace("(*call)", "(*volatile call)");
        format!("{declarator} = (__typeof__(call)){function};")
    },
    print_lane: |width, before, after| match width {
        128 => format!(
            "__builtin_printf(\"{before}0x%llx%016llx{after}\\n\", (u64)(lane >> 64), (u64)lane);"
        ),
        _ => format!("__builtin_printf(\"{before}0x%llx{after}\\n\", (u64)lane);"),
    },
    exit: |condition| format!("return {};", bare(condition)),
};

fn keyword(storage: Storage) -> &'static str {
    match storage {
        Storage::Value | Storage::Variable | Storage::Exported => "",
        Storage::Constant => "const ",
        Storage::Table => "static const ",
        Storage::Static => "static ",
    }
}

fn prototype(name: &str, params: &str, result: Option<&str>) -> String {
    let params = if params.is_empty() { "void" } else { params };
    format!("{} {name}({params})", result.unwrap_or("void"))
}

fn routine(op: FloatOp, width: u32, operands: &[&str]) -> String {
    let name = match op {
        FloatOp::Rem => "fmod",
        FloatOp::MinNum => "fmin",
        FloatOp::MaxNum => "fmax",
        _ => op.name(),
    };
    format!("__builtin_{name}{}({})", if width == 32 { "f" } else { "" }, arguments(operands))
}

fn builtin(op: Builtin, ty: &str, bits: u32, operands: &[&str]) -> Option<String> {
    let (value, width) = (operands[0], bits.next_power_of_two().max(8));
    let count = |name| format!("__builtin_{name}{}({value})", if width == 64 { "ll" } else { "" });
    Some(match op {
        Builtin::Overflows(name) => {
            format!("__builtin_{name}_overflow({value}, {}, &({ty}){{0}})", operands[1])
        }
        Builtin::Unary(op) if width <= 64 => match op {
            UnaryOp::CountOnes => count("popcount"),
            UnaryOp::TrailingZeros { .. } => count("ctz"),
            // It counts in an `int` at least.
            UnaryOp::LeadingZeros { .. } => {
                format!("({} - {})", count("clz"), width.max(32) - bits)
            }
            UnaryOp::ByteSwap => format!("__builtin_bswap{width}({value})"),
            _ => format!("{ty}_reverse_bits({value})"),
        },
        _ => return None,
    })
}

fn scalar(word: &str) -> Option<&'static str> {
    Some(match word {
        "u8" => "unsigned char",
        "u16" => "unsigned short",
        "u32" => "unsigned",
        "u64" => "unsigned long long",
        "u128" => "unsigned __int128",
        "i8" => "signed char",
        "i16" => "short",
        "i32" => "int",
        "i64" => "long long",
        "i128" => "__int128",
        "f32" => "float",
        "f64" => "double",
        "usize" => "__SIZE_TYPE__",
        "isize" => "__PTRDIFF_TYPE__",
        "ptr" => "char *",
        _ => return None,
    })
}

/// `u32_at1` is the type in memory: it may alias anything, and has that alignment.
fn define(word: &str) -> Option<(String, Vec<String>)> {
    if let Some(ty) = scalar(word) {
        return Some((format!("typedef {ty} {word};").replace("* ", "*"), Vec::new()));
    }
    let (ty, purpose) = word.split_once('_').unwrap_or((word, ""));
    let (lane, lanes) = ty.split_once('x').unwrap_or((ty, ""));
    scalar(lane)?;
    if let Some(align) = purpose.strip_prefix("at") {
        let text = format!("typedef {ty} {word} __attribute__((may_alias, aligned({align})));");
        return Some((text, vec![ty.into()]));
    }
    let bits: usize = lane[1..].parse().ok()?;
    let int = format!("u{bits}");
    let punned = |from: &str, to: &str| {
        format!("#define {word}(x) ((union {{ {from} given; {to} read; }}){{x}}).read")
    };
    let text = match purpose {
        "" => {
            let bytes = bits / 8 * lanes.parse::<usize>().ok()?;
            let text = format!("typedef {lane} {word} __attribute__((vector_size({bytes})));");
            return Some((text, vec![lane.into()]));
        }
        "from_bits" => punned(&int, lane),
        "to_bits" => punned(lane, &int),
        "reverse_bits" => {
            let step = |width: usize| {
                let low = (u64::MAX / ((1 << width) + 1)) >> (64 - bits);
                format!("  x = (x >> {width} & 0x{low:x}) | (x & 0x{low:x}) << {width};\n")
            };
            let steps = String::from_iter((0..bits.ilog2()).map(|power| step(1 << power)));
            format!("static __inline {int} {word}({int} x) {{\n{steps}  return x;\n}}")
        }
        _ => return None,
    };
    Some((text, vec![lane.into(), int]))
}
