//! Defined inputs that are likely to show a flaw: lane tags first, then edge values, amounts, values
//! near the functions' own constants, equal lanes and random bits.

mod lanes;

use std::ops::RangeInclusive;

use fastrand::Rng;
use laneproof_ir::{Attributes, Function, Lane, Node, Op, PointerFlags};
use rustc_hash::FxHashMap;

use super::long_runs::LongRun;
use super::roles::{Role, RoleAnalysis};
use crate::exceptions::rounding_of;
use crate::input::{Input, Object, Owner, Reference, shared_globals};
use crate::options::Effort;
use crate::program::{Param, Program, Uses, rounds};
use crate::scalar::{ones, sign_bit};
use crate::unchecked::with_callees;
use laneproof_float::Rounding;

/// The most constants that inputs are drawn near.
const MAX_CONSTANTS: usize = 256;
/// The rounds of mixed values that arithmetic needs, beside those that sweep its amounts. A thorough
/// oracle gives many more to what computes few lanes.
const ARITHMETIC_ROUNDS: RangeInclusive<usize> = 12..=30;
/// Within that range, the lanes that those rounds compute: one round tries many values on a long vector.
const ARITHMETIC_WORK: usize = 6 << 10;
/// The most amounts or indices that are swept one by one.
const MAX_SWEEP: u32 = 130;

/// How the lanes of one argument, or of one object, are drawn in one round.
#[derive(Clone, Copy)]
pub(super) enum Style {
    Random,
    Edges,
    Small,
    NearConstants,
    Mixed,
    /// Each lane is one of this many values, which all arguments share.
    Shared(u64),
    InRange,
    /// Over the rounds, each lane goes through every amount.
    Sweep(usize),
    /// Each byte has a number of its own.
    Tags,
    /// Each array has one plain value of its own, so that a condition holds in all iterations or in none.
    Flat,
    /// Zeros, but for a one in the first element of this parameter's array and in one so many later.
    TwoOnes {
        param: usize,
        apart: usize,
    },
    /// One value in every lane, whose sums soon overflow.
    Uniform(u128),
    SignedLeast,
    /// A trip count, and an offset into memory.
    Count,
    Index,
}

/// What every float of one round is.
#[derive(Clone, Copy)]
enum Floats {
    SignallingNans,
    /// Those, or ordinary values.
    SomeNans,
    /// The only sum that keeps a negative zero.
    NegativeZeros,
    /// Zeros whose sign alternates from lane to lane and from argument to argument, starting so.
    OpposedZeros {
        is_negative: bool,
    },
    /// Up to this, on which the forms that fast math allows agree.
    SmallIntegers(u128),
    /// Values that are rounded the other way if that is done twice.
    BesideTies,
    /// Values of like size, so that every operation rounds and none loses an operand.
    Ordinary,
}

/// What all inputs of one round have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Round {
    /// The style of all that has no reason for another.
    common: Option<Style>,
    /// The step of a sweep.
    sweep: Option<usize>,
    /// The seed of its shared values.
    shared: u64,
    pub(super) trip_count: u32,
    /// The source has been undefined, so it gets small numbers and separate pointers.
    pub(super) is_cautious: bool,
    floats: Option<Floats>,
    /// How many other bounds come before the one that is long, and the data, if one is.
    pub(super) long: Option<(usize, Style)>,
    /// The next tag of memory.
    tag: u8,
}

