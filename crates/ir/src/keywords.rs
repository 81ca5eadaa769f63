//! Every attribute, kind of metadata and marker that the reader knows, and what it does with each.
//!
//! The reader acts on no word that is not listed here. One that is missing is [unmodelled](Unmodelled),
//! so a later release's words are named in a verdict, and never dropped.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::Position::*;
use self::Treatment::*;

/// Where a keyword stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// On a parameter, an argument or a result.
    OnValue,
    /// After the parameters of a function, or the arguments of a call.
    OnFunction,
    /// The same in quotes.
    Quoted,
    /// After `!`, on an instruction or a function.
    Metadata,
    /// Before a function's type or a call, or as an intrinsic that gives nothing.
    Marker,
}

/// What the reader does with a keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// It is part of the function's meaning.
    Modelled,
    /// It changes no behaviour, for this reason.
    Harmless(&'static str),
    /// A pair that differs in it is not proved, and the verdict names it.
    Noted,
    /// The same, and in a source it may allow what would otherwise be a fault.
    Licence,
    /// A function that has it is unsupported.
    Refused,
}

const HINT: Treatment = Harmless("it steers optimisation, and allows no other result");
const CODE: Treatment = Harmless("it shapes the machine code, and no value");
const TOOLS: Treatment = Harmless("it is for a debugger, a profiler, a sanitizer or a message");
const LINKER: Treatment = Harmless("it says how the symbol is linked, and not what it does");
const LIBRARY: Treatment =
    Harmless("it is about routines of the C library, whose calls are unsupported");

/// The words of each row are parted by spaces.
#[rustfmt::skip]
const ROWS: &[(Position, Treatment, &str)] = &[
    (OnValue, Modelled,
     "align byval captures dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null \
      initializes inreg noalias nocapture nofpclass nofree nonnull noundef range readnone readonly \
      returned signext sret writable writeonly zeroext"),
    (OnValue, Harmless("only LLVM's verifier reads it"), "elementtype immarg noext"),
    (OnValue, Noted, "alignstack nest swiftasync swifterror swiftself"),
    (OnValue, Licence, "allocalign allocptr"),
    (OnValue, Refused, "byref inalloca preallocated"),

    (OnFunction, Modelled,
     "argmemonly inaccessiblemem_or_argmemonly inaccessiblememonly memory mustprogress nocallback \
      nofree norecurse noreturn nosync nounwind null_pointer_is_valid readnone readonly speculatable \
      vscale_range willreturn writeonly"),
    (OnFunction, HINT,
     "alwaysinline cold hot inlinehint minsize nodivergencesource noduplicate noinline nomerge \
      nooutline optdebug optforfuzzing optnone optsize"),
    (OnFunction, Harmless("it only announces the constrained operations, which are modelled"), "strictfp"),
    (OnFunction, Harmless("it only passes on that of a declared callee, which is noted"), "convergent"),
    (OnFunction, CODE,
     "align alignstack fn_ret_thunk_extern hybrid_patchable jumptable nocf_check noimplicitfloat \
      nonlazybind noredzone safestack shadowcallstack speculative_load_hardening ssp sspreq sspstrong \
      uwtable"),
    (OnFunction, TOOLS,
     "disable_sanitizer_instrumentation noprofile nosanitize_bounds nosanitize_coverage \
      sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag \
      sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread \
      sanitize_type skipprofile"),
    (OnFunction, LINKER, "addrspace comdat local_unnamed_addr partition section unnamed_addr"),
    (OnFunction, LIBRARY, "builtin nobuiltin"),
    (OnFunction, Harmless("only `invoke`, which is unsupported, reaches it"), "personality"),
    (OnFunction, Noted, "gc"),
    (OnFunction, Licence,
     "allockind allocsize coro_elide_safe coro_only_destroy_when_complete nocreateundeforpoison \
      presplitcoroutine returns_twice"),
    (OnFunction, Refused, "denormal_fpenv naked preallocated prefix prologue"),

    (Quoted, Modelled,
     "approx-func-fp-math denormal-fp-math denormal-fp-math-f32 no-infs-fp-math no-nans-fp-math \
      no-signed-zeros-fp-math unsafe-fp-math"),
    (Quoted, Harmless("exceptions count only in constrained operations"), "no-trapping-math"),
    (Quoted, Harmless("it matters only to calls that pass vectors, which are compared"),
     "min-legal-vector-width prefer-vector-width"),
    (Quoted, Harmless("a call of the variant is another call, which is unsupported"),
     "vector-function-abi-variant"),
    (Quoted, HINT, "disable-tail-calls no-jump-tables nooutline tune-cpu"),
    (Quoted, CODE,
     "branch-target-enforcement frame-pointer indirect-tls-seg-refs no-frame-pointer-elim \
      no-frame-pointer-elim-non-leaf no-stack-arg-probe patchable-function patchable-function-entry \
      patchable-function-prefix probe-stack sign-return-address sign-return-address-key \
      stack-probe-size stack-protector-buffer-size stackrealign zero-call-used-regs"),
    (Quoted, TOOLS, "dontcall-error dontcall-warn no-inline-line-tables warn-stack-size"),
    (Quoted, LIBRARY, "modular-format no-builtins"),
    (Quoted, Noted, "target-cpu target-features use-soft-float"),
    (Quoted, Licence, "alloc-family less-precise-fpmad reciprocal-estimates"),

    (Metadata, Modelled,
     "alias.scope align dereferenceable dereferenceable_or_null invariant.load llvm.loop noalias \
      nofpclass nonnull noundef range tbaa tbaa.struct"),
    (Metadata, HINT,
     "callsite inline_history irr_loop llvm.licm.disable make.implicit memprof nontemporal prof \
      unpredictable"),
    (Metadata, TOOLS,
     "DIAssignID alloc_token annotation dbg func_sanitize heapallocsite nosanitize pcsections srcloc"),
    (Metadata, LINKER, "associated callee_type implicit.ref kcfi_type section_prefix type"),
    (Metadata, Noted, "callback callees mmra nofree"),
    (Metadata, Licence,
     "captures invariant.group llvm.access.group llvm.mem.parallel_loop_access noalias.addrspace"),
    (Metadata, Refused, "fpmath"),

    (Marker, Modelled, "llvm.experimental.noalias.scope.decl tail"),
    (Marker, HINT, "llvm.donothing llvm.prefetch notail"),
    (Marker, TOOLS, "llvm.dbg.assign llvm.dbg.declare llvm.dbg.label llvm.dbg.value llvm.pseudoprobe"),
    (Marker, LINKER,
     "available_externally default dllexport dllimport dso_local dso_preemptable extern_weak \
      external hidden linkonce_odr protected weak_odr"),
    (Marker, Noted, "addrspace addrspacecast llvm.sideeffect musttail syncscope"),
];

