//! Defined inputs that are likely to show a flaw: lane tags first, then edge values, amounts, values
//! near the functions' own constants, equal lanes and random bits.

use std::ops::RangeInclusive;

use fastrand::Rng;
use laneproof_ir::{ByteOrder, Function, Lane, Node, Op, Value};

use crate::float;
use crate::layout::{Input, Program, accesses};
use crate::movement::Lookup;
use crate::scalar::{Scalar, ones};

/// The most constants that inputs are drawn near.
const MAX_CONSTANTS: usize = 256;
/// The rounds of mixed values that arithmetic needs, beside those that sweep its amounts.
const ARITHMETIC_ROUNDS: RangeInclusive<usize> = 12..=30;
/// Within that range, the lanes that those rounds compute: one round tries many values on a long vector.
const ARITHMETIC_WORK: usize = 6 << 10;
/// The most amounts or indices that are swept one by one.
const MAX_SWEEP: u32 = 130;

/// How a function uses a value, directly or through other nodes.
#[derive(Clone, Copy, Default)]
struct Role {
    /// If it is an amount or an index: the least value that is out of range.
    limit: u32,
    divides: bool,
    /// For a buffer: the lane width that it is read at.
    load_width: u32,
}

/// How the lanes of one argument are drawn in one round.
#[derive(Clone, Copy)]
enum Style {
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
}

pub(crate) struct Sampler {
    pub(crate) rng: Rng,
    /// Each with its width.
    pub(super) constants: Vec<(u128, u32)>,
    roles: Vec<Role>,
    depth: Depth,
    tag_rounds: usize,
    /// The seed of this round's shared values.
    shared: u64,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            rng: Rng::with_seed(0),
            constants: Vec::new(),
            roles: Vec::new(),
            depth: Depth::MovesLanes,
            tag_rounds: 1,
            shared: 0,
        }
    }
}

impl Sampler {
    /// Starts afresh, so that the same functions always get the same inputs.
    pub(crate) fn prepare(&mut self, source: Program<'_>, target: Option<&Function>) {
        self.rng.seed(0x1a9e);
        self.constants.clear();
        self.roles.clear();
        self.roles.resize(source.interface.inputs.len(), Role::default());
        let functions = || [source.function].into_iter().chain(target);
        self.depth = functions().map(Depth::of).fold(Depth::MovesLanes, Depth::max);
        if self.depth == Depth::Computes {
            functions().for_each(|function| self.study(function));
        }
        let inputs = &source.interface.inputs;
        let tags: usize =
            inputs.iter().map(|it| it.lanes * it.element().bits().div_ceil(8) as usize).sum();
        let base = inputs.iter().map(|it| tag_base(it.element().bits())).min().unwrap_or(2);
        self.tag_rounds = (tags.max(2) - 1).ilog(base) as usize + 1;
    }

    /// The rounds that tell all lanes apart, and see each bit both set and clear.
    pub(crate) fn tagged_rounds(&self) -> usize {
        self.tag_rounds + 1
    }

    /// Whether the functions look at their data, rather than only moving it.
    pub(super) fn sees_arithmetic(&self) -> bool {
        self.depth == Depth::Computes
    }

    /// The rounds after which more are unlikely to show more.
    pub(crate) fn rounds_needed(&self, work: usize) -> usize {
        let mixed =
            (ARITHMETIC_WORK / work).clamp(*ARITHMETIC_ROUNDS.start(), *ARITHMETIC_ROUNDS.end());
        let sweep = self
            .roles
            .iter()
            .filter(|role| role.limit > 0)
            .map(|role| (role.limit + 2).min(MAX_SWEEP))
            .max();
        self.tagged_rounds()
            + match self.depth {
                Depth::MovesLanes => 1,
                Depth::MovesBits => 4,
                // One round in four does not sweep.
                Depth::Computes => {
                    mixed + (sweep.unwrap_or(0) as usize * 4 / 3).saturating_sub(mixed / 2)
                }
            }
    }

