//! A kernel before and after a transformation.

use laneproof_ir::{Definition, Module, Type};

use super::cell::{Cell, Doubt, Seen, regroup};
use super::launch::Launch;
use super::machine::Machine;
use super::memory::{advance, split};
use super::program::Program;
use super::report::{describe_arguments, result_name, show};
use crate::{LaneSet, WarpError, unsupported};

/// The documented input, and then drawn ones.
const INPUTS: u64 = 6;

/// Whether a transformed kernel still does what its source did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// It does on this many inputs. That is a test, never a proof.
    Same {
        /// The inputs on which both were run; none if the source had undefined behaviour on all.
        inputs: usize,
    },
    /// It was not judged, for this reason.
    Unsupported(String),
    /// It has a behaviour that no choice of the source's undef and freeze values explains.
    Differs {
        /// How it differs.
        kind: Difference,
        /// The lanes that show it.
        lanes: LaneSet,
        /// The lanes, an example, and the arguments.
        text: String,
    },
}

/// How a transformed kernel breaks its source's meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Difference {
    /// A defined value changed.
    WrongValue,
    /// A value became undef or poison that was better defined.
    MorePoison,
    /// Undefined behaviour, where the source had none.
    NewUb,
}

/// Runs both kernels on several inputs, and compares each lane's results and all that is stored.
///
/// An input on which the source has undefined behaviour allows anything, and is passed over:
/// [`run_kernel`](crate::run_kernel) is what reports a source's faults.
pub fn compare_kernels(
    before: (&Module, &Definition),
    after: (&Module, &Definition),
    launch: &Launch,
) -> Comparison {
    let compared = Program::new(before.0, before.1).and_then(|source| {
        let target = Program::new(after.0, after.1).map_err(afterwards)?;
        compare(&source, &target, launch)
    });
    compared.unwrap_or_else(|error| Comparison::Unsupported(error.to_string()))
}

fn afterwards(error: WarpError) -> WarpError {
    WarpError::Unsupported(format!("{error} (after the transformation)"))
}

fn compare(
    source: &Program<'_>,
    target: &Program<'_>,
    launch: &Launch,
) -> Result<Comparison, WarpError> {
    let params = |program: &Program<'_>| -> Vec<Type> {
        program.kernel.routine.body.params().iter().map(|param| param.ty).collect()
    };
    let results = source.kernel.result_types().zip(target.kernel.result_types());
    if params(source) != params(target) || results.is_some_and(|(old, new)| old != new) {
        return unsupported("the kernel's type has changed");
    }
    let size = launch.size_for(&[source, target])?;
    let (mut inputs, mut caveat) = (0, None);
    for input in 0..INPUTS {
        let (old, arguments) = launch.run(source, size, input)?;
        if !old.faults.is_empty() {
            continue;
        } else if old.caveat.is_some() {
            caveat = caveat.or(old.caveat);
            continue;
        }
        let new = Machine::run(target, size, &arguments, input).map_err(afterwards)?;
        let fault = new.faults.first().map(|it| (Difference::NewUb, it.lanes, it.text.clone()));
        let found = fault.or_else(|| in_results(&old, &new)).or_else(|| in_memory(&old, &new));
        if let Some((kind, lanes, mut text)) = found {
            let arguments = describe_arguments(source, &arguments);
            if !arguments.is_empty() {
                text += &format!(" Arguments: {}.", arguments.join(", "));
            }
            return Ok(Comparison::Differs { kind, lanes, text });
        }
        inputs += 1;
    }
    match caveat {
        Some(caveat) if inputs == 0 => unsupported(caveat),
        _ => Ok(Comparison::Same { inputs }),
    }
}

/// How what is seen in `new` lies outside all that `old` can be.
fn difference(old: Cell, new: Cell) -> Option<Difference> {
    match (old.doubt, new.seen) {
        (Doubt::Poison, _) => None,
        (_, Seen::Poison) => Some(Difference::MorePoison),
        (Doubt::Undef, _) => None,
        (_, Seen::Undef | Seen::Varies(..)) => Some(Difference::MorePoison),
        (Doubt::Arbitrary, _) => None,
        (Doubt::None, seen) => (seen != old.seen).then_some(Difference::WrongValue),
    }
}

fn first_difference(old: &[Cell], new: &[Cell]) -> Option<Difference> {
    old.iter().zip(new).find_map(|(&old, &new)| difference(old, new))
}

fn change(old: &[Cell], new: &[Cell], ty: Type, machine: &Machine<'_>) -> String {
    let doubtful = new.iter().find(|cell| cell.doubt > Doubt::None);
    let from = doubtful.map(|cell| format!(", from {}", machine.describe(cell.origin)));
    format!("was {} and is now {}{}", show(old, ty), show(new, ty), from.unwrap_or_default())
}

fn in_results(old: &Machine<'_>, new: &Machine<'_>) -> Option<(Difference, LaneSet, String)> {
    let types = old.program.kernel.result_types()?;
    let results = old.returned.1.iter().zip(&new.returned.1);
    results.zip(&types).enumerate().find_map(|(index, ((before, after), &ty))| {
        let cells = |lane: usize| [before, after].map(|it| &it[lane * ty.lanes()..][..ty.lanes()]);
        let differs = |lane: usize| first_difference(cells(lane)[0], cells(lane)[1]);
        let lanes = old.size.all().filter(|lane| differs(lane).is_some());
        let lane = lanes.iter().next()?;
        let (name, change) =
            (result_name(index, types.len()), change(cells(lane)[0], cells(lane)[1], ty, new));
        Some((
            differs(lane)?,
            lanes,
            format!("the {name} differs in {lanes}: in lane {lane} it {change}."),
        ))
    })
}

fn in_memory(old: &Machine<'_>, new: &Machine<'_>) -> Option<(Difference, LaneSet, String)> {
    let differs = |address| difference(old.memory.content(address), new.memory.content(address));
    let writer = |address| old.memory.writer(address).or_else(|| new.memory.writer(address));
    let written = old.memory.written().chain(new.memory.written());
    let changed: Vec<_> = written.filter(|&address| differs(address).is_some()).collect();
    let &first = changed.iter().min()?;
    let mut lanes = LaneSet::default();
    changed.iter().filter_map(|&address| writer(address)).for_each(|lane| lanes.insert(lane));

    // The example is the whole value that was stored there.
    let (ty, start) = old
        .stores
        .iter()
        .rev()
        .chain(&new.stores)
        .find_map(|store| {
            let covers = |start: u64| first.wrapping_sub(start) < store.ty.bytes() as u64;
            store
                .addresses
                .iter()
                .find(|&&(_, start)| covers(start))
                .map(|&(_, start)| (store.ty, start))
        })
        .unwrap_or((Type::int(8), first));
    let [before, after] = [old, new].map(|machine| {
        let content = |offset| machine.memory.content(advance(start, offset));
        let bytes: Vec<_> = (0..ty.bytes() as i64).map(content).collect();
        let mut cells = vec![Cell::ZERO; ty.lanes()];
        regroup(&bytes, 8, &mut cells, ty.lane_bits());
        cells
    });
    let (param, offset) = split(start);
    let text = format!(
        "what is stored differs in {lanes}: for lane {}, the {ty} at byte {offset} of %{} {}.",
        writer(first)?,
        old.program.definition.param_names()[param],
        change(&before, &after, ty, new),
    );
    Some((differs(first)?, lanes, text))
}
