//! How names, constants, flags and attributes are written.

use std::fmt::{self, Display, Write};

use crate::{
    Attributes, Captures, Constant, Element, Extension, Flags, FunctionAttributes, Global, Lane,
    Mask, MemoryEffects, PointerFlags, Shape, Type, float,
};

/// How pointer types are spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pointers {
    /// `ptr`, which LLVM reads from release 15.
    #[default]
    Opaque,
    /// `<4 x i32>*`, which releases 13 to 22 all read.
    Typed,
}

/// The name that the printer gives parameter `index`, without `%`: `a`, `b`, and so on.
pub fn param_name(index: usize) -> String {
    match u8::try_from(index) {
        Ok(letter @ ..26) => char::from(b'a' + letter).into(),
        _ => format!("p{index}"),
    }
}

/// Text that is made only when it is written.
#[derive(Clone)]
pub(super) struct Lazy<F>(F);

impl<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result> Display for Lazy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

pub(super) fn lazy<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result>(write: F) -> Lazy<F> {
    Lazy(write)
}

/// The items, separated by commas.
pub(super) fn list<I: Iterator<Item: Display> + Clone>(items: I) -> impl Display {
    lazy(move |f| {
        items.clone().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(f)
        })
    })
}

/// `@name`, quoted where it has to be.
pub(super) fn global(name: &str) -> impl Display {
    lazy(move |f| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte);
        if name.bytes().all(is_plain) && name.starts_with(|first: char| !first.is_ascii_digit()) {
            return write!(f, "@{name}");
        }
        f.write_str("@\"")?;
        for byte in name.bytes() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    })
}

/// The suffix that overloads an intrinsic on this type. Only typed pointers have a `pointee`.
pub(super) fn mangled(ty: Type, pointee: Option<Type>) -> String {
    let lanes = match ty.is_vector() {
        true => format!("{}v{}", if ty.is_scalable() { "nx" } else { "" }, ty.lanes()),
        false => String::new(),
    };
    match ty.element() {
        Element::Int(bits) => format!("{lanes}i{bits}"),
        Element::BFloat => lanes + "bf16",
        Element::Pointer => {
            lanes + "p0" + &pointee.map(|it| mangled(it, Some(Type::int(8)))).unwrap_or_default()
        }
        float => format!("{lanes}f{}", float.bits()),
    }
}

fn lane(element: Element, content: Lane) -> impl Display {
    lazy(move |f| match (content, element) {
        (Lane::Undef, _) => f.write_str("undef"),
        (Lane::Poison, _) => f.write_str("poison"),
        (Lane::Bits(_), Element::Pointer) => f.write_str("null"),
        (Lane::Bits(bits), Element::Int(1)) => (bits != 0).fmt(f),
        (Lane::Bits(bits), Element::Half) => write!(f, "0xH{bits:04X}"),
        (Lane::Bits(bits), Element::BFloat) => write!(f, "0xR{bits:04X}"),
        (Lane::Bits(bits), Element::Float) => write!(f, "0x{:016X}", float::widen(bits as u32)),
        (Lane::Bits(bits), Element::Double) => write!(f, "0x{bits:016X}"),
        (Lane::Bits(bits), _) => {
            let spare = 128 - element.bits().clamp(1, 128);
            ((bits << spare) as i128 >> spare).fmt(f)
        }
    })
}

/// A constant of type `ty`, whose lanes' type is spelled `spelled`.
pub(super) fn constant(ty: Type, spelled: impl Display, constant: &Constant) -> impl Display {
    lazy(move |f| {
        let (element, spelled) = (ty.element(), &spelled);
        match constant.as_splat() {
            Some(Lane::Bits(0)) if ty.is_vector() => f.write_str("zeroinitializer"),
            Some(only) if !ty.is_vector() || only.bits().is_none() => lane(element, only).fmt(f),
            // `splat (...)` came with release 18.
            Some(only) if ty.is_scalable() => write!(
                f,
                "shufflevector ({ty} insertelement ({ty} poison, {spelled} {}, i64 0), {ty} poison, {} zeroinitializer)",
                lane(element, only),
                ty.with_element(Element::Int(32))
            ),
            None if ty.is_scalable() => {
                let (first, others) =
                    (lane(element, constant.lane(0)), Constant::splat(constant.lane(1)));
                let others = self::constant(ty, spelled.to_string(), &others).to_string();
                write!(f, "insertelement ({ty} {others}, {spelled} {first}, i32 0)")
            }
            _ => {
                let typed =
                    |i| lazy(move |f| write!(f, "{spelled} {}", lane(element, constant.lane(i))));
                write!(f, "<{}>", list((0..ty.lanes()).map(typed)))
            }
        }
    })
}

