//! The functions of clang's syntax tree, with what each expression reads and writes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use serde_json::Value;

/// Where a value lies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place<'a> {
    /// A variable of the function that no pointer reaches, by clang's identifier.
    Private(&'a str),
    /// One that a pointer may reach.
    Exposed(&'a str),
    /// Any other memory, and whatever a pointer reaches.
    Anywhere,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Effects<'a> {
    reads: BTreeSet<Place<'a>>,
    writes: BTreeSet<Place<'a>>,
}

impl Effects<'_> {
    /// Whether it can matter which comes first.
    pub(super) fn conflict(&self, other: &Self) -> bool {
        let meet = |one: &Place, other: &Place| match (one, other) {
            (Place::Anywhere, Place::Exposed(_)) | (Place::Exposed(_), Place::Anywhere) => true,
            _ => one == other,
        };
        [(self, other), (other, self)].iter().any(|(writer, user)| {
            let mut used = user.reads.iter().chain(&user.writes);
            used.any(|place| writer.writes.iter().any(|it| meet(it, place)))
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.reads.is_empty() && self.writes.is_empty()
    }
}

/// Arithmetic on a vector of signed lanes, which clang lets wrap and GCC does not.
#[derive(Clone, Copy)]
pub(super) enum Overflowing {
    Binary(Operator),
    Assignment(Operator),
    Negation,
}

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Add,
    Sub,
    Mul,
}

/// A statement or an expression.
pub(super) struct Node<'a> {
    /// Its bytes in the text.
    pub(super) range: Range<usize>,
    /// In the order of the text, and apart.
    pub(super) children: Vec<Self>,
    /// Whether its children are evaluated one after the other. Its effects then include theirs.
    pub(super) sequences: bool,
    pub(super) effects: Effects<'a>,
    pub(super) overflowing: Option<Overflowing>,
}

impl<'a> Node<'a> {
    fn gather(&self, all: &mut Effects<'a>) {
        all.reads.extend(&self.effects.reads);
        all.writes.extend(&self.effects.writes);
        self.children.iter().filter(|_| !self.sequences).for_each(|it| it.gather(all));
    }
}

fn text<'a>(node: &'a Value, key: &str) -> &'a str {
    node[key].as_str().unwrap_or_default()
}

fn inner(node: &Value) -> impl Iterator<Item = &Value> {
    ["inner", "array_filler"].into_iter().filter_map(|key| node[key].as_array()).flatten()
}

fn type_of(node: &Value) -> &str {
    node["type"]["desugaredQualType"].as_str().unwrap_or(text(&node["type"], "qualType"))
}

fn is_decay(node: &Value) -> bool {
    text(node, "castKind") == "ArrayToPointerDecay"
}

/// The variable or function that an lvalue is a part of, unless a pointer leads there.
fn declaration(lvalue: &Value) -> Option<&Value> {
    let first = &lvalue["inner"][0];
    match text(lvalue, "kind") {
        "DeclRefExpr" => Some(&lvalue["referencedDecl"]),
        "ArraySubscriptExpr" if is_decay(first) => declaration(&first["inner"][0]),
        "ParenExpr" | "MemberExpr" | "ArraySubscriptExpr" | "ExtVectorElementExpr" => {
            declaration(first).filter(|_| text(first, "valueCategory") == "lvalue")
        }
        _ => None,
    }
}

/// The same for what a pointer plainly points to.
fn pointee(pointer: &Value) -> Option<&Value> {
    let first = &pointer["inner"][0];
    match (text(pointer, "kind"), text(pointer, "castKind")) {
        (_, "ArrayToPointerDecay" | "FunctionToPointerDecay" | "BuiltinFnToFnPtr") => {
            declaration(first)
        }
        ("UnaryOperator", _) if text(pointer, "opcode") == "&" => declaration(first),
        ("ParenExpr", _) | (_, "BitCast" | "NoOp") => pointee(first),
        _ => None,
    }
}

#[derive(Default)]
struct Builder<'a> {
    typedefs: HashMap<&'a str, &'a str>,
    /// The variables that live as long as a call, and those whose address is taken.
    locals: HashSet<&'a str>,
    exposed: HashSet<&'a str>,
    /// What a caller sees of each function that is defined.
    summaries: HashMap<&'a str, Effects<'a>>,
}

/// The body of each function in the tree of a file, in order.
pub(super) fn bodies(file: &Value) -> Vec<Node<'_>> {
    let mut builder = Builder::default();
    let mut functions = Vec::new();
    for item in inner(file) {
        let body = inner(item).find(|it| text(it, "kind") == "CompoundStmt");
        builder.survey(item, body.is_some());
        if let Some(body) = body {
            // That marks the intrinsics of clang's headers, whose lanes are meant to wrap.
            let is_intrinsic = inner(item).any(|it| text(it, "kind") == "NoDebugAttr");
            builder.summaries.insert(text(item, "name"), Effects::default());
            functions.push((text(item, "name"), body, is_intrinsic));
        }
    }
    // Summaries only grow, so this ends.
    loop {
        let (mut bodies, mut has_grown) = (Vec::new(), false);
        for &(name, body, is_intrinsic) in &functions {
            let Some(body) = builder.node(body, is_intrinsic) else { continue };
            let mut summary = body.effects.clone();
            for places in [&mut summary.reads, &mut summary.writes] {
                places.retain(|it| *it == Place::Anywhere);
            }
            let known = builder.summaries.entry(name).or_default();
            let before = known.clone();
            known.reads.extend(summary.reads);
            known.writes.extend(summary.writes);
            has_grown |= *known != before;
            bodies.push(body);
        }
        if !has_grown {
            return bodies;
        }
    }
}

