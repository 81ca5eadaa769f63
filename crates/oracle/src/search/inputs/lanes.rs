//! One lane of an argument or of memory, in the style of its round.

use super::{Floats, Sampler, Style};
use crate::input::Owner;
use crate::scalar::{ones, sign_bit};
use crate::search::roles::Role;
use fastrand::Rng;
use laneproof_ir::{Element, Lane};

impl Sampler {
    /// A lane of memory that the source reads.
    pub(crate) fn supply(&mut self, owner: &Owner, element: Element) -> Lane {
        let role = match owner {
            Owner::Param(param) => self.roles[*param],
            Owner::Global(name) => self.global_roles.get(name).copied().unwrap_or_default(),
            _ => self.roles.iter().fold(Role::default(), |all, &role| all.with(role)),
        };
        if self.poison_one_in > 0 && self.rng.u8(..self.poison_one_in) == 0 {
            return Lane::Poison;
        } else if element == Element::Pointer {
            return self.loaded_pointer(role);
        }
        let index = self.objects.iter().position(|(it, ..)| it == owner).unwrap_or_else(|| {
            let style = match self.round.common {
                Some(plain @ (Style::Flat | Style::TwoOnes { .. }))
                    if !(role.is_count || role.is_index) =>
                {
                    plain
                }
                _ => self.style_for(role),
            };
            let style = match (style, self.round.long) {
                (Style::TwoOnes { param, .. }, _) if *owner != Owner::Param(param) => {
                    Style::Uniform(0)
                }
                (Style::Small, Some((_, data))) => data,

                (Style::Flat, _) => Style::Uniform([0, 1, u128::MAX][self.rng.usize(..3)]),
                (style, _) => style,
            };
            self.objects.push((owner.clone(), style, 0));
            self.objects.len() - 1
        });
        let (_, style, count) = &mut self.objects[index];
        *count += 1;
        let is_opposed = matches!(self.round.floats, Some(Floats::OpposedZeros { .. }));
        let (style, lane) = (*style, *count - 1 + if is_opposed { index } else { 0 });
        Lane::Bits(self.lane(style, role, lane, element))
    }

    pub(super) fn lane(&mut self, style: Style, role: Role, lane: usize, element: Element) -> u128 {
        let width = element.bits();
        let float =
            Some(element).filter(|it| it.is_float()).or(role.float.filter(|it| it.bits() == width));
        let value = match (float, style, role.rounded_to, self.round.floats) {
            (Some(float), .., Some(Floats::SmallIntegers(limit))) => self.small_float(float, limit),
            (Some(float), .., Some(Floats::SignallingNans)) => self.signalling_nan(float),
            (Some(_), .., Some(Floats::NegativeZeros)) => sign_bit(width),
            (Some(_), .., Some(Floats::OpposedZeros { is_negative })) => {
                if is_negative == lane.is_multiple_of(2) { sign_bit(width) } else { 0 }
            }
            (Some(float), .., Some(Floats::BesideTies)) => match role.rounded_to {
                _ if role.is_addend => self.negligible_float(float),
                Some(to) if to.bits() < width => self.edge_float(float, Some(to)),
                _ => self.factor_of_tie(float),
            },
            (Some(float), .., Some(Floats::SomeNans)) if self.rng.bool() => {
                self.signalling_nan(float)
            }
            (Some(float), .., Some(Floats::Ordinary | Floats::SomeNans)) => {
                self.ordinary_float(float)
            }
            (Some(float), ..) => self.float(style, role, float),
            (_, Style::Count | Style::Index | Style::Sweep(_) | Style::InRange, ..) => {
                self.value(style, role, lane, width)
            }
            (.., Some(_), Some(Floats::SmallIntegers(_))) => {
                self.value(Style::Small, role, lane, width)
            }
            (.., Some(to), Some(Floats::BesideTies)) => self.hard_to_round(width, to),
            (_, Style::Edges | Style::Mixed, Some(to), _) if self.rng.u8(..4) > 0 => {
                self.hard_to_round(width, to)
            }
            _ => self.value(style, role, lane, width),
        };
        if role.divides { (value & ones(width)).max(1) } else { value & ones(width) }
    }

    fn float(&mut self, style: Style, role: Role, element: Element) -> u128 {
        match (style, self.rng.u8(..8)) {
            (Style::Tags, _) | (Style::Random, 0 | 1) | (Style::Mixed, 0) => self.value(
                if let Style::Tags = style { style } else { Style::Random },
                role,
                0,
                element.bits(),
            ),
            (Style::Random, _) | (Style::Mixed, 1 | 2) => self.ordinary_float(element),
            (Style::Edges, _) => self.special_float(element),
            (Style::NearConstants, 0..=3) if !self.constants.is_empty() => {
                let (constant, _) = self.constants[self.rng.usize(..self.constants.len())];
                (constant ^ u128::from(self.rng.u8(..4) == 0) << (element.bits() - 1))
                    .wrapping_add(self.rng.i8(-1..=1) as u128)
            }
            (Style::Mixed | Style::NearConstants, _) => self.edge_float(element, role.rounded_to),
            (Style::Shared(count), _) => {
                self.shared(count, |sampler| sampler.float(Style::Mixed, Role::default(), element))
            }
            _ => self.small_float(element, 9),
        }
    }

    /// What `draw` gives with one of `count` seeds, which all lanes of the round share.
    fn shared(&mut self, count: u64, draw: impl FnOnce(&mut Self) -> u128) -> u128 {
        let seed = self.rng.u64(..count);
        self.with_shared_seed(seed, draw)
    }

    pub(super) fn with_shared_seed(
        &mut self,
        seed: u64,
        draw: impl FnOnce(&mut Self) -> u128,
    ) -> u128 {
        let shared = Rng::with_seed(self.round.shared.wrapping_add(seed << 32));
        let own = std::mem::replace(&mut self.rng, shared);
        let value = draw(self);
        self.rng = own;
        value
    }

    pub(super) fn value(&mut self, style: Style, role: Role, lane: usize, width: u32) -> u128 {
        match style {
            Style::Random => self.random(width),
            Style::Edges => self.edge(width),
            Style::Small | Style::Flat => {
                self.rng.i8(if self.round.is_cautious { 0 } else { -3 }..=9) as u128
            }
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
            Style::Shared(count) => self
                .shared(count, |sampler| sampler.value(Style::Mixed, Role::default(), lane, width)),
            Style::Tags => (0..width.div_ceil(8)).fold(0, |value, byte| {
                self.round.tag = self.round.tag % 251 + 1;
                value | u128::from(self.round.tag) << (8 * byte)
            }),
            Style::Uniform(bits) => bits,
            Style::TwoOnes { apart, .. } => u128::from(lane == 0 || lane == apart),
            Style::SignedLeast => sign_bit(width),
            Style::Count => self.count().into(),
            // Beyond 32 bits, by itself or once it is scaled.
            Style::Index if self.reaches_far && width >= 32 && !role.is_compared => {
                let leap = self.rng.i64(-2..=2) << if width > 32 { 32 } else { 30 };
                (leap + i64::from(self.index())) as u128
            }
            Style::Index => self.index() as u128,
        }
    }
}
