//! What a run shows.

use std::fmt;

use laneproof_ir::{Definition, Element, Module, Type};
use serde::Serialize;

use super::cell::{Cell, Doubt, Seen, signed};
use super::launch::Launch;
use super::machine::{Machine, Register};
use super::memory::split;
use super::program::Program;
use crate::{LaneSet, WarpError};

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
    /// A number, `undef`, `poison`, or a vector of these.
    pub value: String,
    /// The bits of a scalar that is neither undef nor poison.
    pub bits: Option<u64>,
    /// Why the value is undefined, or only one of several possible.
    pub why: Option<String>,
}

/// Undefined behaviour that a kernel really has on the arguments of its run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Which rule is broken.
    pub kind: FaultKind,
    /// The lanes that break it.
    pub lanes: LaneSet,
    /// What happens and where, with the lanes and any cure.
    pub text: String,
}

/// The rule that a [`Fault`] breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FaultKind {
    /// Undef or poison in a `noundef` argument or result.
    Noundef,
    /// A shuffle, vote or barrier that is executed from outside its member mask.
    OutsideMembers,
    /// Any other, such as a branch on undef or a division by zero.
    UndefinedBehaviour,
}

/// Runs a function of `module` across one warp, in lock step.
pub fn run_kernel(module: &Module, kernel: &Definition, launch: &Launch) -> Result<Run, WarpError> {
    let program = Program::new(module, kernel)?;
    let size = launch.size_for(&[&program])?;
    let (machine, arguments) = launch.run(&program, size, 0)?;
    let names = kernel.param_names();

    let mut outputs = Vec::new();
    for store in &machine.stores {
        let mut params: Vec<_> =
            store.addresses.iter().map(|&(_, address)| split(address).0).collect();
        params.sort_unstable();
        params.dedup();
        for param in params {
            let own = store.addresses.iter().filter(|&&(_, address)| split(address).0 == param);
            let lanes = own.map(|&(lane, address)| LaneOutput {
                offset: Some(split(address).1),
                ..lane_output(&machine, &store.values, store.ty, lane)
            });
            outputs.push(Output {
                name: format!("store to %{}", names[param]),
                lanes: lanes.collect(),
            });
        }
    }
    let (returned, results) = &machine.returned;
    let types = program.kernel.result_types().unwrap_or_default();
    for (index, (register, ty)) in results.iter().zip(types).enumerate() {
        let lanes = returned.iter().map(|lane| lane_output(&machine, register, ty, lane)).collect();
        outputs.push(Output { name: result_name(index, results.len()), lanes });
    }
    Ok(Run {
        kernel: kernel.name().to_owned(),
        warp_size: size.lanes(),
        arguments: describe_arguments(&program, &arguments),
        outputs,
        faults: machine.faults,
        caveat: machine.caveat,
    })
}

pub(super) fn result_name(index: usize, results: usize) -> String {
    if results == 1 { "result".into() } else { format!("result {index}") }
}

fn lane_output(machine: &Machine<'_>, register: &[Cell], ty: Type, lane: usize) -> LaneOutput {
    let cells = &register[lane * ty.lanes()..][..ty.lanes()];
    let worst = cells.iter().max_by_key(|cell| (cell.bits().is_none(), cell.doubt));
    let why = worst.filter(|cell| cell.doubt > Doubt::None).map(|cell| {
        let what = match cell.seen {
            Seen::Bits(_) => "one of several possible values",
            Seen::Poison => "poison",
            Seen::Undef | Seen::Varies(..) => "undef",
        };
        format!("{what}, from {}", machine.describe(cell.origin))
    });
    let bits = cells[0].bits().filter(|_| !ty.is_vector());
    LaneOutput { lane, offset: None, value: show(cells, ty), bits, why }
}

/// One thread's value, with integers signed as LLVM prints them.
pub(super) fn show(cells: &[Cell], ty: Type) -> String {
    let element = |cell: &Cell| match (cell.seen, ty.element()) {
        (Seen::Poison, _) => "poison".into(),
        (Seen::Undef | Seen::Varies(..), _) => "undef".into(),
        (Seen::Bits(bits), Element::Int(1)) => (bits == 1).to_string(),
        (Seen::Bits(bits), Element::Int(width)) => signed(bits, width.into()).to_string(),
        (Seen::Bits(bits), Element::Float) => format!("{:?}", f32::from_bits(bits as u32)),
        (Seen::Bits(bits), Element::Double) => format!("{:?}", f64::from_bits(bits)),
        (Seen::Bits(bits), _) => format!("{bits:#06x}"),
    };
    let elements = cells.iter().map(element).collect::<Vec<String>>().join(", ");
    if ty.is_vector() { format!("<{elements}>") } else { elements }
}

pub(super) fn describe_arguments(program: &Program<'_>, arguments: &[Register]) -> Vec<String> {
    let params = program.kernel.routine.body.params().iter().map(|param| param.ty);
    let all = program.definition.param_names().into_iter().zip(params).zip(arguments);
    let describe = |((name, ty), register): ((&str, Type), &Register)| {
        let values: Vec<_> = register.chunks(ty.lanes()).map(|cells| show(cells, ty)).collect();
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

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
