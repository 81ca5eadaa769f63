//! Keeps the generator to what the compilers can read and select.

use std::collections::BTreeMap;
use std::ffi::OsString;

use laneproof_cases::{Aim, Case};
use laneproof_exec::Target;
use laneproof_ir::{BinaryOp, Element, Function, Intrinsic, Op, Pointers, TargetIntrinsic, Type};
use laneproof_pipeline::{Error, Phase};

use super::batch::compile;
use crate::installed::newest;
use crate::{Compiler, Outcome};

/// Before this release, llc fails on a tenth of the functions with scalable vectors.
const FIRST_SCALABLE_LLC: u32 = 16;

/// The cases in a hundred that are scalar code and loops, for a compiler of source. Its other cases are
/// written a lane at a time too.
const SOURCE_SHARES: (u8, u8) = (15, 45);

/// `aim`, with general functions in the mix that the command calls for, the older release's
/// spelling, and the scalable vectors and target intrinsics that both builds select.
pub(super) fn within_reach(
    aim: &Aim,
    main: &Compiler,
    baseline: Option<&Compiler>,
) -> Result<Aim, Error> {
    let builds = || [Some(main), baseline].into_iter().flatten();
    let mut aim = aim.clone();
    aim.llvm_version = builds().filter_map(Compiler::major_version).min();
    aim.byte_order = main.byte_order();

    let target = main.triple().and_then(Target::of_triple);
    aim.general = true;
    aim.far_offsets = target.is_none_or(|it| it.pointer_bits == 64);
    aim.strict_floats =
        main.toolchain().is_optimizer() || target.is_some_and(|it| it.has_strict_floats);
    if let Some(reader) = &main.invocation.reader {
        // The oracle has llc say what most intrinsics mean.
        let has_all = |feature: &&&str| {
            builds()
                .filter_map(|it| it.invocation.reader.as_ref())
                .all(|it| it.features.contains(feature))
        };
        if which::which(newest("llc")).is_ok() {
            aim.features = reader.features.iter().filter(has_all).map(|&it| it.into()).collect();
        }
        (aim.slp_share, aim.loop_share) = SOURCE_SHARES;
        return Ok(aim);
    } else if main.toolchain().is_optimizer() {
        (aim.slp_share, aim.loop_share) = vectorizer_shares(main.command());
        // The cost model of a target without scalable vectors aborts on them, and that is no bug.
        let is_safe = main.triple().is_none() || ignores_costs(main.command());
        aim.least_vscale =
            vscales(target).next().or((is_safe || aim.names_scalable()).then_some(1));
    } else if aim.llvm_version.is_none_or(|release| release >= FIRST_SCALABLE_LLC) {
        aim.least_vscale = least_vscale(target, builds())?;
    }

    // A back end that cannot take a mask at all would crash on a fifth of the cases, for one finding.
    aim.mask_parameters =
        !main.toolchain().is_back_end() || all_compile(builds(), &choice_by_mask())?;
    aim.explicit_lengths = main.toolchain().is_optimizer()
        || aim.least_vscale.is_some() && all_compile(builds(), &reversal_by_length())?;

    let Some(prefix) = target.map(|target| target.intrinsics) else { return Ok(aim) };
    // llc stops with "Cannot select" on an intrinsic that the CPU lacks, and that is no bug.
    let mut probes = BTreeMap::<_, Function>::new();
    for row in TargetIntrinsic::ALL.iter().filter(|row| row.name.starts_with(prefix)) {
        let probe = probes.entry(row.feature).or_insert_with(|| Function::new("probe"));
        let operands: Vec<_> = row.operands.iter().map(|&ty| probe.add_param(ty)).collect();
        let result = probe.add(Op::Target(row), row.result, &operands);
        probe.results.push(result);
    }
    probes.values_mut().for_each(Function::tidy);
    for llc in builds().filter(|build| build.toolchain().is_back_end()) {
        if probes.is_empty() {
            break;
        }
        let cases: Vec<_> = probes.values().map(Case::Built).collect();
        let mut outcomes = compile(llc, &cases, Pointers::Typed, Phase::Reduce)?.into_iter();
        probes.retain(|_, _| matches!(outcomes.next(), Some(Outcome::Compiled(_))));
    }
    aim.features = probes.into_keys().map(String::from).collect();
    Ok(aim)
}

