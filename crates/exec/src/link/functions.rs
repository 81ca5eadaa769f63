//! What an object's code and relocations say of each of its functions.

use object::SymbolKind;
use object::elf::EM_ARM;

use super::contents::{Contents, Kind};
use super::{Object, Symbol, bad};
use crate::{ExecError, Format};

/// A function's reference to a constant: the function, the section and the offset in it.
type Use<'a> = (&'a str, usize, u64);

pub(super) fn describe(bytes: &[u8], object: &mut Object) -> Result<(), ExecError> {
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
        function.misroundings =
            (object.target.emulator.misroundings)(&code, object.target.is_big_endian);
        function.rival_extensions = (object.target.rival_extensions)(&code);
        function.flag_slips = (object.target.emulator.flag_slips)(&code);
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
