//! The rows. `docs/targets.md` says how to add one.

use std::collections::BTreeSet;

use object::elf::*;

use super::instructions as code;
use super::{Emulator, FloatRegister, Format, Passing, Scalable, SystemCall, Target};
use crate::KeptVectors;
use crate::link::relocation;

macro_rules! stub {
    ($name:literal) => {
        include_bytes!(concat!("../../stub/built/", $name))
    };
}

const fn qemu(program: &'static str, least_release: u32, cpu: &'static str) -> Emulator {
    Emulator {
        program,
        package: "qemu-user",
        least_release,
        cpu: Some(cpu),
        overreads: |_| None,
        misreads: None,
        misroundings: |_, _| BTreeSet::new(),
        flag_slips: |_| super::FlagSlips::default(),
        overflow_hides_underflow: false,
    }
}

const fn exit(
    instruction: &'static str,
    registers: [&'static str; 2],
    number: u32,
) -> Option<SystemCall> {
    Some(SystemCall { instruction, registers, number })
}

/// What most rows have.
const USUAL: Target = Target {
    name: "",
    triple: "",
    vector_flags: &[],
    format: Format::Wasm,
    pointer_bits: 64,
    is_big_endian: false,
    scalable: None,
    widest_flags: &[],
    feature_ladder: &[""],
    intrinsics: "",
    undefined_lanes: &[],
    extended_bits: 64,
    has_x87: false,
    may_flush_subnormals: false,
    has_strict_floats: false,
    passing: Passing::Exact,
    soft_convention: "",
    exit: None,
    vector_conventions: &[],
    implies_vector_convention: false,
    float_register: None,
    memory_operand: None,
    rival_extensions: |_| Vec::new(),
    aliases: &[],
    also_native_on: None,
    emulator: qemu("", 0, ""),
    double_abi: (0, 0),
    relocate: None,
    linker_flags: &[],
    displacement_base: |_, _| 0,
    unpadded_length: <[u8]>::len,
    padding: 0,
    real_instruction: code::unless_zero,
    stub: &[],
};

const X86_64: Target = Target {
    name: "x86_64",
    triple: "x86_64-linux-gnu",
    vector_flags: &["-mattr=+avx2"],
    format: Format::Elf(EM_X86_64),
    widest_flags: &["-mcpu=native"],
    feature_ladder: &[
        "",
        "+sse4.2",
        "+avx",
        "+avx2",
        "+avx2,+fma,+f16c,+bmi,+bmi2,+lzcnt",
        "+avx512vl,+avx512bw,+avx512dq",
    ],
    intrinsics: "llvm.x86.",
    undefined_lanes: &[".sse4a."],
    extended_bits: 8,
    passing: Passing::Padded,
    has_strict_floats: true,
    exit: exit("syscall", ["rax", "rdi"], 60),
    float_register: Some(FloatRegister::X86),
    memory_operand: Some(code::x86_memory_operand::<64>),
    aliases: &["amd64"],
    emulator: Emulator {
        overreads: code::x86_narrow_load::<64>,
        misreads: Some((10, code::xop::<64>)),
        ..qemu("qemu-x86_64", 7, "max")
    },
    relocate: Some(relocation::x86_64),
    displacement_base: code::x86_64_instruction_end,
    unpadded_length: code::x86_64_unpadded_length,
    padding: 0xcc,
    real_instruction: code::x86::<64>,
    stub: stub!("x86_64"),
    ..USUAL
};

const I686: Target = Target {
    name: "i686",
    triple: "i686-linux-gnu",
    vector_flags: &["-mcpu=haswell"],
    format: Format::Elf(EM_386),
    pointer_bits: 32,
    feature_ladder: &["+sse2", "+sse4.2", "+avx", "+avx2"],
    intrinsics: X86_64.intrinsics,
    undefined_lanes: X86_64.undefined_lanes,
    extended_bits: 8,
    has_x87: true,
    has_strict_floats: true,
    exit: exit("int $$0x80", ["eax", "ebx"], 1),
    float_register: Some(FloatRegister::X86),
    memory_operand: Some(code::x86_memory_operand::<32>),
    aliases: &["i386", "i486", "i586"],
    also_native_on: Some("x86_64"),
    emulator: Emulator {
        overreads: code::x86_narrow_load::<32>,
        misreads: Some((10, code::xop::<32>)),
        ..qemu("qemu-i386", 7, "max")
    },
    padding: 0xcc,
    real_instruction: code::x86::<32>,
    stub: stub!("i686"),
    ..USUAL
};

const AARCH64: Target = Target {
    name: "aarch64",
    triple: "aarch64-linux-gnu",
    vector_flags: &["-mattr=+sve2"],
    format: Format::Elf(EM_AARCH64),
    scalable: Some(Scalable {
        bits_per_vscale: 128,
        lengths: &[128, 256, 512, 1024, 2048],
        is_used: code::has_sve,
    }),
    widest_flags: &["-mattr=+v8.6a,+sve2,+sve2-bitperm,+fullfp16,+aes,+sha3"],
    intrinsics: "llvm.aarch64.",
    undefined_lanes: &[".u.nxv", ".sme."],
    extended_bits: 32,
    passing: Passing::BySize,
    has_strict_floats: true,
    exit: exit("svc 0", ["x8", "x0"], 93),
    vector_conventions: &[
        ("aarch64_vector_pcs", KeptVectors::Fixed),
        ("aarch64_sve_vector_pcs", KeptVectors::Scalable),
    ],
    implies_vector_convention: true,
    float_register: Some(FloatRegister::ARM),
    aliases: &["arm64"],
    emulator: qemu("qemu-aarch64", 7, "max,sve-default-vector-length=BYTES"),
    relocate: Some(relocation::aarch64),
    unpadded_length: |code| code::length_without(code, &[&[0x1f, 0x20, 0x03, 0xd5]]),
    real_instruction: code::aarch64,
    stub: stub!("aarch64"),
    ..USUAL
};

const AARCH64_BE: Target = Target {
    name: "aarch64_be",
    triple: "aarch64_be-linux-gnu",
    vector_flags: &[],
    is_big_endian: true,
    passing: Passing::Exact,
    aliases: &[],
    emulator: Emulator { program: "qemu-aarch64_be", ..AARCH64.emulator },
    stub: stub!("aarch64_be"),
    ..AARCH64
};

const ARM: Target = Target {
    name: "arm",
    triple: "armv7a-linux-gnueabihf",
    vector_flags: &["-mattr=+neon"],
    format: Format::Elf(EM_ARM),
    intrinsics: "llvm.arm.",
    pointer_bits: 32,
    extended_bits: 32,
    soft_convention: "arm_aapcscc ",
    // r7 may be the frame pointer, which cannot be an operand.
    exit: exit("mov r7, r1; svc 0", ["r1", "r0"], 1),
    float_register: Some(FloatRegister::ARM),
    aliases: &["thumb"],
    emulator: qemu("qemu-arm", 7, "max"),
    unpadded_length: |code| code::length_without(code, code::ARM_NO_OPS),
    real_instruction: code::arm,
    stub: stub!("arm"),
    may_flush_subnormals: true,
    ..USUAL
};

const ARM_BE: Target = Target {
    name: "armeb",
    triple: "armebv7a-linux-gnueabihf",
    is_big_endian: true,
    aliases: &["thumbeb"],
    emulator: qemu("qemu-armeb", 7, "max"),
    linker_flags: &["--be8"],
    stub: stub!("armeb"),
    ..ARM
};

const MVE: Target = Target {
    name: "thumbv8.1m",
    triple: "thumbv8.1m.main-none-eabihf",
    vector_flags: &["-mattr=+mve.fp"],
    intrinsics: "llvm.arm.mve.",
    float_register: Some(FloatRegister::MVE),
    aliases: &["armv8.1m"],
    emulator: qemu("qemu-arm", 7, "cortex-m55"),
    stub: stub!("thumbv8.1m"),
    ..ARM
};

const RISCV64: Target = Target {
    name: "riscv64",
    triple: "riscv64-linux-gnu",
    vector_flags: &["-mattr=+m,+f,+d,+v"],
    format: Format::Elf(EM_RISCV),
    widest_flags: &["-mattr=+m,+f,+d,+zbb,+zbc"],
    intrinsics: "llvm.riscv.",
    undefined_lanes: &[".riscv.v", ".nxv"],
    scalable: Some(Scalable {
        bits_per_vscale: 64,
        lengths: &[128, 256, 512, 1024],
        is_used: code::has_riscv_vectors,
    }),
    has_strict_floats: true,
    exit: exit("ecall", ["x17", "x10"], 93),
    vector_conventions: &[("riscv_vector_cc", KeptVectors::Scalable)],
    float_register: Some(FloatRegister::RISCV),
    rival_extensions: code::riscv_rivals,
    emulator: qemu("qemu-riscv64", 9, "max,vlen=BITS,rvv_ta_all_1s=true,rvv_ma_all_1s=true"),
    double_abi: (EF_RISCV_FLOAT_ABI, EF_RISCV_FLOAT_ABI_DOUBLE),
    real_instruction: code::riscv,
    stub: stub!("riscv64"),
    ..USUAL
};

const RISCV32: Target = Target {
    name: "riscv32",
    triple: "riscv32-linux-gnu",
    pointer_bits: 32,
    extended_bits: 32,
    emulator: Emulator { program: "qemu-riscv32", ..RISCV64.emulator },
    stub: stub!("riscv32"),
    ..RISCV64
};

const LOONGARCH64: Target = Target {
    name: "loongarch64",
    triple: "loongarch64-linux-gnu",
    vector_flags: &["-mattr=+d,+lasx"],
    format: Format::Elf(EM_LOONGARCH),
    intrinsics: "llvm.loongarch.",
    undefined_lanes: &[".lasx.cast."],
    exit: exit("syscall 0", ["$r11", "$r4"], 93),
    float_register: Some(FloatRegister::LOONGARCH),
    emulator: qemu("qemu-loongarch64", 9, "la464"),
    double_abi: (EF_LARCH_ABI_MODIFIER_MASK, EF_LARCH_ABI_DOUBLE_FLOAT),
    stub: stub!("loongarch64"),
    ..USUAL
};

const POWERPC64_LE: Target = Target {
    name: "powerpc64le",
    triple: "powerpc64le-linux-gnu",
    vector_flags: &["-mcpu=pwr8"],
    format: Format::Elf(EM_PPC64),
    widest_flags: &["-mcpu=pwr10"],
    intrinsics: "llvm.ppc.",
    undefined_lanes: &[".xvcvdpsp", ".xvcvdpsxws", ".xvcvdpuxws", ".xvcvsxdsp", ".xvcvuxdsp"],
    has_strict_floats: true,
    exit: exit("sc", ["r0", "r3"], 1),
    float_register: Some(FloatRegister::POWER),
    aliases: &["ppc64le"],
    emulator: Emulator {
        misroundings: code::power_misroundings,
        overflow_hides_underflow: true,
        ..qemu("qemu-ppc64le", 7, "power10")
    },
    stub: stub!("powerpc64le"),
    may_flush_subnormals: true,
    ..USUAL
};

const POWERPC64: Target = Target {
    name: "powerpc64",
    triple: "powerpc64-linux-musl",
    vector_flags: &["-target-abi=elfv2", "-mcpu=pwr9"],
    widest_flags: &["-target-abi=elfv2", "-mcpu=pwr10"],
    is_big_endian: true,
    aliases: &["ppc64"],
    emulator: Emulator { program: "qemu-ppc64", ..POWERPC64_LE.emulator },
    stub: stub!("powerpc64"),
    ..POWERPC64_LE
};

const S390X: Target = Target {
    name: "s390x",
    triple: "s390x-linux-gnu",
    vector_flags: &["-mcpu=z15"],
    format: Format::Elf(EM_S390),
    intrinsics: "llvm.s390.",
    is_big_endian: true,
    has_strict_floats: true,
    exit: exit("svc 0", ["r1", "r2"], 1),
    float_register: Some(FloatRegister::Z),
    aliases: &["systemz"],
    emulator: Emulator {
        misroundings: code::s390x_misroundings,
        flag_slips: code::s390x_flag_slips,
        ..qemu("qemu-s390x", 7, "max")
    },
    real_instruction: code::s390x,
    stub: stub!("s390x"),
    ..USUAL
};

const WASM32: Target = Target {
    name: "wasm32",
    triple: "wasm32-unknown-unknown",
    vector_flags: &["-mattr=+simd128"],
    intrinsics: "llvm.wasm.",
    undefined_lanes: &[".relaxed."],
    format: Format::Wasm,
    pointer_bits: 32,
    extended_bits: 32,
    emulator: Emulator { package: "nodejs", cpu: None, ..qemu("node", 18, "") },
    real_instruction: |_| Some("an instruction that it does not take as valid".into()),
    stub: stub!("wasm32"),
    ..USUAL
};

impl Target {
    /// x86-64
    pub const X86_64: &Self = &X86_64;
    /// Little-endian AArch64
    pub const AARCH64: &Self = &AARCH64;
    pub(crate) const ARM: &Self = &ARM;
}

pub(super) const ROWS: &[Target] = &[
    X86_64,
    I686,
    AARCH64,
    AARCH64_BE,
    ARM,
    ARM_BE,
    MVE,
    RISCV64,
    RISCV32,
    LOONGARCH64,
    POWERPC64_LE,
    POWERPC64,
    S390X,
    WASM32,
];
