//! What a replacement says that neither a proof nor a run holds it to.

use std::collections::BTreeSet;

use laneproof_ir::{
    Aliasing, AtomicOrdering, Bearer, Callee, Captures, Function, FunctionFlags, Intrinsic, Node,
    Op, PointerFlags, Predicate, Unmodelled, Value,
};

use rustc_hash::FxHashSet;

use crate::environment::REWRITE_FLAGS;
use crate::gap::Gap;
use crate::program::{Program, Uses, rounds};

/// A function, and those of its module that it can call.
pub(crate) fn with_callees(function: &Function) -> Vec<&Function> {
    let callees = function.symbols.is_some().then(|| function.reachable().functions.into_values());
    [function].into_iter().chain(callees.into_iter().flatten()).collect()
}

fn nodes(function: &Function) -> impl Iterator<Item = &Node> + Clone {
    with_callees(function).into_iter().flat_map(|it| &it.nodes)
}

/// Why a difference from `source` need not be a fault, if it has a keyword that may allow one.
pub(crate) fn licence(source: Program<'_>) -> Option<String> {
    source.layout.uses.contains(Uses::LICENCE).then_some(())?;
    let word = with_callees(source.function)
        .into_iter()
        .flat_map(|it| &it.unmodelled)
        .find(|it| it.is_licence)?;
    Some(format!("a difference that `{}` may allow, which is not modelled", word.word))
}

/// Whether only a run can hold the replacement to something that it promises.
pub(crate) fn is_beyond_proof(source: Program<'_>, replacement: Program<'_>) -> bool {
    let [old, new] = [source, replacement].map(|it| it.function.attributes().flags);
    let adds = |param: usize| {
        let [old, new] = [source, replacement].map(|it| it.promises(param));
        (new.pointer - old.pointer).contains(PointerFlags::NOALIAS)
            || !new.captures.contains(old.captures)
                && replacement.layout.uses.intersects(Uses::PLACES | Uses::ADDRESSES)
    };
    // A byte that exists may lie at null.
    let has_null = old.contains(FunctionFlags::NULL_POINTER_IS_VALID)
        || source.function.unmodelled.iter().any(|it| it.word.starts_with("addrspace"));
    (new - old).contains(FunctionFlags::SPECULATABLE)
        || source.uses(Uses::POINTERS)
            && (has_null
                || source.uses(Uses::ODD_INDICES)
                || !replacement.layout.classes.exclusions.is_empty()
                || (0..source.interface.params.len()).any(adds))
}

/// Whether the source may find two pointers equal, and give out one. Runs only compare their addresses.
pub(crate) fn may_swap_pointers(source: Program<'_>) -> bool {
    let compares = |function: &&Function| {
        let is_pointer = |&it: &Value| {
            function[it].ty.holds_pointers()
                && function.constant(it).is_none_or(|it| it.as_address().is_some())
        };
        let mut equalities = function
            .nodes
            .iter()
            .filter(|it| matches!(it.op, Op::Compare(Predicate::Eq | Predicate::Ne)));
        equalities.any(|it| it.operands.iter().all(is_pointer))
    };
    source.may_give_out_pointers() && with_callees(source.function).iter().any(compares)
}

