//! Rust and C source with intrinsics.
//!
//! Both languages take an intrinsic's immediate as a plain argument, so one template serves both.
//! A template without brackets is called on the operands in order, and then the immediate.
//!
//! | In a template | Stands for |
//! |---|---|
//! | `{0}`, `{1}`, `{2}` | An operand, cast to the type that the intrinsic takes |
//! | `{table}` | The operands that form a table |
//! | `{to}`, `{from}` | The low and high four bits of the immediate |
//! | `{byte}` | A mask of the byte that the immediate names |
//! | `{w}`, `{si}` | `256` and `si256` for ymm; nothing and `si128` for xmm |
//! | `{q}`, `{u}` | `q` for a Q register; the unsigned lane type, such as `u16` |

use std::fmt::Write;

use laneproof_ir::Type;

use super::schedule::Schedule;
use super::signature::{Location, Signature, is_integer};
use crate::dialect::{Class, Lanes, Language, Term};
use crate::effect::Effect;
use crate::graph::{Instruction, Node};
use crate::isa::Isa;

struct Writer<'a> {
    isa: &'static Isa,
    language: Language,
    signature: &'a Signature,
    /// The name of each parameter.
    names: Vec<String>,
    terms: Vec<Term>,
}

/// One function. A value of several registers is an array; C returns one through a last parameter.
pub(crate) fn function(
    name: &str,
    isa: &'static Isa,
    language: Language,
    signature: &Signature,
    schedule: &Schedule,
) -> String {
    let names = parameter_names(isa, signature, schedule);
    let mut writer = Writer { isa, language, signature, names, terms: Vec::new() };
    let inputs = writer.inputs();
    let (mut body, mut count) = (String::new(), 0);
    for value in &schedule.values {
        let mut term = match &value.node {
            Node::Input(input) => {
                writer.terms.push(inputs[*input as usize].clone());
                continue;
            }
            Node::Literal(literal) => Term {
                text: (isa.dialect.constant)(&literal.bytes[..isa.bytes(value.wide)]),
                lanes: Lanes::new(Class::Unsigned, 1),
                wide: value.wide,
            },
            Node::Instruction(instruction) => writer.call(instruction),
        };
        let is_scalar =
            matches!(value.node, Node::Instruction(it) if isa.row(it.row).effect.writes_scalar());
        if !is_scalar {
            let text = std::mem::replace(&mut term.text, format!("v{count}"));
            let keyword = match language {
                Language::Rust => "let".into(),
                Language::C => (isa.dialect.type_name)(term.lanes, term.wide),
            };
            let _ = writeln!(body, "    {keyword} v{count} = {text};");
            count += 1;
        }
        writer.terms.push(term);
    }
    let results: Vec<_> = schedule.results.iter().map(|&id| writer.output(id)).collect();
    writer.wrap(&identifier(name), &body, &results)
}

