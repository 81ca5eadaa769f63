//! The relocations of position-independent code, as the two ELF supplements define them.

use std::ops::Range;

use object::elf::*;

use crate::Arch;

/// A reference from a function to something else in its image. All offsets are the image's.
#[derive(Clone, Debug)]
pub(super) struct Relocation {
    pub(super) kind: u32,
    pub(super) place: usize,
    /// The symbol plus the addend.
    pub(super) target: i64,
    /// From the byte referred to, up to the next that anything refers to.
    pub(super) constant: Range<usize>,
    /// The index of the target's section.
    pub(super) section: usize,
    pub(super) section_align: usize,
}

/// Makes the field at `place` refer to `target`. Fails if the kind needs an absolute address, or
/// the field cannot hold the value.
pub(super) fn apply(
    arch: Arch,
    kind: u32,
    image: &mut [u8],
    place: usize,
    target: i64,
) -> Option<()> {
    let distance = target.checked_sub(place as i64)?;
    let field = image.get_mut(place..)?.first_chunk_mut::<4>()?;
    let is_x86 = arch == Arch::X86_64;
    if matches!((is_x86, kind), (true, R_X86_64_PC32 | R_X86_64_PLT32) | (false, R_AARCH64_PREL32))
    {
        arch.write(signed(distance, 0, 32)?.into(), field);
        return Some(());
    }
    let in_page = |scale: u32| Some(signed(target & 0xfff, scale, 13)? << 10);
    // adr and adrp keep their two low bits apart from the others.
    let split = |value: u32| (value & 3) << 29 | (value >> 2) << 5;
    let bits = match kind {
        _ if is_x86 => return None,
        R_AARCH64_ADR_PREL_PG_HI21 => split(signed((target >> 12) - (place as i64 >> 12), 0, 21)?),
        R_AARCH64_ADR_PREL_LO21 => split(signed(distance, 0, 21)?),
        R_AARCH64_ADD_ABS_LO12_NC | R_AARCH64_LDST8_ABS_LO12_NC => in_page(0)?,
        R_AARCH64_LDST16_ABS_LO12_NC => in_page(1)?,
        R_AARCH64_LDST32_ABS_LO12_NC => in_page(2)?,
        R_AARCH64_LDST64_ABS_LO12_NC => in_page(3)?,
        R_AARCH64_LDST128_ABS_LO12_NC => in_page(4)?,
        R_AARCH64_LD_PREL_LO19 | R_AARCH64_CONDBR19 => signed(distance, 2, 19)? << 5,
        R_AARCH64_CALL26 | R_AARCH64_JUMP26 => signed(distance, 2, 26)?,
        _ => return None,
    };
    let mask = match kind {
        R_AARCH64_ADR_PREL_PG_HI21 | R_AARCH64_ADR_PREL_LO21 => split((1 << 21) - 1),
        R_AARCH64_LD_PREL_LO19 | R_AARCH64_CONDBR19 => ((1 << 19) - 1) << 5,
        R_AARCH64_CALL26 | R_AARCH64_JUMP26 => (1 << 26) - 1,
        _ => 0xfff << 10,
    };
    *field = (u32::from_le_bytes(*field) & !mask | bits).to_le_bytes();
    Some(())
}

/// `value`, counted in units of `1 << scale`, as a signed field of `width` bits.
fn signed(value: i64, scale: u32, width: u32) -> Option<u32> {
    let units = value >> scale;
    let fits = units << scale == value && matches!(units >> (width - 1), 0 | -1);
    fits.then_some((units & ((1 << width) - 1)) as u32)
}
