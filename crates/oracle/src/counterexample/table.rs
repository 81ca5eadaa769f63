//! A counterexample as data: its inputs, the lanes around the wrong one, and where each comes from.

use laneproof_ir::{Element, Function, Lane};
use serde::{Deserialize, Serialize};

use super::{Counterexample, InputView, Place};
use crate::input::{Datum, Owner, Reference};
use crate::origin::name;
use crate::{Options, Oracle};

/// The most lanes of one input that are kept. Zeros are the first to go.
const MOST_LANES: usize = 128;

/// The inputs of a counterexample, and its wrong output if it has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The parameters in order, and then any other memory.
    pub inputs: Vec<Input>,
    /// The lanes around the wrong one.
    #[serde(flatten)]
    pub output: Option<Output>,
}

/// An argument, or an object in memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Such as `%a`, or `*%p` for the memory at a pointer.
    pub name: String,
    /// Whether its one lane needs no number.
    pub is_scalar: bool,
    /// The number and the value of its lanes.
    pub lanes: Vec<(usize, Value)>,
}

/// Some lanes of a result or of memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    /// Which it is, as in "the result" or "the memory at %a".
    pub place: String,
    /// The number of the lane that refutes the replacement.
    pub wrong: i64,
    /// That lane and its neighbours.
    pub lanes: Vec<Row>,
}

/// One lane of an output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its number.
    pub number: i64,
    /// Whether the two sides agree.
    pub state: State,
    /// What the source gives.
    pub expected: Side,
    /// What the replacement gave.
    pub actual: Side,
}

/// How a lane of the replacement stands to the source's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// It is the same.
    Right,
    /// The source allows several values.
    Free,
    /// It is another.
    Wrong,
}

/// A lane of one function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// Its value.
    pub value: Value,
    /// The input lanes that it is made of, each as a position among the inputs and a lane's number.
    pub from: Vec<(usize, usize)>,
    /// How it is made.
    pub formula: Option<String>,
    /// Whether the route was found by changing each lane of the input in turn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_probed: bool,
}

impl Side {
    /// Whether its route is known. Any other is inferred from equal values.
    fn is_traced(&self) -> bool {
        self.formula.is_some() || self.is_probed
    }
}

/// What a lane holds. It is stored as it is spelled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Value {
    /// Poison.
    Poison,
    /// Undef.
    Undef,
    /// It was not compared.
    #[serde(rename = "?")]
    Opaque,
    /// One value, in its spelling.
    #[serde(untagged)]
    Definite(String),
    /// Some of several, such as a NaN or a frozen lane, in words.
    #[serde(untagged)]
    Open {
        /// Those words.
        open: String,
    },
}

impl Value {
    fn new(lane: Lane, spelled: String) -> Self {
        match lane {
            _ if spelled == super::spelling::OPAQUE => Self::Opaque,
            Lane::Bits(_) => Self::Definite(spelled),
            Lane::Poison if spelled == "poison" => Self::Poison,
            Lane::Undef if spelled == "undef" => Self::Undef,
            _ => Self::Open { open: spelled },
        }
    }
}

impl Row {
    /// The lane of this number, in an output whose lane `wrong` refutes the replacement.
    pub fn new(number: i64, wrong: i64, [expected, actual]: [Value; 2]) -> Self {
        let state = match expected {
            _ if number == wrong => State::Wrong,
            Value::Definite(_) if expected == actual || actual == Value::Opaque => State::Right,
            Value::Definite(_) => State::Wrong,
            _ => State::Free,
        };
        let [expected, actual] = [expected, actual].map(|value| Side {
            value,
            from: Vec::new(),
            formula: None,
            is_probed: false,
        });
        Self { number, state, expected, actual }
    }
}

impl Counterexample {
    /// Its table, with these names for the parameters. `replacement` is the faulty function, if that is IR.
    pub fn table(&self, names: &[&str], replacement: Option<&Function>) -> Table {
        let output = self.mismatch.as_ref().map(|it| {
            let wrong = it.first_number + it.lane as i64;
            let row = |lane: usize| {
                let sides = [(&it.expected, &it.rows[0]), (&it.actual, &it.rows[1])];
                let values =
                    sides.map(|(lanes, texts)| Value::new(lanes[lane], texts[lane].clone()));
                Row::new(it.first_number + lane as i64, wrong, values)
            };
            let place = it.place_name(names).trim_end_matches(',').into();
            Output { place, wrong, lanes: it.window().map(row).collect() }
        });
        let mut table = Table { inputs: self.view.inputs(names), output };
        if let Some(&Place::Result(result)) = self.mismatch.as_ref().map(|it| &it.place) {
            table.trace(result, (&self.witness.source, replacement), names);
        }
        let rows = table.output.as_mut().map_or(&mut [][..], |it| &mut it.lanes);
        let untraced =
            self.mismatch.as_ref().filter(|_| rows.iter().any(|it| !it.expected.is_traced()));
        let routes = untraced.and_then(|it| self.routes(it.window())).unwrap_or_default();
        for (row, route) in rows.iter_mut().zip(routes).filter(|it| !it.0.expected.is_traced()) {
            row.expected.from = route.into_iter().filter_map(|it| self.view.place_of(it)).collect();
            row.expected.is_probed = true;
        }
        table.infer();
        table
    }
}