pub(crate) struct Sampler {
    pub(crate) rng: Rng,
    /// Each with its width.
    pub(super) constants: Vec<(u128, u32)>,
    /// The constant offsets at which the source reaches into memory, in bytes.
    pub(super) offsets: Vec<i64>,
    pub(super) roles: Vec<Role>,
    global_roles: FxHashMap<Box<str>, Role>,
    pub(super) globals: Vec<Object>,
    pub(super) trip_counts: Vec<u32>,
    /// How many iterations one pass of a loop of the replacement may do, in ascending order.
    pub(super) steps: Vec<u32>,
    /// What the next inputs are, if they are long.
    pub(crate) long_run: Option<LongRun>,
    /// Whether the replacement promises more `nonnull` than the source, so that null is worth trying.
    pub(super) adds_nonnull: bool,
    /// Whether a step may wrap, and that may show, so that the last addresses are worth trying.
    pub(super) may_wrap: bool,
    /// Whether a callee may free memory. LLVM takes `dereferenceable` to hold for a whole function.
    may_free: bool,
    /// The pointers of this round that one in memory may overlap.
    pub(super) overlapped: Option<Vec<Reference>>,
    /// Whether indices are to reach 4 GiB and more.
    pub(crate) reaches_far: bool,
    /// The rounding modes under which the source is defined.
    roundings: Vec<Rounding>,
    depth: Depth,
    pub(super) uses: Uses,
    has_floats: bool,
    tag_rounds: usize,
    pub(super) round: Round,
    /// The style of each object that this round has drawn from, and how many lanes.
    objects: Vec<(Owner, Style, usize)>,
    /// Of how many lanes of memory one is poison; zero for none.
    pub(super) poison_one_in: u8,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            reaches_far: false,
            rng: Rng::with_seed(0),
            constants: Vec::new(),
            offsets: Vec::new(),
            roles: Vec::new(),
            global_roles: FxHashMap::default(),
            globals: Vec::new(),
            trip_counts: Vec::new(),
            steps: Vec::new(),
            long_run: None,
            adds_nonnull: false,
            may_wrap: false,
            may_free: false,
            overlapped: None,
            roundings: Vec::new(),
            depth: Depth::MovesLanes,
            uses: Uses::empty(),
            has_floats: false,
            tag_rounds: 1,
            round: Round::default(),
            objects: Vec::new(),
            poison_one_in: 0,
        }
    }
}

impl Sampler {
    /// Starts afresh, so that the same functions and seed always give the same inputs.
    pub(crate) fn prepare(&mut self, source: Program<'_>, replacement: Option<&Function>) {
        self.restart(source, 0);
        self.constants.clear();
        self.global_roles.clear();
        self.roles.clear();
        self.roles.resize(source.interface.params.len(), Role::default());
        self.uses = source.interface.uses;
        let functions = || [source.function].into_iter().chain(replacement);
        self.depth = functions().map(Depth::of).fold(Depth::MovesLanes, Depth::max);
        self.has_floats = source.function.nodes.iter().any(|it| it.ty.element().is_float());
        if self.depth == Depth::Computes || source.uses(Uses::POINTERS) {
            functions()
                .enumerate()
                .for_each(|(index, function)| self.analyse(function, index == 0));
        }
        self.globals = shared_globals(source.function, replacement);
        let replacement_with_pointers = replacement.filter(|_| source.uses(Uses::POINTERS));
        let nonnull = |function| {
            promises(function).filter(|it| it.pointer.contains(PointerFlags::NONNULL)).count()
        };
        self.adds_nonnull =
            replacement_with_pointers.is_some_and(|it| nonnull(it) > nonnull(source.function));
        self.may_free = replacement_with_pointers.is_some()
            && source.uses(Uses::UNKNOWN_CALLS)
            && with_callees(source.function)
                .into_iter()
                .flat_map(promises)
                .all(|it| it.dereferenceable == 0);
        self.may_wrap = replacement_with_pointers.is_some()
            && source.uses(Uses::PLACES | Uses::ADDRESSES)
            && !source.uses(Uses::LOOPS);
        self.roundings.clear();
        if source.layout.uses.contains(Uses::ROUNDING) {
            self.roundings = roundings(source.function);
        }
        self.note_offsets(source);
        self.choose_trip_counts(replacement);
        let params = source.interface.params.iter().filter(|it| !it.ty.holds_pointers());
        let tags: usize =
            params.clone().map(|it| it.ty.lanes() * it.ty.lane_bits().div_ceil(8) as usize).sum();
        let base = params.map(|it| tag_base(it.ty.lane_bits())).min().unwrap_or(2);
        self.tag_rounds = (tags.max(2) - 1).ilog(base) as usize + 1;
    }

    /// Makes what is drawn next depend on this round, and not on those before it.
    pub(crate) fn restart(&mut self, source: Program<'_>, round: usize) {
        self.rng.seed(0x1a9e ^ source.interface.seed ^ (round as u64) << 32);
    }

    /// The rounds that tell all lanes apart, and see each bit both set and clear.
    pub(crate) fn tagged_rounds(&self) -> usize {
        self.tag_rounds + 1
    }

