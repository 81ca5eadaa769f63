//! The subjects that need no outside program.

use std::str::FromStr;

use laneproof_cases::Profile;
use laneproof_exec::Arch;
use laneproof_lower::Target;
use laneproof_rewrite::Pass;

use super::both_targets::BothTargets;
use super::lowering::Lowering;
use super::rewrites::{Chain, Rewrites};
use super::warp::WarpShuffles;
use super::{Settings, Subject};
use crate::Error;

/// A subject that is part of Laneproof.
#[derive(Clone, Copy)]
pub struct Builtin {
    name: &'static str,
    /// Its share of a campaign's cases, against the others' weights.
    pub(super) weight: usize,
    /// Whether a run has it without being asked.
    is_default: bool,
    /// What the generator makes for it. The warp subject has cases of its own.
    pub(super) profile: Option<Profile>,
    pub(super) start: fn(&Settings) -> Result<Box<dyn Subject>, Error>,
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
        optional(row("cranelift-x86_64", 2, Profile::Cranelift, |it| cranelift(Arch::X86_64, it))),
        optional(row("cranelift-aarch64", 2, Profile::Cranelift, |it| {
            cranelift(Arch::Aarch64, it)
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

#[cfg(feature = "cranelift")]
use super::cranelift::start as cranelift;

#[cfg(not(feature = "cranelift"))]
fn cranelift(_: Arch, _: &Settings) -> Result<Box<dyn Subject>, Error> {
    Err(Error::Usage("this build has no Cranelift: build with `--features cranelift`".into()))
}
