//! The cross-lane operations of generated kernels.

use laneproof_ir::BinaryOp::{Add, And, LShr, Shl, Sub, Xor};
use laneproof_ir::{
    Callee, CastOp, Element, FunctionAttributes, FunctionFlags, Lane, MemoryEffects, Op, Predicate,
    Type, UnaryOp, Value,
};

use super::Writer;
use super::emit::{I1, I32, Operand};
use crate::lowering::cuda_control;
use crate::{Mode, Platform};

impl Writer<'_> {
    pub(super) fn lane_id(&mut self) -> Value {
        match self.platform {
            Platform::Cuda => {
                let name = self.pick(&["nvvm.read.ptx.sreg.laneid", "nvvm.read.ptx.sreg.tid.x"]);
                self.code.intrinsic(name, I32, &[])
            }
            Platform::Hip => {
                let low = self.code.intrinsic("amdgcn.mbcnt.lo", I32, &[u32::MAX.into(), 0.into()]);
                self.code.intrinsic("amdgcn.mbcnt.hi", I32, &[u32::MAX.into(), low.into()])
            }
        }
    }

    /// A shuffle, a vote or a read of one lane.
    pub(super) fn cross_lanes(&mut self) {
        let (value, is_firm) = self.any();
        let (result, is_firm) = match (self.rng.u8(..8), self.platform) {
            (0, _) => (self.vote(), true),
            (1, Platform::Hip) => {
                (self.code.intrinsic("amdgcn.readfirstlane", I32, &[value.into()]), is_firm)
            }
            (2, Platform::Hip) => {
                let (lane, is_whole) = (self.rng.u32(..32), self.scope.group == self.lanes());
                let read =
                    self.code.intrinsic("amdgcn.readlane", I32, &[value.into(), lane.into()]);
                (read, is_firm && is_whole)
            }
            _ => {
                let mode = self.pick(&Mode::ALL);
                let widest =
                    if self.rng.u8(..3) == 0 { self.lanes() } else { self.scope.group.max(2) };
                let width = widest >> self.rng.u32(..widest.ilog2()).min(self.rng.u32(..3));
                let operand = match self.rng.u8(..4) {
                    0 => self.masked(width - 1).into(),
                    _ => self.rng.u32(..width).into(),
                };
                (self.shuffle(mode, width, value, operand), is_firm && width <= self.scope.group)
            }
        };
        self.define(result, is_firm);
    }

    /// A value that is set only in the lanes that a shuffle then reads.
    pub(super) fn set_in_one_lane(&mut self) {
        let width = self.scope.group;
        // `-mcpu` may narrow the wavefront to 32 lanes.
        let owner = self.rng.u32(..width.min(32));
        let position = self.code.binary(And, self.lane, width - 1);
        let owns = self.code.compare(Predicate::Eq, position, owner);
        let [entry, set, join] = self.code.branch(owns);
        self.code.enter(set);
        let (left, right, unset) =
            (self.firm(), self.operand(), self.pick(&[Lane::Undef, Lane::Poison]));
        let made = self.code.binary(Add, left, right);
        let set = self.code.jump(join);
        self.code.enter(join);
        let unset = self.code.constant(I32, unset);
        let mut value = self.code.phi(&[(set, made), (entry, unset)]);
        if self.rng.bool() {
            value = self.code.add(Op::Freeze, I32, &[value.into()]);
        }
        let shuffled = self.shuffle(Mode::Idx, width, value, owner.into());
        self.define(shuffled, true);
    }

    fn vote(&mut self) -> Value {
        let (condition, ..) = self.condition();
        let votes = match self.platform {
            Platform::Cuda => {
                let members = self.exact_members();
                self.code.intrinsic("nvvm.vote.ballot.sync", I32, &[members, condition.into()])
            }
            Platform::Hip => {
                let (wide, shift) = (Type::int(64), self.pick(&[0, 16, 32]));
                let votes = self.code.intrinsic("amdgcn.ballot.i64", wide, &[condition.into()]);
                let shift = self.code.constant(wide, Lane::Bits(shift));
                let shifted = self.code.binary(LShr, votes, shift);
                self.code.add(Op::Cast(CastOp::Trunc), I32, &[shifted.into()])
            }
        };
        match self.rng.bool() {
            true => self.code.add(Op::Unary(UnaryOp::CountOnes), I32, &[votes.into()]),
            false => votes,
        }
    }

    /// A member mask of just the active lanes.
    fn exact_members(&mut self) -> Operand {
        if let Some(members) = self.scope.members.filter(|_| self.rng.u8(..4) > 0) {
            return members.into();
        }
        // Older releases do not know this intrinsic, and go by its declaration.
        let mut declared = FunctionAttributes::default();
        (declared.flags, declared.memory) =
            (FunctionFlags::CONVERGENT, MemoryEffects::INACCESSIBLE);
        self.symbols.callees.insert("llvm.nvvm.activemask".into(), Callee::Declared(declared));
        self.code.intrinsic("nvvm.activemask", I32, &[]).into()
    }

    /// A shuffle as the platform's headers write it.
    fn shuffle(&mut self, mode: Mode, width: u32, value: Value, operand: Operand) -> Value {
        if self.platform == Platform::Hip {
            let source = self.hip_source(mode, width, operand);
            let address = self.code.binary(Shl, source, 2);
            return self.code.intrinsic("amdgcn.ds.bpermute", I32, &[address.into(), value.into()]);
        }
        let members = if self.rng.u8(..4) == 0 { u32::MAX.into() } else { self.exact_members() };
        let call = |writer: &mut Self, suffix: &str, value: Value| {
            let name = format!("nvvm.shfl.sync.{}.{suffix}", mode.ptx_name());
            let operands = [members, value.into(), operand, cuda_control(mode, width).into()];
            writer.code.intrinsic(&name, writer.code.function[value].ty, &operands)
        };
        match self.rng.u8(..6) {
            0 => {
                let float =
                    self.code.add(Op::Bitcast, Type::scalar(Element::Float), &[value.into()]);
                let got = call(self, "f32", float);
                self.code.add(Op::Bitcast, I32, &[got.into()])
            }
            1 => {
                let (got, other) = (call(self, "i32p", value), self.operand());
                let in_range = self.code.add(Op::Member, I1, &[got.into()]);
                self.code.select(in_range, got, other)
            }
            _ => call(self, "i32", value),
        }
    }

    fn hip_source(&mut self, mode: Mode, width: u32, operand: Operand) -> Value {
        let base = self.code.binary(And, self.lane, width.wrapping_neg());
        let (op, leaves) = match mode {
            Mode::Idx => return self.code.binary(Add, base, operand),
            Mode::Up => (Sub, Predicate::Slt),
            Mode::Down => (Add, Predicate::Sge),
            Mode::Xor => (Xor, Predicate::Sge),
        };
        let source = self.code.binary(op, self.lane, operand);
        let bound = if mode == Mode::Up { base } else { self.code.binary(Add, base, width) };
        let stays = self.code.compare(leaves, source, bound);
        self.code.select(stays, self.lane, source)
    }
}