/// The line of a global variable.
pub(super) fn global_variable(name: &str, variable: &Global) -> String {
    let Global { element, length, content, align, .. } = variable;
    let linkage = if content.is_none() {
        "external "
    } else if variable.is_internal {
        "internal "
    } else {
        ""
    };
    let kind = if variable.is_constant { "constant" } else { "global" };
    let content = content.as_ref().map(|content| match content.as_splat() {
        Some(Lane::Bits(0)) => " zeroinitializer".into(),
        Some(only @ (Lane::Undef | Lane::Poison)) => format!(" {}", lane(*element, only)),
        _ => format!(
            " [{}]",
            list((0..*length).map(|at| format!("{element} {}", lane(*element, content.lane(at)))))
        ),
    });
    // Without the type that it had, the least alignment that a compiler gives it could change.
    let align =
        if *align == 0 { variable.bytes().next_power_of_two().min(64) as u32 } else { *align };
    format!(
        "{} = {linkage}{kind} [{length} x {element}]{}, align {align}",
        global(name),
        content.unwrap_or_default()
    )
}

/// A mask as a typed operand of a shuffle that gives `ty`.
pub(super) fn mask(mask: &Mask, ty: Type) -> impl Display {
    lazy(move |f| {
        if ty.is_scalable() {
            let lanes = if mask.picks()[0].is_poison() { "poison" } else { "zeroinitializer" };
            return write!(f, "{} {lanes}", ty.with_element(Element::Int(32)));
        }
        let picks = mask.picks().iter().map(|pick| {
            lazy(move |f| match pick.index() {
                Some(index) => write!(f, "i32 {index}"),
                None => f.write_str("i32 poison"),
            })
        });
        write!(f, "<{} x i32> <{}>", mask.lanes(), list(picks))
    })
}

/// Each flag after a space.
pub(super) fn flags(flags: Flags) -> impl Display {
    lazy(move |f| {
        if flags.contains(Flags::FAST) {
            return f.write_str(" fast");
        }
        flags.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_ascii_lowercase()))
    })
}

/// Each attribute after a space. Only a typed pointer has a `pointee`.
pub(super) fn attributes(
    attributes: Option<&Attributes>,
    element: Element,
    pointee: Option<Type>,
) -> impl Display {
    lazy(move |f| {
        let Some(attributes) = attributes else { return Ok(()) };
        match attributes.extension {
            Some(Extension::Zero) => f.write_str(" zeroext")?,
            Some(Extension::Sign) => f.write_str(" signext")?,
            None => {}
        }
        if attributes.in_register {
            f.write_str(" inreg")?;
        }
        if attributes.noundef {
            f.write_str(" noundef")?;
        }
        if let Some(range) = &attributes.range {
            write!(f, " range({element} {}, {})", range.start, range.end)?;
        }
        if !attributes.nofpclass.is_empty() {
            let classes = attributes.nofpclass.iter_names().map(|(name, _)| name.to_lowercase());
            write!(f, " nofpclass({})", classes.collect::<Vec<_>>().join(" "))?;
        }
        if attributes.align != 0 {
            write!(f, " align {}", attributes.align)?;
        }
        if attributes.returned {
            f.write_str(" returned")?;
        }
        captures(f, attributes.captures)?;
        if let Some(initialized) = &attributes.initializes {
            let ranges = initialized.0.iter().map(|it| format!("({}, {})", it.start, it.end));
            write!(f, " initializes({})", list(ranges))?;
        }
        let (mut words, bytes) = (attributes.pointer, attributes.dereferenceable);
        let mut take = |flags| {
            let is_set = words.contains(flags);
            if is_set {
                words -= flags;
            }
            is_set
        };
        let is_or_null = take(PointerFlags::DEREFERENCEABLE_OR_NULL);
        if take(PointerFlags::READONLY | PointerFlags::WRITEONLY) {
            f.write_str(" readnone")?;
        }
        for (flag, word) in [(PointerFlags::SRET, "sret"), (PointerFlags::BYVAL, "byval")] {
            // A typed pointer must point to the type in the brackets, which is too small for a copy.
            match pointee {
                _ if !take(flag) => {}
                None => write!(f, " {word}([{bytes} x i8])")?,
                Some(pointee) if flag == PointerFlags::SRET => write!(f, " {word}({pointee})")?,
                Some(_) => {}
            }
        }
        words.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_ascii_lowercase()))?;
        if bytes != 0 {
            write!(f, " dereferenceable{}({bytes})", if is_or_null { "_or_null" } else { "" })?;
        }
        Ok(())
    })
}

