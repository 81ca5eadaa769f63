//! Kernels without undefined behaviour, to put through an optimiser.
//!
//! Values are of two kinds. A firm one is the same in every behaviour, and only those steer branches,
//! addresses and shuffles. A loose one may be undef, as when a lane reads an inactive one; it goes
//! only into arithmetic that cannot trap, the data of shuffles, and the outputs.

mod crossing;

use std::fmt::Write;

use arbitrary::Unstructured;
use fastrand::Rng;

use crate::Platform;

/// How deep branches nest.
const MAX_DEPTH: usize = 3;
/// The words of the output buffer that each lane owns.
const SLOTS: u32 = 4;

/// A source of choices from up to eight bytes. Running out of bytes is no error.
pub(crate) fn seeded(bytes: &mut Unstructured<'_>) -> Rng {
    Rng::with_seed(bytes.arbitrary().unwrap_or(0))
}

/// The target and the declarations that a module of [`kernel_text`]s begins with.
pub fn kernel_prelude(platform: Platform) -> String {
    let own = match platform {
        Platform::Cuda => crossing::nvvm_declarations(),
        Platform::Hip => crossing::AMDGCN_DECLARATIONS.into(),
    };
    own + "declare void @llvm.assume(i1)\n\
           declare i32 @llvm.umin.i32(i32, i32)\n\
           declare i32 @llvm.smax.i32(i32, i32)\n\
           declare i32 @llvm.ctpop.i32(i32)\n\
           declare i32 @llvm.fshl.i32(i32, i32, i32)\n"
}

/// The definition of a kernel `@name` with divergent branches, phis and shuffles, after those of its
/// internal helpers `@name.0`, `@name.1` and so on. Any bytes give one, free of undefined behaviour.
/// `name` must need no quotes in LLVM's text.
pub fn kernel_text(bytes: &mut Unstructured<'_>, platform: Platform, name: &str) -> String {
    let mut writer = Writer {
        rng: seeded(bytes),
        platform,
        name,
        text: String::new(),
        next: 0,
        block: String::new(),
        scope: Scope::default(),
        helpers: 0,
        has_buffers: false,
    };
    for _ in 0..writer.rng.usize(..3) {
        writer.helper();
    }
    writer.kernel();
    writer.text
}

/// What is known at a point of a function.
#[derive(Clone, Default)]
struct Scope {
    firm: Vec<String>,
    loose: Vec<String>,
    /// Each aligned group of this many lanes is active or inactive as a whole.
    group: u32,
    /// The lanes that are active, where that is known beforehand.
    members: Option<u32>,
}

struct Writer<'a> {
    rng: Rng,
    platform: Platform,
    name: &'a str,
    text: String,
    next: usize,
    block: String,
    scope: Scope,
    helpers: usize,
    has_buffers: bool,
}

