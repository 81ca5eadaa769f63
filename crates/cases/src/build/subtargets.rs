//! The `"target-features"` that single functions get.

use laneproof_ir::{Function, Op};

use super::Builder;

const KEY: &str = "target-features";

/// Changes to a processor that has some feature. None adds an instruction, so the code runs wherever the
/// rest does.
const CHANGES: &[(&str, &str)] = &[
    ("avx512f", "-avx512f"),
    ("avx512vl", "-avx512vl"),
    ("avx512bw", "-avx512bw"),
    ("avx2", "-avx2"),
    ("avx", "-avx"),
    ("sse4.1", "-sse4.1"),
    ("ssse3", "-ssse3"),
    ("ssse3", "+fast-hops"),
    ("sse2", "+slow-pmulld,+slow-shld"),
    ("sse2", "+slow-unaligned-mem-16,+slow-unaligned-mem-32"),
    ("avx2", "+fast-gather"),
    ("avx2", "-fast-variable-crosslane-shuffle,-fast-variable-perlane-shuffle"),
    ("neon", "+strict-align"),
    ("neon", "+slow-misaligned-128store,+slow-paired-128"),
];

/// Whether the features of `function` are such a change, and so not those that it was written for.
pub(crate) fn has_drawn_subtarget(function: &Function) -> bool {
    function.attributes().string(KEY).is_some_and(|own| CHANGES.iter().any(|it| it.1 == own))
}

impl Builder<'_, '_> {
    pub(super) fn choose_subtarget(&mut self) {
        let features = &self.style.aim.features;
        let changes = CHANGES.iter().filter(|it| features.iter().any(|feature| feature == it.0));
        // An intrinsic needs its feature, and a callee must pass vectors as its caller does.
        let is_bound = |op: &Op| matches!(op, Op::Target(_) | Op::TargetCall(_) | Op::Call(_));
        if self.dice.chance(8)
            && !self.function.instructions().any(|it| is_bound(&it.op))
            && let Some((_, change)) = self.dice.find(changes)
        {
            self.quote(KEY, change);
        }
    }
}
