//! Reads ELF files: a compiler's objects, and lld's executables.

use object::elf::*;
use object::{
    FileFlags, Object as _, ObjectKind, ObjectSection, ObjectSymbol, RelocationFlags,
    RelocationTarget, SectionFlags, SymbolKind, SymbolSection,
};

use super::contents::{Contents, Entry, Kind, Relocation, Section};
use super::{Image, Object, Symbol, bad};
use crate::memory::GLOBALS;
use crate::{ExecError, Format, Target};

/// Names that the linker defines.
const LINKERS_OWN: &[&str] = &["_GLOBAL_OFFSET_TABLE_", ".TOC."];

pub(super) fn read(bytes: &[u8], triple: &str) -> Result<Object, ExecError> {
    let file = object::File::parse(bytes).map_err(bad)?;
    let (FileFlags::Elf { e_flags, .. }, ObjectKind::Relocatable) = (file.flags(), file.kind())
    else {
        return Err(bad("it is not relocatable"));
    };
    let machine = [bytes[18], bytes[19]];
    let is_big = !file.is_little_endian();
    let machine = if is_big { u16::from_be_bytes(machine) } else { u16::from_le_bytes(machine) };
    let fits = |row: &&Target| {
        (row.format, row.is_big_endian, row.pointer_bits == 64)
            == (Format::Elf(machine), is_big, file.is_64())
    };
    let target = Target::of_triple(triple).into_iter().chain(Target::ALL).find(fits);
    let mut object = Object::empty(target.ok_or(ExecError::UnknownTarget(""))?);
    if file.section_by_name(".opd").is_some() {
        return Err(ExecError::UnknownTarget(": lld links POWER only with -target-abi=elfv2"));
    }
    object.keeps_floats = e_flags & object.target.double_abi.0 == object.target.double_abi.1;
    if let Some(attributes) = file.section_by_name(".riscv.attributes") {
        let text = String::from_utf8_lossy(attributes.data().map_err(bad)?);
        if e_flags & EF_RISCV_RVE != 0 && ["rv32i", "rv64i"].iter().any(|it| text.contains(it)) {
            return Err(ExecError::UnknownTarget(": this ABI need not keep s2 to s11"));
        }
        // Each ends in a version such as `1p0`.
        let name = |word: &str| {
            let (name, _) = word.split('\0').next()?.rsplit_once('p')?;
            Some(name.trim_end_matches(|it: char| it.is_ascii_digit()).to_owned())
        };
        object.extensions = text.split('_').skip(1).filter_map(name).collect();
    }
    read_sections(&file, &mut object)?;
    read_symbols(&file, &mut object)?;
    describe_functions(bytes, &mut object)?;
    Ok(object)
}

fn read_sections(file: &object::File, object: &mut Object) -> Result<(), ExecError> {
    for section in file.sections() {
        let SectionFlags::Elf { sh_flags } = section.flags() else { continue };
        let (name, has) = (section.name().map_err(bad)?, |flag| sh_flags & u64::from(flag) != 0);
        let kind = match () {
            () if !has(SHF_ALLOC) || has(SHF_TLS) || name == ".eh_frame" => continue,
            () if has(SHF_EXECINSTR) => Kind::Code,
            () if has(SHF_WRITE) && !name.starts_with(".data.rel.ro") => Kind::Writable,
            () => Kind::Constant,
        };
        let data = section.data().map_err(bad)?;
        let start = section.file_range().filter(|_| !data.is_empty()).map_or(0, |it| it.0 as usize);
        let relocations = section.relocations().filter_map(|(offset, entry)| {
            let (RelocationTarget::Symbol(symbol), RelocationFlags::Elf { r_type: kind }) =
                (entry.target(), entry.flags())
            else {
                return None;
            };
            let is_implicit = entry.has_implicit_addend() && entry.size() == 32;
            let addend = match data.get(offset as usize..).filter(|_| is_implicit) {
                Some(field) => (object.target.read(field, 0) as i32).into(),
                None => entry.addend(),
            };
            Some(Relocation { offset, kind, symbol: symbol.0, addend, is_implicit })
        });
        let mut relocations = Vec::from_iter(relocations);
        relocations.sort_by_key(|relocation| relocation.offset);
        let (in_file, size, align) = (start..start + data.len(), section.size(), section.align());
        let read = Section { kind, in_file, size, align, relocations };
        object.contents.sections.insert(section.index().0, read);
    }
    Ok(())
}

fn read_symbols(file: &object::File, object: &mut Object) -> Result<(), ExecError> {
    let Contents { sections, symbols, named } = &mut object.contents;
    for symbol in file.symbols() {
        let (index, size) = (symbol.index().0, symbol.size());
        let name = String::from_utf8_lossy(symbol.name_bytes().map_err(bad)?).into_owned();
        let (section, offset) = match symbol.section() {
            SymbolSection::Section(section) => (Some(section.0), symbol.address()),
            // A common symbol gets a section of its own, whose alignment is the symbol's value.
            SymbolSection::Common => {
                let (in_file, align, relocations) = (0..0, symbol.address(), Vec::new());
                sections.insert(
                    !index,
                    Section { kind: Kind::Writable, in_file, size, align, relocations },
                );
                (Some(!index), 0)
            }
            _ => (None, 0),
        };
        let (kind, is_local) = (symbol.kind(), symbol.is_local());
        if section.is_some() && matches!(kind, SymbolKind::Text | SymbolKind::Data) {
            named.insert(name.clone(), index);
        } else if symbol.is_undefined() && kind != SymbolKind::Tls && !LINKERS_OWN.contains(&&*name)
        {
            object.undefined.insert(name.clone());
        }
        symbols.insert(index, Entry { name, kind, section, offset, size, is_local });
    }
    Ok(())
}

