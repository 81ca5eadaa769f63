//! What a run shows.

use std::fmt;

use laneproof_ir::{Definition, Element, Lane, Module, Type};
use laneproof_oracle::threads::{Behaviour, Room, Word};
use serde::Serialize;

use super::faults::{Fault, undefined_name};
use super::input::Input;
use super::launch::Launch;
use super::program::Program;
use super::warp::{Stored, Warp};
use crate::{LaneSet, WarpError, unsupported};

/// What a kernel did across one warp. It prints as a table, with its faults below.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The kernel's name.
    pub kernel: String,
    /// The number of lanes.
    pub warp_size: usize,
    /// The arguments that are not pointers, such as `%base = 100 + lane`.
    pub arguments: Vec<String>,
    /// Each store in the order of execution, and then each result.
    pub outputs: Vec<Output>,
    /// Its undefined behaviour. Only the first few faults are listed.
    pub faults: Vec<Fault>,
    /// Why the kernel might also behave in another way, such as a branch on a frozen undef.
    pub caveat: Option<String>,
}

/// One result or one store, across the warp.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Output {
    /// `result`, `result 1` for a member of an aggregate, or `store to %name`.
    pub name: String,
    /// The lanes that returned or stored, the lowest first.
    pub lanes: Vec<LaneOutput>,
}

/// What one lane returned or stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LaneOutput {
    /// The lane's number.
    pub lane: usize,
    /// For a store, the bytes from the start of the buffer.
    pub offset: Option<i64>,
    /// A number, `undef`, `poison`, `unspecified` where the oracle cannot name one, or a vector of these.
    pub value: String,
    /// The bits of a scalar that is neither undef nor poison.
    pub bits: Option<u64>,
    /// Why the value is undefined, or only one of several possible.
    pub why: Option<String>,
}

/// Runs a function of `module` across one warp, in lock step.
pub fn run_kernel(module: &Module, kernel: &Definition, launch: &Launch) -> Result<Run, WarpError> {
    let program = Program::new(module, kernel)?;
    let input = launch.input(&program, launch.size_for(&[&program])?, 0)?;
    let [plain_room, every_room] = &mut <[Room; 2]>::default();
    let shown = Warp::run(&program, plain_room, &input, Behaviour::Plain)?;
    if let Some(reason) = &shown.cut_short {
        return unsupported(reason);
    }
    // A second run finds out what else each value could have been.
    let every = Warp::run(&program, every_room, &input, Behaviour::Every)?;
    let lane_output = |lane, ty: Type, words: &[Word], others: Option<&[Word]>| LaneOutput {
        lane,
        offset: None,
        value: show(words, ty),
        bits: words[0].bits().filter(|_| !ty.is_vector()).and_then(|it| it.try_into().ok()),
        why: why(&shown, words).or_else(|| {
            let from = every.describe(Word::worst(others?.iter().copied())?);
            Some(format!("one of several possible values, from {from}"))
        }),
    };

    let (names, mut outputs) = (kernel.param_names(), Vec::new());
    for (index, store) in shown.stores.iter().enumerate() {
        let other = every.stores.get(index).filter(|it| it.point == store.point);
        let output = |&Stored { lane, offset, ty, ref words, .. }: &Stored| {
            let others = other.and_then(|it| it.lanes.iter().find(|it| it.lane == lane));
            let output = lane_output(lane, ty, words, others.map(|it| &it.words[..]));
            LaneOutput { offset: Some(offset), ..output }
        };
        let name = format!("store to %{}", names[store.param]);
        outputs.push(Output { name, lanes: store.lanes.iter().map(output).collect() });
    }
    for (index, ty) in program.kernel.result_types().enumerate() {
        let output = |lane| {
            Some(lane_output(lane, ty, shown.result(lane, index)?, every.result(lane, index)))
        };
        let lanes: Vec<_> = input.size.all().iter().filter_map(output).collect();
        outputs.extend(
            (!lanes.is_empty()).then(|| Output { name: program.result_name(index), lanes }),
        );
    }
    let faults = shown.faults.list();
    Ok(Run {
        kernel: kernel.name().to_owned(),
        warp_size: input.size.lanes(),
        arguments: describe_arguments(&program, &input),
        outputs,
        caveat: every.caveat().or_else(|| every.possible_fault().filter(|_| faults.is_empty())),
        faults,
    })
}

