//! The interpreter's public face, for tests, examples and tools that run code lane by lane.

use laneproof_ir::{Element, Function, Lane, Node, Type};

use super::{Cell, Choices, End, Interpreter, MAX_STEPS, Pace, RunConfig, Site, ZERO, regroup};
use crate::environment::Environment;
use crate::input::{Datum, Input, Object, Owner, Reference, WINDOW, shared_globals};
use crate::program::{Interface, Layout, Program};
use crate::walk::Stop;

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

impl From<Stop> for EvalError {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Undefined(trap) => Self::UndefinedBehaviour(trap.describe()),
            Stop::TooLong | Stop::Spins => {
                Self::Unsupported(format!("a run of over {MAX_STEPS} steps"))
            }
            Stop::Undecided(reason) => Self::Unsupported(reason.into()),
        }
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
    /// The lanes of each argument of each call of an unknown function, in order.
    pub call_arguments: Vec<Vec<Lane>>,
}

/// Runs `function` by today's rules on the lanes of each argument. For a pointer those are the bytes
/// of a buffer of its own, which is writable and well aligned.
///
/// `freeze` chooses the least value. A lane with several possible values, such as a computed NaN, is
/// [`Lane::Undef`], and one that some choice of undef might poison is [`Lane::Poison`].
pub fn evaluate(function: &Function, arguments: &[Vec<Lane>]) -> Result<Evaluation, EvalError> {
    let (mut interface, mut layout) = (Interface::default(), Layout::default());
    layout.assign(function, Environment::default()).map_err(EvalError::Unsupported)?;
    interface.describe(function, [Some(&layout), None]).map_err(EvalError::Unsupported)?;
    let fits = |(node, lanes): (&Node, &Vec<Lane>)| {
        node.ty == Type::POINTER || !node.ty.holds_pointers() && node.ty.lanes() == lanes.len()
    };
    if function.is_scalable()
        || arguments.len() != interface.params.len()
        || !function.params().iter().zip(arguments).all(fits)
    {
        return Err(EvalError::Unsupported("the arguments do not fit the parameters".into()));
    }
    let input = &given(function, arguments);
    let (program, mut interpreter) =
        (Program { function, layout: &layout, interface: &interface }, Interpreter::default());
    interpreter.run(
        program,
        RunConfig {
            input,
            source: function,
            script: None,
            choices: Choices::LeastFrozen,
            limit: MAX_STEPS.max(program.work()),
            pace: Pace::Definition,
        },
    )?;

    if interpreter.outputs.end == End::Spins {
        return Err(Stop::Spins.into());
    }
    let lanes = |cells: &[Cell]| cells.iter().map(interpreted).collect::<Result<Vec<_>, _>>();
    let (outputs, mut evaluation) = (&interpreter.outputs, Evaluation::default());
    let (mut results, sections) = outputs.cells.split_at(outputs.result_lanes);
    for ty in function.result_types() {
        evaluation.results.push(lanes(results.split_off(..ty.lanes()).unwrap_or_default())?);
    }
    for section in &outputs.sections {
        let cells = &sections[section.span.clone()];
        match section.site {
            Site::Argument { .. } => evaluation.call_arguments.push(lanes(cells)?),
            Site::Memory { object, call: None, .. } if !input.objects[object].is_global() => {
                evaluation.buffers.push(lanes(&program.regrouped(cells, 8))?);
            }
            _ => {}
        }
    }
    Ok(evaluation)
}

fn given(function: &Function, arguments: &[Vec<Lane>]) -> Input {
    let (mut input, mut contents) =
        (Input { objects: shared_globals(function, None), ..Input::default() }, Vec::new());
    for (param, (node, lanes)) in function.params().iter().zip(arguments).enumerate() {
        if node.ty != Type::POINTER {
            input.lanes.extend(lanes);
            continue;
        }
        let object = input.objects.len();
        input
            .objects
            .push(Object { extent: 0..lanes.len() as i64, ..Object::new(Owner::Param(param)) });
        input.lanes.push(Reference { object, offset: 0 }.lane());
        input.data.extend((0..lanes.len() as i64).map(|offset| Datum {
            object,
            offset,
            element: Element::Int(8),
        }));
        contents.extend(lanes);
    }
    input.lanes.append(&mut contents);
    for (index, object) in input.objects.iter_mut().enumerate() {
        object.place(index, true, WINDOW);
        object.writable.push(object.extent.clone());
    }
    input
}

fn interpreted(cell: &Cell) -> Result<Lane, EvalError> {
    match cell.opaque {
        true => Err(EvalError::Unsupported(
            "a value that fast-math flags or an address leave open".into(),
        )),
        false => Ok(cell.lane()),
    }
}

impl Program<'_> {
    /// Grains of memory as lanes of this width.
    pub(crate) fn regrouped(&self, grains: &[Cell], width: u32) -> Vec<Cell> {
        let grain = self.interface.grain;
        let mut lanes = vec![ZERO; grains.len() * grain as usize / width as usize];
        regroup(grains, grain, &mut lanes, width, self.function.byte_order);
        lanes
    }
}
