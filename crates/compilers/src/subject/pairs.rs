//! Functions beside what must refine them, from two files or from one.

use std::sync::Arc;

use laneproof_cases::Case;
use laneproof_exec::Target;
use laneproof_ir::{DataLayout, Definition, Module};
use laneproof_oracle::{Effort, Oracle};
use laneproof_pipeline::{
    Coverage, Error, Judgement, Phase, Reason, Settings, Source, Spec, Subject, judgement_on,
};

use super::build::vscales;
use super::intrinsics::intrinsics;

/// Later releases take a missing layout from the triple.
const LAST_TO_IGNORE_TRIPLES: u32 = 17;

/// Sources and their targets. A case is a source, or a target that has none.
#[derive(Clone)]
pub struct Pairs {
    sides: Arc<[Side; 2]>,
    /// The release whose rules apply, unless it is the current one.
    llvm_version: Option<u32>,
    /// Whether another search follows, so that this one may be brief.
    is_searched: bool,
}

/// A file, and what the names of its functions on one side start with.
struct Side {
    source: Source,
    prefix: String,
}

impl Side {
    fn has(&self, module: &Module, definition: &Definition) -> bool {
        std::ptr::eq(module, &*self.source.module) && definition.name().starts_with(&self.prefix)
    }

    /// The counterpart on this side of a function of `other`.
    fn counterpart(&self, other: &Self, definition: &Definition) -> Result<&Definition, Reason> {
        let name = [&self.prefix, &definition.name()[other.prefix.len()..]].concat();
        let found = self.source.module.definition(&name);
        found.ok_or_else(|| Reason::Unpaired { file: self.source.name.clone(), name })
    }
}

impl Pairs {
    /// Namesakes in two files, or `@srcX` and `@tgtX` in one.
    pub fn new(before: Source, after: Option<Source>, llvm_version: Option<u32>) -> Self {
        let sides = match after {
            Some(after) => [(before, ""), (after, "")],
            None => [(before.clone(), "src"), (before, "tgt")],
        };
        let sides = sides.map(|(mut source, prefix)| {
            let all = source.module.definitions();
            source.cases.retain(|&at| all[at].name().starts_with(prefix));
            Side { source, prefix: prefix.into() }
        });
        Self { sides: sides.into(), llvm_version, is_searched: false }
    }

    /// One function of each file, by its name. `is_searched` if their machine code is tested too.
    pub(crate) fn of_one(
        sides: [(Source, &str); 2],
        llvm_version: Option<u32>,
        is_searched: bool,
    ) -> Self {
        let sides = sides.map(|(source, name)| Side { source, prefix: name.into() });
        Self { sides: sides.into(), llvm_version, is_searched }
    }

    /// What the target of a source with this name is called.
    pub(crate) fn counterpart_of(&self, name: &str) -> Option<String> {
        Some([&self.sides[1].prefix, name.strip_prefix(&self.sides[0].prefix)?].concat())
    }

    /// Whether the sources are in this module.
    pub(crate) fn is_source(&self, module: &Module) -> bool {
        std::ptr::eq(module, &*self.sides[0].source.module)
    }

    /// The files, each with its cases.
    pub fn sources(&self) -> [Source; 2] {
        let [before, after] = &*self.sides;
        let [mut sources, mut targets] = [before, after].map(|it| it.source.clone());
        // C's `static` functions are no cases, unless the counterpart is exported or named as one.
        let is_source = |it: &Definition| {
            let is_wanted = |twin: &Definition| !twin.is_internal() || !before.prefix.is_empty();
            it.name().starts_with(&before.prefix)
                && (!before.source.is_c()
                    || !it.is_internal()
                    || after.counterpart(before, it).is_ok_and(is_wanted))
        };
        let all = before.source.module.definitions();
        sources.cases = (0..all.len()).filter(|&at| is_source(&all[at])).collect();
        targets.cases.retain(|&at| {
            before.counterpart(after, &after.source.module.definitions()[at]).is_err()
        });
        [sources, targets]
    }

    /// The side that has a function, and the other.
    fn sides_of(&self, module: &Module, definition: &Definition) -> [&Side; 2] {
        let [before, after] = &*self.sides;
        if before.has(module, definition) { [before, after] } else { [after, before] }
    }

