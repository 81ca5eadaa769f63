//! The contract for a user's machine code, and the wrapper that keeps our side of it.

use std::fmt;

use laneproof_ir::{Frame, Function, Slot, param_name};

use crate::Arch;

/// Where machine code finds its arguments and leaves its result.
///
/// The contract:
/// - Every argument and the result is a vector in one vector register, from its low end: 64 to 256
///   bits in `ymm0` to `ymm15`, or 64 or 128 bits in `v0` to `v31`. Bits above it do not matter.
/// - The code is entered at its first byte, which is aligned to 64, and ends with `ret`.
/// - Constants follow the `ret`, and are addressed relative to the instruction pointer.
/// - Every vector register may be overwritten, and the general ones that the C convention allows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Registers {
    /// The register of each argument. They all differ.
    pub arguments: Vec<u8>,
    /// The register for the result. It may be that of an argument.
    pub result: u8,
}

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, register) in self.arguments.iter().enumerate() {
            write!(f, "%{} is in register {register}, ", param_name(index))?;
        }
        write!(f, "the result in register {}", self.result)
    }
}

impl Registers {
    /// The assignments to try; none if the function does not fit the contract. The first is the
    /// usual one: the arguments from register 0 on, and the result in 0.
    pub(super) fn assignments(function: &Function, arch: Arch, vary: bool) -> Vec<Self> {
        let (count, widest) = if arch == Arch::X86_64 { (16, 256) } else { (32, 128) };
        let mut types =
            function.params().iter().map(|param| param.ty).chain(function.result_types());
        let arity = function.params().len();
        if arity > 8
            || function.results.len() != 1
            || !types.all(|ty| {
                ty.is_vector() && ty.bits().is_power_of_two() && (64..=widest).contains(&ty.bits())
            })
        {
            return Vec::new();
        }
        let low: Vec<_> = (0..arity as u8).collect();
        if !vary {
            return vec![Self { arguments: low, result: 0 }];
        }
        let high = low.iter().map(|index| count - 1 - index).collect();
        // Low and high registers in turn, since each is encoded in a bit of its own.
        let mixed = low.iter().map(|index| (index / 2 + 3) + (index % 2) * count / 2).collect();
        let with_each_result = |arguments: Vec<u8>| {
            let spare = [0, count / 2].map(|from| (from..count).find(|it| !arguments.contains(it)));
            let results =
                Vec::from_iter(arguments.iter().copied().chain(spare.into_iter().flatten()));
            results.into_iter().map(move |result| Self { arguments: arguments.clone(), result })
        };
        [low, high, mixed].into_iter().flat_map(with_each_result).collect()
    }

    /// `code` followed by an entry that loads the arguments from a frame, calls it and stores the
    /// result; and the offset of that entry.
    pub(super) fn wrap(&self, code: &[u8], arch: Arch, frame: &Frame) -> (Vec<u8>, usize) {
        let mut image = code.to_vec();
        // Code that lacks its `ret` runs into a trap: `int3`, or `udf`.
        let trap = if arch == Arch::X86_64 { 0xcc } else { 0 };
        image.resize((code.len() + 4).next_multiple_of(16), trap);
        let entry = image.len();
        let loads = frame.params().iter().zip(self.arguments.iter().copied());
        let store = (&frame.results()[0], self.result);
        match arch {
            Arch::X86_64 => wrap_x86(&mut image, loads, store),
            Arch::Aarch64 => wrap_aarch64(&mut image, loads, store),
        }
        (image, entry)
    }
}

type Transfer<'a> = (&'a Slot, u8);

fn wrap_x86<'a>(image: &mut Vec<u8>, loads: impl Iterator<Item = Transfer<'a>>, store: Transfer) {
    const LOAD: u8 = 0x6f;
    const STORE: u8 = 0x7f;
    // `vmovdqu` between a register and `[rbx + offset]`, with the two-byte VEX prefix.
    let vmovdqu = |image: &mut Vec<u8>, opcode: u8, (slot, register): Transfer| {
        let (low_half, is_ymm) = (u8::from(register < 8), u8::from(slot.bytes > 16));
        image.extend([
            0xc5,
            low_half << 7 | 0x7a | is_ymm << 2,
            opcode,
            0x83 | (register & 7) << 3,
        ]);
        image.extend((slot.offset as u32).to_le_bytes());
    };
    image.extend([0x53, 0x48, 0x89, 0xfb]); // push rbx; mov rbx, rdi
    loads.for_each(|load| vmovdqu(image, LOAD, load));
    image.push(0xe8); // call the start of the image
    image.extend((-(image.len() as i32 + 4)).to_le_bytes());
    vmovdqu(image, STORE, store);
    image.extend([0x5b, 0xc5, 0xf8, 0x77, 0xc3]); // pop rbx; vzeroupper; ret
}

fn wrap_aarch64<'a>(
    image: &mut Vec<u8>,
    loads: impl Iterator<Item = Transfer<'a>>,
    store: Transfer,
) {
    let emit = |image: &mut Vec<u8>, word: u32| image.extend(word.to_le_bytes());
    // `ldr` or `str` of a Q register at `[x0, offset]`.
    let access = |opcode: u32, (slot, register): Transfer| {
        opcode | (slot.offset as u32 / 16) << 10 | u32::from(register)
    };
    // `stp` or `ldp` of the callee-saved d8 to d15 at `[sp, 16]` and on.
    let saved_pairs = |opcode: u32| {
        (0..4).map(move |n| opcode | (2 + 2 * n) << 15 | (9 + 2 * n) << 10 | (8 + 2 * n))
    };

    emit(image, 0xa9bb_7be0); // stp x0, x30, [sp, -80]!
    saved_pairs(0x6d00_03e0).for_each(|word| emit(image, word));
    loads.for_each(|load| emit(image, access(0x3dc0_0000, load)));
    let words_back = (image.len() as u32 / 4).wrapping_neg();
    emit(image, 0x9400_0000 | words_back & 0x03ff_ffff); // bl the start of the image
    emit(image, 0xf940_03e0); // ldr x0, [sp]
    emit(image, access(0x3d80_0000, store));
    saved_pairs(0x6d40_03e0).for_each(|word| emit(image, word));
    emit(image, 0xa8c5_7be0); // ldp x0, x30, [sp], 80
    emit(image, 0xd65f_03c0); // ret
}
