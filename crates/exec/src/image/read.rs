//! Reads an object file into an image.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use iced_x86::{Decoder, DecoderOptions};
use object::read::elf::ElfFile64;
use object::{
    Architecture, Object, ObjectKind, ObjectSection, ObjectSymbol, RelocationFlags,
    RelocationTarget, SectionKind, SymbolKind,
};

use super::relocation::{Relocation, apply};
use super::{Image, Symbol, bad};
use crate::{Arch, ExecError};

type File<'a> = ElfFile64<'a, object::Endianness>;

/// A section that is part of the image.
struct Section {
    range: Range<usize>,
    align: usize,
    is_code: bool,
    /// For constants: what one of them refers to, and is missing.
    missing: Option<String>,
}

/// The image's sections, by their index in the file.
type Sections = HashMap<usize, Section>;

pub(super) fn load(bytes: &[u8]) -> Result<Image, ExecError> {
    let file = File::parse(bytes).map_err(bad)?;
    let arch = match (file.kind(), file.architecture(), file.is_little_endian()) {
        (ObjectKind::Relocatable, Architecture::X86_64, true) => Arch::X86_64,
        (ObjectKind::Relocatable, Architecture::Aarch64, true) => Arch::Aarch64,
        (ObjectKind::Relocatable, Architecture::Aarch64, false) => Arch::Aarch64Be,
        _ => return Err(bad("it is not a relocatable object for x86-64 or AArch64")),
    };
    let mut image = Image::empty(arch);
    let mut sections = place_sections(&file, &mut image)?;
    let mut functions = functions(&file, &sections)?;
    // Hashed before relocation, while the fields that depend on the layout are still zero.
    for (_, symbol) in &mut functions {
        symbol.digest = hash(&image.bytes[symbol.range()]);
    }
    relocate(&file, &mut image, &mut sections, &mut functions);
    if arch == Arch::X86_64 {
        functions.iter_mut().for_each(|(_, symbol)| find_x86_operands(&image, symbol));
    }
    add_constants(&image, &sections, &mut functions);
    spread_missing(&sections, &mut functions);
    image.symbols = functions.into_iter().collect();
    Ok(image)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn place_sections(file: &File, image: &mut Image) -> Result<Sections, ExecError> {
    let mut sections = Sections::new();
    for section in file.sections() {
        let is_code = section.kind() == SectionKind::Text;
        let is_constant =
            matches!(section.kind(), SectionKind::ReadOnlyData | SectionKind::ReadOnlyString);
        if is_code || (is_constant && section.name() != Ok(".eh_frame")) {
            let (data, align) = (section.data().map_err(bad)?, section.align().max(1) as usize);
            let start = image.append(data, align, 0)?;
            let range = start..start + data.len();
            sections.insert(section.index().0, Section { range, align, is_code, missing: None });
        }
    }
    Ok(sections)
}

/// The functions, in the order of their offsets.
fn functions(file: &File, sections: &Sections) -> Result<Vec<(String, Symbol)>, ExecError> {
    let mut functions = Vec::new();
    for symbol in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text) {
        let Some(section) = symbol.section_index().and_then(|it| sections.get(&it.0)) else {
            continue;
        };
        if symbol.address().saturating_add(symbol.size()) > section.range.len() as u64 {
            return Err(bad("a function lies outside its section"));
        }
        let start = section.range.start + symbol.address() as usize;
        let code = start..start + symbol.size() as usize;
        let name = String::from_utf8_lossy(symbol.name_bytes().map_err(bad)?).into_owned();
        functions.push((name, Symbol { code, missing: None, digest: 0, relocations: Vec::new() }));
    }
    functions.sort_by_key(|(_, symbol)| (symbol.code.start, symbol.code.end));
    Ok(functions)
}

fn function_at(functions: &[(String, Symbol)], offset: usize) -> Option<usize> {
    let index = functions.partition_point(|(_, it)| it.code.start <= offset).checked_sub(1)?;
    functions[index].1.code.contains(&offset).then_some(index)
}

