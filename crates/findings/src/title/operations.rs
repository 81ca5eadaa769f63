//! What a function does, in plain words.

use laneproof_ir::Intrinsic::{Alloca, DeclareScope, LifetimeEnd, LifetimeStart};
use laneproof_ir::{Element, Function, Node, Op, Type};

use crate::markdown::span;

/// The most operations that are named.
const MOST: usize = 3;

/// Operations by how their names start, the longer names before their beginnings.
const WORDS: &[(&str, &str)] = &[
    ("shufflevector", "shuffle"),
    ("insertelement", "lane insert"),
    ("extractelement", "lane extract"),
    ("vector.reduce", "reduction"),
    ("vector.insert", "subvector insert"),
    ("vector.extract", "subvector extract"),
    ("vector.interleave", "interleave"),
    ("vector.deinterleave", "deinterleave"),
    ("masked.load", "masked load"),
    ("masked.store", "masked store"),
    ("masked.gather", "gather"),
    ("masked.scatter", "scatter"),
    ("masked.expandload", "expanding load"),
    ("masked.compressstore", "compressing store"),
    ("get.active.lane.mask", "active lane mask"),
    ("cttz.elts", "count of trailing false lanes"),
    ("bitcast", "bit cast"),
    ("bitreverse", "bit reversal"),
    ("bswap", "byte swap"),
    ("ctpop", "population count"),
    ("ctlz", "leading-zero count"),
    ("cttz", "trailing-zero count"),
    ("fsh", "funnel shift"),
    ("zext", "zero extension"),
    ("sext", "sign extension"),
    ("shl", "left shift"),
    ("lshr", "logical right shift"),
    ("ashr", "arithmetic right shift"),
    ("icmp", "comparison"),
    ("fcmp", "comparison"),
    ("scmp", "three-way comparison"),
    ("ucmp", "three-way comparison"),
    ("is.fpclass", "class test"),
    ("fptosi", "float-to-integer conversion"),
    ("fptoui", "float-to-integer conversion"),
    ("sitofp", "integer-to-float conversion"),
    ("uitofp", "integer-to-float conversion"),
    ("fpext", "widening"),
    ("fptrunc", "narrowing"),
    ("fneg", "negation"),
    ("fabs", "absolute value"),
    ("abs", "absolute value"),
    ("fmuladd", "multiply-add"),
    ("fma", "fused multiply-add"),
    ("sqrt", "square root"),
    ("ptrtoint", "pointer cast"),
    ("inttoptr", "pointer cast"),
    ("and", "AND"),
    ("xor", "XOR"),
    ("or", "OR"),
];

/// The same for those that also come with a letter for their kind of number, as `fadd` and `umin` do.
const ARITHMETIC: [(&str, &str); 8] = [
    ("add", "addition"),
    ("sub", "subtraction"),
    ("mul", "multiplication"),
    ("div", "division"),
    ("rem", "remainder"),
    ("min", "minimum"),
    ("max", "maximum"),
    ("shl", "left shift"),
];

/// How names end, and what that makes of an operation.
const MANNERS: [(&str, &str); 3] =
    [(".sat", "saturating"), (".with.overflow", "overflow-checked"), (".fix", "fixed-point")];