impl<'a> Builder<'a> {
    fn survey(&mut self, node: &'a Value, is_in_function: bool) {
        match text(node, "kind") {
            "TypedefDecl" => _ = self.typedefs.insert(text(node, "name"), type_of(node)),
            "VarDecl" | "ParmVarDecl" if is_in_function => {
                let lasts = matches!(text(node, "storageClass"), "static" | "extern");
                self.locals.extend((!lasts).then(|| text(node, "id")));
            }
            "ArraySubscriptExpr" if is_decay(&node["inner"][0]) => {
                let parts = inner(&node["inner"][0]).chain(inner(node).skip(1));
                return parts.for_each(|it| self.survey(it, is_in_function));
            }
            _ => self.exposed.extend(pointee(node).map(|it| text(it, "id"))),
        }
        inner(node).for_each(|it| self.survey(it, is_in_function));
    }

    fn place(&self, declaration: Option<&'a Value>) -> Place<'a> {
        match declaration.map(|it| text(it, "id")).filter(|it| self.locals.contains(it)) {
            Some(id) if self.exposed.contains(id) => Place::Exposed(id),
            Some(id) => Place::Private(id),
            None => Place::Anywhere,
        }
    }

    fn node(&self, json: &'a Value, wraps: bool) -> Option<Node<'a>> {
        let number = |end: &str, key: &str| usize::try_from(json["range"][end][key].as_u64()?).ok();
        let range = number("begin", "offset")?..number("end", "offset")? + number("end", "tokLen")?;
        let (kind, opcode) = (text(json, "kind"), text(json, "opcode"));
        let is_evaluated = kind != "UnaryExprOrTypeTraitExpr";
        let children = inner(json).filter(|_| is_evaluated).filter_map(|it| self.node(it, wraps));
        let mut children = Vec::from_iter(children);
        // The variables of `int a = 1, b = 2` all start at `int`, so their initialisers stand for them.
        if kind == "DeclStmt" {
            children = children.into_iter().flat_map(|it| it.children).collect();
        }
        children.sort_by_key(|it| it.range.start);
        let mut end = range.start;
        children.retain(|it| {
            let is_apart = end <= it.range.start && it.range.end <= range.end;
            end = if is_apart { it.range.end } else { end };
            is_apart
        });
        let sequences = json["valueCategory"].is_null()
            || matches!(opcode, "," | "&&" | "||")
            || kind.ends_with("ConditionalOperator")
            // C leaves the order of initialisers open, but compilers agree on it.
            || matches!(kind, "InitListExpr" | "CompoundLiteralExpr" | "StmtExpr" | "GenericSelectionExpr");
        let mut effects = self.effects(json);
        children.iter().filter(|_| sequences).for_each(|it| it.gather(&mut effects));
        let overflowing = self.overflowing(json).filter(|_| !wraps);
        Some(Node { range, children, sequences, effects, overflowing })
    }

    /// What it does once its operands are evaluated.
    fn effects(&self, json: &'a Value) -> Effects<'a> {
        let (first, mut effects) = (&json["inner"][0], Effects::default());
        let mut touch = |place: Place<'a>, writes: bool| {
            if writes {
                effects.writes.insert(place)
            } else {
                effects.reads.insert(place)
            };
        };
        match (text(json, "kind"), text(json, "opcode")) {
            ("ImplicitCastExpr", _) if text(json, "castKind") == "LValueToRValue" => {
                touch(self.place(declaration(first)), false);
            }
            ("CompoundAssignOperator", _) | (_, "=" | "++" | "--") => {
                touch(self.place(declaration(first)), true);
            }
            ("AtomicExpr" | "VAArgExpr" | "GCCAsmStmt", _) => touch(Place::Anywhere, true),
            ("CallExpr", _) => {
                match pointee(first).map(|it| self.summaries.get(text(it, "name"))) {
                    Some(Some(summary)) => return summary.clone(),
                    // Only builtins are judged without a definition, and they touch what they are given.
                    Some(None) => {
                        // The type of a vector spells a product within brackets.
                        let is_pointer = |it: &&Value| {
                            type_of(it).rsplit(')').next().is_some_and(|it| it.contains('*'))
                        };
                        for pointer in inner(json).skip(1).filter(is_pointer) {
                            touch(
                                self.place(pointee(pointer)),
                                !type_of(pointer).starts_with("const "),
                            );
                        }
                    }
                    None => touch(Place::Anywhere, true),
                }
            }
            _ => {}
        }
        effects
    }

    fn overflowing(&self, json: &Value) -> Option<Overflowing> {
        let opcode = text(json, "opcode");
        let operator = match opcode.trim_end_matches('=') {
            "+" => Operator::Add,
            "-" => Operator::Sub,
            "*" => Operator::Mul,
            _ => return None,
        };
        let (_, lane) =
            type_of(json).strip_prefix("__attribute__((__vector_size__(")?.rsplit_once(") ")?;
        let words = Vec::from_iter(self.typedefs.get(lane).unwrap_or(&lane).split(' '));
        let is_signed = !words.contains(&"unsigned")
            && matches!(words.last(), Some(&("char" | "short" | "int" | "long" | "__int128")));
        is_signed.then_some(match (text(json, "kind"), operator) {
            ("BinaryOperator", _) => Overflowing::Binary(operator),
            ("CompoundAssignOperator", _) => Overflowing::Assignment(operator),
            (_, Operator::Sub) => Overflowing::Negation,
            _ => return None,
        })
    }
}