/// A function's reference to a constant: the function, the section and the offset in it.
type Use<'a> = (&'a str, usize, u64);

fn describe_functions(bytes: &[u8], object: &mut Object) -> Result<(), ExecError> {
    let Contents { sections, symbols, named } = &object.contents;
    let mut constants = Vec::<Use>::new();
    for entry in
        named.values().map(|index| &symbols[index]).filter(|it| it.kind == SymbolKind::Text)
    {
        let Some(section) = entry.section.and_then(|index| sections.get(&index)) else { continue };
        // The lowest bit says that it is Thumb code.
        let start = entry.offset & !u64::from(object.target.format == Format::Elf(EM_ARM));
        let range = start as usize..start.saturating_add(entry.size) as usize;
        let code = bytes[section.in_file.clone()].get(range.clone());
        let mut code = code.ok_or_else(|| bad("a function lies outside its section"))?.to_vec();
        let mut function = Symbol { is_callee: entry.is_local, ..Symbol::default() };
        function.uses_scalable_vectors =
            object.target.scalable.is_some_and(|it| (it.is_used)(&code));
        function.computes_in_x87 = object.target.has_x87 && crate::target::computes_in_x87(&code);
        function.rounded_twice =
            (object.target.emulator.rounds_twice)(&code, object.target.is_big_endian);
        function.rival_extensions = (object.target.rival_extensions)(&code);
        function.spurious_flags = (object.target.emulator.spurious_flags)(&code);
        function.misread = object.target.emulator.misreads.and_then(|(_, find)| find(&code));
        let first = section.relocations.partition_point(|it| it.offset < start);
        let own = section.relocations[first..].iter().take_while(|it| it.offset < range.end as u64);
        for relocation in own {
            let Some(used) = symbols.get(&relocation.symbol) else { continue };
            let field = (relocation.offset - start) as usize;
            function.uses_thread |= used.kind == SymbolKind::Tls;
            if object.undefined.contains(&used.name) {
                function.add_undefined(&used.name);
            } else if let Some(home) = used.section
                && sections.get(&home).is_some_and(|it| it.kind == Kind::Constant)
            {
                // Only an offset from a whole section needs the dearer reading of the code.
                let base = (used.kind == SymbolKind::Section)
                    .then(|| (object.target.displacement_base)(&code, field) as i64);
                let addend = base.map_or(0, |base| relocation.addend.wrapping_add(base));
                constants.push((&entry.name, home, used.offset.wrapping_add_signed(addend)));
            }
            if relocation.is_implicit {
                code.iter_mut().skip(field).take(4).for_each(|byte| *byte = 0);
            }
        }
        function.add_to_digest(code);
        object.functions.insert(entry.name.clone(), function);
    }
    for relocation in sections.values().flat_map(|section| &section.relocations) {
        let used =
            symbols.get(&relocation.symbol).and_then(|it| object.functions.get_mut(&it.name));
        used.into_iter().for_each(|function| function.is_callee = true);
    }

    // Each constant ends where the next one starts.
    let mut starts = Vec::from_iter(constants.iter().map(|&(_, section, at)| (section, at)));
    starts.sort_unstable();
    for (name, section, start) in constants {
        let data = &bytes[sections[&section].in_file.clone()];
        let next = starts.get(starts.partition_point(|&other| other <= (section, start)));
        let end = next.filter(|next| next.0 == section).map_or(u64::MAX, |next| next.1);
        let constant = data.get(start as usize..data.len().min(end as usize)).unwrap_or_default();
        // Trailing zeros may be padding before the next constant.
        let length = constant.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        object.functions.entry(name.into()).or_default().add_to_digest(&constant[..length]);
    }
    Ok(())
}

/// Fills an image from the executable that lld has made.
pub(super) fn load(executable: &[u8], image: &mut Image) -> Result<(), ExecError> {
    let file = object::File::parse(executable).map_err(bad)?;
    for section in file.sections().filter(|it| it.address() != 0 && it.size() != 0) {
        image.place(section.address(), section.size(), section.data().map_err(bad)?)?;
    }
    for symbol in file.symbols().filter(|symbol| symbol.section_index().is_some()) {
        let (name, address) = (symbol.name().unwrap_or("").into(), symbol.address());
        match symbol.kind() {
            SymbolKind::Text => _ = image.functions.insert(name, address),
            SymbolKind::Data if GLOBALS.contains(&address) => {
                image.variables.insert(name, address..address + symbol.size());
            }
            _ => {}
        }
    }
    Ok(())
}
