//! The models of the scalar x86 and AArch64 instructions against the instructions themselves.

use laneproof_exec::{Executor, Job, Outcome, Target};
use laneproof_funnel::{Operands, Variant};

/// A frame holds the two sources, the count and the result, as little-endian 64-bit words.
const FRAME_BYTES: usize = 32;

fn mnemonic(variant: &Variant) -> &'static str {
    variant.name().split('.').nth(1).unwrap()
}

fn x86_code(variant: &Variant, count: u64) -> Vec<u8> {
    const LOAD_RAX_RDX_RCX: &[u8] = &[0x48, 0x8b, 0x07, 0x48, 0x8b, 0x57, 8, 0x48, 0x8b, 0x4f, 16];
    const STORE_RAX_AND_RETURN: &[u8] = &[0x48, 0x89, 0x47, 24, 0xc3];
    let bits = variant.width().bits();
    let size_prefix: &[u8] = match bits {
        16 => &[0x66],
        64 => &[0x48],
        _ => &[],
    };
    let rotate_by_cl = if bits == 8 { 0xd2 } else { 0xd3 };
    let instruction = match mnemonic(variant) {
        "shld" => [size_prefix, &[0x0f, 0xa5, 0xd0]].concat(), // shld rax, rdx, cl
        "shrd" => [size_prefix, &[0x0f, 0xad, 0xd0]].concat(), // shrd rax, rdx, cl
        "rol" => [size_prefix, &[rotate_by_cl, 0xc0]].concat(), // rol rax, cl
        "ror" => [size_prefix, &[rotate_by_cl, 0xc8]].concat(), // ror rax, cl
        // rorx rax, rax, count
        "rorx" => vec![0xc4, 0xe3, if bits == 64 { 0xfb } else { 0x7b }, 0xf0, 0xc0, count as u8],
        other => panic!("no encoding for {other}"),
    };
    [LOAD_RAX_RDX_RCX, &instruction, STORE_RAX_AND_RETURN].concat()
}

fn aarch64_code(variant: &Variant, count: u64) -> Vec<u8> {
    const LOAD_X1_X2_X3: [u32; 2] = [0xa940_0801, 0xf940_0803];
    const STORE_X1_AND_RETURN: [u32; 2] = [0xf900_0c01, 0xd65f_03c0];
    let instruction = match (mnemonic(variant), variant.width().bits()) {
        ("extr", 32) => 0x1382_0021 | (count as u32) << 10, // extr w1, w1, w2, count
        ("extr", 64) => 0x93c2_0021 | (count as u32) << 10, // extr x1, x1, x2, count
        ("rorv", 32) => 0x1ac3_2c21,                        // rorv w1, w1, w3
        ("rorv", 64) => 0x9ac3_2c21,                        // rorv x1, x1, x3
        other => panic!("no encoding for {other:?}"),
    };
    let words = [&LOAD_X1_X2_X3[..], &[instruction], &STORE_X1_AND_RETURN].concat();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// Runs each chosen variant wherever its result is defined, and says how many variants that was.
fn compare(
    arch: &'static Target,
    is_chosen: fn(&str) -> bool,
    code: fn(&Variant, u64) -> Vec<u8>,
) -> usize {
    let mut executor = Executor::new(arch).unwrap();
    let variants: Vec<_> =
        Variant::ALL.iter().filter(|variant| is_chosen(variant.name())).collect();
    for variant in &variants {
        let mut samples = crate::sample_operands(variant);
        samples.retain(|&operands| {
            // An immediate holds the count as it is, where a register's high bits are ignored.
            variant.run(operands).is_some() && (mnemonic(variant) != "extr" || operands.count < 64)
        });
        let by_count: Vec<_> = samples.chunk_by(|one, other| one.count == other.count).collect();
        let programs: Vec<_> =
            by_count.iter().map(|group| (code(variant, group[0].count), frames(group))).collect();
        let jobs: Vec<_> = (programs.iter())
            .map(|(code, frames)| Job::new(code, 0, frames, FRAME_BYTES))
            .collect();
        for (group, outcome) in by_count.iter().zip(executor.run(&jobs).unwrap()) {
            let Outcome::Returned { frames, .. } = outcome else {
                panic!("{}: {outcome:?}", variant.name())
            };
            for (&operands, frame) in group.iter().zip(frames.chunks(FRAME_BYTES)) {
                let result = u64::from_le_bytes(frame[24..].try_into().unwrap());
                let result = variant.width().truncate(result.into());
                assert_eq!(variant.run(operands), Some(result), "{} {operands:x?}", variant.name());
            }
        }
    }
    variants.len()
}

fn frames(samples: &[Operands]) -> Vec<u8> {
    samples
        .iter()
        .flat_map(|it| [it.first, it.second, it.count, 0])
        .flat_map(u64::to_le_bytes)
        .collect()
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "needs qemu-x86_64")]
fn x86_models_agree_with_the_instructions() {
    let is_baseline = |name: &str| name.starts_with("x86.") && !name.contains("rorx");
    assert_eq!(compare(Target::X86_64, is_baseline, x86_code), 14);
}

#[test]
#[ignore = "needs an x86 CPU with BMI2, or qemu-x86_64"]
fn the_rorx_model_agrees_with_the_instruction() {
    assert_eq!(compare(Target::X86_64, |name| name.contains("rorx"), x86_code), 2);
}

#[test]
#[cfg_attr(not(target_arch = "aarch64"), ignore = "needs qemu-aarch64")]
fn aarch64_models_agree_with_the_instructions() {
    assert_eq!(compare(Target::AARCH64, |name| name.starts_with("aarch64."), aarch64_code), 4);
}