    fn study(&mut self, function: &Function) {
        let mut roles = vec![Role::default(); function.nodes.len()];
        let room = self.constants.len() + MAX_CONSTANTS / 2;
        for (value, node) in function.values().rev() {
            let width = node.ty.lane_bits();
            let own = roles[value.index()];
            for operand in &node.operands {
                let role = &mut roles[operand.index()];
                (role.limit, role.divides) =
                    (role.limit.max(own.limit), role.divides || own.divides);
            }
            let lanes_of = |index: usize| function[node.operands[index]].ty.lanes() as u32;
            let amount = match &node.op {
                Op::Funnel(_) => Some((2, width)),
                Op::Insert => Some((2, lanes_of(0))),
                Op::Extract => Some((1, lanes_of(0))),
                Op::Target(intrinsic) => Lookup::of(intrinsic)
                    .map(|it| (it.index_operand, (it.entries as u32) << it.shift)),
                _ => Scalar::of(node, width).filter(|op| op.shifts()).map(|_| (1, width)),
            };
            if let Some((operand, limit)) = amount {
                let role = &mut roles[node.operands[operand].index()];
                role.limit = role.limit.max(limit);
            }
            match &node.op {
                Op::Binary(op) if op.divides() => roles[node.operands[1].index()].divides = true,
                Op::Load(_) => roles[node.operands[0].index()].load_width = width,
                Op::Const(constant) => {
                    for bits in constant
                        .stored_lanes()
                        .iter()
                        .filter_map(|lane| lane.bits())
                        .take(MAX_CONSTANTS)
                    {
                        if self.constants.len() < room && !self.constants.contains(&(bits, width)) {
                            self.constants.push((bits, width));
                        }
                    }
                }
                _ => {}
            }
        }
        if let (Some(range), Some(ty)) =
            (&function.result_attributes.range, function.result_types().next())
        {
            self.constants.extend([range.start, range.end].map(|end| (end, ty.lane_bits())));
        }
        for (all, role) in self.roles.iter_mut().zip(roles) {
            *all = Role {
                limit: all.limit.max(role.limit),
                divides: all.divides || role.divides,
                load_width: all.load_width.max(role.load_width),
            };
        }
    }

    /// Fills `lanes` with the input of a round. Past the tagged rounds, each call draws another.
    pub(crate) fn draw(&mut self, source: Program<'_>, round: usize, lanes: &mut Vec<Lane>) {
        lanes.clear();
        match round.checked_sub(self.tagged_rounds()) {
            None => self.tag(source, round, lanes),
            Some(round) => self.mix(source, round, lanes),
        }
        self.keep_promises(source, lanes);
    }

