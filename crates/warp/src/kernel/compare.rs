//! A kernel before and after a transformation.

use laneproof_ir::{Definition, Module, Type};
use laneproof_oracle::Flaw;
use laneproof_oracle::threads::{Behaviour, Room, Word};

use super::launch::Launch;
use super::program::Program;
use super::races::Address;
use super::report::{describe_arguments, show};
use super::warp::{Stored, Warp};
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
        kind: Flaw,
        /// The lanes that show it.
        lanes: LaneSet,
        /// The lanes, an example, and the arguments.
        text: String,
    },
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
    let signature = |it: &Program<'_>| -> [Vec<Type>; 2] {
        [
            it.kernel.params().iter().map(|param| param.ty).collect(),
            it.kernel.result_types().collect(),
        ]
    };
    if signature(source) != signature(target) {
        return unsupported("the kernel's type has changed");
    }
    let size = launch.size_for(&[source, target])?;
    let (mut inputs, mut caveat) = (0, None);
    let [old_room, new_room] = &mut <[Room; 2]>::default();
    for number in 0..INPUTS {
        let input = launch.input(source, size, number)?;
        let mut old = Warp::run(source, old_room, &input, Behaviour::Every)?;
        if let Some(reason) = old.caveat().or_else(|| old.possible_fault()) {
            // An input on which the source is surely undefined is no gap in the comparison.
            let plain = Warp::run(source, new_room, &input, Behaviour::Plain)?;
            caveat = caveat.or(plain.faults.list().is_empty().then_some(reason));
            continue;
        }
        let mut new =
            Warp::run(target, new_room, &input, Behaviour::Drawn(number)).map_err(afterwards)?;
        if let Some(reason) = new.cut_short.as_ref().or(new.doubt.as_ref()) {
            return unsupported(reason).map_err(afterwards);
        }
        let fault = new.faults.list().into_iter().next();
        let fault = fault.map(|it| (Flaw::NewUb, it.lanes, it.text));
        let found = match fault.or_else(|| in_results(&old, &new)) {
            None => in_memory(&mut old, &mut new).or_else(unsupported)?,
            found => found,
        };
        if let Some((kind, lanes, mut text)) = found {
            let arguments = describe_arguments(source, &input);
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

/// How two runs differ, in which lanes, and in words.
type Found = Option<(Flaw, LaneSet, String)>;

/// How the first word that `source` does not allow differs from it.
fn difference(source: &Warp<'_>, old: &[Word], new: &[Word]) -> Option<Flaw> {
    old.iter().zip(new).find_map(|(&old, &new)| source.threads.flaw(old, new))
}

fn change(old: &[Word], new: &[Word], ty: Type, target: &Warp<'_>) -> String {
    let from = Word::worst(new.iter().copied()).map(|it| format!(", from {}", target.describe(it)));
    format!("was {} and is now {}{}", show(old, ty), show(new, ty), from.unwrap_or_default())
}

fn in_results(old: &Warp<'_>, new: &Warp<'_>) -> Found {
    old.program.kernel.result_types().enumerate().find_map(|(index, ty)| {
        let words = |lane| old.result(lane, index).zip(new.result(lane, index));
        let differs = |lane| words(lane).and_then(|(before, after)| difference(old, before, after));
        let lanes = old.size.all().filter(|lane| differs(lane).is_some());
        let lane = lanes.iter().next()?;
        let (before, after) = words(lane)?;
        let (name, change) = (old.program.result_name(index), change(before, after, ty, new));
        let text = format!("the {name} differs in {lanes}: in lane {lane} it {change}.");
        Some((differs(lane)?, lanes, text))
    })
}

fn in_memory(old: &mut Warp<'_>, new: &mut Warp<'_>) -> Result<Found, &'static str> {
    let mut writers = new.races.writers.clone();
    writers.extend(&old.races.writers);
    let (mut first, mut lanes) = (None, LaneSet::default());
    for (address @ Address { param, offset }, lane) in writers {
        let before = old.threads.read(param, offset, Type::int(8))?;
        if let Some(kind) =
            difference(old, &before, &new.threads.read(param, offset, Type::int(8))?)
        {
            first.get_or_insert((kind, address, lane));
            lanes.insert(lane);
        }
    }
    let Some((kind, Address { param, offset }, lane)) = first else { return Ok(None) };

    // The example is the whole value that was stored there.
    let stores = old.stores.iter().rev().chain(&new.stores).filter(|it| it.param == param);
    let covers = |it: &&Stored| (0..it.ty.bytes() as i64).contains(&(offset - it.offset));
    let example = stores.flat_map(|it| &it.lanes).find(covers);
    let (ty, start) = example.map_or((Type::int(8), offset), |it| (it.ty, it.offset));
    let [before, after] =
        [old.threads.read(param, start, ty)?, new.threads.read(param, start, ty)?];
    let text = format!(
        "what is stored differs in {lanes}: for lane {lane}, the {ty} at byte {start} of %{} {}.",
        old.program.definition.param_names()[param],
        change(&before, &after, ty, new),
    );
    Ok(Some((kind, lanes, text)))
}