/// All that a verdict on the pair leaves unchecked, whatever its inputs.
pub(crate) fn gaps(
    source: Program<'_>,
    replacement: Program<'_>,
    sets_processor: bool,
) -> Vec<Gap> {
    let (before, after, mut gaps) = (source.function, replacement.function, Vec::new());
    let has_callees = before.symbols.is_some() || after.symbols.is_some();
    if has_callees || !(before.unmodelled.is_empty() && after.unmodelled.is_empty()) {
        let mut words = differing_keywords(before, after);
        words.retain(|it| {
            !(sets_processor && ["\"target-cpu\"", "\"target-features\""].contains(&&**it))
        });
        gaps.extend((!words.is_empty()).then_some(Gap::Keywords(words)));
    }
    let [old, new] = [before, after].map(Function::attributes);
    gaps.extend((old.convention != new.convention).then_some(Gap::Convention));
    if has_callees || source.uses(Uses::UNKNOWN_CALLS) {
        let known = vector_calls(before);
        let is_known = |call: &(&str, _)| {
            known.contains(call)
                || sets_processor
                    && known.iter().any(|it| it.0 == call.0)
                    && with_callees(before).len() == 1
        };
        let mut new = vector_calls(after).into_iter().filter(|it| !is_known(it));
        gaps.extend(new.next().map(|(callee, _)| Gap::VectorAbi(callee.into())));
    }
    let has_pointers = source.uses(Uses::POINTERS);
    let odd_loads = |function| {
        let loads = nodes(function).filter(|it| matches!(it.op, Op::Load(_)));
        BTreeSet::from_iter(loads.map(|it| it.ty.bits()).filter(|it| !it.is_multiple_of(8)))
    };
    let promises = [
        (
            has_pointers && (old.flags - new.flags).contains(FunctionFlags::NULL_POINTER_IS_VALID),
            "that null is no valid pointer",
        ),
        (
            has_pointers && (new.flags - old.flags).contains(FunctionFlags::SPECULATABLE),
            "`speculatable`",
        ),
        (
            source.uses(Uses::ADDRESSES) && adds_hidden_address(source, replacement),
            "that no address is captured, as `captures` says",
        ),
        (
            source.uses(Uses::UNKNOWN_CALLS) && source.uses(Uses::SHIELDS_FROM_CALLS),
            "what unknown functions do to memory that metadata shields from them",
        ),
        (
            replacement.uses(Uses::ALIAS_TAGS) && adds_alias_tags(before, after),
            "`!tbaa` or `!invariant.load` that the source lacks, on which callers rely",
        ),
        (
            source.uses(Uses::UNKNOWN_CALLS)
                && !noalias_arguments(after).is_subset(&noalias_arguments(before)),
            "`noalias` on an argument of a call that lacks it in the source",
        ),
        (
            source.uses(Uses::FLOAT_ARITHMETIC) && has_dynamic_denormals(before),
            "that all operations follow one denormal mode, where that is `dynamic`",
        ),
        (
            has_pointers && !odd_loads(after).is_subset(&odd_loads(before)),
            "that the spare bits of a load are a store's",
        ),
        (
            source.uses(Uses::FAST_MATH) && spreads_flags(before, after),
            "fast-math flags on operations that lack them in the source",
        ),
    ];
    gaps.extend(promises.into_iter().filter(|it| it.0).map(|it| Gap::Promise(it.1)));
    if source.uses(Uses::ORDERED) {
        let mut accesses = nodes(before).filter(|it| matches!(it.op, Op::Load(_) | Op::Store(_)));
        let ordering = |node: &Node| node.attributes.as_ref().and_then(|it| it.ordering);
        let synchronizes =
            accesses.clone().any(|it| ordering(it) > Some(AtomicOrdering::Monotonic));
        let has_plain = accesses.any(|it| ordering(it) <= Some(AtomicOrdering::Unordered));
        gaps.extend((synchronizes && has_plain).then_some(Gap::Synchronization));
    }
    gaps
}

/// The unmodelled keywords that one function has and the other lacks. Instructions have no counterparts,
/// so all on those of the replacement count, and of the source's those that are no metadata, which may be dropped.
fn differing_keywords(before: &Function, after: &Function) -> Vec<Box<str>> {
    let [ours, theirs] = [before, after].map(with_callees);
    let on_instruction = |it: &&Unmodelled| matches!(it.bearer, Bearer::Instruction(_));
    let mut words = BTreeSet::new();
    for (position, function) in theirs.iter().enumerate() {
        // A callee that is new is held against its caller, whose processor it shares.
        let old = ours
            .iter()
            .skip(1)
            .find(|it| position > 0 && it.name == function.name)
            .unwrap_or(&before);
        let is_new = |it: &&Unmodelled| on_instruction(it) || !old.unmodelled.contains(it);
        let is_lost = |it: &&Unmodelled| {
            matches!(it.bearer, Bearer::Header | Bearer::Param(_))
                && !function.unmodelled.contains(it)
        };
        words.extend(
            function
                .unmodelled
                .iter()
                .filter(is_new)
                .chain(old.unmodelled.iter().filter(is_lost))
                .map(|it| &it.word),
        );
    }
    let dropped = ours.iter().flat_map(|it| &it.unmodelled).filter(on_instruction);
    words.extend(
        dropped.filter(|it| !it.word.starts_with('!') && !it.is_licence).map(|it| &it.word),
    );
    words.into_iter().cloned().collect()
}

