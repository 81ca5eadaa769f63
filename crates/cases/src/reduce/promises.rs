//! Edits that drop flags and attributes.

use laneproof_ir::{
    Attributes, Flags, Function, FunctionAttributes, FunctionFlags, Intrinsic, MemoryEffects, Node,
    Op,
};

use crate::build::has_drawn_subtarget;
use crate::edit::edited;

/// The quoted attributes without which a function would be compiled for another processor.
const TARGET_KEYS: [&str; 2] = ["target-cpu", "target-features"];

/// Drops all flags and attributes that can go.
pub(super) fn strip(function: &mut Function) {
    function.nodes.iter_mut().for_each(strip_node);
    forget_result_form(function);
    function.header.iter_mut().for_each(|header| **header = bare(header));
}

pub(super) fn strip_node(node: &mut Node) {
    node.flags = Flags::empty();
    // The attributes of an alloca are its size.
    if node.op.intrinsic() != Some(Intrinsic::Alloca) {
        let old = node.attributes.take();
        // A call by another convention than its callee's is undefined.
        if let Some(site) = old.and_then(|it| it.site).filter(|it| !it.convention.is_empty()) {
            node.attributes.get_or_insert_default().site = Some(bare(&site).into());
        }
    }
    if let Op::Param(attributes) = &mut node.op {
        *attributes = Attributes::default();
    }
}

pub(super) fn forget_result_form(function: &mut Function) {
    (function.result_shape, function.result_attributes) = Default::default();
}

/// `function` without one promise of a pointer or of its header, or without most of the latter.
pub(super) fn fewer(function: &Function) -> impl Iterator<Item = Function> {
    let headers = function.header.iter().flat_map(|header| weaker_headers(header));
    let unchanged =
        function.header.iter().filter(|_| has_drawn_subtarget(function)).map(|header| {
            let mut header = FunctionAttributes::clone(header);
            header.strings = strings(&header, |key| key != "target-features");
            header
        });
    let headers = unchanged
        .chain(headers)
        .map(|header| edited(function, |it| it.header = Some(header.into())));
    headers.chain(function.values().flat_map(move |(param, _)| {
        let weaker = function.param_attributes(param).into_iter().flat_map(weaker_pointers);
        weaker.map(move |weaker| edited(function, |it| it[param].op = Op::Param(weaker)))
    }))
}

/// Each way to drop one of the promises of a pointer.
pub(super) fn weaker_pointers(attributes: &Attributes) -> Vec<Attributes> {
    if attributes.pointer.is_empty()
        && attributes.captures.is_all()
        && attributes.initializes.is_none()
    {
        return Vec::new();
    }
    let mut weaker = Vec::new();
    let mut without = |edit: &dyn Fn(&mut Attributes)| weaker.extend(changed(attributes, edit));
    attributes.pointer.iter().for_each(|flag| without(&|it| it.pointer -= flag));
    without(&|it| it.noundef = false);
    without(&|it| it.captures = Default::default());
    without(&|it| it.initializes = None);
    without(&|it| it.align = 0);
    without(&|it| it.dereferenceable = 0);
    weaker
}

/// Each way to drop one attribute of a function, and the way to drop all that can go.
pub(super) fn weaker_headers(header: &FunctionAttributes) -> Vec<FunctionAttributes> {
    let mut weaker = Vec::new();
    let mut without = |edit: &dyn Fn(&mut FunctionAttributes)| weaker.extend(changed(header, edit));
    without(&|it| *it = bare(it));
    for flag in (header.flags - FunctionFlags::CONVERGENT).iter() {
        // LLVM takes `optnone` only with `noinline`.
        let tied = if flag == FunctionFlags::NOINLINE { FunctionFlags::OPTNONE } else { flag };
        without(&|it| it.flags -= flag | tied);
    }
    without(&|it| it.memory = MemoryEffects::all());
    without(&|it| it.vscale_range = None);
    for key in keys(header).filter(|key| !TARGET_KEYS.contains(key)) {
        without(&|it| it.strings = strings(header, |other| other != key));
    }
    weaker
}

fn changed<T: Clone + Eq>(old: &T, edit: &dyn Fn(&mut T)) -> Option<T> {
    let mut new = old.clone();
    edit(&mut new);
    (new != *old).then_some(new)
}

/// What says how a function is called and where it runs.
fn bare(header: &FunctionAttributes) -> FunctionAttributes {
    let mut bare = FunctionAttributes::default();
    bare.flags = header.flags & FunctionFlags::CONVERGENT;
    bare.convention.clone_from(&header.convention);
    bare.strings = strings(header, |key| TARGET_KEYS.contains(&key));
    bare
}

fn keys(header: &FunctionAttributes) -> impl Iterator<Item = &str> {
    header.strings.split('"').skip(1).step_by(4)
}

fn strings(header: &FunctionAttributes, keeps: impl Fn(&str) -> bool) -> Box<str> {
    let spelled = |key| Some(format!("\"{key}\"=\"{}\"", header.string(key)?));
    keys(header).filter(|key| keeps(key)).filter_map(spelled).collect::<Vec<_>>().join(" ").into()
}