impl InputView {
    /// The number that a lane of memory has among those of its object.
    fn number_of(&self, datum: Datum) -> usize {
        let start = self.input.objects[datum.object].extent.start;
        ((datum.offset - start) / self.size(datum.element).max(1)) as usize
    }

    /// Where [`Self::inputs`] has the lane at this position of the input, and its number there.
    fn place_of(&self, position: usize) -> Option<(usize, usize)> {
        let Some(&datum) =
            position.checked_sub(self.input.param_lanes()).map(|it| &self.input.data[it])
        else {
            let params = self.types.iter().enumerate();
            return params
                .flat_map(|(param, ty)| (0..ty.lanes()).map(move |lane| (param, lane)))
                .nth(position);
        };
        let (earlier, object) =
            (&self.input.objects[..datum.object], &self.input.objects[datum.object]);
        let input = match object.owner {
            Owner::Param(param) => param,
            _ => {
                self.types.len()
                    + earlier.iter().filter(|it| !matches!(it.owner, Owner::Param(_))).count()
            }
        };
        datum.lies_in(object, self.size(datum.element)).then(|| (input, self.number_of(datum)))
    }

    fn inputs(&self, names: &[&str]) -> Vec<Input> {
        let input = |name, is_scalar, mut lanes: Vec<(usize, Lane, Element)>| {
            if lanes.len() > MOST_LANES {
                lanes.sort_by_key(|&(_, lane, _)| lane.bits().map(|bits| bits == 0));
                lanes.truncate(MOST_LANES);
                lanes.sort_by_key(|it| it.0);
            }
            let value =
                |(at, lane, element)| (at, Value::new(lane, self.lane(lane, element, names)));
            Input { name, is_scalar, lanes: lanes.into_iter().map(value).collect() }
        };
        let memory = |name, index: usize| {
            let (object, contents) = (&self.input.objects[index], self.input.contents());
            let own = contents
                .filter(|(it, _)| it.object == index && it.lies_in(object, self.size(it.element)));
            input(
                name,
                false,
                own.map(|(it, lane)| (self.number_of(it), lane, it.element)).collect(),
            )
        };
        let params = self.params().enumerate().map(|(param, (ty, lanes))| {
            let object =
                Reference::of(lanes[0]).filter(|_| ty.holds_pointers()).map(|it| it.object);
            match object.filter(|&it| self.input.objects[it].owner == Owner::Param(param)) {
                Some(object) => memory(format!("*{}", name(names, param)), object),
                None => {
                    let lanes =
                        lanes.iter().enumerate().map(|(at, &lane)| (at, lane, ty.element()));
                    input(name(names, param), !ty.is_vector(), lanes.collect())
                }
            }
        });
        let others = self
            .input
            .objects
            .iter()
            .enumerate()
            .filter(|(_, it)| !matches!(it.owner, Owner::Param(_)));
        params.chain(others.map(|(index, it)| memory(it.owner.describe(names), index))).collect()
    }
}

impl Table {
    /// Whether some lane of an input has this value.
    pub fn input_has(&self, value: &Value) -> bool {
        self.inputs.iter().flat_map(|it| &it.lanes).any(|(_, it)| it == value)
    }

    /// Adds the routes that the prover can trace, if the output is this result of the functions.
    pub fn trace(
        &mut self,
        result: usize,
        (source, replacement): (&Function, Option<&Function>),
        names: &[&str],
    ) {
        let first: usize = source.result_types().take(result).map(|ty| ty.lanes()).sum();
        let mut oracle = Oracle::new(Options::default());
        for row in self.output.iter_mut().flat_map(|it| &mut it.lanes) {
            let origins =
                oracle.origins(source, replacement, first + row.number.unsigned_abs() as usize);
            for (side, origin) in [&mut row.expected, &mut row.actual].into_iter().zip(origins) {
                let Some(origin) =
                    origin.filter(|it| !it.reads_memory && !it.to_string().starts_with("..."))
                else {
                    continue;
                };
                (side.from, side.formula) = (origin.inputs().collect(), Some(origin.render(names)));
            }
        }
    }

    /// Machine code and memory are not traced, but their values often tell where they are from.
    pub fn infer(&mut self) {
        let only_lane_with = |value: &Value| {
            let mut equal = self.inputs.iter().enumerate().flat_map(|(index, input)| {
                input
                    .lanes
                    .iter()
                    .filter(|(_, it)| it == value)
                    .map(move |(lane, _)| (index, *lane))
            });
            let is_telling = matches!(value, Value::Definite(it) if it != "0" && it != "0.0");
            Vec::from_iter(equal.next().filter(|_| is_telling && equal.next().is_none()))
        };
        for Row { state, expected, actual, .. } in
            self.output.iter_mut().flat_map(|it| &mut it.lanes)
        {
            if !expected.is_traced() {
                expected.from = only_lane_with(&expected.value);
            }
            match state {
                _ if actual.is_traced() => {}
                State::Right => actual.from.clone_from(&expected.from),
                State::Wrong => actual.from = only_lane_with(&actual.value),
                State::Free => {}
            }
        }
    }
}