fn why(warp: &Warp<'_>, words: &[Word]) -> Option<String> {
    let worst = Word::worst(words.iter().copied())?;
    Some(format!("{}, from {}", undefined_name(worst), warp.describe(worst)))
}

/// One thread's value, with integers signed as LLVM prints them.
pub(super) fn show(words: &[Word], ty: Type) -> String {
    let element = |&word: &Word| match (word.bits(), ty.element()) {
        (None, _) => undefined_name(word).into(),
        (Some(bits), Element::Int(1)) => (bits == 1).to_string(),
        (Some(bits), Element::Int(width)) => {
            ((bits << (128 - width)).cast_signed() >> (128 - width)).to_string()
        }
        (Some(bits), Element::Float) => format!("{:?}", f32::from_bits(bits as u32)),
        (Some(bits), Element::Double) => format!("{:?}", f64::from_bits(bits as u64)),
        (Some(bits), _) => format!("{bits:#06x}"),
    };
    let elements = words.iter().map(element).collect::<Vec<String>>().join(", ");
    if ty.is_vector() { format!("<{elements}>") } else { elements }
}

pub(super) fn describe_arguments(program: &Program<'_>, input: &Input) -> Vec<String> {
    let params = program.kernel.params().iter().map(|param| param.ty);
    let all = program.definition.param_names().into_iter().zip(params).zip(&input.arguments);
    let describe = |((name, ty), lanes): ((&str, Type), &Vec<Lane>)| {
        let words: Vec<_> = lanes.iter().map(|&lane| Word::of(lane, ty.lane_bits())).collect();
        let values: Vec<_> = words.chunks(ty.lanes()).map(|words| show(words, ty)).collect();
        let number = |text: &String| text.parse::<f64>().ok().filter(|it| it.abs() < 1e9);
        let counts_up =
            |pair: &[String]| number(&pair[0]).is_some_and(|it| number(&pair[1]) == Some(it + 1.0));
        if values.iter().all(|value| *value == values[0]) {
            format!("%{name} = {}", values[0])
        } else if values.windows(2).all(counts_up) {
            format!("%{name} = {} + lane", values[0])
        } else {
            format!("%{name} = {}", values.join(","))
        }
    };
    all.filter(|((_, ty), _)| *ty != Type::POINTER).map(describe).collect()
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}: {} lanes", self.kernel, self.warp_size)?;
        self.arguments.iter().try_for_each(|argument| write!(f, ", {argument}"))?;
        if self.outputs.is_empty() {
            write!(f, "\n  no lane returns or stores a value")?;
        }
        self.outputs.iter().try_for_each(|output| output.table(f, self.warp_size))?;
        self.caveat
            .iter()
            .try_for_each(|caveat| write!(f, "\n  one behaviour of several: {caveat}"))?;
        self.faults.iter().try_for_each(|fault| write!(f, "\n  undefined behaviour: {fault}"))
    }
}

impl Output {
    fn table(&self, f: &mut fmt::Formatter<'_>, warp_size: usize) -> fmt::Result {
        const ROW: usize = 8;
        let mut entries = vec!["-".to_owned(); warp_size];
        let mut notes: Vec<(&str, LaneSet)> = Vec::new();
        for LaneOutput { lane, offset, value, why, .. } in &self.lanes {
            let Some(entry) = entries.get_mut(*lane).filter(|_| *lane < 64) else { continue };
            *entry = offset.map_or_else(|| value.clone(), |offset| format!("[{offset}]={value}"));
            let Some(why) = why else { continue };
            match notes.iter_mut().find(|(known, _)| known == why) {
                Some((_, lanes)) => lanes.insert(*lane),
                None => notes.push((why, LaneSet(1 << lane))),
            }
        }
        let is_store = self.lanes.iter().any(|lane| lane.offset.is_some());
        write!(f, "\n  {}{}", self.name, if is_store { ", as [byte]=value" } else { "" })?;
        let width = entries.iter().map(String::len).max().unwrap_or(0).min(32);
        for (first, row) in (0..).step_by(ROW).zip(entries.chunks(ROW)) {
            write!(f, "\n    {first:>2}-{:<2} |", first + ROW - 1)?;
            row.iter().try_for_each(|entry| write!(f, " {entry:>width$}"))?;
        }
        notes.iter().try_for_each(|(why, lanes)| write!(f, "\n    {lanes}: {why}"))
    }
}
