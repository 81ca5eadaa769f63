//! The subjects that need no outside program.

use std::str::FromStr;

use laneproof_cases::{Aim, Generator, Profile};
use laneproof_exec::Target as Machine;
use laneproof_ir::TargetIntrinsic;
use laneproof_lower::Target;
use laneproof_pipeline::{Appetite, Error, Settings, Spec, Subject, Supply};
use laneproof_rewrite::Pass;

use crate::both_targets::BothTargets;
#[cfg(feature = "cranelift")]
use crate::cranelift::start as cranelift;
use crate::lowering::Lowering;
use crate::rewrites::{Chain, Rewrites};
use crate::warp::WarpShuffles;

/// A subject that is part of Laneproof.
#[derive(Clone, Copy)]
pub struct Builtin {
    name: &'static str,
    /// Its share of a campaign's cases, against the others' weights.
    weight: usize,
    /// Whether a run has it without being asked.
    is_default: bool,
    /// What the generator makes for it. The warp subject has cases of its own.
    profile: Option<Profile>,
    start: fn(&Settings) -> Result<Box<dyn Subject>, Error>,
}

const fn row(
    name: &'static str,
    weight: usize,
    profile: Profile,
    start: fn(&Settings) -> Result<Box<dyn Subject>, Error>,
) -> Builtin {
    Builtin { name, weight, is_default: true, profile: Some(profile), start }
}

const fn optional(row: Builtin) -> Builtin {
    Builtin { is_default: false, ..row }
}

impl Builtin {
    /// Every one.
    pub const ALL: &[Self] = &[
        row("combine", 8, Profile::Combine, |it| Ok(Rewrites::start(Pass::Combine, it))),
        row("commute", 4, Profile::Commute, |it| Ok(Rewrites::start(Pass::Commute, it))),
        row("fold", 6, Profile::Fold, |it| Ok(Rewrites::start(Pass::Fold, it))),
        row("funnel", 6, Profile::Funnel, |it| Ok(Rewrites::start(Pass::Funnel, it))),
        row("lower-avx2", 4, Profile::Lower, |it| Ok(Box::new(Lowering::new(Target::Avx2, it)?))),
        row("lower-neon", 3, Profile::Lower, |it| Ok(Box::new(Lowering::new(Target::Neon, it)?))),
        Self { profile: None, ..row("warp", 1, Profile::Lower, |it| Ok(WarpShuffles::start(it))) },
        optional(row("chain", 2, Profile::Lower, Chain::start)),
        optional(row("avx2-neon", 2, Profile::Lower, BothTargets::start)),
        optional(row("cranelift-x86_64", 2, Profile::Cranelift, |it| {
            cranelift(Machine::X86_64, it)
        })),
        optional(row("cranelift-aarch64", 2, Profile::Cranelift, |it| {
            cranelift(Machine::AARCH64, it)
        })),
    ];

    /// Those that a run has unless it names others.
    pub fn defaults() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|subject| subject.is_default)
    }

    /// Its word after `--subject`.
    pub fn name(self) -> &'static str {
        self.name
    }
}

impl Spec for Builtin {
    fn start(&self, settings: &Settings) -> Result<Box<dyn Subject>, Error> {
        (self.start)(settings)
    }

    fn supply(&self, aim: &Aim) -> Result<Supply, Error> {
        let Some(profile) = self.profile else {
            return Ok(Supply::Functions(laneproof_warp::shuffle_case));
        };
        // Our own rules take any target's lookups, which the oracle runs in its model.
        let mut aim = aim.clone();
        let short = TargetIntrinsic::ALL.iter().filter(|row| row.result.bits() <= 256);
        aim.features.extend(short.map(|row| row.feature.into()));
        Ok(Supply::Generator(Generator::new(profile, &aim)?))
    }

    fn appetite(&self) -> Appetite {
        Appetite { weight: self.weight, ..Appetite::default() }
    }
}

impl std::fmt::Debug for Builtin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for Builtin {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|subject| subject.name == name).ok_or_else(|| {
            Error::Usage(format!("there is no subject `{name}`; the subjects are {:?}", Self::ALL))
        })
    }
}

#[cfg(not(feature = "cranelift"))]
fn cranelift(_: &Machine, _: &Settings) -> Result<Box<dyn Subject>, Error> {
    Err(Error::Usage("this build has no Cranelift: build with `--features cranelift`".into()))
}
