//! The measure that every step of a reduction lowers. Its order also says which of two functions of
//! equal length is the usual one, so that different starts come to the same end.

use laneproof_ir::{Attributes, Constant, Element, Function, Lane, Mask, Node, Op, Type};

/// The size of a function. Earlier fields count before all later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Size {
    instructions: usize,
    results: usize,
    lanes: usize,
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
        let mut uses = vec![0_usize; function.nodes.len()];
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
                    size.trimmings += has(attributes) + uses[value.index()].abs_diff(1)
                }
                Op::Const(constant) if uses[value.index()] == 0 => {
                    size.constants += weight(constant, node.ty)
                }
                _ => {}
            }
        }
        size
    }

    fn count_type(&mut self, ty: Type) {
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