    /// Whether the functions look at their data, rather than only moving it.
    pub(super) fn sees_arithmetic(&self) -> bool {
        self.depth == Depth::Computes
    }

    /// Whether this round is a step of a sweep, which steering would undo.
    pub(crate) fn is_sweeping(&self) -> bool {
        let sweeps = |step: usize| {
            self.roles
                .iter()
                .any(|it| it.limit > 0 && step < (it.limit + 2).min(MAX_SWEEP) as usize)
        };
        self.round.sweep.is_some_and(sweeps)
    }

    /// The rounds after which more are unlikely to show more.
    pub(crate) fn rounds_needed(&self, work: usize, effort: Effort) -> usize {
        let is_thorough = effort >= Effort::Thorough && !self.uses.contains(Uses::LOOPS);
        let most = ARITHMETIC_ROUNDS.end() * if is_thorough { 8 } else { 1 };
        let mixed = (ARITHMETIC_WORK / work).clamp(*ARITHMETIC_ROUNDS.start(), most);
        let limits = self.roles.iter().filter(|role| role.limit > 0);
        let sweep = limits.map(|role| (role.limit + 2).min(MAX_SWEEP)).max();
        let placements = if self.uses.contains(Uses::POINTERS) { 4 } else { 0 };
        self.tagged_rounds()
            + placements
            + if self.has_floats && self.sees_arithmetic() { 4 } else { self.has_floats.into() }
            + match self.depth {
                Depth::MovesLanes => 1,
                Depth::MovesBits => 4,
                // One round in four does not sweep.
                Depth::Computes => {
                    mixed + (sweep.unwrap_or(0) as usize * 4 / 3).saturating_sub(mixed / 2)
                }
            }
    }

    fn analyse(&mut self, function: &Function, is_source: bool) {
        let mut analysis = RoleAnalysis::new(function);
        // What a compiler adds compares pointers and counts, but only the source needs them tame.
        let kept = |role: Role| {
            if is_source {
                role
            } else {
                Role { is_index: false, is_count: false, is_compared: false, align: 0, ..role }
            }
        };
        for (all, role) in self.roles.iter_mut().zip(analysis.roles(function, 0)) {
            *all = all.with(kept(role));
        }
        for (name, role) in analysis.globals {
            let all = self.global_roles.entry(name.into()).or_default();
            *all = all.with(kept(role));
        }

        let room = self.constants.len() + MAX_CONSTANTS / 2;
        let bodies = with_callees(function);
        let of_nodes = bodies.iter().flat_map(|body| {
            body.values()
                .rev()
                .filter_map(|(value, node)| Some((body.constant(value)?, node.ty.lane_bits())))
        });
        let lanes = of_nodes.flat_map(|(it, width)| {
            it.stored_lanes()
                .iter()
                .take(MAX_CONSTANTS)
                .filter_map(move |lane| Some((lane.bits()?, width)))
        });
        let blocks = bodies.iter().flat_map(|body| body.blocks.iter().map(move |it| (body, it)));
        let cases = blocks.flat_map(|(function, block)| match &block.exit {
            laneproof_ir::Exit::Switch { selector, cases, .. } => {
                cases.iter().map(|&(case, _)| (case, function[*selector].ty.lane_bits())).collect()
            }
            _ => Vec::new(),
        });
        for constant in cases.chain(lanes).filter(|&(_, width)| width > 0) {
            if self.constants.len() < room && !self.constants.contains(&constant) {
                self.constants.push(constant);
            }
        }
        let promised =
            function.nodes.iter().filter_map(|it| Some((&it.attributes.as_ref()?.result, it.ty)));
        let ends = promised.flat_map(|(it, ty)| {
            let ranges =
                it.range.as_deref().into_iter().chain(it.intervals.iter().flat_map(|it| &it.0));
            ranges.flat_map(move |it| [it.start, it.end].map(|end| (end, ty.lane_bits())))
        });
        self.constants.extend(ends.take(MAX_CONSTANTS / 8));
        if let (Some(range), Some(ty)) =
            (&function.result_attributes.range, function.result_types().next())
        {
            self.constants.extend([range.start, range.end].map(|end| (end, ty.lane_bits())));
        }
    }