fn captures(f: &mut fmt::Formatter<'_>, captures: Captures) -> fmt::Result {
    let components = |part: Captures| {
        let first_of = |words: [(Captures, &'static str); 2]| {
            words.into_iter().find(|it| part.contains(it.0)).map(|it| it.1)
        };
        let address = first_of([
            (Captures::ADDRESS, "address"),
            (Captures::ADDRESS_IS_NULL, "address_is_null"),
        ]);
        let provenance = first_of([
            (Captures::PROVENANCE, "provenance"),
            (Captures::READ_PROVENANCE, "read_provenance"),
        ]);
        let none = part.is_empty().then_some("none");
        list([none, address, provenance].into_iter().flatten())
    };
    match (captures.kept(), captures.returned()) {
        _ if captures.is_all() => Ok(()),
        // `captures(...)` came with release 21, and every release reads the older word.
        _ if captures.is_empty() => f.write_str(" nocapture"),
        (kept, returned) if kept == returned => write!(f, " captures({})", components(kept)),
        (kept, returned) if kept.is_empty() => {
            write!(f, " captures(ret: {})", components(returned))
        }
        (kept, returned) => {
            write!(f, " captures({}, ret: {})", components(kept), components(returned))
        }
    }
}

/// Each attribute that follows a function's parameters, after a space.
pub(super) fn function_attributes(attributes: Option<&FunctionAttributes>) -> impl Display {
    lazy(move |f| {
        let Some(attributes) = attributes else { return Ok(()) };
        attributes
            .flags
            .iter_names()
            .try_for_each(|(name, _)| write!(f, " {}", name.to_ascii_lowercase()))?;
        memory_effects(f, attributes.memory)?;
        if let Some(range) = &attributes.vscale_range {
            let most = if *range.end() == u32::MAX { 0 } else { *range.end() };
            write!(f, " vscale_range({},{most})", range.start())?;
        }
        if attributes.strings.is_empty() { Ok(()) } else { write!(f, " {}", attributes.strings) }
    })
}

fn memory_effects(f: &mut fmt::Formatter<'_>, effects: MemoryEffects) -> fmt::Result {
    let [arguments, inaccessible] = [MemoryEffects::ARGUMENTS, MemoryEffects::INACCESSIBLE];
    let places = [
        (MemoryEffects::all(), ""),
        (arguments, " argmemonly"),
        (inaccessible, " inaccessiblememonly"),
        (arguments | inaccessible, " inaccessiblemem_or_argmemonly"),
    ];
    let accesses = [
        (MemoryEffects::empty(), " readnone"),
        (MemoryEffects::READS, " readonly"),
        (MemoryEffects::WRITES, " writeonly"),
        (MemoryEffects::all(), ""),
    ];
    // `memory(...)` came with release 16, and every release reads the older words.
    for (place, place_word) in places {
        if let Some((_, word)) = accesses.iter().find(|(access, _)| place & *access == effects) {
            return write!(f, "{place_word}{word}");
        }
    }
    let [other, arguments, inaccessible] = [!(arguments | inaccessible), arguments, inaccessible]
        .map(|place| {
            let allows = |access| usize::from(effects.intersects(place & access));
            ["none", "read", "write", "readwrite"]
                [allows(MemoryEffects::READS) + 2 * allows(MemoryEffects::WRITES)]
        });
    write!(f, " memory({other}, argmem: {arguments}, inaccessiblemem: {inaccessible})")
}

/// The indices that lead to each leaf, such as `, 0, 1`.
pub(super) fn leaf_paths(shape: &Shape) -> Vec<String> {
    let under = |(index, member): (usize, &Shape)| {
        leaf_paths(member).into_iter().map(move |path| format!(", {index}{path}"))
    };
    match shape {
        Shape::Leaf(_) => vec![String::new()],
        Shape::Struct(members) | Shape::Packed(members) => {
            members.iter().enumerate().flat_map(under).collect()
        }
        Shape::Array(length, member) => (0..*length).flat_map(|i| under((i, member))).collect(),
    }
}
