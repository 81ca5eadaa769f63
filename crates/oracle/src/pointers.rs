//! What a target asks of its pointers beyond what the source does. Runs use buffers that are
//! aligned and padded, so they cannot show it.

use laneproof_ir::{Function, Op, Type, Value};

use crate::layout::{accesses, calls};

/// How a target goes beyond its source.
pub(crate) enum Excess {
    /// It is undefined for a pointer that the source takes. The text says which.
    Alignment(String),
    /// It may be right, but a proof over separate, padded buffers would not show that.
    Unproved,
}

pub(crate) fn excess(source: &Function, target: &Function) -> Option<Excess> {
    let is_pointer = |value: &Value| source[*value].ty == Type::POINTER;
    let mut pointers = (0..source.params().len()).map(Value::at).filter(is_pointer).peekable();
    pointers.peek()?;
    let [given, needed] = [source, target].map(demands);
    let stores = |it: &Function| it.nodes.iter().any(|node| matches!(node.op, Op::Store(_)));
    // A callee might look at the buffers.
    let mut is_unproved = calls(source).next().is_some() && (stores(source) || stores(target));
    for pointer in pointers.map(Value::index) {
        let (given, needed) = (given[pointer], needed[pointer]);
        if needed.align > given.align && needed.is_accessed && given.is_plain {
            return Some(Excess::Alignment(format!(
                "an access that needs argument {pointer} aligned to {} bytes, where the source needs {}",
                needed.align, given.align
            )));
        }
        is_unproved |= needed.align > given.align || needed.bytes > given.bytes;
    }
    is_unproved.then_some(Excess::Unproved)
}

/// What a function needs of one pointer.
#[derive(Clone, Copy)]
struct Demand {
    align: u32,
    bytes: usize,
    is_accessed: bool,
    /// Whether its accesses have lanes of a usual width. For others, releases disagree on the
    /// alignment of an access that states none.
    is_plain: bool,
}

fn demands(function: &Function) -> Vec<Demand> {
    let promised = |param: usize| {
        let promises = function.param_attributes(Value::at(param)).cloned().unwrap_or_default();
        let (align, bytes) = (promises.align.max(1), promises.dereferenceable as usize);
        Demand { align, bytes, is_accessed: false, is_plain: true }
    };
    let mut demands = Vec::from_iter((0..function.params().len()).map(promised));
    for (pointer, access, ty) in accesses(function) {
        let demand = &mut demands[pointer];
        demand.align = demand.align.max(access.align);
        demand.bytes = demand.bytes.max(access.offset as usize + ty.bytes());
        demand.is_accessed = true;
        demand.is_plain &= ty.lane_bits() >= 8 && ty.lane_bits().is_power_of_two();
    }
    demands
}
