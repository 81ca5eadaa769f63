//! The interpreter's public face, for tests, examples and tools that run code lane by lane.

use laneproof_ir::{Element, Function, Lane, Node, Op};

use super::{Cell, Choices, Lanes, Machine, Trap, ZERO, regroup};
use crate::Place;
use crate::layout::{Interface, Program, Slots};
use crate::scalar::Scalar;

/// Why a function or a node has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EvalError {
    /// Running it is undefined behaviour, for this reason.
    #[error("undefined behaviour: {0}")]
    UndefinedBehaviour(&'static str),
    /// The interpreter cannot tell, for this reason.
    #[error("unsupported: {0}")]
    Unsupported(String),
}

impl From<Trap> for EvalError {
    fn from(trap: Trap) -> Self {
        Self::UndefinedBehaviour(trap.describe())
    }
}

/// What a function gave out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The lanes of each result.
    pub results: Vec<Vec<Lane>>,
    /// The final bytes of each pointer parameter's buffer, in the order of the parameters.
    pub buffers: Vec<Vec<Lane>>,
    /// The lanes of each argument of each call, in order.
    pub call_arguments: Vec<Vec<Lane>>,
}

/// Runs `function` on the lanes of each argument, or the bytes of each buffer, by today's rules.
///
/// `freeze` chooses the least value. A lane with several possible values is [`Lane::Undef`], and one
/// that some choice of undef might poison is [`Lane::Poison`].
pub fn evaluate(function: &Function, arguments: &[Vec<Lane>]) -> Result<Evaluation, EvalError> {
    let (mut interface, mut slots) = (Interface::default(), Slots::default());
    interface.describe(function, None).map_err(EvalError::Unsupported)?;
    slots.assign(function, &interface).map_err(EvalError::Unsupported)?;
    if !interface.accepts(arguments) {
        return Err(EvalError::Unsupported("the arguments do not fit the parameters".into()));
    }
    let mut machine = Machine::default();
    let program = Program { function, slots: &slots, interface: &interface };
    machine.run(program, &arguments.concat(), Choices::LeastFrozen)?;

    let lanes = |cells: &[Cell]| cells.iter().map(interpreted).collect::<Result<Vec<_>, _>>();
    let mut evaluation = Evaluation::default();
    for output in interface.outputs(function) {
        let cells = &machine.outputs[output.span];
        match output.place {
            Place::Result(_) => evaluation.results.push(lanes(cells)?),
            Place::Buffer(_) => evaluation.buffers.push(lanes(&program.bytes(cells))?),
            Place::CallArgument { .. } => evaluation.call_arguments.push(lanes(cells)?),
        }
    }
    Ok(evaluation)
}

/// Runs one lane of a lane-wise `node`, or a bitcast between scalars, as [`evaluate`] would.
///
/// `operand_element` is the lane type of its first operand, which only comparisons and casts need.
/// The node's flags and attributes apply.
pub fn evaluate_lane(
    node: &Node,
    operand_element: Element,
    operands: &[Lane],
) -> Result<Lane, EvalError> {
    let element = node.ty.element();
    let is_scalar_bitcast = node.op == Op::Bitcast && operand_element.bits() == element.bits();
    let has_bits = element.bits() > 0 && operand_element.bits() > 0;
    if !(node.op.is_lane_wise() || is_scalar_bitcast) || !has_bits {
        return Err(EvalError::Unsupported(format!("{} on single lanes", node.op.name())));
    }
    if operands.len() != node.operands.len() {
        return Err(EvalError::Unsupported("the lanes do not fit the operands".into()));
    }
    let mut lanes = Lanes::default();
    lanes.start(Choices::LeastFrozen);
    let mut cells = [ZERO; 3];
    for (index, (cell, &lane)) in cells.iter_mut().zip(operands).enumerate() {
        let element = match node.op {
            Op::Select if index == 0 => Element::Int(1),
            Op::Select => element,
            _ => operand_element,
        };
        *cell = Cell::of(lane, element.bits());
        if let Some(promises) = node.attributes.as_ref().and_then(|it| it.operands.get(index)) {
            *cell = lanes.promised(*cell, promises, element)?;
        }
    }
    let mut result = match Scalar::of(node, operand_element.bits()) {
        Some(op) => lanes.arithmetic(op, cells.each_ref())?,
        None => lanes.other(node, cells),
    };
    if let Some(attributes) = &node.attributes {
        result = lanes.promised(result, &attributes.result, element)?;
    }
    interpreted(&result)
}

fn interpreted(cell: &Cell) -> Result<Lane, EvalError> {
    if cell.opaque {
        Err(EvalError::Unsupported("floating-point arithmetic".into()))
    } else {
        Ok(cell.lane())
    }
}

impl Program<'_> {
    /// The bytes of a buffer that a run gave out as grains.
    pub(crate) fn bytes(&self, grains: &[Cell]) -> Vec<Cell> {
        let grain = self.interface.grain;
        let mut bytes = vec![ZERO; grains.len() * grain as usize / 8];
        regroup(grains, grain, &mut bytes, 8, self.function.byte_order);
        bytes
    }
}
