//! The AVX2 instructions. Operands are in Intel's order. Among rows of equal pressure, selection
//! prefers the earlier. The opcode byte of `vpermq` and `vpshufb` is zero.

use laneproof_ir::Direction::{Left, Right};

use super::encode::{MAP_0F, MAP_0F3A, MAP_0F38, PREFIX_66, PREFIX_F2, PREFIX_F3, W1, digit};
use crate::effect::Effect::{self, *};
use crate::effect::Side::{High, Low};
use crate::row::Row;
use crate::row::Widths::{Both, Narrow, Wide};

// Pressures, after Haswell's ports: three run logic, one shifts and one shuffles.
const FREE: u8 = 0;
const LOGIC: u8 = 1;
const SHIFT: u8 = 3;
const SHUFFLE: u8 = 6;
/// A shuffle with three cycles of latency.
const CROSS: u8 = 7;

const X0F: u32 = PREFIX_66 | MAP_0F;
const X38: u32 = PREFIX_66 | MAP_0F38;
const X3A: u32 = PREFIX_66 | MAP_0F3A;

const fn extend(from: u8, to: u8) -> Effect {
    Extend { from, to, side: Low }
}

const fn four(size: u8, first: u8) -> Effect {
    PickFour { size, first }
}

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    // Fixed byte movement.
    Row::new("vmovdqa",      Copy,                Both,   X0F | 0x6f,                FREE,    "{0}"),
    Row::new("vmovq",        KeepFirst(8),        Narrow, PREFIX_F3 | MAP_0F | 0x7e, LOGIC,   "_mm_move_epi64"),
    Row::new("vpblendd",     Blend(4),            Both,   X3A | 0x02,                LOGIC,   "_mm{w}_blend_epi32"),
    Row::new("vpsllw",       Shift(Left, 2),      Both,   X0F | 0x71 | digit(6),     SHIFT,   "_mm{w}_slli_epi16"),
    Row::new("vpslld",       Shift(Left, 4),      Both,   X0F | 0x72 | digit(6),     SHIFT,   "_mm{w}_slli_epi32"),
    Row::new("vpsllq",       Shift(Left, 8),      Both,   X0F | 0x73 | digit(6),     SHIFT,   "_mm{w}_slli_epi64"),
    Row::new("vpsrlw",       Shift(Right, 2),     Both,   X0F | 0x71 | digit(2),     SHIFT,   "_mm{w}_srli_epi16"),
    Row::new("vpsrld",       Shift(Right, 4),     Both,   X0F | 0x72 | digit(2),     SHIFT,   "_mm{w}_srli_epi32"),
    Row::new("vpsrlq",       Shift(Right, 8),     Both,   X0F | 0x73 | digit(2),     SHIFT,   "_mm{w}_srli_epi64"),
    Row::new("vpshufd",      four(4, 0),          Both,   X0F | 0x70,                SHUFFLE, "_mm{w}_shuffle_epi32"),
    Row::new("vpunpcklqdq",  Zip(8, Low),         Both,   X0F | 0x6c,                SHUFFLE, "_mm{w}_unpacklo_epi64"),
    Row::new("vpunpckhqdq",  Zip(8, High),        Both,   X0F | 0x6d,                SHUFFLE, "_mm{w}_unpackhi_epi64"),
    Row::new("vpunpckldq",   Zip(4, Low),         Both,   X0F | 0x62,                SHUFFLE, "_mm{w}_unpacklo_epi32"),
    Row::new("vpunpckhdq",   Zip(4, High),        Both,   X0F | 0x6a,                SHUFFLE, "_mm{w}_unpackhi_epi32"),
    Row::new("vpunpcklwd",   Zip(2, Low),         Both,   X0F | 0x61,                SHUFFLE, "_mm{w}_unpacklo_epi16"),
    Row::new("vpunpckhwd",   Zip(2, High),        Both,   X0F | 0x69,                SHUFFLE, "_mm{w}_unpackhi_epi16"),
    Row::new("vpunpcklbw",   Zip(1, Low),         Both,   X0F | 0x60,                SHUFFLE, "_mm{w}_unpacklo_epi8"),
    Row::new("vpunpckhbw",   Zip(1, High),        Both,   X0F | 0x68,                SHUFFLE, "_mm{w}_unpackhi_epi8"),
    Row::new("vpslldq",      ShiftBytes(Left),    Both,   X0F | 0x73 | digit(7),     SHUFFLE, "_mm{w}_slli_{si}"),
    Row::new("vpsrldq",      ShiftBytes(Right),   Both,   X0F | 0x73 | digit(3),     SHUFFLE, "_mm{w}_srli_{si}"),
    Row::new("vpalignr",     Align,               Both,   X3A | 0x0f,                SHUFFLE, "_mm{w}_alignr_epi8"),
    Row::new("vshufpd",      PickSingles,         Both,   X0F | 0xc6,                SHUFFLE, "_mm{w}_shuffle_pd"),
    Row::new("vshufps",      PickPairs,           Both,   MAP_0F | 0xc6,             SHUFFLE, "_mm{w}_shuffle_ps"),
    Row::new("vpblendw",     Blend(2),            Both,   X3A | 0x0e,                SHUFFLE, "_mm{w}_blend_epi16"),
    Row::new("vpshuflw",     four(2, 0),          Both,   PREFIX_F2 | MAP_0F | 0x70, SHUFFLE, "_mm{w}_shufflelo_epi16"),
    Row::new("vpshufhw",     four(2, 4),          Both,   PREFIX_F3 | MAP_0F | 0x70, SHUFFLE, "_mm{w}_shufflehi_epi16"),
    Row::new("vinsertps",    InsertAndClear,      Narrow, X3A | 0x21,                SHUFFLE, "_mm_insert_ps"),
    Row::new("vpackusdw",    Pack(4),             Both,   X38 | 0x2b,                SHUFFLE, "_mm{w}_packus_epi32"),
    Row::new("vpackuswb",    Pack(2),             Both,   X0F | 0x67,                SHUFFLE, "_mm{w}_packus_epi16"),
    Row::new("vextracti128", ExtractBlock,        Wide,   X3A | 0x39,                CROSS,   "_mm256_extracti128_si256"),
    Row::new("vpbroadcastq", BroadcastFirst(8),   Both,   X38 | 0x59,                CROSS,   "_mm{w}_broadcastq_epi64"),
    Row::new("vpbroadcastd", BroadcastFirst(4),   Both,   X38 | 0x58,                CROSS,   "_mm{w}_broadcastd_epi32"),
    Row::new("vpbroadcastw", BroadcastFirst(2),   Both,   X38 | 0x79,                CROSS,   "_mm{w}_broadcastw_epi16"),
    Row::new("vpbroadcastb", BroadcastFirst(1),   Both,   X38 | 0x78,                CROSS,   "_mm{w}_broadcastb_epi8"),
    Row::new("vinserti128",  InsertBlock,         Wide,   X3A | 0x38,                CROSS,   "_mm256_inserti128_si256"),
    Row::new("vpermq",       four(8, 0),          Wide,   X3A | W1,                  CROSS,   "_mm256_permute4x64_epi64"),
    Row::new("vperm2i128",   PickBlocks,          Wide,   X3A | 0x46,                CROSS,   "_mm256_permute2x128_si256"),
    Row::new("vpmovzxdq",    extend(4, 8),        Both,   X38 | 0x35,                CROSS,   "_mm{w}_cvtepu32_epi64"),
    Row::new("vpmovzxwd",    extend(2, 4),        Both,   X38 | 0x33,                CROSS,   "_mm{w}_cvtepu16_epi32"),
    Row::new("vpmovzxwq",    extend(2, 8),        Both,   X38 | 0x34,                CROSS,   "_mm{w}_cvtepu16_epi64"),
    Row::new("vpmovzxbw",    extend(1, 2),        Both,   X38 | 0x30,                CROSS,   "_mm{w}_cvtepu8_epi16"),
    Row::new("vpmovzxbd",    extend(1, 4),        Both,   X38 | 0x31,                CROSS,   "_mm{w}_cvtepu8_epi32"),
    Row::new("vpmovzxbq",    extend(1, 8),        Both,   X38 | 0x32,                CROSS,   "_mm{w}_cvtepu8_epi64"),
    // Movement that a register controls.
    Row::new("vpshufb",      ShuffleBytes,        Both,   X38,                       SHUFFLE, "_mm{w}_shuffle_epi8"),
    Row::new("vpermd",       PermuteLanes,        Wide,   X38 | 0x36,                CROSS,   "_mm256_permutevar8x32_epi32({1}, {0})"),
    Row::new("vpblendvb",    BlendBytes,          Both,   X3A | 0x4c,            2 * SHUFFLE, "_mm{w}_blendv_epi8"),
    // Logic and arithmetic.
    Row::new("vpxor.zero",   Zero,                Both,   X0F | 0xef,                FREE,    "_mm{w}_setzero_{si}"),
    Row::new("vpand",        And,                 Both,   X0F | 0xdb,                LOGIC,   "_mm{w}_and_{si}"),
    Row::new("vpor",         Or,                  Both,   X0F | 0xeb,                LOGIC,   "_mm{w}_or_{si}"),
    Row::new("vpxor",        Xor,                 Both,   X0F | 0xef,                LOGIC,   "_mm{w}_xor_{si}"),
    Row::new("vpaddb",       Add,                 Both,   X0F | 0xfc,                LOGIC,   "_mm{w}_add_epi8"),
    Row::new("vpaddusb",     AddSaturating,       Both,   X0F | 0xdc,                LOGIC,   "_mm{w}_adds_epu8"),
    Row::new("vpsubb",       Subtract,            Both,   X0F | 0xf8,                LOGIC,   "_mm{w}_sub_epi8"),
    Row::new("vpcmpeqb",     Equal,               Both,   X0F | 0x74,                LOGIC,   "_mm{w}_cmpeq_epi8"),
    Row::new("vpmullw",      Multiply(Low),       Both,   X0F | 0xd5,                SHIFT,   "_mm{w}_mullo_epi16"),
    Row::new("vpmulhuw",     Multiply(High),      Both,   X0F | 0xe4,                SHIFT,   "_mm{w}_mulhi_epu16"),
    Row::new("vpsllvd",      ShiftEach(Left, 4),  Both,   X38 | 0x47,                SHIFT,   "_mm{w}_sllv_epi32"),
    Row::new("vpsllvq",      ShiftEach(Left, 8),  Both,   X38 | 0x47 | W1,           SHIFT,   "_mm{w}_sllv_epi64"),
    Row::new("vpsrlvd",      ShiftEach(Right, 4), Both,   X38 | 0x45,                SHIFT,   "_mm{w}_srlv_epi32"),
    Row::new("vpsrlvq",      ShiftEach(Right, 8), Both,   X38 | 0x45 | W1,           SHIFT,   "_mm{w}_srlv_epi64"),
    Row::new("vpsllw.xmm",   ShiftAll(Left, 2),   Both,   X0F | 0xf1,                SHUFFLE, "_mm{w}_sll_epi16"),
    Row::new("vpslld.xmm",   ShiftAll(Left, 4),   Both,   X0F | 0xf2,                SHUFFLE, "_mm{w}_sll_epi32"),
    Row::new("vpsllq.xmm",   ShiftAll(Left, 8),   Both,   X0F | 0xf3,                SHUFFLE, "_mm{w}_sll_epi64"),
    Row::new("vpsrlw.xmm",   ShiftAll(Right, 2),  Both,   X0F | 0xd1,                SHUFFLE, "_mm{w}_srl_epi16"),
    Row::new("vpsrld.xmm",   ShiftAll(Right, 4),  Both,   X0F | 0xd2,                SHUFFLE, "_mm{w}_srl_epi32"),
    Row::new("vpsrlq.xmm",   ShiftAll(Right, 8),  Both,   X0F | 0xd3,                SHUFFLE, "_mm{w}_srl_epi64"),
    // To and from general registers.
    Row::new("vmovd.in",     FromScalar(4),       Narrow, X0F | 0x6e,                SHUFFLE, "_mm_cvtsi32_si128"),
    Row::new("vmovq.in",     FromScalar(8),       Narrow, X0F | 0x6e | W1,           SHUFFLE, "_mm_cvtsi64_si128"),
    Row::new("vmovd.out",    ToScalar(4),         Narrow, X0F | 0x7e,                SHIFT,   "_mm_cvtsi128_si32"),
    Row::new("vmovq.out",    ToScalar(8),         Narrow, X0F | 0x7e | W1,           SHIFT,   "_mm_cvtsi128_si64"),
    Row::new("vpinsrb",      InsertScalar(1),     Narrow, X3A | 0x20,            2 * SHUFFLE, "_mm_insert_epi8"),
    Row::new("vpinsrw",      InsertScalar(2),     Narrow, X0F | 0xc4,            2 * SHUFFLE, "_mm_insert_epi16"),
    Row::new("vpinsrd",      InsertScalar(4),     Narrow, X3A | 0x22,            2 * SHUFFLE, "_mm_insert_epi32"),
    Row::new("vpinsrq",      InsertScalar(8),     Narrow, X3A | 0x22 | W1,       2 * SHUFFLE, "_mm_insert_epi64"),
    Row::new("vpextrb",      ExtractScalar(1),    Narrow, X3A | 0x14,                SHUFFLE, "_mm_extract_epi8"),
    Row::new("vpextrw",      ExtractScalar(2),    Narrow, X3A | 0x15,                SHUFFLE, "_mm_extract_epi16"),
    Row::new("vpextrd",      ExtractScalar(4),    Narrow, X3A | 0x16,                SHUFFLE, "_mm_extract_epi32"),
    Row::new("vpextrq",      ExtractScalar(8),    Narrow, X3A | 0x16 | W1,           SHUFFLE, "_mm_extract_epi64"),
];
