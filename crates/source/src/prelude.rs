//! Defines the types and small functions that some source uses, and no others.
//!
//! | Word | Meaning |
//! |---|---|
//! | `u8` to `u128`, `i8` to `i128`, `f32`, `f64`, `usize`, `isize` | As in Rust |
//! | `ptr` | A pointer to bytes |
//! | `u32x4` | A GNU vector |
//! | `u32_at1`, `u32x4_at16` | The type in memory: it may alias anything, and has that alignment |
//! | `Align16` | In Rust, anything with that alignment |

use std::collections::BTreeSet;

use crate::Language;

pub(crate) fn for_text(language: Language, text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let words = BTreeSet::from_iter(words.filter(|it| it.starts_with(['u', 'i', 'f', 'p', 'A'])));
    let mut prelude = Prelude::default();
    for word in words {
        match language {
            Language::C => prelude.define(word),
            Language::Rust => prelude.text.extend(in_rust(word)),
        }
    }
    if prelude.text.is_empty() { prelude.text } else { prelude.text + "\n" }
}

fn in_rust(word: &str) -> Option<String> {
    if word == "ptr" {
        return Some("type ptr = *mut u8;\n".into());
    }
    let align: u32 = word.strip_prefix("Align")?.parse().ok()?;
    Some(format!("#[repr(C, align({align}))]\npub struct {word}<T>(T);\n"))
}

#[derive(Default)]
struct Prelude {
    text: String,
    seen: BTreeSet<String>,
}

impl Prelude {
    /// Defines a word of C after those that it needs, if it is one of ours.
    fn define(&mut self, word: &str) {
        if self.seen.insert(word.into())
            && let Some((definition, needs)) = in_c(word)
        {
            needs.iter().for_each(|word| self.define(word));
            self.text.extend([&definition, "\n"]);
        }
    }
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

/// The definition of a word, and the words that it uses.
fn in_c(word: &str) -> Option<(String, Vec<String>)> {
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