fn words(node: &Node, is_ir: bool) -> String {
    let name = node.op.plain().name().trim_start_matches("vp.");
    let starts = |name: &str, table: &[(&str, &'static str)]| {
        table.iter().find(|(start, _)| name.starts_with(start)).map(|it| it.1)
    };
    let plain = match node.op.plain() {
        Op::TargetCall(callee) => return span(callee.name.trim_start_matches("llvm.")),
        Op::Target(_) => return span(name),
        Op::Cast(_) if name == "trunc" => "truncation",
        Op::Select if !is_ir => "conditional",
        _ => starts(name, WORDS)
            .or_else(|| starts(name, &ARITHMETIC))
            .or_else(|| starts(name.strip_prefix(['f', 's', 'u'])?, &ARITHMETIC))
            .unwrap_or(name.trim_start_matches("vector.")),
    };
    let manner = MANNERS.iter().find(|(end, _)| name.ends_with(end)).map(|it| it.1);
    let strict = node.constraint().map(|_| "strict");
    let order = node.attributes.as_ref().filter(|_| node.is_ordered());
    let order = order.map(|it| if it.is_volatile { "volatile" } else { "atomic" });
    let predicated = node.op.name().starts_with("vp.").then_some("predicated");
    Vec::from_iter([order, strict, predicated, manner, Some(plain)].into_iter().flatten())
        .join(" ")
        .replace('.', " ")
}

/// A type as a compiler's input spells it, or in words where that is not IR.
fn type_words(ty: Type, is_ir: bool) -> String {
    let element = match ty.element() {
        _ if is_ir => return span(&ty.to_string()),
        Element::Int(1) => "booleans".into(),
        Element::Int(bits) => format!("{bits}-bit integers"),
        Element::Pointer => "pointers".into(),
        Element::Double => "doubles".into(),
        Element::Float => "floats".into(),
        other => format!("{}-bit floats", other.bits()),
    };
    if ty.is_vector() { format!("vectors of {element}") } else { element }
}

/// Such as "multiplication and left shift of `<4 x i32>`". There is nothing to say of an empty function.
pub(super) fn describe(function: &Function, is_ir: bool) -> Option<String> {
    // The lighter ones mostly carry values to the others, or count a loop's iterations.
    let counts = |node: &Node| {
        let is_phi = |&it: &_| matches!(function[it].op, Op::Phi(_));
        let is_step = node.operands.iter().any(is_phi)
            && node.operands.iter().any(|&it| function.constant(it).is_some());
        let is_test = matches!(node.op, Op::Compare(_))
            && function
                .blocks
                .iter()
                .filter_map(|it| it.exit.condition())
                .any(|it| function[it] == *node);
        function.has_loop() && !node.ty.is_vector() && (is_step || is_test)
    };
    let weight = |node: &Node| match node.op {
        Op::Phi(_) | Op::Address { .. } | Op::Member => 0,
        Op::Intrinsic(Alloca | LifetimeStart | LifetimeEnd | DeclareScope) => 0,
        Op::Freeze if !is_ir => 0,
        _ if counts(node) => 1,
        Op::Insert | Op::Extract | Op::Load(_) | Op::Store(_) | Op::Call(_) => 2,
        Op::Shuffle(_) | Op::Bitcast | Op::Cast(_) => 3,
        _ => 4,
    };
    let mut named = Vec::<(usize, &Node, String)>::new();
    for (at, node) in function.instructions().enumerate().filter(|(_, node)| weight(node) > 0) {
        let words = words(node, is_ir);
        if named.iter().all(|it| it.2 != words) {
            named.push((at, node, words));
        }
    }
    named.sort_by_key(|(_, node, _)| -weight(node));
    let has_work = named.first().is_some_and(|it| weight(it.1) > 1);
    named.retain(|it| weight(it.1) > 1 || !has_work);
    named.truncate(MOST);
    named.sort_by_key(|it| it.0);

    let operands = named
        .iter()
        .flat_map(|it| it.1.operands.iter().map(|&it| function[it].ty).chain([it.1.ty]));
    let types = operands.chain(function.result_types()).filter(|it| it.bits() > 0);
    // A condition or a pointer says less than the data does.
    let ty = types
        .min_by_key(|it| (it.holds_pointers(), it.element() == Element::Int(1), !it.is_vector()))?;
    let words = Vec::from_iter(named.iter().map(|it| it.2.as_str()));
    let listed = match words.split_last() {
        None => "passing".into(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    };
    let place = if function.has_loop() { " in a loop" } else { "" };
    Some(format!("{listed} of {}{place}", type_words(ty, is_ir)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rarest_operations_are_named_and_c_gets_no_words_of_ir() {
        let function: Function = "define <2 x i16> @f(<2 x i16> %a) {
              %w = sext <2 x i16> %a to <2 x i64>
              %m = mul <2 x i64> %w, %w
              %s = call <2 x i64> @llvm.usub.sat.v2i64(<2 x i64> %m, <2 x i64> %w)
              %t = trunc <2 x i64> %s to <2 x i16>
              ret <2 x i16> %t
            }"
        .parse()
        .unwrap();
        let start = "sign extension, multiplication and saturating subtraction of";
        assert_eq!(describe(&function, true).unwrap(), format!("{start} `<2 x i16>`"));
        assert_eq!(
            describe(&function, false).unwrap(),
            format!("{start} vectors of 16-bit integers")
        );
    }
}
