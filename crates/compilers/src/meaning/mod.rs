//! What a compiler's options let it do with a function.

pub(crate) mod c;
pub(crate) mod llvm;

use laneproof_ir::{Flags as FastMath, FloatOp, Function, Node, Op};

pub(crate) const FINITE: FastMath = FastMath::NNAN.union(FastMath::NINF);
/// What `-funsafe-math-optimizations` grants.
pub(crate) const UNSAFE: FastMath =
    FastMath::REASSOC.union(FastMath::ARCP).union(FastMath::AFN).union(FastMath::NSZ);

/// What a compiler's options say. The default is IEEE 754 and standard C.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Meaning {
    /// The fast-math flags of every operation, but for `contract`.
    pub(crate) fast_math: FastMath,
    pub(crate) contraction: Contraction,
    /// Whether the CPU has nothing to contract with, and the compiler then leaves products alone.
    pub(crate) lacks_fma: bool,
    pub(crate) flushes_subnormals: bool,
    /// Whether sums may be regrouped or held in extra precision, whatever the fast-math flags.
    pub(crate) regroups: bool,
    /// Whether the sums of loops may be.
    pub(crate) regroups_loops: bool,
    /// Whether signed arithmetic in C wraps.
    pub(crate) wraps: bool,
    /// Whether a constant such as `0.1` is a `float`.
    pub(crate) has_single_constants: bool,
    /// Whether clang's pragmas take flags from some operations, so that its IR has to carry them.
    pub(crate) varies_by_operation: bool,
    pub(crate) doubts: Vec<Doubt>,
}

/// Where a product and a sum may be fused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Contraction {
    #[default]
    Nowhere,
    WithinExpressions,
    UnlessPragma,
    Anywhere,
}

/// An option that may allow what would otherwise be a miscompile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Doubt {
    pub(crate) option: String,
    pub(crate) reach: Reach,
}

/// The functions that an option bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    All,
    /// Those of somebody's own C.
    OwnC,
    Floats,
    /// Those that divide floats or take roots.
    Estimates,
}

impl Contraction {
    /// That of a value of `-ffp-contract`.
    pub(crate) fn named(value: &str) -> Option<Self> {
        Some(match value {
            "off" => Self::Nowhere,
            "on" => Self::WithinExpressions,
            "fast-honor-pragmas" => Self::UnlessPragma,
            "fast" => Self::Anywhere,
            _ => return None,
        })
    }
}

impl Doubt {
    pub(crate) fn new((name, value): (&str, Option<&str>), reach: Reach) -> Self {
        Self { option: value.map_or(format!("-{name}"), |it| format!("-{name}={it}")), reach }
    }

    fn bears_on(&self, function: &Function, is_own_c: bool) -> bool {
        let has = |is_wanted: fn(&Node) -> bool| {
            let mut all = function.reachable().functions.into_values().chain([function]);
            all.any(|it| it.nodes.iter().any(is_wanted))
        };
        match self.reach {
            Reach::All => true,
            Reach::OwnC => is_own_c,
            Reach::Floats => has(|it| it.ty.element().is_float()),
            Reach::Estimates => {
                has(|it| matches!(it.op.plain(), Op::Float(FloatOp::Div | FloatOp::Sqrt)))
            }
        }
    }
}

impl Meaning {
    /// The fast-math flags that every operation counts as having.
    pub(crate) fn licences(&self) -> FastMath {
        let (mut flags, fusing) = match self.varies_by_operation {
            true => (self.fast_math & FINITE, Contraction::Anywhere),
            false => (self.fast_math, Contraction::UnlessPragma),
        };
        flags.set(FastMath::CONTRACT, self.contraction >= fusing && !self.lacks_fma);
        if self.regroups { flags | FastMath::REASSOC } else { flags }
    }

    /// Lets the oracle allow what it does.
    pub(crate) fn grant(&self, floats: &mut laneproof_oracle::Environment) {
        floats.flags = self.licences();
        floats.regroups_loops = self.regroups_loops;
        floats.flushes_subnormals = self.flushes_subnormals;
    }

    /// The options that keep a miscompile of `function` from being a finding.
    pub(crate) fn doubts_on(&self, function: &Function, is_own_c: bool) -> Vec<&str> {
        let bearing = self.doubts.iter().filter(|it| it.bears_on(function, is_own_c));
        bearing.map(|it| it.option.as_str()).collect()
    }

    /// Allows all that `other` does as well.
    pub(crate) fn widen(&mut self, other: &Self) {
        self.fast_math |= other.fast_math;
        self.contraction = self.contraction.max(other.contraction);
        self.lacks_fma &= other.lacks_fma;
        self.flushes_subnormals |= other.flushes_subnormals;
        self.regroups |= other.regroups;
        self.regroups_loops |= other.regroups_loops;
        self.wraps &= other.wraps;
        let mixed = (self.has_single_constants != other.has_single_constants)
            .then(|| Doubt::new(("fsingle-precision-constant", None), Reach::Floats));
        for doubt in other.doubts.iter().chain(&mixed) {
            if !self.doubts.contains(doubt) {
                self.doubts.push(doubt.clone());
            }
        }
    }

    /// The flags with which clang's IR says what the licences do not.
    pub(crate) fn flags_for_clang(&self) -> Vec<&'static str> {
        const PARTS: [(FastMath, &str); 4] = [
            (FastMath::NSZ, "-fno-signed-zeros"),
            (FastMath::REASSOC, "-fassociative-math"),
            (FastMath::ARCP, "-freciprocal-math"),
            (FastMath::AFN, "-fapprox-func"),
        ];
        let mut flags = vec![match self.contraction {
            Contraction::Nowhere => "-ffp-contract=off",
            _ if self.lacks_fma => "-ffp-contract=off",
            Contraction::UnlessPragma if self.varies_by_operation => "-ffp-contract=fast",
            // An `fmuladd` has two results, where `contract` on two operations leaves a lane open.
            _ => "-ffp-contract=on",
        }];
        if self.varies_by_operation {
            flags.extend(PARTS.iter().filter(|it| self.fast_math.contains(it.0)).map(|it| it.1));
        }
        if self.has_single_constants {
            flags.extend(["-Xclang", "-cl-single-precision-constant"]);
        }
        flags.extend(self.wraps.then_some("-fwrapv"));
        flags
    }
}
