//! The evidence for a refutation.

mod fault;
mod input;
mod routes;
mod spelling;
pub mod table;
mod text;

use std::sync::Arc;

use laneproof_float::{Float, Rounding};
use laneproof_ir::{Element, Lane};

pub(crate) use self::input::InputView;
pub use self::input::Region;
pub use self::routes::is_signalling_nan;
use self::spelling::{byte_text, cell_text, remark};
use crate::input::{Input, Object, Owner, Witness};
use crate::interpret::{Cell, Flaw, Interpreter, Site};
use crate::origin::Origin;
use crate::program::Program;
use crate::search::Unexplained;

/// A value that a function's caller can see.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The result with this index; only an aggregate has more than one.
    Result(usize),
    /// Memory that the source writes.
    Memory {
        /// Whose it is.
        owner: Owner,
        /// The bytes from where the owner points to the first lane.
        offset: i64,
        /// If it is an unknown function that sees it, the number of calls before that one.
        call: Option<usize>,
    },
    /// The bytes of all volatile stores, in order.
    Volatile,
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

/// An output that has a wrong lane.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Which output it is.
    pub place: Place,
    /// The type of its lanes; for memory, those that the source stores there if they fit, or else `i8`.
    pub element: Element,
    /// The wrong lane.
    pub lane: usize,
    /// What the source gives. A lane with several possible values is undef.
    pub expected: Vec<Lane>,
    /// What the replacement gave.
    pub actual: Vec<Lane>,
    /// Where the wrong lane should have come from.
    pub expected_origin: Option<Origin>,
    /// Where it did come from. For machine code, that is the one input lane with its value.
    pub actual_origin: Option<Origin>,
    /// The two rows as text, which tells more kinds of lane apart.
    rows: [Vec<String>; 2],
    /// The number of their first lane.
    first_number: i64,
    /// Which of the outputs beside the results it is.
    section: usize,
}

/// What a replacement does wrong, other than a lane or a bad access to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misuse {
    /// It has this undefined behaviour.
    Undefined(&'static str),
    /// It ends in another way.
    End,
    /// Its volatile or atomic accesses are others.
    Accesses,
    /// It raises other floating-point exceptions.
    Exceptions,
}

impl Misuse {
    /// It in words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Undefined(what) => what,
            Self::End => "another end",
            Self::Accesses => "other volatile or atomic accesses",
            Self::Exceptions => "other floating-point exceptions",
        }
    }
}

impl Mismatch {
    /// Whether the wrong lane is a NaN, in the place of another.
    pub fn changes_nan(&self) -> bool {
        self.floats().is_some_and(|(expected, actual)| expected.is_nan() && actual.is_nan())
    }

    /// Whether the wrong lane is a NaN, in the place of a number.
    pub fn makes_nan(&self) -> bool {
        self.floats().is_some_and(|(expected, actual)| !expected.is_nan() && actual.is_nan())
    }

    /// Whether the wrong lane is a zero of the other sign.
    pub fn flips_zero(&self) -> bool {
        self.floats().is_some_and(|(expected, actual)| expected.is_zero() && actual.is_zero())
    }

    /// What the wrong lane should be and what it is, if both are floats.
    fn floats(&self) -> Option<(Float, Float)> {
        self.element.is_float().then_some(())?;
        let float =
            |lanes: &[Lane]| Some(crate::float::float(self.element, lanes.get(self.lane)?.bits()?));
        float(&self.expected).zip(float(&self.actual))
    }
}

/// An input on which no behaviour of the source explains the replacement's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// What is wrong.
    pub flaw: Flaw,
    /// The lanes of each argument. For a pointer, the bytes from there to the end of its object.
    pub arguments: Vec<Vec<Lane>>,
    /// The same with addresses for pointers, and the memory at those addresses.
    pub memory: (Vec<Vec<Lane>>, Vec<Region>),
    /// The value of `vscale`, if the function depends on it.
    pub vscale: Option<u32>,
    /// The wrong output, if the fault is one.
    pub mismatch: Option<Mismatch>,
    /// What the replacement does, if the fault is neither a wrong lane nor a bad access to memory.
    pub misuse: Option<Misuse>,
    /// The input, for a second look at the same source.
    pub witness: Arc<Witness>,
    view: InputView,
    /// A sentence on what the rows do not show.
    remark: Option<String>,
}

impl Counterexample {
    /// `run` holds the source's run on `input`, and `remark` says what goes wrong.
    pub(crate) fn new(
        flaw: Flaw,
        source: Program<'_>,
        input: &Input,
        run: &Interpreter,
        remark: Option<String>,
    ) -> Self {
        let mut view = InputView::new(source, input.clone(), &run.visits);
        view.calls = run.outputs.calls.all.clone();
        let regions = view.regions(source);
        Self::of_view(flaw, source.function, (view, regions), remark)
    }

