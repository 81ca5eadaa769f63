//! How names, constants, flags and attributes are written.

use std::fmt::{self, Display, Write};

use crate::{Attributes, Constant, Element, Extension, Flags, Lane, Mask, Type, float};

/// Text that is made only when it is written.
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

/// The suffix that overloads an intrinsic on this type.
pub(super) fn mangled(ty: Type) -> impl Display {
    lazy(move |f| {
        if ty.is_vector() {
            write!(f, "v{}", ty.lanes())?;
        }
        match ty.element() {
            Element::Int(bits) => write!(f, "i{bits}"),
            Element::BFloat => f.write_str("bf16"),
            float => write!(f, "f{}", float.bits()),
        }
    })
}

fn lane(element: Element, content: Lane) -> impl Display {
    lazy(move |f| match (content, element) {
        (Lane::Undef, _) => f.write_str("undef"),
        (Lane::Poison, _) => f.write_str("poison"),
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

pub(super) fn constant(ty: Type, constant: &Constant) -> impl Display {
    lazy(move |f| {
        let element = ty.element();
        match constant.as_splat() {
            Some(Lane::Bits(0)) if ty.is_vector() => f.write_str("zeroinitializer"),
            Some(only) if !ty.is_vector() || only.bits().is_none() => lane(element, only).fmt(f),
            _ => {
                let typed =
                    |i| lazy(move |f| write!(f, "{element} {}", lane(element, constant.lane(i))));
                write!(f, "<{}>", list((0..ty.lanes()).map(typed)))
            }
        }
    })
}

/// A mask as a typed operand.
pub(super) fn mask(mask: &Mask) -> impl Display {
    lazy(move |f| {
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

/// Each attribute after a space.
pub(super) fn attributes(attributes: Option<&Attributes>, element: Element) -> impl Display {
    lazy(move |f| {
        let Some(attributes) = attributes else { return Ok(()) };
        match attributes.extension {
            Some(Extension::Zero) => f.write_str(" zeroext")?,
            Some(Extension::Sign) => f.write_str(" signext")?,
            None => {}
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
        if attributes.dereferenceable != 0 {
            write!(f, " dereferenceable({})", attributes.dereferenceable)?;
        }
        Ok(())
    })
}