fn relocate(
    file: &File,
    image: &mut Image,
    sections: &mut Sections,
    functions: &mut [(String, Symbol)],
) {
    for section in file.sections() {
        let Some(range) = sections.get(&section.index().0).map(|it| it.range.clone()) else {
            continue;
        };
        for (offset, entry) in section.relocations() {
            let place = range.start.saturating_add(offset as usize);
            let resolved = resolve(file, sections, place, &entry).and_then(|it| {
                let done = apply(image.arch, it.kind, &mut image.bytes, place, it.target);
                done.ok_or_else(|| format!("ELF relocation {}", it.kind)).map(|()| it)
            });
            match (resolved, function_at(functions, place)) {
                (Ok(relocation), Some(index)) => functions[index].1.relocations.push(relocation),
                (Ok(_), None) => {}
                (Err(name), Some(index)) => {
                    let symbol = &mut functions[index].1;
                    symbol.digest = hash((symbol.digest, &name));
                    symbol.missing.get_or_insert(name);
                }
                (Err(name), None) => {
                    sections.entry(section.index().0).and_modify(|it| it.missing = Some(name));
                }
            }
        }
    }
}

/// Finds the target of a relocation, or gives the name of what is missing.
fn resolve(
    file: &File,
    sections: &Sections,
    place: usize,
    entry: &object::Relocation,
) -> Result<Relocation, String> {
    let (RelocationTarget::Symbol(index), RelocationFlags::Elf { r_type: kind }) =
        (entry.target(), entry.flags())
    else {
        return Err("an absolute address".into());
    };
    let symbol = file.symbol_by_index(index).map_err(|error| error.to_string())?;
    let home = symbol.section_index().and_then(|it| Some((it.0, sections.get(&it.0)?)));
    let Some((section, Section { range, align, .. })) = home else {
        let name = symbol.name().ok().filter(|name| !name.is_empty());
        return Err(name.unwrap_or("writable data").into());
    };
    let offset = (symbol.address() as i64).wrapping_add(entry.addend());
    let target = offset.wrapping_add(range.start as i64);
    let constant = target as usize..range.end;
    Ok(Relocation { kind, place, target, constant, section, section_align: *align })
}

/// An x86 displacement counts from the end of its instruction, which the addend makes up for.
fn find_x86_operands(image: &Image, symbol: &mut Symbol) {
    let mut decoder = Decoder::new(64, &image.bytes[symbol.range()], DecoderOptions::NONE);
    for relocation in &mut symbol.relocations {
        let place = relocation.place - symbol.code.start;
        while decoder.position() <= place && decoder.can_decode() {
            let _ = decoder.decode();
        }
        let to_end = decoder.position().saturating_sub(place);
        relocation.constant.start = relocation.constant.start.wrapping_add(to_end);
    }
}

/// Ends each constant where the next one starts, and hashes it into the function that uses it.
fn add_constants(image: &Image, sections: &Sections, functions: &mut [(String, Symbol)]) {
    let relocations = functions.iter().flat_map(|(_, symbol)| &symbol.relocations);
    let mut starts = Vec::from_iter(relocations.map(|it| it.constant.start));
    starts.sort_unstable();
    for (_, symbol) in functions {
        for Relocation { constant, section, .. } in &mut symbol.relocations {
            let section = &sections[section];
            let start = constant.start.clamp(section.range.start, section.range.end);
            let next = starts.get(starts.partition_point(|&other| other <= start));
            *constant = start..next.map_or(constant.end, |&next| next.min(constant.end));
            if !section.is_code {
                // Trailing zeros may be padding before the next constant.
                let bytes = &image.bytes[constant.clone()];
                let length = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
                symbol.digest = hash((symbol.digest, &bytes[..length]));
            }
        }
    }
}

/// What a function refers to and cannot be run, it cannot run either.
fn spread_missing(sections: &Sections, functions: &mut [(String, Symbol)]) {
    let mut users = vec![Vec::new(); functions.len()];
    let mut spoiled = Vec::new();
    for (index, (_, symbol)) in functions.iter().enumerate() {
        let mut missing = symbol.missing.as_ref();
        for relocation in &symbol.relocations {
            missing = missing.or(sections[&relocation.section].missing.as_ref());
            if let Some(used) = function_at(functions, relocation.constant.start) {
                users[used].push(index);
            }
        }
        spoiled.extend(missing.map(|name| (index, name.clone())));
    }
    while let Some((index, name)) = spoiled.pop() {
        spoiled.extend(users[index].drain(..).map(|user| (user, name.clone())));
        functions[index].1.missing.get_or_insert(name);
    }
}