    /// Gives each byte, or each narrower lane, one digit of its number. The last round inverts the first.
    fn tag(&self, source: Program<'_>, round: usize, lanes: &mut Vec<Lane>) {
        let (digit, flip) =
            if round == self.tag_rounds { (0, u128::MAX) } else { (round as u32, 0) };
        let mut number = 0;
        for input in &source.interface.inputs {
            let width = input.element().bits();
            let base = tag_base(width);
            let weight = base.saturating_pow(digit);
            let (mut tag, mut left) = (number / weight % base, weight - number % weight);
            for _ in 0..input.lanes {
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
        self.shared = self.rng.u64(..);
        let common = match self.rng.u8(..8) {
            _ if round == 0 => Some(Style::Random),
            0 | 1 => Some(Style::Shared(self.rng.u64(1..=3))),
            2 => Some(self.style()),
            _ => None,
        };
        // Three rounds in four sweep, until the sweep is done.
        let sweep = (!round.is_multiple_of(4)).then(|| round - round / 4 - 1);
        for (param, input) in source.interface.inputs.iter().enumerate() {
            let role = self.roles[param];
            let style = match sweep {
                Some(step) if role.limit > 0 && step < (role.limit + 2).min(MAX_SWEEP) as usize => {
                    Style::Sweep(step)
                }
                _ if role.limit > 0 && self.rng.bool() => Style::InRange,
                _ => common.unwrap_or_else(|| self.style()),
            };
            let earlier = source.interface.inputs[self.rng.usize(..=param)];
            let is_alike = earlier.start < input.start
                && earlier.lanes > 0
                && earlier.element() == input.element();
            if is_alike && !matches!(style, Style::Sweep(_)) && round > 0 && self.rng.u8(..4) == 0 {
                self.copy(earlier, *input, lanes);
            } else {
                self.fill(*input, role, style, source.function.byte_order, lanes);
            }
        }
    }

    fn style(&mut self) -> Style {
        const STYLES: [Style; 8] = {
            use Style::*;
            [Random, Random, Edges, Small, NearConstants, Mixed, Mixed, Shared(1)]
        };
        STYLES[self.rng.usize(..STYLES.len())]
    }

    /// Repeats an earlier argument, exactly or with some lanes one off.
    fn copy(&mut self, from: Input, to: Input, lanes: &mut Vec<Lane>) {
        let is_exact = self.rng.bool();
        for position in from.span().cycle().take(to.lanes) {
            let nudge = if is_exact { 0 } else { self.rng.i8(-1..=1) };
            let bits = lanes[position].bits().unwrap_or(0).wrapping_add(nudge as u128);
            lanes.push(Lane::Bits(bits & ones(to.element().bits())));
        }
    }

    fn fill(
        &mut self,
        input: Input,
        role: Role,
        style: Style,
        order: ByteOrder,
        lanes: &mut Vec<Lane>,
    ) {
        // A buffer is drawn at the width that it is read at, and cut into bytes.
        let is_cut = input.is_buffer() && role.load_width > 8 && role.load_width.is_multiple_of(8);
        let width = if is_cut { role.load_width } else { input.element().bits() };
        let avoids_zero = role.divides && self.rng.u8(..8) > 0;
        let mut lane = 0;
        while lanes.len() < input.span().end {
            let mut value = self.value(style, role, lane, width) & ones(width);
            if input.element().is_float()
                && !matches!(style, Style::Random)
                && self.rng.u8(..8) == 0
            {
                value |= float::infinity(input.element());
            }
            if avoids_zero && value == 0 {
                value = 1;
            }
            if is_cut {
                let shift =
                    |byte| if order == ByteOrder::Big { width - 8 - 8 * byte } else { 8 * byte };
                lanes.extend((0..width / 8).map(|byte| Lane::Bits(value >> shift(byte) & 0xff)));
            } else {
                lanes.push(Lane::Bits(value));
            }
            lane += 1;
        }
        lanes.truncate(input.span().end);
    }

    fn value(&mut self, style: Style, role: Role, lane: usize, width: u32) -> u128 {
        match style {
            Style::Random => self.random(width),
            Style::Edges => self.edge(width),
            Style::Small => self.rng.i8(-3..=9) as u128,
            Style::NearConstants => self.near_constant(width),
            Style::InRange => self.rng.u32(..role.limit).into(),
            Style::Sweep(step) => ((step + lane) % (role.limit as usize + 2)) as u128,
            Style::Mixed => match self.rng.u8(..8) {
                0 | 1 => self.edge(width),
                2 | 3 => self.near_constant(width),
                4 => self.rng.u32(..=2 * width.max(role.limit) + 1).into(),
                5 => self.random(width) & ones(self.rng.u32(..=width)),
                6 => self.random(width) << self.rng.u32(..width),
                _ => self.random(width),
            },
            Style::Shared(count) => {
                let shared = Rng::with_seed(self.shared.wrapping_add(self.rng.u64(..count) << 32));
                let own = std::mem::replace(&mut self.rng, shared);
                let value = self.value(Style::Mixed, Role::default(), lane, width);
                self.rng = own;
                value
            }
        }
    }

    /// Moves lanes into their parameter's range, and clears the spare bits that loads will see.
    pub(crate) fn keep_promises(&self, source: Program<'_>, lanes: &mut [Lane]) {
        let inputs = &source.interface.inputs;
        for (param, input) in inputs.iter().enumerate() {
            let Some(range) = source
                .function
                .param_attributes(Value::at(param))
                .and_then(|it| it.range.as_deref())
            else {
                continue;
            };
            let all = input.element().all_ones();
            let size = (range.end.wrapping_sub(range.start) & all).max(1);
            for lane in &mut lanes[input.span()] {
                if let Lane::Bits(bits) = lane {
                    *bits = range.start.wrapping_add((bits.wrapping_sub(range.start) & all) % size)
                        & all;
                }
            }
        }
        if source.interface.grain < 8 {
            for (param, access, ty) in
                accesses(source.function).filter(|(_, _, ty)| !ty.bits().is_multiple_of(8))
            {
                let top =
                    if source.function.byte_order == ByteOrder::Big { 0 } else { ty.bytes() - 1 };
                if let Lane::Bits(byte) =
                    &mut lanes[inputs[param].start + access.offset as usize + top]
                {
                    *byte &= ones(ty.bits() as u32 % 8);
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
                Op::Load(_) | Op::Store(_) | Op::Call(_) => Self::MovesLanes,
                Op::Insert if is_constant(2) => Self::MovesLanes,
                Op::Extract if is_constant(1) => Self::MovesLanes,
                Op::Select if is_constant(0) && node.flags.is_empty() => Self::MovesLanes,
                Op::Funnel(_) if is_constant(2) => Self::MovesBits,
                _ => Self::Computes,
            }
        };
        function.nodes.iter().map(of_node).max().unwrap_or(Self::MovesLanes)
    }
}
