//! Where each lane of a wrong result should come from, and where it does.
//!
//! It is worked out from what every release has stored: the values from the evidence, and the
//! routes by tracing the reproducer and, where that is IR, the faulty output.

use laneproof_exec::Target;
use laneproof_ir::{ByteOrder, Function, Module};
use laneproof_oracle::{Options, Oracle, Origin};
use serde::Serialize;

use super::{Finding, target_of};
use crate::case::OwnedCase;

/// The inputs, and the lanes of the result around the wrong one.
#[derive(Debug, Serialize)]
pub struct Drawing {
    inputs: Vec<Input>,
    /// Which output it is, as in "the result" or "the memory at %a".
    place: String,
    lanes: Vec<ResultLane>,
    /// The number of the lane that the evidence points at.
    wrong: i64,
}

#[derive(Debug, PartialEq, Serialize)]
struct Input {
    name: String,
    is_scalar: bool,
    /// The number and the value of each lane that the evidence gives.
    lanes: Vec<(usize, String)>,
}

#[derive(Debug, Serialize)]
struct ResultLane {
    number: i64,
    state: State,
    expected: Side,
    actual: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum State {
    Right,
    /// The source allows several values.
    Free,
    Wrong,
}

#[derive(Debug, Default, Serialize)]
struct Side {
    value: String,
    /// The input lanes that it is made of, each as a position among the inputs and a lane's number.
    from: Vec<(usize, usize)>,
    /// How it is made. Without this the route was not traced, but inferred from equal values.
    formula: Option<String>,
}

impl Drawing {
    /// There is none without a wrong lane, as for a crash.
    pub fn of(finding: &Finding) -> Option<Self> {
        let mut drawing = Self::read(&finding.record.evidence)?;
        if let Ok(case) = finding.case().as_ref().map(OwnedCase::case)
            && let Ok(source) = case.body()
        {
            drawing.trace(finding, source, &case.param_names());
        }
        drawing.infer();
        Some(drawing)
    }

    fn read(evidence: &str) -> Option<Self> {
        let lines = Vec::from_iter(evidence.lines());
        let at = lines.iter().position(|line| line.starts_with("  expected"))?;
        let [heading, rows @ ..]: [&str; 4] =
            lines.get(at.checked_sub(2)?..at + 2)?.try_into().ok()?;
        let (wrong, place) = heading.split_once(' ')?.1.split_once(" of ")?;
        let place = place.split(" has the ").next()?.split(" is less ").next()?;
        // Two spaces part the columns, and a value has at most single ones.
        let [numbers, expected, actual] = rows.map(|row| {
            let cells = row.get(10..).unwrap_or_default().trim_end_matches(" ...").split("  ");
            cells.map(str::trim).filter(|cell| !matches!(*cell, "" | "..."))
        });
        let lane = |(number, (expected, actual)): (&str, (&str, &str))| {
            let state = match is_definite(expected) {
                _ if number == wrong => State::Wrong,
                false => State::Free,
                true if expected == actual || actual == "?" => State::Right,
                true => State::Wrong,
            };
            let [expected, actual] =
                [expected, actual].map(|it| Side { value: it.into(), ..Side::default() });
            Some(ResultLane { number: number.parse().ok()?, state, expected, actual })
        };
        let lanes = numbers.zip(expected.zip(actual)).map(lane).collect::<Option<_>>()?;
        let inputs = lines[..at].iter().filter_map(|line| Input::read(line.strip_prefix("  ")?));
        let (place, wrong) = (place.trim_end_matches(',').into(), wrong.parse().ok()?);
        Some(Self { inputs: inputs.collect(), place, lanes, wrong })
    }

    /// The evidence lists the parameters first and in order, so an origin's are positions here too.
    fn trace(&mut self, finding: &Finding, source: &Function, names: &[&str]) -> Option<()> {
        let result = match self.place.as_str() {
            "the result" => 0,
            other => other.strip_prefix("result ")?.parse().ok()?,
        };
        let machine = target_of(finding).and_then(Target::of_triple);
        let fixed = vscale(finding, machine).and_then(|vscale| source.at_vscale(vscale));
        let source = fixed.as_ref().unwrap_or(source);
        let first: usize = source.result_types().take(result).map(|ty| ty.lanes()).sum();
        let output = faulty_output(&finding.report);
        let definition = output.as_ref().and_then(|it| it.definition(&finding.record.function));
        let target = definition.and_then(|it| it.body().ok());
        let source = source.in_order(match (target, machine) {
            (Some(target), _) => target.byte_order,
            (_, Some(machine)) if machine.is_big_endian => ByteOrder::Big,
            _ => source.byte_order,
        });
        let mut oracle = Oracle::new(Options::default());
        for lane in &mut self.lanes {
            let position = first + usize::try_from(lane.number).ok()?;
            let origins = oracle.origins(&source, target, position);
            for (side, origin) in [&mut lane.expected, &mut lane.actual].into_iter().zip(origins) {
                let is_told = |it: &Origin| !it.to_string().starts_with("...");
                let Some(origin) = origin.filter(is_told) else { continue };
                (side.from, side.formula) = (origin.inputs().collect(), Some(origin.render(names)));
            }
        }
        Some(())
    }

