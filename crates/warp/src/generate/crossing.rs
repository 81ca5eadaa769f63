//! The cross-lane operations of generated kernels.

use super::Writer;
use crate::lowering::cuda_control;
use crate::{Mode, Platform};

pub(super) const AMDGCN_DECLARATIONS: &str = r#"target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32)
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)
declare i32 @llvm.amdgcn.readlane(i32, i32)
declare i32 @llvm.amdgcn.readfirstlane(i32)
declare i64 @llvm.amdgcn.ballot.i64(i1)
"#;

pub(super) fn nvvm_declarations() -> String {
    let mut text = String::from(
        r#"target triple = "nvptx64-nvidia-cuda"
declare i32 @llvm.nvvm.read.ptx.sreg.laneid()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
declare i32 @llvm.nvvm.activemask() convergent inaccessiblememonly
"#,
    );
    for mode in Mode::ALL.map(Mode::ptx_name) {
        for (result, suffix, ty) in
            [("i32", "i32", "i32"), ("float", "f32", "float"), ("{ i32, i1 }", "i32p", "i32")]
        {
            text += &format!(
                "declare {result} @llvm.nvvm.shfl.sync.{mode}.{suffix}(i32, {ty}, i32, i32)\n"
            );
        }
    }
    text
}

impl Writer<'_> {
    /// Defines `%lane`.
    pub(super) fn lane_id(&mut self) {
        let call = match self.platform {
            Platform::Cuda if self.rng.bool() => {
                "call i32 @llvm.nvvm.read.ptx.sreg.laneid()".into()
            }
            Platform::Cuda => "call i32 @llvm.nvvm.read.ptx.sreg.tid.x()".into(),
            Platform::Hip => {
                let low = self.value("call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)".into());
                format!("call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 {low})")
            }
        };
        self.line(format!("%lane = {call}"));
    }

    /// A shuffle, a vote or a read of one lane.
    pub(super) fn cross_lanes(&mut self) {
        let (value, is_firm) = self.any();
        match (self.rng.u8(..8), self.platform) {
            (0, _) => self.vote(),
            (1, Platform::Hip) => {
                self.define(format!("call i32 @llvm.amdgcn.readfirstlane(i32 {value})"), is_firm);
            }
            (2, Platform::Hip) => {
                let (lane, is_whole) = (self.rng.u32(..32), self.scope.group == self.lanes());
                let call = format!("call i32 @llvm.amdgcn.readlane(i32 {value}, i32 {lane})");
                self.define(call, is_firm && is_whole);
            }
            _ => {
                let mode = Mode::ALL[self.rng.usize(..4)];
                let widest =
                    if self.rng.u8(..3) == 0 { self.lanes() } else { self.scope.group.max(2) };
                let width = widest >> self.rng.u32(..widest.ilog2()).min(self.rng.u32(..3));
                let operand = match self.rng.u8(..4) {
                    0 => self.masked(width - 1),
                    _ => self.rng.u32(..width).to_string(),
                };
                let shuffle = self.shuffle(mode, width, &value, &operand);
                self.define(shuffle, is_firm && width <= self.scope.group);
            }
        }
    }

    /// A value that is set only in the lanes that a shuffle then reads.
    pub(super) fn set_in_one_lane(&mut self) {
        let width = self.scope.group;
        // `-mcpu` may narrow the wavefront to 32 lanes.
        let (owner, entry) = (self.rng.u32(..width.min(32)), self.block.clone());
        let position = self.value(format!("and i32 %lane, {}", width - 1));
        let owns = self.value(format!("icmp eq i32 {position}, {owner}"));
        let (set, join) = (self.label(), self.label());
        self.line(format!("br i1 {owns}, label %{set}, label %{join}"));
        self.enter(set.clone());
        let (left, right) = (self.firm(), self.operand());
        let made = self.value(format!("add i32 {left}, {right}"));
        self.line(format!("br label %{join}"));
        self.enter(join);
        let unset = self.pick(&["undef", "poison"]);
        let mut value = self.value(format!("phi i32 [ {made}, %{set} ], [ {unset}, %{entry} ]"));
        if self.rng.bool() {
            value = self.value(format!("freeze i32 {value}"));
        }
        let shuffle = self.shuffle(Mode::Idx, width, &value, &owner.to_string());
        self.define(shuffle, true);
    }

    fn vote(&mut self) {
        let (condition, ..) = self.condition();
        let votes = match self.platform {
            Platform::Cuda => {
                let members = self.exact_members();
                format!("call i32 @llvm.nvvm.vote.ballot.sync(i32 {members}, i1 {condition})")
            }
            Platform::Hip => {
                let votes = self.value(format!("call i64 @llvm.amdgcn.ballot.i64(i1 {condition})"));
                let shift = self.pick(&["0", "16", "32"]);
                format!("trunc i64 {} to i32", self.value(format!("lshr i64 {votes}, {shift}")))
            }
        };
        if self.rng.bool() {
            let votes = self.value(votes);
            self.define(format!("call i32 @llvm.ctpop.i32(i32 {votes})"), true);
        } else {
            self.define(votes, true);
        }
    }

    /// A member mask of just the active lanes.
    fn exact_members(&mut self) -> String {
        match self.scope.members {
            Some(members) if self.rng.u8(..4) > 0 => members.cast_signed().to_string(),
            _ => self.value("call i32 @llvm.nvvm.activemask()".into()),
        }
    }

    /// Writes a shuffle as the platform's headers do, but for its last instruction, which it returns.
    fn shuffle(&mut self, mode: Mode, width: u32, value: &str, operand: &str) -> String {
        if self.platform == Platform::Hip {
            let source = self.hip_source(mode, width, operand);
            let address = self.value(format!("shl i32 {source}, 2"));
            return format!("call i32 @llvm.amdgcn.ds.bpermute(i32 {address}, i32 {value})");
        }
        let members = if self.rng.u8(..4) == 0 { "-1".into() } else { self.exact_members() };
        let (name, control) = (mode.ptx_name(), cuda_control(mode, width));
        let call = |result: &str, suffix: &str, value: String| {
            format!(
                "call {result} @llvm.nvvm.shfl.sync.{name}.{suffix}(i32 {members}, {value}, i32 {operand}, i32 {control})"
            )
        };
        match self.rng.u8(..6) {
            0 => {
                let float = self.value(format!("bitcast i32 {value} to float"));
                format!(
                    "bitcast float {} to i32",
                    self.value(call("float", "f32", format!("float {float}")))
                )
            }
            1 => {
                let pair = self.value(call("{ i32, i1 }", "i32p", format!("i32 {value}")));
                let [got, in_range] =
                    [0, 1].map(|it| self.value(format!("extractvalue {{ i32, i1 }} {pair}, {it}")));
                format!("select i1 {in_range}, i32 {got}, i32 {}", self.operand())
            }
            _ => call("i32", "i32", format!("i32 {value}")),
        }
    }

    fn hip_source(&mut self, mode: Mode, width: u32, operand: &str) -> String {
        let base = self.value(format!("and i32 %lane, -{width}"));
        let (op, leaves) = match mode {
            Mode::Idx => return self.value(format!("add i32 {base}, {operand}")),
            Mode::Up => ("sub", "slt"),
            Mode::Down => ("add", "sge"),
            Mode::Xor => ("xor", "sge"),
        };
        let source = self.value(format!("{op} i32 %lane, {operand}"));
        let bound =
            if mode == Mode::Up { base } else { self.value(format!("add i32 {base}, {width}")) };
        let stays = self.value(format!("icmp {leaves} i32 {source}, {bound}"));
        self.value(format!("select i1 {stays}, i32 %lane, i32 {source}"))
    }
}
