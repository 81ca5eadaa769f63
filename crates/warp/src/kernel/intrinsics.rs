//! The intrinsics of NVVM and AMDGCN, and the generic ones that are no node of their own.

use laneproof_ir::{BinaryOp, Flags, Lane, Node, Op, Predicate, Type, Value};

use super::cell::{Cause, Cell, Doubt, Origin, Seen, ones};
use super::machine::{Machine, Register};
use super::report::FaultKind;
use crate::instructions::{ds_bpermute_source, shfl_sync_source};
use crate::{LaneSet, Mode, WarpError, WarpSize, unsupported};

const I1: Type = Type::int(1);
const I32: Type = Type::int(32);

/// CUDA passes `32 - width` above the low byte of `shfl.sync`'s last operand. The instruction takes
/// any value there, but only a valid width gives segments.
fn check_width(c: u64) -> Result<(), WarpError> {
    match usize::try_from(32 - (c as i32 >> 8)).unwrap_or(0) {
        width if width.is_power_of_two() && width <= 32 => Ok(()),
        width => Err(WarpError::Width { width, lanes: 32 }),
    }
}

impl Machine<'_> {
    /// Runs the intrinsic `name` on arguments of `types`, and gives a register for each of `results`.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        arguments: &[Register],
        types: &[Type],
        results: &[Type],
        active: &mut LaneSet,
    ) -> Result<Vec<Register>, WarpError> {
        self.spend(results.len() * self.size.lanes())?;
        let words: Vec<_> = name.split('.').collect();
        let is_scalar = types.iter().chain(results).all(|ty| !ty.is_vector() && ty.bits() > 0);
        let registers = match &words[..] {
            _ if !is_scalar => None,
            ["llvm", "nvvm", ..] if self.size != WarpSize::Lanes32 => {
                return unsupported(format!("@{name} in a warp of 64 lanes"));
            }
            ["llvm", "nvvm", words @ ..] => {
                if let (["shfl", "sync", ..], [_, _, _, c]) = (words, arguments) {
                    active.iter().filter_map(|lane| c[lane].exact()).try_for_each(check_width)?;
                }
                self.nvvm(words, arguments, types, results, *active)
            }
            ["llvm", "amdgcn", words @ ..] => {
                self.amdgcn(words, arguments, types, results, *active)
            }
            ["llvm", words @ ..] => self.generic(words, arguments, types, results, active)?,
            _ => None,
        };
        registers.map_or_else(|| unsupported(format!("a call of @{name}")), Ok)
    }

    fn nvvm(
        &mut self,
        words: &[&str],
        arguments: &[Register],
        types: &[Type],
        results: &[Type],
        active: LaneSet,
    ) -> Option<Vec<Register>> {
        let register = match (words, types, results) {
            (["read", "ptx", "sreg", name @ ..], [], [I32]) => {
                self.special_register(name, 0)?;
                self.each(|lane| Cell::exactly(self.special_register(name, lane).unwrap_or(0)))
            }
            (["activemask"], [], [I32]) => self.each(|_| Cell::exactly(active.0)),
            (["shfl", "sync", mode, _], &[I32, ty, I32, I32], &[result] | &[result, I1])
                if ty == result && ty.bits() == 32 =>
            {
                let mode = Mode::ALL.into_iter().find(|it| it.ptx_name() == *mode)?;
                self.members(&arguments[0], active, &format!("shfl.sync.{}", mode.ptx_name()));
                let (values, in_range) =
                    (0..32).map(|lane| self.shfl_sync(mode, arguments, active, lane)).unzip();
                return Some(vec![values, in_range]);
            }
            (["vote", kind @ ("ballot" | "any" | "all" | "uni"), "sync"], [I32, I1], &[result])
                if result == if *kind == "ballot" { I32 } else { I1 } =>
            {
                self.members(&arguments[0], active, "vote.sync");
                self.each(|lane| {
                    let members = arguments[0][lane].some_bits();
                    let voters = LaneSet(active.0 & members);
                    let vote = ballot(&arguments[1], voters, |votes| match *kind {
                        "ballot" => votes,
                        "any" => (votes != 0).into(),
                        "all" => (votes == voters.0).into(),
                        _ => (votes == 0 || votes == voters.0).into(),
                    });
                    // The absent members may have exited, or may vote at another instruction.
                    let doubt = if voters.0 == members { Doubt::None } else { Doubt::Arbitrary };
                    vote.doubted(doubt, Some(self.origin(Cause::InactiveLane)))
                })
            }
            (["bar", "warp", "sync"], [I32], []) => {
                self.members(&arguments[0], active, "bar.warp.sync");
                return Some(
                    self.barrier(active.filter(|it| arguments[0][it].exact() == Some(ones(32)))),
                );
            }
            (["barrier0"], [], []) | (["barrier", "cta", "sync", "aligned", "all"], [I32], []) => {
                return Some(self.barrier(active));
            }
            _ => return None,
        };
        Some(vec![register])
    }

    /// A PTX special register, in the first warp of a grid's only block.
    fn special_register(&self, name: &[&str], lane: usize) -> Option<u64> {
        let (below, own) = (ones(lane as u32), 1 << lane);
        let value = match name {
            ["laneid"] | ["tid", "x"] => lane as u64,
            ["warpsize"] => 32,
            ["warpid"] | ["tid", "y" | "z"] | ["ctaid", "x" | "y" | "z"] => 0,
            ["nctaid", "x" | "y" | "z"] => 1,
            ["ntid", axis] => {
                self.thread_block[["x", "y", "z"].iter().position(|it| it == axis)?]
            }
            ["lanemask", "eq"] => own,
            ["lanemask", "lt"] => below,
            ["lanemask", "le"] => below | own,
            ["lanemask", "gt"] => !(below | own),
            ["lanemask", "ge"] => !below,
            _ => return None,
        };
        Some(value & ones(32))
    }

    /// Checks that each active lane is in its own member mask.
    fn members(&mut self, masks: &[Cell], active: LaneSet, instruction: &str) {
        for lane in active.iter() {
            if let Some(Origin { cause: Cause::Argument, place }) = masks[lane].origin {
                self.mask_arguments.insert(place as usize);
            }
        }
        let decided = self.decided(masks, active, "a member mask");
        let outside = decided.filter(|lane| !LaneSet(masks[lane].some_bits()).contains(lane));
        if let Some(lane) = outside.iter().next() {
            let (mask, place) = (masks[lane].some_bits(), self.here());
            let text = format!(
                "{instruction} is executed from outside its member mask {mask:#010x} in {outside}, {place}."
            );
            self.fault(FaultKind::OutsideMembers, outside, text);
        }
    }

    /// The value and the predicate of one lane.
    fn shfl_sync(
        &self,
        mode: Mode,
        arguments: &[Register],
        active: LaneSet,
        lane: usize,
    ) -> (Cell, Cell) {
        let [members, b, c] = [0, 2, 3].map(|index| arguments[index][lane]);
        let in_range = shfl_sync_source(mode, lane, b.some_bits() as u32, c.some_bits() as u32);
        let value = match in_range.unwrap_or(lane) {
            source if !active.contains(source) => {
                Cell::of(Lane::Undef, self.origin(Cause::InactiveLane))
            }
            source if !LaneSet(members.some_bits()).contains(source) => {
                Cell::of(Lane::Undef, self.origin(Cause::OutsideMembers))
            }
            source => arguments[1][source],
        };
        let steered = |cell: Cell| cell.picked_by(b).picked_by(c);
        (steered(value), steered(Cell::exactly(in_range.is_some().into())))
    }

    fn amdgcn(
        &mut self,
        words: &[&str],
        arguments: &[Register],
        types: &[Type],
        results: &[Type],
        active: LaneSet,
    ) -> Option<Vec<Register>> {
        let first = active.iter().next()?;
        let register = match (words, types, results) {
            (["workitem", "id", "x"], [], [I32]) => self.each(|lane| Cell::exactly(lane as u64)),
            (["workitem" | "workgroup", "id", "x" | "y" | "z"], [], [I32]) => {
                self.each(|_| Cell::ZERO)
            }
            (["wavefrontsize"], [], [I32]) => {
                self.each(|_| Cell::exactly(self.size.lanes() as u64))
            }
            (["mbcnt", half @ ("lo" | "hi")], [I32, I32], [I32]) => self.each(|lane| {
                let below = ones(lane as u32) >> if *half == "hi" { 32 } else { 0 };
                let count =
                    |mask: u64, base| (u64::from((mask & below).count_ones()) + base) & ones(32);
                combined([arguments[0][lane], arguments[1][lane]], 32, count)
            }),
            (["ballot", _], [I1], &[result]) if result.element().is_int() => {
                let votes = ballot(&arguments[0], active, |votes| votes & ones(result.lane_bits()));
                self.each(|_| votes)
            }
            (["readfirstlane", ..], [ty], [result]) if ty == result => {
                self.each(|_| arguments[0][first])
            }
            (["readlane", ..], [ty, I32], [result]) if ty == result => {
                let (index, inactive) = (arguments[1][first], self.origin(Cause::InactiveLane));
                let mut value = match index.some_bits() as usize % self.size.lanes() {
                    source if active.contains(source) => arguments[0][source],
                    // LLVM moves operations across `readlane`, with flags that a stale value breaks.
                    _ => Cell::of(Lane::Undef, inactive).doubted(Doubt::Poison, Some(inactive)),
                };
                if active.iter().any(|lane| arguments[1][lane].exact() != index.exact()) {
                    value = value.doubted(Doubt::Poison, Some(self.origin(Cause::DivergentIndex)));
                }
                self.each(|_| value.picked_by(index))
            }
            (["ds", "bpermute"], [I32, I32], [I32]) => {
                self.ds_bpermute(&arguments[0], &arguments[1], active)
            }
            // Without fences, these do not order memory.
            (["wave" | "s", "barrier"], [], []) => return Some(Vec::new()),
            _ => return None,
        };
        Some(vec![register])
    }

    fn ds_bpermute(&self, addresses: &[Cell], data: &[Cell], active: LaneSet) -> Register {
        let may_be_uniform = |register: &[Cell]| {
            let mut values = active.iter().filter_map(|lane| register[lane].exact());
            values.next().is_none_or(|first| values.all(|other| other == first))
        };
        // LLVM turns a uniform address into `readlane`, and uniform data into the result itself.
        // Neither keeps the zero that the instruction gives for an inactive lane.
        let keeps_zero = !may_be_uniform(addresses) && !may_be_uniform(data);
        let doubt = if keeps_zero { Doubt::None } else { Doubt::Poison };
        let inactive = Cell::ZERO.doubted(doubt, Some(self.origin(Cause::InactiveLane)));
        self.each(|lane| {
            let source = ds_bpermute_source(self.size, addresses[lane].some_bits() as u32);
            if active.contains(source) { data[source] } else { inactive }.picked_by(addresses[lane])
        })
    }

    fn generic(
        &mut self,
        words: &[&str],
        arguments: &[Register],
        types: &[Type],
        results: &[Type],
        active: &mut LaneSet,
    ) -> Result<Option<Vec<Register>>, WarpError> {
        let mut run = |machine: &mut Self, op, ty, flags| {
            let node = Node::new(op, ty, &[Value::at(0); 2]).with_flags(flags);
            machine.lane_wise(&node, types[0], arguments.iter(), active)
        };
        let is_int_pair =
            matches!(types, [left, right] if left == right && left.element().is_int());
        Ok(Some(match (words, results) {
            (["assume"], []) if types == [I1] => {
                let decided = self.decided(&arguments[0], *active, "an assumption");
                *active = decided.filter(|lane| arguments[0][lane].some_bits() == 1);
                self.undefined_behaviour(LaneSet(decided.0 & !active.0), "an assumption is false");
                Vec::new()
            }
            (["expect", _], [result]) if is_int_pair && types[0] == *result => {
                vec![arguments[0].clone()]
            }
            ([name @ ("scmp" | "ucmp"), ..], &[result])
                if is_int_pair && result.element().is_int() =>
            {
                let [less, greater] = match *name {
                    "scmp" => [Predicate::Slt, Predicate::Sgt],
                    _ => [Predicate::Ult, Predicate::Ugt],
                };
                let less = run(self, Op::Compare(less), I1, Flags::empty())?;
                let greater = run(self, Op::Compare(greater), I1, Flags::empty())?;
                let order =
                    |less, greater: u64| greater.wrapping_sub(less) & ones(result.lane_bits());
                vec![self.each(|lane| combined([less[lane], greater[lane]], 1, order))]
            }
            ([name, "with", "overflow", _], &[ty, I1]) if is_int_pair && types[0] == ty => {
                let (flag, op) = match name.split_at_checked(1) {
                    Some(("s", op @ ("add" | "sub" | "mul"))) => (Flags::NSW, op),
                    Some(("u", op @ ("add" | "sub" | "mul"))) => (Flags::NUW, op),
                    _ => return Ok(None),
                };
                let Some(op) = BinaryOp::named(op).map(Op::Binary) else { return Ok(None) };
                let (value, checked) =
                    (run(self, op.clone(), ty, Flags::empty())?, run(self, op, ty, flag)?);
                let overflow = self.each(|lane| match value[lane].seen {
                    Seen::Poison => value[lane],
                    _ => Cell::exactly((checked[lane].seen == Seen::Poison).into())
                        .doubted_like(&[arguments[0][lane], arguments[1][lane]]),
                });
                vec![value, overflow]
            }
            _ => return Ok(None),
        }))
    }

    fn barrier(&mut self, lanes: LaneSet) -> Vec<Register> {
        // LLVM moves the accesses of a `noalias` pointer across calls, barriers among them.
        if lanes == self.size.all() && !self.program.has_noalias {
            self.memory.barrier();
        }
        Vec::new()
    }

    fn each(&self, cell: impl Fn(usize) -> Cell) -> Register {
        (0..self.size.lanes()).map(cell).collect()
    }
}

/// A function of two cells of `width` bits that makes no poison of its own.
fn combined(cells: [Cell; 2], width: u32, function: impl Fn(u64, u64) -> u64) -> Cell {
    let seen = match cells.map(|cell| cell.seen.witnesses(width)) {
        [Some(a), Some(b)] => Seen::either(function(a[0], b[0]), function(a[1], b[1])),
        _ => Seen::Poison,
    };
    Cell { seen, ..Cell::ZERO }.doubted_like(&cells)
}

/// A function of the set of `voters` whose predicate is true.
fn ballot(predicates: &[Cell], voters: LaneSet, tally: impl Fn(u64) -> u64) -> Cell {
    let add = |votes, lane: usize| {
        combined([votes, predicates[lane]], 1, |votes, bit| votes | bit << lane)
    };
    combined([voters.iter().fold(Cell::ZERO, add), Cell::ZERO], 64, |votes, _| tally(votes))
}