/// One word in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyword {
    /// Where it stands.
    pub position: Position,
    /// Its spelling, without quotes or `!`.
    pub word: &'static str,
    /// What the reader does with it.
    pub treatment: Treatment,
}

impl Keyword {
    /// All that are listed.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().flat_map(|&(position, treatment, words)| {
            words.split(' ').map(move |word| Self { position, word, treatment })
        })
    }
}

impl Treatment {
    /// That of a word, if it is listed.
    pub(crate) fn listed(position: Position, word: &str) -> Option<Self> {
        static BY_WORD: LazyLock<FxHashMap<(Position, &str), Treatment>> = LazyLock::new(|| {
            Keyword::all().map(|it| ((it.position, it.word), it.treatment)).collect()
        });
        let by_word: &FxHashMap<(Position, &str), Self> = &BY_WORD;
        by_word.get(&(position, word)).copied()
    }

    /// That of any word. LLVM itself passes over quoted attributes and metadata that it does not
    /// know, but every plain attribute means something to the release that wrote it.
    pub(crate) fn of(position: Position, word: &str) -> Self {
        let unknown = if matches!(position, Quoted | Metadata) { Noted } else { Licence };
        Self::listed(position, word).unwrap_or(unknown)
    }
}

/// What has an unmodelled keyword.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bearer {
    /// The function as a whole, or its result.
    Header,
    /// The parameter at this position.
    Param(usize),
    /// The declaration of this callee.
    Callee(Box<str>),
    /// The instruction that was read after so many nodes.
    Instruction(usize),
}

/// A keyword that a function has, and that is neither modelled nor harmless.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Unmodelled {
    /// As it is written, with any quotes or `!`.
    pub word: Box<str>,
    /// Its arguments, as they are written.
    pub arguments: Box<str>,
    /// What has it.
    pub bearer: Bearer,
    /// Whether in a source it may allow what would otherwise be a fault.
    pub is_licence: bool,
}

impl Unmodelled {
    pub(crate) fn new(word: &str, arguments: &str, treatment: Treatment) -> Self {
        let is_licence = treatment == Licence && arguments != "=\"false\"";
        Self { word: word.into(), arguments: arguments.into(), bearer: Bearer::Header, is_licence }
    }
}