/// The attributes of one side of a call that decide how a vector travels: the items of four quoted ones,
/// and the `vscale_range`, by which RISC-V sizes its registers.
type VectorAbi<'a> = ([Vec<&'a str>; 4], Option<(u32, u32)>);

/// Whether a feature, such as `+fast-hops`, only says how quick some instructions are.
fn is_tuning(feature: &str) -> bool {
    let name = feature.trim_start_matches(['+', '-']);
    ["fast-", "slow-", "false-deps-", "fuse-"].iter().any(|it| name.starts_with(it))
}

/// A function of the module that is passed a vector, or returns one, under other such attributes than its
/// caller has. The two may then look for it in different registers, and no compiler is at fault.
pub fn callee_with_another_abi(function: &Function) -> Option<&str> {
    let is_defined = |name: &&str| matches!(function.callee(name), Some(Callee::Defined(_)));
    vector_calls(function).into_iter().map(|it| it.0).find(is_defined)
}

/// Each callee that is passed a vector or returns one, with the attributes that decide how on both sides,
/// unless those are the same.
fn vector_calls(root: &Function) -> BTreeSet<(&str, [VectorAbi<'_>; 2])> {
    let mut calls = BTreeSet::new();
    for caller in with_callees(root) {
        for (value, node) in caller.values() {
            let Op::Call(name) = &node.op else { continue };
            let values = node.operands.iter().copied().chain([value]).chain(caller.members(value));
            let Some(bits) = values
                .map(|it| caller[it].ty)
                .filter(|ty| ty.is_vector())
                .map(|ty| ty.bits())
                .max()
            else {
                continue;
            };
            let callee = match root.callee(name) {
                Some(Callee::Defined(callee)) => Some(callee.attributes()),
                _ => None,
            };
            let keys =
                ["target-features", "target-cpu", "min-legal-vector-width", "prefer-vector-width"];
            // The widths only say whether x86 uses its longest registers.
            let counts = |index: usize| index < 2 || bits > 256;
            let sides = [Some(caller.attributes()), callee].map(|side| {
                let quoted = [0, 1, 2, 3].map(|at| {
                    let list = side.filter(|_| counts(at)).and_then(|it| it.string(keys[at]));
                    Vec::from_iter(
                        list.unwrap_or("").split_terminator(',').filter(|it| !is_tuning(it)),
                    )
                });
                (quoted, side.and_then(|it| it.vscale_range.clone()).map(|it| it.into_inner()))
            });
            if sides[0] != sides[1] || callee.is_none() {
                calls.insert((&**name, sides));
            }
        }
    }
    calls
}

/// Whether the replacement newly promises not to capture the address of a parameter that the source looks at.
fn adds_hidden_address(source: Program<'_>, replacement: Program<'_>) -> bool {
    let function = source.function;
    let is_new = |param: usize| {
        (source.promises(param).captures - replacement.promises(param).captures)
            .intersects(Captures::ADDRESS)
    };
    let mut is_derived = Vec::from_iter(
        (0..function.nodes.len()).map(|it| it < source.interface.params.len() && is_new(it)),
    );
    let takes = |node: &Node, is_derived: &[bool]| {
        node.operands.iter().any(|it: &Value| is_derived[it.index()])
    };
    // The second pass is for what phis take from later nodes.
    for (value, node) in function.values().chain(function.values()) {
        let passes_on = node.ty.holds_pointers() && !matches!(node.op, Op::Load(_));
        is_derived[value.index()] |= passes_on && takes(node, &is_derived);
    }
    let shows_null = (0..source.interface.params.len()).all(|it| {
        !is_new(it) || replacement.promises(it).captures.contains(Captures::ADDRESS_IS_NULL)
    });
    let looks = |node: &&Node| match node.op {
        Op::Compare(Predicate::Eq | Predicate::Ne) if shows_null => {
            node.operands.iter().all(|&it| function.constant(it).is_none())
        }
        _ => matches!(node.op, Op::Compare(_) | Op::Intrinsic(Intrinsic::PtrToInt)),
    };
    function.nodes.iter().filter(looks).any(|it| takes(it, &is_derived))
}

/// Whether some operation lacks a flag in the source, and has it wherever it stands in the replacement.
fn spreads_flags(before: &Function, after: &Function) -> bool {
    let shared = |function, op: &Op| {
        nodes(function)
            .filter(|it| it.op == *op)
            .map(|it| it.flags & REWRITE_FLAGS)
            .reduce(|a, b| a & b)
    };
    let mut ops = Vec::new();
    for node in nodes(after).filter(|it| rounds(it)) {
        ops.extend((!ops.contains(&&node.op)).then_some(&node.op));
    }
    ops.into_iter().any(|op| {
        shared(before, op).zip(shared(after, op)).is_some_and(|(old, new)| !old.contains(new))
    })
}

/// Whether an access of the replacement says more of the caller's memory than any of the source says of it.
fn adds_alias_tags(before: &Function, after: &Function) -> bool {
    let old = tagged_accesses(before);
    tagged_accesses(after).into_iter().any(|(param, new)| {
        let same =
            old.iter().filter(|it| it.0.zip(param).is_none_or(|(a, b)| a == b)).map(|it| it.1);
        let tags =
            same.clone().flat_map(|it| it.tag.iter().chain(it.fields.iter().map(|it| &it.1)));
        new.tag.as_ref().is_some_and(|new| !tags.clone().any(|it| it.implies(new)))
            || new.is_invariant && !same.clone().any(Aliasing::is_constant)
    })
}

/// The alias metadata of all accesses, each with the parameter that it goes through, if that is plain.
fn tagged_accesses(root: &Function) -> FxHashSet<(Option<Value>, &Aliasing)> {
    let mut accesses = FxHashSet::default();
    for function in with_callees(root) {
        let mut bases = Vec::with_capacity(function.nodes.len());
        for (value, node) in function.values() {
            let base =
                |operand: usize| bases.get(node.operands[operand].index()).copied().flatten();
            let through = match node.op {
                Op::Load(_) => base(0),
                Op::Store(_) => base(1),
                _ => None,
            };
            accesses.extend(node.aliasing().map(|it| (through, &**it)));
            bases.push(match node.op {
                Op::Param(_) if std::ptr::eq(function, root) => Some(value),
                Op::Address { .. } => base(0),
                _ => None,
            });
        }
    }
    accesses
}

/// Each callee and position at which some call promises `noalias`.
fn noalias_arguments(function: &Function) -> BTreeSet<(&str, usize)> {
    let calls = nodes(function).filter_map(|it| Some((it.op.callee()?, it.attributes.as_ref()?)));
    calls
        .flat_map(|(callee, site)| {
            let promises = site.operands.iter().enumerate();
            promises
                .filter(|(_, it)| it.pointer.contains(PointerFlags::NOALIAS))
                .map(move |(position, _)| (callee, position))
        })
        .collect()
}

fn has_dynamic_denormals(function: &Function) -> bool {
    let modes =
        ["denormal-fp-math", "denormal-fp-math-f32"].map(|it| function.attributes().string(it));
    modes.into_iter().flatten().any(|it| it.ends_with("dynamic"))
}
