//! The adapters in C and Rust, and the few routines that only GCC calls.

use laneproof_exec::{Number, Operation};
use laneproof_source::Language;

use super::{Convention, Helper, OPERANDS, REQUEST_BYTES, Scalar};

/// The routines of libgcc that count or move the bits of `x`, each with its result and its work.
const BIT_ROUTINES: [(&str, &str, &str); 6] = [
    ("popcount", "int", "for (; x; x >>= 1) n += x & 1;"),
    ("parity", "int", "for (; x; x >>= 1) n ^= x & 1;"),
    ("clz", "int", "for (n = 8 * sizeof x; x; x >>= 1) n--;"),
    ("ctz", "int", "for (; x && !(x & 1); x >>= 1) n++;"),
    ("ffs", "int", "if (x) for (n = 1; !(x & 1); x >>= 1) n++;"),
    ("bswap", "", "for (unsigned i = 0; i < sizeof x; i++, x >>= 8) n = n << 8 | (x & 255);"),
];

/// The definition in C of such a routine.
pub(in crate::call) fn bit_routine(name: &str) -> Option<String> {
    let (stem, mode) = name.strip_prefix("__")?.split_at_checked(name.len().checked_sub(5)?)?;
    let ty = [("si2", "u32"), ("di2", "u64")].into_iter().find(|it| it.0 == mode)?.1;
    let (_, result, work) = BIT_ROUTINES.into_iter().find(|it| it.0 == stem)?;
    let result = if result.is_empty() { ty } else { result };
    Some(format!(
        "__attribute__((weak)) {result} {name}({ty} x) {{ {result} n = 0; {work} return n; }}\n"
    ))
}

impl Helper {
    /// The definition that compiled source is linked with, if the language has its types.
    pub(in crate::call) fn source_adapter(
        &self,
        language: Language,
        convention: Convention,
    ) -> Option<String> {
        let (&[result], false) = (&self.results[..], self.has_short_floats()) else { return None };
        let is_c = language == Language::C;
        let ty = |scalar: Scalar| match convention.number(scalar) {
            Number::Float { bits, .. } => format!("f{bits}"),
            Number::Signed(bits) => format!("i{bits}"),
            number => format!("u{}", number.bits()),
        };
        let cast = |value: &str, to: &str| {
            if is_c { format!("({to})({value})") } else { format!("({value} as {to})") }
        };

        let mut words = vec!["0".to_owned(); REQUEST_BYTES / 8];
        words[..3].clone_from_slice(&self.heading(convention).map(|word| word.to_string()));
        words[OPERANDS / 8 + 4] = self.constant().to_string();
        let mut params = Vec::new();
        for (index, &(scalar, operand)) in self.params.iter().enumerate() {
            let (name, ty) = (format!("p{index}"), ty(scalar));
            params.push(if is_c { format!("{ty} {name}") } else { format!("{name}: {ty}") });
            let (low, high) = match convention.number(scalar) {
                Number::Float { .. } if is_c => (format!("{ty}_to_bits({name})"), "0".into()),
                Number::Float { .. } => (format!("{name}.to_bits()"), "0".into()),
                number if number.bits() > 64 => (name.clone(), format!("({name} >> 64)")),
                Number::Signed(_) => (name.clone(), format!("({} >> 63)", cast(&name, "i64"))),
                _ => (name, "0".into()),
            };
            words[OPERANDS / 8 + 2 * operand..][..2]
                .clone_from_slice(&[low, high].map(|it| cast(&it, "u64")));
        }
        let (returned, [low, high]) =
            (ty(result), [0, 1].map(|it| format!("request[{}]", OPERANDS / 8 + it)));
        let value = match convention.number(result) {
            Number::Float { bits, .. } => {
                let joint = if is_c { "_" } else { "::" };
                format!("{returned}{joint}from_bits({})", cast(&low, &format!("u{bits}")))
            }
            number if number.bits() > 64 => cast(
                &format!("({} << 64 | {})", cast(&high, "u128"), cast(&low, "u128")),
                &returned,
            ),
            _ => cast(&low, &returned),
        };
        let (name, params, stub) = (&self.name, params.join(", "), Operation::POINTER);
        let is_soft = self.is_soft && !convention.target.soft_convention.is_empty();
        Some(if is_c {
            // An initialiser could become a call of `memset`.
            let stores =
                words.iter().enumerate().map(|(at, word)| format!("request[{at}] = {word}; "));
            format!(
                "__attribute__((weak{})) {returned} {name}({params}) {{\n  \
                 u64 request[{}] __attribute__((aligned(16))); {}\n  \
                 (*(void (**)(u64 *)){stub})(request);\n  return {value};\n}}\n",
                if is_soft { ", pcs(\"aapcs\")" } else { "" },
                words.len(),
                String::from_iter(stores)
            )
        } else {
            format!(
                "#[unsafe(no_mangle)]\npub unsafe extern \"{}\" fn {name}({params}) -> {returned} {{\n  \
                 let mut request = [{}];\n  \
                 (*({stub} as *const extern \"C\" fn(*mut u64)))(request.as_mut_ptr());\n  {value}\n}}\n",
                if is_soft { "aapcs" } else { "C" },
                words.join(", ")
            )
        })
    }
}
