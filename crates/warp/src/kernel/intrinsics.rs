//! The intrinsics of NVVM and AMDGCN.

use laneproof_ir::{Lane, Type};
use laneproof_oracle::threads::{Behaviour, Origin, Word};

use super::faults::FaultKind;
use super::ones;
use super::warp::{Call, Register, Warp};
use crate::instructions::{ds_bpermute_source, shfl_sync_source};
use crate::{LaneSet, Mode, WarpError, WarpSize, unsupported};

const INACTIVE_LANE: &str = "a read of an inactive lane";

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

impl Warp<'_> {
    /// Answers a call with a register for each of its results.
    pub(super) fn intrinsic(&mut self, call: &Call<'_>) -> Result<Vec<Register>, WarpError> {
        let (name, mut types) = (call.name, call.types.iter().chain(&call.results));
        let words: Vec<_> = name.split('.').collect();
        let registers = match &words[..] {
            _ if types.any(|ty| ty.is_vector() || !(1..=64).contains(&ty.bits())) => None,
            ["llvm", "nvvm", ..] if self.size != WarpSize::Lanes32 => {
                return unsupported(format!("@{name} in a warp of 64 lanes"));
            }
            ["llvm", words @ ..] if self.about_own_lane(words, call, 0).is_some() => {
                let own = |lane| self.about_own_lane(words, call, lane);
                return Ok(vec![(0..self.size.lanes()).filter_map(own).collect()]);
            }
            ["llvm", "nvvm", words @ ..] => {
                if let (["shfl", "sync", ..], [_, _, _, c]) = (words, &call.arguments[..]) {
                    let mut controls = call.active.iter().filter_map(|lane| c[lane].bits());
                    controls.try_for_each(|c| check_width(c as u64))?;
                }
                self.nvvm(words, call)
            }
            ["llvm", "amdgcn", words @ ..] => self.amdgcn(words, call),
            _ => None,
        };
        self.note_crossing(call.active);
        registers.map_or_else(|| unsupported(format!("a call of @{name}")), Ok)
    }

    /// What an intrinsic gives one lane, if it is one that does not depend on the others.
    fn about_own_lane(&self, words: &[&str], call: &Call<'_>, lane: usize) -> Option<Word> {
        let bits = match (words, &call.types[..], &call.results[..]) {
            (["nvvm", "read", "ptx", "sreg", name @ ..], [], [I32]) => {
                self.special_register(name, lane)?
            }
            (["amdgcn", "workitem", "id", "x"], [], [I32]) => lane as u64,
            (["amdgcn", "workitem" | "workgroup", "id", "x" | "y" | "z"], [], [I32]) => 0,
            (["amdgcn", "wavefrontsize"], [], [I32]) => self.size.lanes() as u64,
            (["amdgcn", "mbcnt", half @ ("lo" | "hi")], [I32, I32], [I32]) => {
                let below = ones(lane as u32) >> if *half == "hi" { 32 } else { 0 };
                let operands @ [mask, base] = [0, 1].map(|it| call.arguments[it][lane]);
                let count = u64::from((mask.least_bits() & below).count_ones()) + base.least_bits();
                let is_fixed = base.bits().is_some() && (mask.bits().is_some() || below == 0);
                let open = if is_fixed { 0 } else { ones(32) };
                return Some(Word::derived(count & ones(32), open, operands));
            }
            _ => return None,
        };
        Some(Word::exactly(bits))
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

    fn nvvm(&mut self, words: &[&str], call: &Call<'_>) -> Option<Vec<Register>> {
        let (arguments, active) = (&call.arguments, call.active);
        let register = match (words, &call.types[..], &call.results[..]) {
            (["activemask"], [], [I32]) => self.each(|_| Word::exactly(active.0)),
            (["shfl", "sync", mode, _], &[I32, ty, I32, I32], &[result] | &[result, I1])
                if ty == result && ty.bits() == 32 =>
            {
                let mode = Mode::ALL.into_iter().find(|it| it.ptx_name() == *mode)?;
                self.members(call, &format!("shfl.sync.{}", mode.ptx_name()));
                return Some(self.shfl_sync(mode, call));
            }
            (["vote", kind @ ("ballot" | "any" | "all" | "uni"), "sync"], [I32, I1], &[result])
                if result == if *kind == "ballot" { I32 } else { I1 } =>
            {
                self.members(call, "vote.sync");
                let any = Word::derived(0, ones(result.lane_bits()), []);
                let any = self.blamed(any, call, INACTIVE_LANE);
                self.each(|lane| {
                    let members = arguments[0][lane].least_bits();
                    let voters = LaneSet(active.0 & members);
                    let vote = vote(kind, &arguments[1], voters);
                    // The absent members may have exited, or may vote at another instruction.
                    match voters.0 != members && self.covers_all() {
                        true => Word::derived(0, ones(result.lane_bits()), [vote, any]),
                        false => vote,
                    }
                })
            }
            (["bar", "warp", "sync"], [I32], []) => {
                self.members(call, "bar.warp.sync");
                self.barrier(active.filter(|it| arguments[0][it].bits() == Some(u32::MAX.into())));
                return Some(Vec::new());
            }
            (["barrier0"], [], []) | (["barrier", "cta", "sync", "aligned", "all"], [I32], []) => {
                self.barrier(active);
                return Some(Vec::new());
            }
            _ => return None,
        };
        Some(vec![register])
    }

    /// Checks that each active lane is in its own member mask, which is the first argument.
    fn members(&mut self, call: &Call<'_>, instruction: &str) {
        for lane in call.active.iter() {
            let mask = call.arguments[0][lane];
            if let Some(Origin::Argument(index)) = self.threads.origin(mask) {
                self.mask_arguments.insert(index);
            }
            match mask.bits() {
                Some(bits) if bits >> lane & 1 == 1 => {}
                Some(bits) => {
                    let what = format!(
                        "{instruction} is executed from outside its member mask {bits:#010x}"
                    );
                    self.fault(FaultKind::OutsideMembers, lane, what, None);
                }
                None if mask.is_determined() && (mask.is_poison() || mask.is_undef()) => {
                    let what = "a member mask is undef or poison".into();
                    self.fault(FaultKind::UndefinedBehaviour, lane, what, Some(mask));
                }
                None => self.note_doubt(lane, "a member mask depends on a value that is not fixed"),
            }
        }
    }

    /// The values, and whether each lane's source is in range.
    fn shfl_sync(&mut self, mode: Mode, call: &Call<'_>) -> Vec<Register> {
        let [inactive, outside] = [INACTIVE_LANE, "a read of a lane outside the member mask"]
            .map(|cause| self.blamed(Word::of(Lane::Undef, 32), call, cause));
        let of_lane = |lane: usize| {
            let [members, b, c] = [0, 2, 3].map(|index| call.arguments[index][lane]);
            let in_range =
                shfl_sync_source(mode, lane, b.least_bits() as u32, c.least_bits() as u32);
            let value = match in_range.unwrap_or(lane) {
                source if !call.active.contains(source) => inactive,
                source if !LaneSet(members.least_bits()).contains(source) => outside,
                source => call.arguments[1][source],
            };
            let steered = |word| self.picked_by(self.picked_by(word, b), c);
            (steered(value), steered(Word::exactly(in_range.is_some().into())))
        };
        let (values, in_range) = (0..32).map(of_lane).unzip();
        vec![values, in_range]
    }

    fn amdgcn(&mut self, words: &[&str], call: &Call<'_>) -> Option<Vec<Register>> {
        let (arguments, active) = (&call.arguments, call.active);
        let first = active.iter().next()?;
        let uniform = match (words, &call.types[..], &call.results[..]) {
            (["ballot", _], [I1], &[result]) if result.element().is_int() => {
                vote("ballot", &arguments[0], LaneSet(active.0 & ones(result.lane_bits())))
            }
            (["readfirstlane", ..], [ty], [result]) if ty == result => arguments[0][first],
            (["readlane", ..], [ty, I32], [result]) if ty == result => {
                let index = arguments[1][first];
                let is_uniform =
                    active.iter().all(|lane| arguments[1][lane].bits() == index.bits());
                let value = match index.least_bits() as usize % self.size.lanes() {
                    _ if !is_uniform && self.covers_all() => {
                        self.blamed(Word::POISON, call, "a lane index that is not uniform")
                    }
                    source if active.contains(source) => arguments[0][source],
                    // LLVM moves operations across `readlane`, with flags that a stale value breaks.
                    _ if self.covers_all() => self.blamed(Word::POISON, call, INACTIVE_LANE),
                    _ => self.blamed(Word::of(Lane::Undef, ty.lane_bits()), call, INACTIVE_LANE),
                };
                self.picked_by(value, index)
            }
            (["ds", "bpermute"], [I32, I32], [I32]) => return Some(vec![self.ds_bpermute(call)]),
            // Without fences, these do not order memory.
            (["wave" | "s", "barrier"], [], []) => return Some(Vec::new()),
            _ => return None,
        };
        Some(vec![self.each(|_| uniform)])
    }

    fn ds_bpermute(&mut self, call: &Call<'_>) -> Register {
        let (addresses, data) = (&call.arguments[0], &call.arguments[1]);
        let may_be_uniform = |register: &[Word]| {
            let mut values = call.active.iter().filter_map(|lane| register[lane].bits());
            values.next().is_none_or(|first| values.all(|other| other == first))
        };
        // LLVM turns a uniform address into `readlane`, and uniform data into the result itself.
        // Neither keeps the zero that the instruction gives for an inactive lane.
        let inactive =
            match self.covers_all() && (may_be_uniform(addresses) || may_be_uniform(data)) {
                true => self.blamed(Word::POISON, call, INACTIVE_LANE),
                false => Word::exactly(0),
            };
        self.each(|lane| {
            let source = ds_bpermute_source(self.size, addresses[lane].least_bits() as u32);
            let value = if call.active.contains(source) { data[source] } else { inactive };
            self.picked_by(value, addresses[lane])
        })
    }

    /// Whether a result must stand for all that the instruction may give, and not for one value.
    fn covers_all(&self) -> bool {
        self.threads.behaviour() == Behaviour::Every
    }

    /// `word`, which the least value of `selector` has picked. Another might pick anything.
    fn picked_by(&self, word: Word, selector: Word) -> Word {
        match selector {
            _ if selector.bits().is_some() => word,
            _ if selector.is_poison() => selector,
            _ if self.covers_all() => selector.into_poison(),
            _ if selector.is_determined() => word,
            _ => Word::UNDETERMINED,
        }
    }

    /// `word`, as it comes from this cause at the place of `call`.
    fn blamed(&mut self, word: Word, call: &Call<'_>, cause: &'static str) -> Word {
        let place = call.active.iter().next().map(|lane| self.threads.place(lane));
        self.threads.with_origin(word, Origin::Cause(cause, place))
    }

    fn each(&self, word: impl Fn(usize) -> Word) -> Register {
        (0..self.size.lanes()).map(word).collect()
    }
}

/// The `ballot`, `any`, `all` or `uni` of the predicates of `voters`.
fn vote(kind: &str, predicates: &[Word], voters: LaneSet) -> Word {
    let [ayes, noes] = [1, 0].map(|bit| voters.filter(|it| predicates[it].bits() == Some(bit)).0);
    let open = voters.0 & !(ayes | noes);
    let (bits, open) = match kind {
        "ballot" => (ayes, open),
        "any" => ((ayes != 0).into(), (ayes == 0 && open != 0).into()),
        "all" => ((noes == 0).into(), (noes == 0 && open != 0).into()),
        _ if ayes != 0 && noes != 0 => (0, 0),
        _ => (1, (open != 0 && voters.0.count_ones() > 1).into()),
    };
    Word::derived(bits, open, voters.iter().map(|lane| predicates[lane]))
}