impl Writer<'_> {
    fn lanes(&self) -> u32 {
        if self.platform == Platform::Cuda { 32 } else { 64 }
    }

    /// A function that any lanes may call. Its first argument and its result are loose.
    fn helper(&mut self) {
        let inlining = self.pick(&["", "", " noinline", " alwaysinline"]);
        let header = format!(
            "internal i32 @{}.{}(i32 %x, i32 noundef %a) convergent{inlining}",
            self.name, self.helpers
        );
        let scope =
            Scope { firm: vec!["%a".into()], loose: vec!["%x".into()], group: 1, members: None };
        self.begin(&header, scope);
        self.statements(2, MAX_DEPTH - 1);
        self.cross_lanes();
        let result = self.digest();
        self.line(format!("ret i32 {result}"));
        self.text.push_str("}\n");
        self.helpers += 1;
    }

    fn kernel(&mut self) {
        let is_entry_point = self.rng.bool();
        let front = match self.platform {
            _ if !is_entry_point => "i32",
            Platform::Cuda => "ptx_kernel void",
            Platform::Hip => "amdgpu_kernel void",
        };
        let (alias, noundef) = (self.pick(&["", " noalias"]), self.pick(&["", " noundef"]));
        let header = format!(
            "{front} @{}(ptr{alias} %out, ptr %in, i32{noundef} %a, i32 %b) convergent",
            self.name
        );
        let firm = vec!["%a".into(), "%b".into()];
        self.begin(
            &header,
            Scope { firm, loose: Vec::new(), group: self.lanes(), members: Some(!0) },
        );
        self.has_buffers = true;
        self.statements(4, 0);
        if self.rng.u8(..6) == 0 {
            let (condition, group, _) = self.condition();
            let (stay, leave) = (self.label(), self.label());
            self.line(format!("br i1 {condition}, label %{stay}, label %{leave}"));
            self.enter(leave);
            self.finish(is_entry_point);
            self.enter(stay);
            (self.scope.group, self.scope.members) = (self.scope.group.min(group), None);
        }
        self.cross_lanes();
        self.statements(3, 0);
        self.finish(is_entry_point);
        self.text.push_str("}\n");
    }

    fn begin(&mut self, header: &str, scope: Scope) {
        let _ = writeln!(self.text, "\ndefine {header} {{");
        (self.scope, self.next) = (scope, 0);
        self.enter("entry".into());
        self.lane_id();
        self.scope.firm.push("%lane".into());
    }

    /// Gives out the latest firm values, apart from the loose ones that would hide them.
    fn finish(&mut self, is_entry_point: bool) {
        let mut sum = self.firm();
        for value in self.scope.firm.clone().iter().rev().take(4) {
            let op = self.pick(&["add", "xor"]);
            sum = self.value(format!("{op} i32 {sum}, {value}"));
        }
        if let Some(loose) = self.scope.loose.last().cloned() {
            self.store(&loose, 1);
        }
        if is_entry_point {
            self.store(&sum, 0);
            self.line("ret void".into());
        } else {
            self.line(format!("ret i32 {sum}"));
        }
    }

    /// The latest value of either kind.
    fn digest(&mut self) -> String {
        let number =
            |value: &&String| value.strip_prefix("%v").and_then(|it| it.parse::<usize>().ok());
        let latest = self.scope.firm.last().into_iter().chain(self.scope.loose.last());
        latest.max_by_key(number).cloned().unwrap_or_default()
    }

    fn statements(&mut self, most: usize, depth: usize) {
        for _ in 0..self.rng.usize(1..=most) {
            match self.rng.u8(..16) {
                0..4 => self.cross_lanes(),
                4..7 if depth < MAX_DEPTH => self.branch(depth),
                7 if depth < MAX_DEPTH => self.switch(depth),
                8 if self.helpers > 0 => {
                    let (helper, (x, _), a) =
                        (self.rng.usize(..self.helpers), self.any(), self.firm());
                    let call =
                        format!("call i32 @{}.{helper}(i32 {x}, i32 noundef {a})", self.name);
                    self.define(call, false);
                }
                9 if self.has_buffers => {
                    let ((value, _), slot) = (self.any(), self.rng.u32(2..SLOTS));
                    self.store(&value, slot);
                }
                10 if self.has_buffers => {
                    let index = self.masked(63);
                    let address =
                        self.value(format!("getelementptr inbounds i32, ptr %in, i32 {index}"));
                    self.define(format!("load i32, ptr {address}, align 4"), true);
                }
                11 | 12 if self.scope.group > 1 => self.set_in_one_lane(),
                _ => self.arithmetic(),
            }
        }
    }

    fn arithmetic(&mut self) {
        let ((x, is_firm), y) = (self.any(), self.operand());
        let instruction = match self.rng.u8(..12) {
            0 => format!("{} i32 {x}, {}", self.pick(&["shl", "lshr", "ashr"]), self.masked(31)),
            1 => format!("select i1 {}, i32 {x}, i32 {y}", self.condition().0),
            2 => format!("call i32 @llvm.{}.i32(i32 {x}, i32 {y})", self.pick(&["umin", "smax"])),
            3 => format!("call i32 @llvm.fshl.i32(i32 {x}, i32 {y}, i32 {})", self.operand()),
            4 => {
                let divisor = self.value(format!("or i32 {y}, 1"));
                format!("{} i32 {x}, {divisor}", self.pick(&["udiv", "urem"]))
            }
            5 => format!("freeze i32 {x}"),
            6 => {
                let holds = self.value(format!("icmp ult i32 %lane, {}", self.lanes()));
                self.line(format!("call void @llvm.assume(i1 {holds})"));
                format!("add i32 {x}, %lane")
            }
            _ => format!("{} i32 {x}, {y}", self.pick(&["add", "sub", "mul", "and", "or", "xor"])),
        };
        self.define(instruction, is_firm);
    }

    /// An `i1`, the size of the groups that it keeps together, and where it holds if that is known.
    fn condition(&mut self) -> (String, u32, Option<u32>) {
        let group = 1_u32 << self.rng.u32(..5);
        let (test, group, holds) = match self.rng.u8(..4) {
            0 => {
                let bit = self.value(format!("and i32 %lane, {group}"));
                let holds = (0..32).filter(|lane| lane & group == 0).map(|lane| 1 << lane).sum();
                (format!("eq i32 {bit}, 0"), group, Some(holds))
            }
            1 => {
                let bound = group * self.rng.u32(1..32 / group);
                (format!("ult i32 %lane, {bound}"), group, Some((1 << bound) - 1))
            }
            2 => (format!("ne i32 {}, 0", self.masked(group)), 1, None),
            _ => {
                let predicate = self.pick(&["ult", "slt", "sgt", "uge", "eq"]);
                (format!("{predicate} i32 {}, {}", self.firm(), self.operand()), 1, None)
            }
        };
        (self.value(format!("icmp {test}")), group, holds)
    }

    fn branch(&mut self, depth: usize) {
        let (condition, group, holds) = self.condition();
        let (taken, otherwise) = (self.label(), self.label());
        self.line(format!("br i1 {condition}, label %{taken}, label %{otherwise}"));
        self.arms(vec![(taken, holds), (otherwise, holds.map(|it| !it))], group, depth);
    }

    fn switch(&mut self, depth: usize) {
        let selector = self.masked(3);
        let labels: Vec<_> = (0..self.rng.usize(3..=4)).map(|_| (self.label(), None)).collect();
        let cases = labels[1..]
            .iter()
            .zip(0..)
            .map(|((label, _), case)| format!(" i32 {case}, label %{label}"));
        self.line(format!(
            "switch i32 {selector}, label %{} [{} ]",
            labels[0].0,
            cases.collect::<String>()
        ));
        self.arms(labels, 1, depth + 1);
    }

    /// Writes each arm, with the lanes that take it if they are known, and joins them in a phi.
    fn arms(&mut self, arms: Vec<(String, Option<u32>)>, group: u32, depth: usize) {
        let (outer, join) = (self.scope.clone(), self.label());
        let (mut incoming, mut all_firm) = (Vec::new(), true);
        // Arms that begin or end alike tempt an optimiser to merge their shuffles.
        let twins = (self.rng.u8(..4) == 0).then(|| self.rng.fork());
        for (label, lanes) in arms {
            self.scope.group = outer.group.min(group);
            self.scope.members = outer.members.zip(lanes).map(|(outer, own)| outer & own);
            self.enter(label);
            if let Some(twins) = &twins {
                let own = std::mem::replace(&mut self.rng, twins.clone());
                self.cross_lanes();
                self.rng = own;
            }
            if self.rng.u8(..3) > 0 {
                self.statements(2, depth + 1);
            }
            let value = if self.rng.u8(..16) == 0 { "undef".into() } else { self.digest() };
            all_firm &= self.scope.firm.contains(&value);
            incoming.push(format!("[ {value}, %{} ]", self.block));
            self.line(format!("br label %{join}"));
            self.scope = outer.clone();
        }
        self.enter(join);
        self.define(format!("phi i32 {}", incoming.join(", ")), all_firm);
    }

    fn store(&mut self, value: &str, slot: u32) {
        let first = self.value(format!("mul nuw nsw i32 %lane, {SLOTS}"));
        let index = self.value(format!("add nuw nsw i32 {first}, {slot}"));
        let address = self.value(format!("getelementptr inbounds i32, ptr %out, i32 {index}"));
        self.line(format!("store i32 {value}, ptr {address}, align 4"));
    }

    /// A firm value, more often a recent one.
    fn firm(&mut self) -> String {
        let count = self.scope.firm.len();
        self.scope.firm[self.rng.usize(..count).max(self.rng.usize(..count))].clone()
    }

    /// A value, and whether it is firm.
    fn any(&mut self) -> (String, bool) {
        match self.rng.choice(&self.scope.loose).cloned() {
            Some(loose) if self.rng.u8(..4) == 0 => (loose, false),
            _ => (self.firm(), true),
        }
    }

    /// A firm value or a constant.
    fn operand(&mut self) -> String {
        match self.rng.u8(..6) {
            0 => self.rng.i32(-2..40).to_string(),
            1 => self.rng.i32(..).to_string(),
            _ => self.firm(),
        }
    }

    fn masked(&mut self, mask: u32) -> String {
        let value = self.firm();
        self.value(format!("and i32 {value}, {mask}"))
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }

    /// Writes an `i32` instruction whose value later ones may use.
    fn define(&mut self, instruction: String, is_firm: bool) {
        let value = self.value(instruction);
        if is_firm { &mut self.scope.firm } else { &mut self.scope.loose }.push(value);
    }

    fn value(&mut self, instruction: String) -> String {
        self.next += 1;
        let name = format!("%v{}", self.next);
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn label(&mut self) -> String {
        self.next += 1;
        format!("b{}", self.next)
    }

    fn enter(&mut self, label: String) {
        let _ = writeln!(self.text, "{label}:");
        self.block = label;
    }

    fn line(&mut self, line: String) {
        let _ = writeln!(self.text, "  {line}");
    }
}
