//! The evidence for a refutation.

mod text;

use laneproof_ir::{Element, Lane, Type};

pub(crate) use self::text::describe_arguments;
use self::text::{byte_text, cell_text, remark};
use crate::interpret::{Cell, Machine};
use crate::layout::{Interface, Program};
use crate::search::Unexplained;

/// How a target fails to refine its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Flaw {
    /// A defined lane changed.
    WrongValue,
    /// A lane became poison or undef that was better defined.
    MorePoison,
    /// The target is undefined where the source is not.
    NewUb,
}

/// A value that a function's caller can see.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The result with this index; only an aggregate has more than one.
    Result(usize),
    /// The bytes behind the parameter with this index.
    Buffer(usize),
    /// An argument of a call.
    CallArgument {
        /// The name of the function called.
        callee: String,
        /// The number of calls before this one.
        call: usize,
        /// The index of the argument.
        argument: usize,
    },
}

/// Where a lane comes from: an input lane, some of its bits, a constant or a short formula.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(Vec<Word>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Word {
    Text(String),
    Input { param: usize, lane: Option<usize> },
}

impl Origin {
    /// The parameter and lane, if the origin is one whole input lane.
    pub fn input_lane(&self) -> Option<(usize, usize)> {
        match self.0[..] {
            [Word::Input { param, lane }] => Some((param, lane.unwrap_or(0))),
            _ => None,
        }
    }

    pub(crate) fn push_text(&mut self, text: &str) {
        self.0.push(Word::Text(text.into()));
    }

    pub(crate) fn push_input(&mut self, param: usize, lane: Option<usize>) {
        self.0.push(Word::Input { param, lane });
    }
}

/// An output that has a wrong lane.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Which output it is.
    pub place: Place,
    /// The type of its lanes; `i8` for a buffer.
    pub element: Element,
    /// The wrong lane.
    pub lane: usize,
    /// What the source gives. A lane with several possible values is undef.
    pub expected: Vec<Lane>,
    /// What the target gave.
    pub actual: Vec<Lane>,
    /// Where the wrong lane should have come from.
    pub expected_origin: Option<Origin>,
    /// Where it did come from. For machine code, that is the one input lane with its value.
    pub actual_origin: Option<Origin>,
    /// The two rows as text, which tells more kinds of lane apart.
    rows: [Vec<String>; 2],
}

/// An input on which no behaviour of the source explains the target's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// What is wrong.
    pub flaw: Flaw,
    /// The lanes of each argument, or the bytes of each buffer.
    pub arguments: Vec<Vec<Lane>>,
    /// The wrong output; `None` for [`Flaw::NewUb`].
    pub mismatch: Option<Mismatch>,
    types: Vec<Type>,
    /// A sentence on what the rows do not show.
    remark: Option<String>,
}

impl Counterexample {
    pub(crate) fn undefined(interface: &Interface, input: &[Lane], cause: &str) -> Self {
        Self {
            flaw: Flaw::NewUb,
            arguments: interface.arguments(input),
            mismatch: None,
            types: interface.inputs.iter().map(|it| it.ty).collect(),
            remark: Some(format!("the source is defined here, but the target has {cause}")),
        }
    }

    /// `machine` holds the source's run on `input`.
    pub(crate) fn wrong_lane(
        source: Program<'_>,
        input: &[Lane],
        machine: &Machine,
        actual: &[Cell],
        found: Unexplained,
        [expected_origin, actual_origin]: [Option<Origin>; 2],
    ) -> Self {
        let interface = source.interface;
        let mut outputs = interface.outputs(source.function).into_iter();
        let output = outputs
            .find(|it| it.span.contains(&found.lane))
            .expect("every output lane has a place");
        let (mut element, mut lane) = (output.element, found.lane - output.span.start);
        let mut rows =
            [&machine.outputs[..], actual].map(|cells| cells[output.span.clone()].to_vec());
        let mut texts =
            rows.each_ref().map(|row| row.iter().map(|cell| cell_text(cell, element)).collect());
        if matches!(output.place, Place::Buffer(_)) && interface.grain < 8 {
            let per_byte = 8 / interface.grain as usize;
            texts = rows
                .each_ref()
                .map(|row| row.chunks(per_byte).map(|grains| byte_text(source, grains)).collect());
            rows = rows.map(|grains| source.bytes(&grains));
            (element, lane) = (Element::Int(8), lane / per_byte);
        }
        let [expected, actual] = rows.map(|row| row.iter().map(Cell::lane).collect());
        Self {
            flaw: found.flaw,
            arguments: interface.arguments(input),
            mismatch: Some(Mismatch {
                place: output.place,
                element,
                lane,
                expected,
                actual,
                expected_origin,
                actual_origin,
                rows: texts,
            }),
            types: interface.inputs.iter().map(|it| it.ty).collect(),
            remark: remark(machine, found, output.element),
        }
    }
}