impl Writer<'_> {
    /// The type of one register of a value, and the number of registers.
    fn type_of(&self, ty: Type) -> (String, usize) {
        let name = match ty.is_vector() {
            true => (self.isa.dialect.type_name)(Lanes::of(ty), ty.bytes() >= self.isa.width),
            false => Lanes::of(ty).scalar_name(self.language),
        };
        (name, ty.bytes().div_ceil(self.isa.width))
    }

    /// An expression for each part of the parameters.
    fn inputs(&self) -> Vec<Term> {
        let mut terms = Vec::new();
        for (index, &ty) in self.signature.params.iter().enumerate() {
            let (name, lanes, count) = (&self.names[index], Lanes::of(ty), self.type_of(ty).1);
            for part in 0..count {
                let in_scalar =
                    matches!(self.signature.inputs[terms.len()].place, Location::Scalar(_));
                let text = match () {
                    _ if count > 1 => format!("{name}[{part}]"),
                    _ if ty.is_vector() || in_scalar => name.clone(),
                    _ => (self.isa.dialect.from_scalar)(name, lanes, self.language),
                };
                terms.push(Term { text, lanes, wide: ty.bytes() >= self.isa.width });
            }
        }
        terms
    }

    fn call(&self, instruction: &Instruction) -> Term {
        let Instruction { row, wide, immediate, .. } = *instruction;
        let (row, dialect) = (self.isa.row(row), &self.isa.dialect);
        let effect = row.effect;
        let operands: Vec<_> = (instruction.operands().iter().enumerate())
            .map(|(index, &id)| {
                let (term, lanes) =
                    (&self.terms[id as usize], (dialect.lanes)(effect, Some(index)));
                match effect.reads_scalar(index) {
                    true if term.lanes == lanes => term.text.clone(),
                    true => self.language.convert(&term.text, lanes),
                    false => (dialect.cast)(term, lanes, effect.reads_wide(wide, index)),
                }
            })
            .collect();
        let mut text = row.intrinsic.to_owned();
        if !text.contains('(') && effect != Effect::Copy {
            let last = effect.has_immediate().then(|| immediate.to_string());
            let arguments: Vec<_> = operands.iter().cloned().chain(last).collect();
            text = format!("{text}({})", arguments.join(", "));
        }
        let table = &operands[effect.table_start().unwrap_or(0)..];
        let table = match (self.language, table.len(), table.join(", ")) {
            (Language::Rust, count, list) => format!("uint8x16x{count}_t({list})"),
            (Language::C, count, list) => format!("(uint8x16x{count}_t){{{{{list}}}}}"),
        };
        let by_width = |narrow: &str, wider: &str| if wide { wider } else { narrow }.to_owned();
        let words = [
            ("{w}", by_width("", "256")),
            ("{si}", by_width("si128", "si256")),
            ("{q}", by_width("", "q")),
            ("{u}", format!("u{}", 8 * effect.lane_bytes())),
            ("{to}", (immediate % 16).to_string()),
            ("{from}", (immediate / 16).to_string()),
            ("{byte}", format!("{:#x}", 0xff_u32 << (8 * (immediate % 4)))),
            ("{table}", table),
        ];
        for (word, meaning) in
            words.into_iter().chain(["{0}", "{1}", "{2}"].into_iter().zip(operands))
        {
            text = text.replace(word, &meaning);
        }
        Term { text, lanes: (dialect.lanes)(effect, None), wide: effect.writes_wide(wide) }
    }

    /// One register of the result.
    fn output(&self, id: Option<u32>) -> String {
        let (ty, dialect) = (self.signature.result, &self.isa.dialect);
        let (lanes, wide) = (Lanes::of(ty), ty.bytes() >= self.isa.width);
        let term = match id {
            Some(id) => self.terms[id as usize].clone(),
            None if is_integer(ty) => return "0".into(),
            None => {
                let text = (dialect.constant)(&vec![0; self.isa.bytes(wide)]);
                Term { text, lanes: Lanes::new(Class::Unsigned, 1), wide }
            }
        };
        let text = match () {
            _ if is_integer(ty) => term.text,
            _ if ty.is_vector() => return (dialect.cast)(&term, lanes, wide),
            _ => (dialect.to_scalar)(&(dialect.cast)(&term, lanes, false), lanes),
        };
        if lanes.class == Class::Float { text } else { self.language.convert(&text, lanes) }
    }

    fn wrap(&self, name: &str, body: &str, results: &[String]) -> String {
        let declare = |name: &str, (ty, count): (String, usize), qualifier: &str| match (
            self.language,
            count,
        ) {
            (Language::Rust, 1) => format!("{name}{ty}"),
            (Language::Rust, _) => format!("{name}[{ty}; {count}]"),
            (Language::C, 1) => format!("{ty} {name}"),
            (Language::C, _) => format!("{qualifier}{ty} {name}[{count}]"),
        };
        let colon = if self.language == Language::Rust { ": " } else { "" };
        let mut params: Vec<_> = (self.signature.params.iter().enumerate())
            .map(|(index, &ty)| {
                declare(&(self.names[index].clone() + colon), self.type_of(ty), "const ")
            })
            .collect();
        let (result_type, [rust_feature, c_feature]) =
            (self.type_of(self.signature.result), self.isa.dialect.features);
        if self.language == Language::Rust {
            let value = if let [only] = results {
                only.clone()
            } else {
                format!("[{}]", results.join(", "))
            };
            let (params, result_type) = (params.join(", "), declare("", result_type, ""));
            return format!(
                "#[target_feature(enable = \"{rust_feature}\")]\n\
                 pub fn {name}({params}) -> {result_type} {{\n{body}    {value}\n}}\n"
            );
        }
        let (returned, ending) = match results {
            [only] => (result_type.0, format!("    return {only};\n")),
            _ => {
                params.push(declare("result", result_type, ""));
                let store = |(index, value)| format!("    result[{index}] = {value};\n");
                ("void".into(), results.iter().enumerate().map(store).collect())
            }
        };
        let params = if params.is_empty() { "void".into() } else { params.join(", ") };
        format!(
            "__attribute__((target(\"{c_feature}\")))\n{returned} {name}({params}) {{\n{body}{ending}}}\n"
        )
    }
}

/// `a`, `b`, and so on, with an underscore before those that the function does not read.
fn parameter_names(isa: &Isa, signature: &Signature, schedule: &Schedule) -> Vec<String> {
    let mut is_read = vec![false; signature.inputs.len()];
    for value in &schedule.values {
        if let Node::Input(input) = value.node {
            is_read[input as usize] = true;
        }
    }
    let mut parts = &is_read[..];
    let name = |(index, ty): (usize, &Type)| {
        let own = parts.split_off(..ty.bytes().div_ceil(isa.width)).unwrap_or_default();
        let prefix = if own.contains(&true) { "" } else { "_" };
        match index {
            0..26 => format!("{prefix}{}", char::from(b'a' + index as u8)),
            _ => format!("{prefix}p{index}"),
        }
    };
    signature.params.iter().enumerate().map(name).collect()
}

/// The name with other characters turned into underscores, and a prefix where Rust or C needs one.
pub(crate) fn identifier(name: &str) -> String {
    const RESERVED: &str = "_ abs abstract alignas alignof as asm async auto await become bool box \
        break case char const constexpr continue crate default do double dyn else enum extern false \
        final float fn for gen goto if impl in inline int let long loop macro main match mod move \
        mut nullptr override priv pub ref register restrict return Self self short signed sizeof \
        static struct super switch trait true try type typedef typeof union unsafe unsigned unsized \
        use virtual void volatile where while yield";
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let clashes = plain.starts_with(|c: char| c.is_ascii_digit())
        || RESERVED.split_whitespace().any(|word| word == plain);
    if clashes { format!("f_{plain}") } else { plain }
}
