//! The NEON instructions. An opcode has its register, Q, lane size and immediate fields clear.
//! Among rows of equal pressure, selection prefers the earlier.

use laneproof_ir::Direction::{Left, Right};

use crate::effect::Effect::{self, *};
use crate::effect::Side::{self, High, Low};
use crate::row::Row;
use crate::row::Widths::{Both, Distinct, Narrow, Wide};

// Pressures, after Neoverse N1's pipes: two permute, and only one of them shifts.
const FREE: u8 = 0;
const PLAIN: u8 = 2;
/// It overwrites an operand, which often takes a move.
const TIED: u8 = 3;
const SHIFT: u8 = 4;

const fn reverse(size: u8, group: u8) -> Effect {
    Reverse { size, group }
}

const fn extend(from: u8, side: Side) -> Effect {
    Extend { from, to: 2 * from, side }
}

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    // Fixed byte movement.
    Row::new("mov",      Copy,                  Both,     0x0ea0_1c00, FREE,  "{0}"),
    Row::new("dup.d",    Broadcast(8),          Wide,     0x0e00_0400, PLAIN, "vdup{q}_laneq_{u}"),
    Row::new("dup.s",    Broadcast(4),          Both,     0x0e00_0400, PLAIN, "vdup{q}_laneq_{u}"),
    Row::new("dup.h",    Broadcast(2),          Both,     0x0e00_0400, PLAIN, "vdup{q}_laneq_{u}"),
    Row::new("dup.b",    Broadcast(1),          Both,     0x0e00_0400, PLAIN, "vdup{q}_laneq_{u}"),
    Row::new("rev64.s",  reverse(4, 8),         Both,     0x0e20_0800, PLAIN, "vrev64{q}_{u}"),
    Row::new("rev64.h",  reverse(2, 8),         Both,     0x0e20_0800, PLAIN, "vrev64{q}_{u}"),
    Row::new("rev64.b",  reverse(1, 8),         Both,     0x0e20_0800, PLAIN, "vrev64{q}_{u}"),
    Row::new("rev32.h",  reverse(2, 4),         Both,     0x2e20_0800, PLAIN, "vrev32{q}_{u}"),
    Row::new("rev32.b",  reverse(1, 4),         Both,     0x2e20_0800, PLAIN, "vrev32{q}_{u}"),
    Row::new("rev16.b",  reverse(1, 2),         Both,     0x0e20_1800, PLAIN, "vrev16{q}_{u}"),
    Row::new("zip1.d",   Zip(8, Low),           Wide,     0x0e00_3800, PLAIN, "vzip1{q}_{u}"),
    Row::new("zip2.d",   Zip(8, High),          Wide,     0x0e00_7800, PLAIN, "vzip2{q}_{u}"),
    Row::new("zip1.s",   Zip(4, Low),           Both,     0x0e00_3800, PLAIN, "vzip1{q}_{u}"),
    Row::new("zip2.s",   Zip(4, High),          Distinct, 0x0e00_7800, PLAIN, "vzip2{q}_{u}"),
    Row::new("zip1.h",   Zip(2, Low),           Both,     0x0e00_3800, PLAIN, "vzip1{q}_{u}"),
    Row::new("zip2.h",   Zip(2, High),          Distinct, 0x0e00_7800, PLAIN, "vzip2{q}_{u}"),
    Row::new("zip1.b",   Zip(1, Low),           Both,     0x0e00_3800, PLAIN, "vzip1{q}_{u}"),
    Row::new("zip2.b",   Zip(1, High),          Distinct, 0x0e00_7800, PLAIN, "vzip2{q}_{u}"),
    Row::new("uzp1.s",   Unzip(4, Low),         Wide,     0x0e00_1800, PLAIN, "vuzp1{q}_{u}"),
    Row::new("uzp2.s",   Unzip(4, High),        Wide,     0x0e00_5800, PLAIN, "vuzp2{q}_{u}"),
    Row::new("uzp1.h",   Unzip(2, Low),         Distinct, 0x0e00_1800, PLAIN, "vuzp1{q}_{u}"),
    Row::new("uzp2.h",   Unzip(2, High),        Distinct, 0x0e00_5800, PLAIN, "vuzp2{q}_{u}"),
    Row::new("uzp1.b",   Unzip(1, Low),         Distinct, 0x0e00_1800, PLAIN, "vuzp1{q}_{u}"),
    Row::new("uzp2.b",   Unzip(1, High),        Distinct, 0x0e00_5800, PLAIN, "vuzp2{q}_{u}"),
    Row::new("trn1.s",   Transpose(4, Low),     Both,     0x0e00_2800, PLAIN, "vtrn1{q}_{u}"),
    Row::new("trn2.s",   Transpose(4, High),    Both,     0x0e00_6800, PLAIN, "vtrn2{q}_{u}"),
    Row::new("trn1.h",   Transpose(2, Low),     Both,     0x0e00_2800, PLAIN, "vtrn1{q}_{u}"),
    Row::new("trn2.h",   Transpose(2, High),    Both,     0x0e00_6800, PLAIN, "vtrn2{q}_{u}"),
    Row::new("trn1.b",   Transpose(1, Low),     Both,     0x0e00_2800, PLAIN, "vtrn1{q}_{u}"),
    Row::new("trn2.b",   Transpose(1, High),    Both,     0x0e00_6800, PLAIN, "vtrn2{q}_{u}"),
    Row::new("ext",      Slide,                 Distinct, 0x2e00_0000, PLAIN, "vext{q}_{u}"),
    Row::new("ins.d",    Insert(8),             Wide,     0x2e00_0400, TIED,  "vcopyq_laneq_{u}({0}, {to}, {1}, {from})"),
    Row::new("ins.s",    Insert(4),             Wide,     0x2e00_0400, TIED,  "vcopyq_laneq_{u}({0}, {to}, {1}, {from})"),
    Row::new("ins.h",    Insert(2),             Wide,     0x2e00_0400, TIED,  "vcopyq_laneq_{u}({0}, {to}, {1}, {from})"),
    Row::new("ins.b",    Insert(1),             Wide,     0x2e00_0400, TIED,  "vcopyq_laneq_{u}({0}, {to}, {1}, {from})"),
    Row::new("bic.s",    ClearByte(4),          Both,     0x2f00_1400, TIED,  "vbic{q}_{u}({0}, vdup{q}_n_{u}({byte}))"),
    Row::new("bic.h",    ClearByte(2),          Both,     0x2f00_9400, TIED,  "vbic{q}_{u}({0}, vdup{q}_n_{u}({byte}))"),
    Row::new("shl.d",    Shift(Left, 8),        Wide,     0x0f00_5400, SHIFT, "vshl{q}_n_{u}"),
    Row::new("shl.s",    Shift(Left, 4),        Both,     0x0f00_5400, SHIFT, "vshl{q}_n_{u}"),
    Row::new("shl.h",    Shift(Left, 2),        Both,     0x0f00_5400, SHIFT, "vshl{q}_n_{u}"),
    Row::new("shl.b",    Shift(Left, 1),        Both,     0x0f00_5400, SHIFT, "vshl{q}_n_{u}"),
    Row::new("ushr.d",   Shift(Right, 8),       Wide,     0x2f00_0400, SHIFT, "vshr{q}_n_{u}"),
    Row::new("ushr.s",   Shift(Right, 4),       Both,     0x2f00_0400, SHIFT, "vshr{q}_n_{u}"),
    Row::new("ushr.h",   Shift(Right, 2),       Both,     0x2f00_0400, SHIFT, "vshr{q}_n_{u}"),
    Row::new("ushll.s",  extend(4, Low),        Wide,     0x2f00_a400, SHIFT, "vmovl_{u}"),
    Row::new("ushll.h",  extend(2, Low),        Wide,     0x2f00_a400, SHIFT, "vmovl_{u}"),
    Row::new("ushll.b",  extend(1, Low),        Wide,     0x2f00_a400, SHIFT, "vmovl_{u}"),
    Row::new("ushll2.s", extend(4, High),       Wide,     0x2f00_a400, SHIFT, "vmovl_high_{u}"),
    Row::new("ushll2.h", extend(2, High),       Wide,     0x2f00_a400, SHIFT, "vmovl_high_{u}"),
    Row::new("ushll2.b", extend(1, High),       Wide,     0x2f00_a400, SHIFT, "vmovl_high_{u}"),
    Row::new("shll.s",   Raise(4, Low),         Wide,     0x2e21_3800, SHIFT, "vshll_n_{u}({0}, 32)"),
    Row::new("shll.h",   Raise(2, Low),         Wide,     0x2e21_3800, SHIFT, "vshll_n_{u}({0}, 16)"),
    Row::new("shll.b",   Raise(1, Low),         Wide,     0x2e21_3800, SHIFT, "vshll_n_{u}({0}, 8)"),
    Row::new("shll2.s",  Raise(4, High),        Wide,     0x2e21_3800, SHIFT, "vshll_high_n_{u}({0}, 32)"),
    Row::new("shll2.h",  Raise(2, High),        Wide,     0x2e21_3800, SHIFT, "vshll_high_n_{u}({0}, 16)"),
    Row::new("shll2.b",  Raise(1, High),        Wide,     0x2e21_3800, SHIFT, "vshll_high_n_{u}({0}, 8)"),
    Row::new("sli.d",    ShiftInsert(Left, 8),  Wide,     0x2f00_5400, SHIFT, "vsli{q}_n_{u}"),
    Row::new("sli.s",    ShiftInsert(Left, 4),  Both,     0x2f00_5400, SHIFT, "vsli{q}_n_{u}"),
    Row::new("sri.d",    ShiftInsert(Right, 8), Wide,     0x2f00_4400, SHIFT, "vsri{q}_n_{u}"),
    Row::new("sri.s",    ShiftInsert(Right, 4), Both,     0x2f00_4400, SHIFT, "vsri{q}_n_{u}"),
    Row::new("sri.h",    ShiftInsert(Right, 2), Both,     0x2f00_4400, SHIFT, "vsri{q}_n_{u}"),
    Row::new("sri.b",    ShiftInsert(Right, 1), Both,     0x2f00_4400, SHIFT, "vsri{q}_n_{u}"),
    // Movement that a register controls.
    Row::new("tbl.1",    Table(1),              Both,     0x0e00_0000, PLAIN,     "vqtbl1{q}_u8({1}, {0})"),
    Row::new("tbl.2",    Table(2),              Both,     0x0e00_2000, 2 * PLAIN, "vqtbl2{q}_u8({table}, {0})"),
    Row::new("tbl.3",    Table(3),              Both,     0x0e00_4000, 4 * PLAIN, "vqtbl3{q}_u8({table}, {0})"),
    Row::new("tbl.4",    Table(4),              Both,     0x0e00_6000, 6 * PLAIN, "vqtbl4{q}_u8({table}, {0})"),
    Row::new("tbx.2",    TableOr(2),            Both,     0x0e00_3000, 4 * PLAIN, "vqtbx2{q}_u8({0}, {table}, {1})"),
    Row::new("tbx.3",    TableOr(3),            Both,     0x0e00_5000, 6 * PLAIN, "vqtbx3{q}_u8({0}, {table}, {1})"),
    Row::new("tbx.4",    TableOr(4),            Both,     0x0e00_7000, 8 * PLAIN, "vqtbx4{q}_u8({0}, {table}, {1})"),
    Row::new("bsl",      Select,                Both,     0x2e60_1c00, PLAIN, "vbsl{q}_u8"),
    Row::new("bif",      KeepWhereSet,          Both,     0x2ee0_1c00, PLAIN, "vbsl{q}_u8({2}, {0}, {1})"),
    // Logic and arithmetic.
    Row::new("movi.zero", Zero,                 Wide,     0x2f00_e400, PLAIN, "vdupq_n_u8(0)"),
    Row::new("movi",     Fill,                  Both,     0x0f00_e400, PLAIN, "vdup{q}_n_u8"),
    Row::new("and",      And,                   Both,     0x0e20_1c00, PLAIN, "vand{q}_u8"),
    Row::new("bic",      AndNot,                Both,     0x0e60_1c00, PLAIN, "vbic{q}_u8"),
    Row::new("orr",      Or,                    Both,     0x0ea0_1c00, PLAIN, "vorr{q}_u8"),
    Row::new("add",      Add,                   Both,     0x0e20_8400, PLAIN, "vadd{q}_u8"),
    Row::new("neg",      Negate,                Both,     0x2e20_b800, PLAIN, "vneg{q}_s8"),
    Row::new("cmeq",     Equal,                 Both,     0x2e20_8c00, PLAIN, "vceq{q}_u8"),
    Row::new("ushl.d",   ShiftSigned(8),        Wide,     0x2e20_4400, SHIFT, "vshl{q}_{u}"),
    Row::new("ushl.s",   ShiftSigned(4),        Both,     0x2e20_4400, SHIFT, "vshl{q}_{u}"),
    Row::new("ushl.h",   ShiftSigned(2),        Both,     0x2e20_4400, SHIFT, "vshl{q}_{u}"),
    Row::new("ushl.b",   ShiftSigned(1),        Both,     0x2e20_4400, SHIFT, "vshl{q}_{u}"),
    // To and from general registers.
    Row::new("fmov.s.in",  FromScalar(4),       Narrow,   0x1e27_0000, PLAIN, "vset_lane_u32({0}, vdup_n_u32(0), 0)"),
    Row::new("fmov.d.in",  FromScalar(8),       Narrow,   0x9e67_0000, PLAIN, "vdup_n_u64"),
    Row::new("fmov.s.out", ToScalar(4),         Narrow,   0x1e26_0000, PLAIN, "vget_lane_u32({0}, 0)"),
    Row::new("fmov.d.out", ToScalar(8),         Narrow,   0x9e66_0000, PLAIN, "vget_lane_u64({0}, 0)"),
    Row::new("dup.d.in", BroadcastScalar(8),    Wide,     0x0e00_0c00, PLAIN, "vdup{q}_n_{u}"),
    Row::new("dup.s.in", BroadcastScalar(4),    Both,     0x0e00_0c00, PLAIN, "vdup{q}_n_{u}"),
    Row::new("dup.h.in", BroadcastScalar(2),    Both,     0x0e00_0c00, PLAIN, "vdup{q}_n_{u}"),
    Row::new("dup.b.in", BroadcastScalar(1),    Both,     0x0e00_0c00, PLAIN, "vdup{q}_n_{u}"),
    Row::new("ins.d.in", InsertScalar(8),       Wide,     0x0e00_1c00, TIED,  "vsetq_lane_{u}({1}, {0}, {to})"),
    Row::new("ins.s.in", InsertScalar(4),       Wide,     0x0e00_1c00, TIED,  "vsetq_lane_{u}({1}, {0}, {to})"),
    Row::new("ins.h.in", InsertScalar(2),       Wide,     0x0e00_1c00, TIED,  "vsetq_lane_{u}({1}, {0}, {to})"),
    Row::new("ins.b.in", InsertScalar(1),       Wide,     0x0e00_1c00, TIED,  "vsetq_lane_{u}({1}, {0}, {to})"),
    Row::new("umov.d",   ExtractScalar(8),      Wide,     0x0e00_3c00, PLAIN, "vgetq_lane_{u}"),
    Row::new("umov.s",   ExtractScalar(4),      Wide,     0x0e00_3c00, PLAIN, "vgetq_lane_{u}"),
    Row::new("umov.h",   ExtractScalar(2),      Wide,     0x0e00_3c00, PLAIN, "vgetq_lane_{u}"),
    Row::new("umov.b",   ExtractScalar(1),      Wide,     0x0e00_3c00, PLAIN, "vgetq_lane_{u}"),
];