    /// The layout in which a file that names none is read, unless the files' byte orders disagree.
    /// opt writes the layout that it worked in, which its input need not have named.
    fn layout(&self, [before, after]: [&Module; 2]) -> Option<DataLayout> {
        let arch = after.triple().or(before.triple()).and_then(|it| it.split('-').next());
        let takes_triple = self.llvm_version.is_none_or(|it| it > LAST_TO_IGNORE_TRIPLES);
        match [before, after].map(|module| module.has_layout().then(|| module.layout())) {
            [Some(one), Some(other)] => {
                (one.byte_order() == other.byte_order()).then(|| one.clone())
            }
            [None, None] if takes_triple && arch.is_some_and(is_big_endian) => {
                Some(DataLayout::parse("E"))
            }
            [one, other] => Some(one.or(other).cloned().unwrap_or_default()),
        }
    }
}

fn is_big_endian(arch: &str) -> bool {
    let families = ["powerpc", "ppc", "mips", "sparc", "s390", "systemz", "m68k", "lanai"];
    let is_little = arch.ends_with("le") || arch.ends_with("el");
    arch.contains("eb")
        || arch.ends_with("_be")
        || !is_little && families.iter().any(|it| arch.starts_with(it))
}

impl Spec for Pairs {
    fn start(&self, settings: &Settings) -> Result<Box<dyn Subject>, Error> {
        let modules @ [before, after] = self.sides.each_ref().map(|it| &*it.source.module);
        let effort = match (settings.demands_proofs, self.is_searched) {
            (true, _) => Effort::Exhaustive,
            (false, true) => Effort::Brisk,
            (false, false) => Effort::Thorough,
        };
        let mut oracle =
            settings.oracle(effort, self.llvm_version).with_intrinsics(intrinsics(None, settings));
        let options = oracle.options_mut();
        options.defined_inputs = self.sides[0].source.is_c();
        let target = after.triple().or(before.triple()).and_then(Target::of_triple);
        options.vscales = vscales(target, &(0..=u32::MAX), &settings.vector_bits);

        Ok(Box::new(Verifier { pairs: self.clone(), layout: self.layout(modules), oracle }))
    }

    /// So is one that both files share.
    fn is_helper(&self, source: &Source, definition: &Definition) -> bool {
        let [own, other] = self.sides_of(&source.module, definition);
        let is_shared = |twin: &Definition| {
            source.module.text_of(definition) == other.source.module.text_of(twin)
                || definition.body().is_ok_and(|it| twin.body().is_ok_and(|twin| twin == it))
        };
        let twin = other.counterpart(own, definition).ok();
        let is_private = definition.is_internal() && twin.is_none_or(Definition::is_internal);
        own.source.is_called(definition) && (is_private || twin.is_some_and(is_shared))
    }
}

struct Verifier {
    pairs: Pairs,
    layout: Option<DataLayout>,
    oracle: Oracle,
}

impl Verifier {
    fn judge_case(&mut self, case: Case) -> Result<Judgement, Reason> {
        let Case::Written(module, at) = case else {
            return Err(Reason::Outside("it is in neither file".into()));
        };
        let source = &module.definitions()[at];
        let [own, other] = self.pairs.sides_of(module, source);
        let target = other.counterpart(own, source)?;
        let layout = self
            .layout
            .as_ref()
            .ok_or_else(|| Reason::Outside("the files' layouts differ in byte order".into()))?;
        let [before, after] =
            [(module, source), (&*other.source.module, target)].map(|(module, it)| {
                module.body_in(it, if module.has_layout() { module.layout() } else { layout })
            });
        let before = before.map_err(|reason| Reason::Outside(reason.to_string()))?;
        let after =
            after.map_err(|reason| Reason::Outside(format!("{reason}, in the replacement")))?;
        Ok(judgement_on(case, self.oracle.check_refinement(&before, &after)))
    }
}

impl Subject for Verifier {
    fn name(&self) -> &str {
        "verify"
    }

    fn judge(
        &mut self,
        cases: &[Case],
        _: Phase,
        _: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        Ok(cases.iter().map(|&case| self.judge_case(case).unwrap_or_else(Into::into)).collect())
    }
}