    /// Fills `input` with the arguments of a round. Past the tagged rounds, each call draws others.
    pub(crate) fn draw(
        &mut self,
        source: Program<'_>,
        round: usize,
        is_cautious: bool,
        input: &mut Input,
    ) {
        input.clear();
        self.objects.clear();
        (self.poison_one_in, input.seed) = (0, round as u64);
        let trip_count = self.trip_counts[round % self.trip_counts.len()];
        self.round =
            Round { trip_count, is_cautious, common: Some(Style::Tags), ..Round::default() };
        if let Some(LongRun { count, data }) = self.long_run {
            let bounds = self.roles.iter().filter(|role| role.is_count).count();
            let long = Some((self.rng.usize(..bounds.max(1)), data));
            self.round = Round { trip_count: count, is_cautious: true, long, ..self.round };
        }
        match round.checked_sub(self.tagged_rounds()) {
            None => self.tag(source, round, &mut input.lanes),
            Some(round) => self.mix(source, round, &mut input.lanes),
        }
        if source.uses(Uses::POINTERS) {
            self.place_pointers(source, round >= self.tagged_rounds(), input);
        }
        self.keep_promises(source, &mut input.lanes);
        if !self.roundings.is_empty() {
            input.setting.rounding = self.roundings[(round + round / 24) % self.roundings.len()];
        }
        if source.uses(Uses::UNKNOWN_CALLS) {
            input.setting.favourite = self.near_constant(64);
            input.setting.unwinds = self.rng.bool();
            input.setting.last_call =
                (round % 5 == 4).then(|| self.rng.u32(..).trailing_zeros() as usize);
            // A division that is moved above such a call shows on a divisor of zero.
            if input.setting.last_call.is_some() && self.rng.bool() {
                let params = source.interface.params.iter().zip(&self.roles);
                for (param, _) in
                    params.filter(|(it, role)| role.divides && !it.ty.holds_pointers())
                {
                    input.lanes[param.start] = Lane::Bits(0);
                }
            }
            input.setting.freeing_call = (self.may_free && round % 5 == 2)
                .then(|| self.rng.u32(..).trailing_zeros() as usize);
        }
    }

    /// Draws memory as in an earlier round, but in this style.
    pub(super) fn resume(&mut self, round: Round, style: Style) {
        self.objects.clear();
        let floats = round.floats.filter(|it| matches!(it, Floats::SmallIntegers(_)));
        (self.round, self.poison_one_in) = (Round { common: Some(style), floats, ..round }, 0);
    }

    /// Gives each byte, or each narrower lane, one digit of its number. The last round inverts the first.
    fn tag(&mut self, source: Program<'_>, round: usize, lanes: &mut Vec<Lane>) {
        let (digit, flip) =
            if round == self.tag_rounds { (0, u128::MAX) } else { (round as u32, 0) };
        let mut number = 0;
        self.round.tag = if flip == 0 { 0x40 } else { 0xc0 };
        for (index, param) in source.interface.params.iter().enumerate() {
            let (width, role) = (param.ty.lane_bits(), self.roles[index]);
            if width == 0 || role.is_count || role.is_index {
                self.fill(
                    *param,
                    role,
                    if role.is_count { Style::Count } else { Style::Index },
                    lanes,
                );
                continue;
            }
            let base = tag_base(width);
            let weight = base.saturating_pow(digit);
            let (mut tag, mut left) = (number / weight % base, weight - number % weight);
            for _ in param.span() {
                let mut value = 0;
                for byte in 0..width.div_ceil(8) {
                    // Zero is left out where there is room, since shuffles fill with it.
                    value |= (tag as u128 + u128::from(width >= 8)) << (8 * byte);
                    (number, left) = (number + 1, left - 1);
                    if left == 0 {
                        (tag, left) = (if tag + 1 == base { 0 } else { tag + 1 }, weight);
                    }
                }
                lanes.push(Lane::Bits((value ^ flip) & ones(width)));
            }
        }
    }