    /// Machine code and memory are not traced, but their values often tell where they are from.
    fn infer(&mut self) {
        let only_lane_with = |value: &str| {
            let mut equal = self.inputs.iter().enumerate().flat_map(|(index, input)| {
                input
                    .lanes
                    .iter()
                    .filter(|(_, it)| it == value)
                    .map(move |(lane, _)| (index, *lane))
            });
            let is_telling = is_definite(value) && !matches!(value, "0" | "0.0");
            Vec::from_iter(equal.next().filter(|_| is_telling && equal.next().is_none()))
        };
        for ResultLane { state, expected, actual, .. } in &mut self.lanes {
            if expected.formula.is_none() {
                expected.from = only_lane_with(&expected.value);
            }
            match state {
                _ if actual.formula.is_some() => {}
                State::Right => actual.from.clone_from(&expected.from),
                State::Wrong => actual.from = only_lane_with(&actual.value),
                State::Free => {}
            }
        }
    }
}

impl Input {
    fn read(line: &str) -> Option<Self> {
        let forms = [(" = ", ""), (" points to ", "*"), (" holds ", "")];
        let split = |(verb, mark)| line.split_once(verb).map(|(name, rest)| (name, mark, rest));
        let (name, mark, content) =
            forms.into_iter().filter_map(split).min_by_key(|it| it.0.len())?;
        (name != "vscale").then_some(())?;
        let is_memory = !line[name.len()..].starts_with(" = ");
        let (ty, values) = match content.starts_with('<') {
            true => content.split_once("> ")?,
            false => content.split_once(' ').unwrap_or(("", content)),
        };
        let is_scalar = !is_memory && !ty.starts_with('<');
        let sparse = |entry: &str| {
            let (lane, value) = entry.strip_prefix('[')?.split_once("] = ")?;
            Some((lane.parse().ok()?, value.split(" (").next()?.to_owned()))
        };
        let lanes = if let Some(listed) = values.strip_prefix("all 0 but ") {
            listed.split(", ").filter_map(sparse).collect()
        } else if let Some(list) = values.strip_prefix('<').and_then(|it| it.split('>').next()) {
            let lanes = list.split(", ").map(str::to_owned).enumerate();
            lanes.filter(|(_, value)| !matches!(value.as_str(), "_" | "...")).collect()
        } else {
            Vec::from_iter(is_scalar.then(|| (0, values.to_owned())))
        };
        Some(Self { name: format!("{mark}{name}"), is_scalar, lanes })
    }
}

/// Whether it is one value, and not a word such as `poison` or a byte with open bits.
fn is_definite(value: &str) -> bool {
    let is_number = value.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    is_number && !value.contains(['p', '?']) || value == "inf" || value.starts_with("nan:")
}

/// The evidence on opt's output names it, and the record of machine code has the length.
fn vscale(finding: &Finding, machine: Option<&Target>) -> Option<u32> {
    let named = finding.record.evidence.lines().find_map(|it| it.strip_prefix("  vscale = "));
    let of_length = || Some(finding.record.vector_bits? / machine?.scalable?.bits_per_vscale);
    named.and_then(|it| it.parse().ok()).or_else(of_length)
}

fn faulty_output(report: &str) -> Option<Module> {
    let (opening, rest) = report.split_once("\n## Faulty output\n\n")?.1.split_once('\n')?;
    let fence = opening.strip_suffix("llvm")?;
    Module::parse(rest.split_once(&format!("\n{fence}\n"))?.0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stored;

    #[test]
    fn a_finding_of_the_first_release_has_both_of_its_routes() {
        let folder = "/../../corpus/formats/1/combine-wrong-value-f99904431885c88d";
        let stored = Stored::open([env!("CARGO_MANIFEST_DIR"), folder].concat().as_ref()).unwrap();
        let [right, wrong] = &Drawing::of(&stored.finding).unwrap().lanes[..] else { panic!() };
        assert_eq!([right.state, wrong.state], [State::Right, State::Wrong]);
        assert_eq!([&wrong.expected.from, &wrong.actual.from], [&[(0, 1)], &[(0, 0)]]);
    }

    #[test]
    fn a_window_of_machine_code_is_routed_by_its_values() {
        let evidence = "input:
  %a = <32 x i8> all 0 but [3] = 7, [20] = 9
  %p points to i8 <_, 5, 6> (aligned to 2)
  %n = i32 5
lane 9 of the result has the wrong value:
  lane     ...       8  9  10 ...
  expected ...  poison  7   6 ...
  actual   ...       9  9   5 ...
                        ^";
        let mut drawing = Drawing::read(evidence).unwrap();
        drawing.infer();
        let lanes = drawing.lanes.iter().map(|it| (it.number, it.state, &*it.actual.from));
        // Two inputs have a 5.
        let wanted =
            [(8, State::Free, &[][..]), (9, State::Wrong, &[(0, 20)]), (10, State::Wrong, &[])];
        assert_eq!(Vec::from_iter(lanes), wanted);
        assert_eq!(drawing.lanes[2].expected.from, [(1, 2)]);
        assert!(Drawing::read("  expected").is_none() && Drawing::read("").is_none());
    }
}