    /// Whether a plain call on [`Self::memory`] is its input: no object is given in parts, and the
    /// rounding is the usual one.
    pub fn is_plain_call(&self) -> bool {
        let input = &self.view.input;
        input.setting.rounding == Rounding::NearestEven
            && !input.objects.iter().any(Object::is_sparse)
    }

    pub(crate) fn of_view(
        flaw: Flaw,
        source: &laneproof_ir::Function,
        (view, regions): (InputView, Vec<Region>),
        remark: Option<String>,
    ) -> Self {
        Self {
            flaw,
            arguments: view.arguments(),
            memory: (view.values(), regions),
            vscale: None,
            misuse: None,
            mismatch: None,
            witness: Witness { source: source.clone(), input: view.input.clone() }.into(),
            view,
            remark,
        }
    }

    pub(crate) fn wrong_lane(
        source: Program<'_>,
        input: &Input,
        run: &Interpreter,
        actual: &[Cell],
        found: Unexplained,
        [expected_origin, actual_origin]: [Option<Origin>; 2],
    ) -> Self {
        let outputs = &run.outputs;
        let (place, mut element, span) = match outputs.section_at(found.lane) {
            Some((section, lane)) => {
                let place = match section.site {
                    Site::Argument { call, argument } => Place::CallArgument {
                        callee: outputs.calls.all[outputs.calls.events[call]].callee.to_string(),
                        call,
                        argument,
                    },
                    Site::Local { number, call } => {
                        Place::Memory { owner: Owner::Local(number), offset: 0, call: Some(call) }
                    }
                    Site::Volatile => Place::Volatile,
                    Site::Memory { object, offset, call } => {
                        Place::Memory { owner: input.objects[object].owner.clone(), offset, call }
                    }
                };
                (place, section.element, found.lane - lane..found.lane - lane + section.span.len())
            }
            None => {
                let spans = source
                    .function
                    .result_types()
                    .scan(0, |end, ty| Some((ty, std::mem::replace(end, *end + ty.lanes())..*end)));
                let (index, (ty, span)) = spans
                    .enumerate()
                    .find(|(_, (_, span))| span.contains(&found.lane))
                    .expect("the lane is a result's");
                (Place::Result(index), ty.element(), span)
            }
        };
        let mut lane = found.lane - span.start;
        let mut rows = [&outputs.cells[..], actual].map(|cells| cells[span.clone()].to_vec());
        let mut remark = remark(run, found, element);
        let mut texts = None;
        if let Some((
            &crate::interpret::Section { site: Site::Memory { object, offset, .. }, .. },
            _,
        )) = outputs.section_at(found.lane)
        {
            let (grain, interface) = (source.interface.grain, source.interface);
            let bytes = span.len() / interface.grains_per_byte();
            let fits = |it: &Element| {
                let width = interface.width(*it);
                let in_lanes = |row: &Vec<Cell>| {
                    source.regrouped(row, width)[lane * grain as usize / width as usize]
                };
                // A lane must not hide the byte at fault behind poison in another.
                width.is_multiple_of(8)
                    && bytes.is_multiple_of(width as usize / 8)
                    && offset % i64::from(width / 8) == 0
                    && !in_lanes(&rows[0]).poison
            };
            element = input.objects[object].stored.filter(fits).unwrap_or(Element::Int(8));
            if grain < 8 && element == Element::Int(8) {
                texts = Some(rows.each_ref().map(|row| {
                    row.chunks(interface.grains_per_byte())
                        .map(|it| byte_text(source, it))
                        .collect()
                }));
            }
            let width = interface.width(element);
            (rows, lane) = (
                rows.map(|grains| source.regrouped(&grains, width)),
                lane * grain as usize / width as usize,
            );
            remark = remark.filter(|_| found.is_joint || width == grain);
        }
        let texts = texts.unwrap_or_else(|| {
            rows.each_ref().map(|row| row.iter().map(|cell| cell_text(cell, element)).collect())
        });
        let first_number = match place {
            Place::Memory { offset, .. } if offset != 0 => {
                offset / i64::from(source.interface.width(element) / 8)
            }
            _ => 0,
        };
        let [expected, actual] = rows.map(|row| row.iter().map(Cell::lane).collect());
        let mismatch = Mismatch {
            place,
            element,
            lane,
            expected,
            actual,
            expected_origin,
            actual_origin,
            rows: texts,
            first_number,
            section: (outputs.sections)
                .partition_point(|it| it.span.end + outputs.result_lanes <= found.lane),
        };
        Self { mismatch: Some(mismatch), ..Self::new(found.flaw, source, input, run, remark) }
    }
}