    fn mix(&mut self, source: Program<'_>, round: usize, lanes: &mut Vec<Lane>) {
        self.round.shared = self.rng.u64(..);
        self.round.common = match self.rng.u8(..8) {
            _ if self.round.is_cautious && self.uses.intersects(Uses::POINTERS | Uses::BLOCKS) => {
                Some(Style::Small)
            }
            _ if round == 0 => Some(Style::Random),
            0 | 1 => Some(Style::Shared(self.rng.u64(1..=3))),
            2 => Some(self.style()),
            3 if self.uses.contains(Uses::LOOPS | Uses::POINTERS) => Some(Style::Flat),
            _ => None,
        };
        // Three rounds in four sweep, until the sweep is done.
        self.round.sweep = (!round.is_multiple_of(4)).then(|| round - round / 4 - 1);
        self.round.floats = match round {
            _ if !self.has_floats => None,
            _ if self.round.long.is_some() => Some(Floats::SmallIntegers(1)),
            1 => Some(Floats::SignallingNans),
            // These come again, to meet each rounding mode and each choice of the replacement.
            _ if matches!(round % 24, 4 | 10) => {
                Some(Floats::OpposedZeros { is_negative: round % 24 == 10 })
            }
            _ if round % 24 == 7 => Some(Floats::NegativeZeros),
            _ if round % 24 == 19 => Some(Floats::SomeNans),
            _ if round % 3 == 2 && self.rounds_once(round) => Some(Floats::BesideTies),
            _ if round % 12 == 1 => Some(Floats::Ordinary),
            _ => (self.uses.contains(Uses::FAST_MATH) && round % 3 != 1)
                .then(|| Floats::SmallIntegers([9, 2, 4][round / 3 % 3])),
        };
        for (index, param) in source.interface.params.iter().enumerate() {
            let role = self.roles[index];
            let style = self.style_for(role);
            let earlier = source.interface.params[self.rng.usize(..=index)];
            let is_alike =
                earlier.start < param.start && earlier.ty.element() == param.ty.element();
            let is_free = !matches!(style, Style::Sweep(_) | Style::Count | Style::Index)
                && self.round.floats.is_none();
            if is_alike && is_free && round > 0 && self.rng.u8(..4) == 0 {
                self.copy(earlier, *param, lanes);
            } else {
                self.fill(*param, role, style, lanes);
            }
        }
    }

    /// Whether an input goes into a conversion or a fused operation that could be done in two steps.
    fn rounds_once(&self, round: usize) -> bool {
        (!self.uses.contains(Uses::FAST_MATH) || round % 18 == 17)
            && self.roles.iter().any(|role| role.is_addend || role.rounded_to.is_some())
    }

    fn style_for(&mut self, role: Role) -> Style {
        // Now and then even a count is any number, since a function may clamp it.
        let is_bound =
            (role.is_count || role.is_index) && (self.round.is_cautious || self.rng.u8(..8) > 0);
        match self.round.sweep {
            _ if is_bound && role.is_count => Style::Count,
            _ if is_bound => Style::Index,
            Some(step) if role.limit > 0 && step < (role.limit + 2).min(MAX_SWEEP) as usize => {
                Style::Sweep(step)
            }
            _ if role.limit > 0 && self.rng.bool() => Style::InRange,
            _ => self.round.common.unwrap_or_else(|| self.style()),
        }
    }

    fn style(&mut self) -> Style {
        const STYLES: [Style; 8] = {
            use Style::*;
            [Random, Random, Edges, Small, NearConstants, Mixed, Mixed, Shared(1)]
        };
        STYLES[self.rng.usize(..STYLES.len())]
    }

    /// Repeats an earlier argument: exactly, or with some lanes one off or of the other sign.
    fn copy(&mut self, from: Param, to: Param, lanes: &mut Vec<Lane>) {
        let (is_exact, element) = (self.rng.bool(), to.ty.element());
        for position in from.span().cycle().take(to.ty.lanes()) {
            let nudge = match self.rng.i8(-1..=1) {
                _ if is_exact => 0,
                -1 | 0 if element.is_float() => sign_bit(element.bits()),
                nudge => nudge as u128,
            };
            lanes.push(Lane::Bits(
                lanes[position].bits().unwrap_or(0).wrapping_add(nudge) & element.all_ones(),
            ));
        }
    }