/// The cases in a hundred that are for the SLP vectorizer, and for the loop vectorizer.
fn vectorizer_shares(command: &[OsString]) -> (u8, u8) {
    let names = |word: &str| command.iter().skip(1).any(|it| it.to_string_lossy().contains(word));
    let is_pipeline =
        ["O2", "O3", "Os"].iter().any(|it| names(&format!("-{it}")) || names(&format!("<{it}>")));
    match (names("slp-vectorizer"), names("loop-vectorize")) {
        (true, true) => (48, 48),
        (true, false) => (95, 0),
        (false, true) => (0, 95),
        (false, false) if is_pipeline => (12, 12),
        (false, false) => (0, 0),
    }
}

/// Whether opt runs only passes that never ask the target what an instruction costs.
fn ignores_costs(command: &[OsString]) -> bool {
    const PASSES: &str = "aggressive-instcombine bdce correlated-propagation dse early-cse gvn \
                          instcombine instsimplify memcpyopt reassociate sccp sroa";
    let is_listed = |pass: &str| PASSES.split(' ').any(|it| pass.split('<').next() == Some(it));
    let mut flags = command
        .iter()
        .filter_map(|it| it.to_str()?.trim_start_matches('-').strip_prefix("passes="));
    flags.next().is_some_and(|passes| passes.split(',').all(is_listed))
}

/// The values that `vscale` can have on `target`, the least first.
fn vscales(target: Option<&Target>) -> impl Iterator<Item = u32> {
    let scalable = target.and_then(|target| target.scalable).into_iter();
    scalable.flat_map(|it| it.lengths.iter().map(move |bits| bits / it.bits_per_vscale))
}

/// The least `vscale` at which all `builds` of llc compile scalable vectors. Flags decide whether
/// there are any, and may rule out short ones.
fn least_vscale<'a>(
    target: Option<&Target>,
    builds: impl Iterator<Item = &'a Compiler>,
) -> Result<Option<u32>, Error> {
    let builds: Vec<_> = builds.collect();
    let compiles = |vscale: Option<u32>| {
        let (mut probe, ty) = (Function::new("probe"), Type::scalable(Element::Int(64), 2));
        let value = probe.add_param(ty);
        let product = probe.add(Op::Binary(BinaryOp::Mul), ty, &[value, value]);
        probe.results.push(product);
        probe.header.get_or_insert_default().vscale_range = vscale.map(|it| it..=it);
        all_compile(builds.iter().copied(), &probe)
    };
    if vscales(target).next().is_some() && compiles(None)? {
        for vscale in vscales(target) {
            if compiles(Some(vscale))? {
                return Ok(Some(vscale));
            }
        }
    }
    Ok(None)
}

fn choice_by_mask() -> Function {
    let (mut probe, ty) = (Function::new("probe"), Type::vector(Element::Int(32), 4));
    let operands = [ty.with_element(Element::Int(1)), ty, ty].map(|it| probe.add_param(it));
    let chosen = probe.add(Op::Select, ty, &operands);
    probe.results.push(chosen);
    probe
}

/// A function that only a back end with explicit vector lengths of its own can compile.
fn reversal_by_length() -> Function {
    let (mut probe, ty) = (Function::new("probe"), Type::scalable(Element::Int(64), 2));
    let operands =
        [ty, ty.with_element(Element::Int(1)), Type::int(32)].map(|it| probe.add_param(it));
    let reversed = probe.add(Intrinsic::VpReverse.into(), ty, &operands);
    probe.results.push(reversed);
    probe
}

fn all_compile<'a>(
    mut builds: impl Iterator<Item = &'a Compiler>,
    probe: &Function,
) -> Result<bool, Error> {
    builds.try_fold(true, |so_far, llc| {
        let outcomes = compile(llc, &[Case::Built(probe)], Pointers::Typed, Phase::Reduce)?;
        Ok(so_far && matches!(outcomes[..], [Outcome::Compiled(_)]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mix_follows_the_command() {
        let shares = |flag: &str| vectorizer_shares(&["/my-O3/opt".into(), flag.into()]);
        assert_eq!(shares("-passes=instcombine"), (0, 0));
        assert_eq!(shares("-passes=sroa,slp-vectorizer"), (95, 0));
        assert_eq!(shares("-loop-vectorize"), (0, 95));
        assert_eq!([shares("-O3"), shares("-passes=default<O2>")], [(12, 12); 2]);
    }

    #[test]
    fn only_known_passes_ignore_costs() {
        let ignores = |flag: &str| ignores_costs(&["opt".into(), flag.into()]);
        assert!(ignores("--passes=sroa,instcombine<no-verify-fixpoint>"));
        assert!(!ignores("-passes=instcombine,simplifycfg") && !ignores("-O3"));
    }
}
