//! Findings of format 1. Their fingerprints named a likeness, so today's are made from their files.

use laneproof_ir::Pointers;

use super::{DEPARTURE, Finding, Fingerprint, triple_of};
use crate::Kind;
use crate::case::{Case, OwnedCase};

/// Laneproof's own rewrites, which share their rules and so their bugs.
const REWRITES: [&str; 5] = ["combine", "commute", "fold", "funnel", "chain"];

/// What the bug is in, as its subject would say.
pub(super) fn scope(finding: &Finding) -> String {
    let subject = finding.record.subject.as_str();
    match &finding.record.compiler {
        Some(_) if !matches!(subject, "opt" | "warp") => {
            let triple = triple_of(&finding.record).unwrap_or(std::env::consts::ARCH);
            format!("{subject} {}", triple.split('-').next().unwrap_or(triple))
        }
        _ if REWRITES.contains(&subject) => "rewrites".into(),
        _ => subject.into(),
    }
}

/// Its signature, if that tells its cause.
pub(super) fn signature(finding: &Finding) -> Option<String> {
    let evidence = &finding.record.evidence;
    let first = evidence.lines().next()?;
    if finding.record.verdict != Kind::Crash {
        return Some(evidence.split_once(DEPARTURE)?.1.lines().next()?.into());
    } else if let Some(place) = first.strip_prefix("panicked at ") {
        return Some(format!("panic at {}", place.trim_end_matches(':')));
    }
    let is_bare = |it: &str| ["SIG", "signal ", "exit "].iter().any(|start| it.starts_with(start));
    let says_little = |it: &&str| {
        it.contains("Broken ")
            || it.contains("Segmentation fault")
            || is_bare(it) && !it.contains(" in ")
    };
    first.strip_prefix("the compiler crashes: ").filter(|it| !says_little(it)).map(Into::into)
}

/// The fingerprints that its failure has today, the likeliest first. The case as it first failed is
/// among them, since today's reducer may end elsewhere.
pub(super) fn identities(finding: &Finding) -> Vec<Fingerprint> {
    let (scope, record) = (scope(finding), &finding.record);
    if let Some(signature) = signature(finding) {
        return vec![Fingerprint::of_signature(&scope, &signature)];
    }
    let of = |case: Case| {
        Fingerprint::of_case(&scope, record.verdict, &case.text(Pointers::Opaque), case.name())
    };
    let cases =
        [&finding.repro, &finding.original].map(|it| OwnedCase::parse(it, &record.function));
    let mut identities = Vec::new();
    for (owned, text) in cases.iter().zip([&finding.repro, &finding.original]) {
        let Ok(case) = owned.as_ref().map(OwnedCase::case) else { continue };
        // A compiler before release 15 got the printer's text with typed pointers.
        let printed = case.body().ok().map(Case::Built).filter(|it| {
            let same = |text: &str| Fingerprint::of_case(&scope, record.verdict, text, it.name());
            [Pointers::Opaque, Pointers::Typed]
                .iter()
                .any(|&form| same(&it.text(form)) == same(text))
        });
        identities.extend(printed.into_iter().chain([case]).map(of));
    }
    identities.dedup();
    identities
}