    /// A pointer's lanes are left null, to be placed.
    fn fill(&mut self, param: Param, role: Role, style: Style, lanes: &mut Vec<Lane>) {
        let role = Role { divides: role.divides && self.rng.u8(..8) > 0, ..role };
        let (element, is_plain) =
            (param.ty.element(), param.ty.element().is_int() && !self.has_floats && !role.divides);
        let all = ones(element.bits());
        let (width, each) = (element.bits(), 0..param.ty.lanes());
        // The commonest styles get loops of their own.
        match style {
            _ if width == 0 => lanes.extend(each.map(|_| Lane::Bits(0))),
            _ if !is_plain => {
                lanes.extend(each.map(|it| Lane::Bits(self.lane(style, role, it, element))))
            }
            Style::Random => lanes.extend(each.map(|_| Lane::Bits(self.random(width) & all))),
            Style::Edges => lanes.extend(each.map(|_| Lane::Bits(self.edge(width) & all))),
            // Each lane is one of a few values, which are drawn once.
            Style::Shared(count @ ..=3) => {
                let few = [0, 1, 2].map(|seed| match seed < count {
                    true => self.with_shared_seed(seed, |it| {
                        it.value(Style::Mixed, Role::default(), 0, width)
                    }),
                    false => 0,
                });
                lanes.extend(each.map(|_| Lane::Bits(few[self.rng.u64(..count) as usize] & all)))
            }
            _ => lanes.extend(each.map(|it| Lane::Bits(self.value(style, role, it, width) & all))),
        }
        if let Some(Floats::OpposedZeros { is_negative }) = &mut self.round.floats {
            *is_negative ^= element.is_float();
        }
    }

    /// Moves lanes into their parameter's range.
    pub(crate) fn keep_promises(&self, source: Program<'_>, lanes: &mut [Lane]) {
        for (index, param) in source.interface.params.iter().enumerate() {
            let Some(range) = source.promises(index).range.as_deref() else { continue };
            let all = param.ty.element().all_ones();
            let size = (range.end.wrapping_sub(range.start) & all).max(1);
            for lane in &mut lanes[param.span()] {
                if let Lane::Bits(bits) = lane {
                    *bits = range.start.wrapping_add((bits.wrapping_sub(range.start) & all) % size)
                        & all;
                }
            }
        }
    }
}

/// How many different tags a lane, or each byte of a wide one, can hold.
fn tag_base(width: u32) -> usize {
    if width >= 8 { 255 } else { 1 << width }
}

/// How much a function does with its data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    MovesLanes,
    /// Compilers do this with multiplications and saturating packs, which some values get past.
    MovesBits,
    Computes,
}

impl Depth {
    fn of(function: &Function) -> Self {
        let of_node = |node: &Node| {
            let is_constant = |index: usize| function.constant(node.operands[index]).is_some();
            match node.op {
                Op::Param(_) | Op::Const(_) | Op::Shuffle(_) | Op::Bitcast | Op::Freeze => {
                    Self::MovesLanes
                }
                Op::Load(_) | Op::Store(_) => Self::MovesLanes,

                Op::Call(_) if function.symbols.is_none() && node.attributes.is_none() => {
                    Self::MovesLanes
                }
                Op::Insert if is_constant(2) => Self::MovesLanes,
                Op::Extract | Op::Address { .. } if is_constant(1) => Self::MovesLanes,
                Op::Select if is_constant(0) && node.flags.is_empty() => Self::MovesLanes,
                Op::Funnel(_) if is_constant(2) => Self::MovesBits,
                _ => Self::Computes,
            }
        };
        let least = if function.blocks.is_empty() { Self::MovesLanes } else { Self::Computes };
        function.nodes.iter().map(of_node).fold(least, Self::max)
    }
}

/// The rounding modes that a function may be called in. An operation that names one, or none, assumes it.
fn roundings(function: &Function) -> Vec<Rounding> {
    let callees = function.reachable().functions.into_values();
    let assumed =
        [function].into_iter().chain(callees).flat_map(|it| &it.nodes).find_map(|node| match node
            .constraint()
        {
            Some(constraint) => rounding_of(constraint.rounding?),
            None => rounds(node).then_some(Rounding::NearestEven),
        });
    assumed.map_or(
        vec![Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::TowardZero],
        |it| vec![it],
    )
}

/// What a function promises of its parameters, loads, arguments and results.
fn promises(function: &Function) -> impl Iterator<Item = &Attributes> {
    let params = function.values().take(function.params().len());
    let promises = params.filter_map(|(value, _)| function.param_attributes(value));
    let inner = function.nodes.iter().filter_map(|it| it.attributes.as_deref());
    promises
        .chain(inner.flat_map(|it| it.operands.iter().chain([&it.result])))
        .chain([&function.result_attributes])
}
