//! The measure that every step of a reduction lowers. Its order also says which of two functions of
//! equal length is the usual one, so that different starts come to the same end.

use laneproof_ir::{Attributes, Constant, Element, Function, Lane, Mask, Node, Op, Type};

use super::loops;
use super::promises::{weaker_headers, weaker_pointers};
use crate::build::has_drawn_subtarget;

/// The size of a function. Earlier fields count before all later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Size {
    /// Loops, defined callees and calls of them.
    detours: usize,
    /// Blocks and their edges count too.
    instructions: usize,
    results: usize,
    scalable: usize,
    lanes: usize,
    trips: usize,
    elements: usize,
    operations: usize,
    /// Flags, attributes and what the operands are.
    trimmings: usize,
    masks: usize,
    constants: usize,
}

impl Size {
    pub(super) fn of(function: &Function) -> Self {
        let has = |attributes: &Attributes| usize::from(*attributes != Attributes::default());
        let mut size = Self { results: function.results.len(), ..Self::default() };
        size.trimmings =
            has(&function.result_attributes) + usize::from(function.result_shape.is_some());
        function.result_types().for_each(|ty| size.count_type(ty));
        size.trimmings += function.header.as_ref().map_or(0, |it| weaker_headers(it).len());
        size.trimmings += usize::from(has_drawn_subtarget(function));
        let mut uses = vec![0_usize; function.nodes.len()];
        size.count_control(function, &mut uses);
        for node in function.instructions() {
            size.instructions += 1;
            size.operations += operation_rank(&node.op);
            size.trimmings += node.flags.iter().count() + usize::from(node.attributes.is_some());
            size.count_type(node.ty);
            if let Op::Shuffle(mask) = &node.op {
                size.masks += (0..mask.lanes()).map(|lane| pick_rank(mask, lane)).sum::<usize>();
            }
            for (place, &operand) in node.operands.iter().enumerate() {
                uses[operand.index()] += 1;
                size.count_operand(node, place, &function[operand]);
            }
        }
        for (value, node) in function.values() {
            match &node.op {
                // A parameter is plainest with one use: it then says that any value will do.
                Op::Param(attributes) => {
                    size.trimmings += has(attributes) + uses[value.index()].abs_diff(1);
                    size.trimmings += weaker_pointers(attributes).len();
                }
                Op::Const(constant) if uses[value.index()] == 0 => {
                    size.constants += weight(constant, node.ty)
                }
                _ => {}
            }
        }
        size
    }

    fn count_control(&mut self, function: &Function, uses: &mut [usize]) {
        for (index, block) in function.blocks.iter().enumerate() {
            self.instructions += 1 + block.exit.successors().count();
            self.detours += block.exit.successors().filter(|next| next.0 <= index).count();
            block.exit.condition().into_iter().for_each(|it| uses[it.index()] += 1);
        }
        self.trips = loops::length(function);
        if function.symbols.is_some() {
            let callees = function.reachable().functions;
            let calls = function.instructions().filter_map(|node| callees.get(node.op.callee()?));
            // A call stands for those of its callee, which take its place when it is inlined.
            let within = |callee: &&Function| {
                callee.instructions().filter_map(|it| callees.get(it.op.callee()?)).count()
            };
            self.detours += callees.len() + calls.map(|callee| 1 + within(callee)).sum::<usize>();
            self.detours += callees.values().map(|callee| callee.blocks.len()).sum::<usize>();
        }
    }

    fn count_type(&mut self, ty: Type) {
        self.scalable += usize::from(ty.is_scalable());
        self.lanes += match (ty.is_vector(), ty.lanes()) {
            (false, _) => 0,
            // A vector of one lane takes paths of its own through a compiler, so two are plainer.
            (true, 1) => 3,
            (true, lanes) => lanes,
        };
        self.elements += element_rank(ty.element());
    }

    fn count_operand(&mut self, user: &Node, place: usize, operand: &Node) {
        let is_index = is_index(&user.op, place);
        if !is_index {
            self.count_type(operand.ty);
        }
        self.trimmings += match &operand.op {
            Op::Const(Constant::POISON) if may_be_filler(&user.op, place) => 0,
            Op::Const(constant) => {
                self.constants += weight(constant, operand.ty);
                if is_index { usize::from(operand.ty != Type::int(32)) } else { 4 }
            }
            Op::Param(_) => 2,
            _ => 5,
        };
    }
}

/// Whether operand `place` of `op` is the index of a lane.
pub(super) fn is_index(op: &Op, place: usize) -> bool {
    matches!((op, place), (Op::Insert, 2) | (Op::Extract, 1))
}

/// Whether poison is the usual way to say that operand `place` of `op` does not matter.
pub(super) fn may_be_filler(op: &Op, place: usize) -> bool {
    matches!((op, place), (Op::Shuffle(_), 1) | (Op::Insert, 0))
}

/// Usual integers come first, then odd ones, then floats; the narrower first within each.
fn element_rank(element: Element) -> usize {
    match element {
        Element::Int(bits @ (8 | 16 | 32 | 64)) => usize::from(bits) / 8,
        Element::Int(bits) => 8 + usize::from(bits),
        Element::Float => 200,
        Element::Double => 201,
        Element::Half => 202,
        Element::BFloat => 203,
        Element::Pointer | Element::Void => 0,
    }
}

fn operation_rank(op: &Op) -> usize {
    match op {
        Op::Binary(op) | Op::Reduce(op) => *op as usize,
        Op::Compare(predicate) => *predicate as usize,
        Op::Funnel(direction) => *direction as usize,
        Op::Cast(op) => *op as usize,
        Op::Float(op) => *op as usize,
        Op::Unary(op) => usize::from(op.poison_argument() == Some(true)),
        _ => 0,
    }
}

/// Poison comes first, then the lane's own place, that place in the second operand, and lane zero.
pub(super) fn pick_rank(mask: &Mask, lane: usize) -> usize {
    let source = mask.source_lanes();
    match mask.picks()[lane].index() {
        None => 0,
        Some(index) if index == lane % (2 * source) => 1,
        Some(index) if index == (lane + source) % (2 * source) => 2,
        Some(0) => 3,
        Some(index) => 4 + usize::from(index >= source),
    }
}

fn weight(constant: &Constant, ty: Type) -> usize {
    constant.stored_lanes().iter().map(|&lane| lane_rank(lane, ty.element())).sum()
}

/// Zero, one and all ones come first, then values with few and low bits, then poison and undef.
pub(super) fn lane_rank(lane: Lane, element: Element) -> usize {
    match lane {
        Lane::Bits(bits @ (0 | 1)) => 1 + bits as usize,
        Lane::Bits(bits) if bits == element.all_ones() => 3,
        Lane::Bits(bits) => (2 + 2 * bits.count_ones() + bits.ilog2()) as usize,
        Lane::Poison => 400,
        Lane::Undef => 401,
    }
}
