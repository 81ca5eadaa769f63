//! The cost of a compiler's assembly, counted like that of a lowering.

use crate::target::Target;

/// One function of an assembly file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssemblyFunction {
    /// Its symbol, without quotes.
    pub name: String,
    /// Its instructions without comments, each with single spaces.
    pub instructions: Vec<String>,
}

/// Splits ELF assembly, as llc prints it, into its functions.
pub fn assembly_functions(text: &str, target: Target) -> Vec<AssemblyFunction> {
    let mut functions: Vec<AssemblyFunction> = Vec::new();
    for line in text.lines().map(|line| Line::read(line, target)) {
        match (line, functions.last_mut()) {
            (Line::Symbol(name), _) => {
                functions.push(AssemblyFunction { name, instructions: Vec::new() });
            }
            (Line::Instruction(text), Some(function)) => {
                function.instructions.push(text.split_whitespace().collect::<Vec<_>>().join(" "));
            }
            _ => {}
        }
    }
    functions.retain(|function| !function.instructions.is_empty());
    functions
}

/// The cost of the instructions in `text`, as [`Lowered::cost`](crate::Lowered::cost) counts it;
/// `adrp` is free too. Labels, directives and comments are skipped. x86 is read in AT&T syntax.
pub fn assembly_cost(text: &str, target: Target) -> u32 {
    let cost = |line| {
        let Line::Instruction(text) = Line::read(line, target) else { return 0 };
        let (mnemonic, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let operands: Vec<_> = operands.split(',').map(str::trim).collect();
        match target {
            Target::Avx2 => x86_cost(mnemonic, &operands),
            Target::Neon => aarch64_cost(mnemonic, &operands),
        }
    };
    text.lines().map(cost).sum()
}

enum Line<'a> {
    Symbol(String),
    Instruction(&'a str),
    Other,
}

impl<'a> Line<'a> {
    fn read(line: &'a str, target: Target) -> Self {
        let line = line.trim();
        if let Some(quoted) = line.strip_prefix('"') {
            let (mut name, mut rest) = (String::new(), quoted.chars());
            while let Some(next) = rest.next().filter(|&next| next != '"') {
                name.extend(if next == '\\' { rest.next() } else { Some(next) });
            }
            return if name.starts_with(".L") { Self::Other } else { Self::Symbol(name) };
        }
        let comment = if target == Target::Avx2 { "#" } else { "//" };
        let line = line.split(comment).next().unwrap_or(line).trim_end();
        match line.strip_suffix(':') {
            Some(label) if !label.starts_with(".L") => Self::Symbol(label.into()),
            _ if line.is_empty() || line.starts_with(['.', '#']) => Self::Other,
            _ => Self::Instruction(line),
        }
    }
}

fn x86_cost(mnemonic: &str, operands: &[&str]) -> u32 {
    let name = mnemonic.strip_prefix('v').unwrap_or(mnemonic);
    let is_vector = |operand: &&str| operand.contains("mm");
    let between_registers = operands.iter().all(|operand| operand.starts_with('%'));
    let is_move = match name {
        "movaps" | "movapd" | "movups" | "movupd" | "movdqa" | "movdqu" => between_registers,
        "mov" | "movb" | "movw" | "movl" | "movq" => {
            between_registers && !operands.iter().any(is_vector)
        }
        _ => false,
    };
    if is_move || matches!(name, "ret" | "retq" | "zeroupper") {
        return 0;
    }
    let loaders = ["mov", "pmov", "broadcast", "pbroadcast", "lddqu", "lea"];
    let only_loads = operands.len() == 2 && loaders.iter().any(|start| name.starts_with(start));
    1 + u32::from(!only_loads && operands.iter().any(|operand| operand.ends_with("(%rip)")))
}

fn aarch64_cost(mnemonic: &str, operands: &[&str]) -> u32 {
    // The letter of a whole register; a lane, an immediate and the zero register have none.
    let file = |operand: &str| {
        let mut letters = operand.chars();
        let first = letters.next()?;
        (letters.next()?.is_ascii_digit() && first != '#' && !operand.contains('['))
            .then_some(first)
    };
    let is_free = match (mnemonic, operands) {
        ("ret" | "adrp", _) => true,
        ("mov" | "fmov", [to, from]) => file(to).is_some() && file(to) == file(from),
        _ => false,
    };
    u32::from(!is_free)
}
