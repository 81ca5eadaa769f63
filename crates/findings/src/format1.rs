//! Findings of format 1. Their fingerprints named a likeness, and their evidence is only text, so what
//! format 2 stores is read from their files. Nothing else reads a report or its evidence.

use laneproof_cases::{Case, OwnedCase};
use laneproof_exec::Target;
use laneproof_ir::{ByteOrder, Module, Pointers};
use laneproof_oracle::Verdict;
use laneproof_oracle::table::{Input, Output, Row, Table, Value};

use crate::failure::is_catch_all;
use crate::target::{target_of, triple_of};
use crate::{Clues, Finding, Fingerprint};

/// What the evidence says before it names a machine's breach of IEEE 754.
const IEEE_BREACH: &str = "this is explained if ";
/// The first release named the pass in the report alone, under one of these.
const PASS_LABELS: [&str; 2] = ["- First pass at fault: ", "- At work: "];
/// Laneproof's own rewrites, which share their rules and so their bugs.
const REWRITES: [&str; 5] = ["combine", "commute", "fold", "funnel", "chain"];

/// What the bug is in, as its subject would say.
fn scope(finding: &Finding) -> String {
    let subject = finding.record.subject.as_str();
    match &finding.record.compiler {
        Some(_) if !matches!(subject, "opt" | "warp") => {
            let triple = triple_of(&finding.record).unwrap_or(std::env::consts::ARCH);
            format!("{subject} {}", triple.split('-').next().unwrap_or(triple))
        }
        _ if REWRITES.contains(&subject) => "rewrites".into(),
        _ => subject.into(),
    }
}

/// Its signature, if that tells its cause.
fn signature(finding: &Finding) -> Option<String> {
    let evidence = &finding.record.evidence;
    let first = evidence.lines().next()?;
    if finding.record.verdict != Verdict::Crash {
        return Some(evidence.split_once(IEEE_BREACH)?.1.lines().next()?.into());
    } else if let Some(place) = first.strip_prefix("panicked at ") {
        return Some(format!("panic at {}", place.trim_end_matches(':')));
    }
    let is_bare = |it: &str| ["SIG", "signal ", "exit "].iter().any(|start| it.starts_with(start));
    let says_little = |it: &&str| {
        it.contains("Broken ")
            || it.contains("Segmentation fault")
            || is_bare(it) && !it.contains(" in ")
    };
    first.strip_prefix("the compiler crashes: ").filter(|it| !says_little(it)).map(Into::into)
}

/// The fingerprints that its failure has today, the likeliest first. The case as it first failed is
/// among them, since today's reducer may end elsewhere.
pub(crate) fn identities(finding: &Finding) -> Vec<Fingerprint> {
    let (scope, record) = (scope(finding), &finding.record);
    if let Some(signature) = signature(finding).filter(|it| !is_catch_all(it)) {
        return vec![Fingerprint::of_signature(&scope, &signature)];
    }
    let of = |case: Case| {
        Fingerprint::of_case(&scope, record.verdict, &case.text(Pointers::Opaque), case.name())
    };
    let cases =
        [&finding.repro, &finding.original].map(|it| OwnedCase::parse(it, &record.function));
    let mut identities = Vec::new();
    for (owned, text) in cases.iter().zip([&finding.repro, &finding.original]) {
        let Ok(case) = owned.as_ref().map(OwnedCase::case) else { continue };
        // A compiler before release 15 got the printer's text with typed pointers.
        let printed = case.body().ok().map(Case::Built).filter(|it| {
            let same = |text: &str| Fingerprint::of_case(&scope, record.verdict, text, it.name());
            [Pointers::Opaque, Pointers::Typed]
                .iter()
                .any(|&form| same(&it.text(form)) == same(text))
        });
        identities.extend(printed.into_iter().chain([case]).map(of));
    }
    identities.dedup();
    identities
}

pub(crate) fn clues(finding: &Finding) -> Clues {
    let is_ieee_breach = finding.record.evidence.contains(IEEE_BREACH);
    Clues { scope: scope(finding), cause: signature(finding), is_ieee_breach, ..Clues::default() }
}

pub(crate) fn pass(finding: &Finding) -> Option<&str> {
    let mut facts = finding.report.lines().take_while(|line| !line.starts_with("## "));
    let pass = facts.find_map(|line| PASS_LABELS.iter().find_map(|it| line.strip_prefix(it)))?;
    Some(pass.trim_matches(['`', ' ']))
}

pub(crate) fn table(finding: &Finding, is_routed: bool) -> Option<Table> {
    finding.record.verdict.is_miscompile().then_some(())?;
    let mut table = read_table(&finding.record.evidence);
    if is_routed {
        trace(&mut table, finding);
        table.infer();
    }
    Some(table)
}

fn read_table(evidence: &str) -> Table {
    let lines = Vec::from_iter(evidence.lines());
    let at = lines.iter().position(|line| line.starts_with("  expected"));
    let inputs =
        lines[..at.unwrap_or(lines.len())].iter().filter_map(|line| read_input(line.trim_start()));
    let rows = at.and_then(|at| lines.get(at.checked_sub(2)?..at + 2)?.try_into().ok());
    Table { inputs: inputs.collect(), output: rows.and_then(read_output) }
}

fn read_output([heading, rows @ ..]: [&str; 4]) -> Option<Output> {
    let (wrong, place) = heading.split_once(' ')?.1.split_once(" of ")?;
    let (wrong, place) =
        (wrong.parse().ok()?, place.split(" has the ").next()?.split(" is less ").next()?);
    // Two spaces part the columns, and a value has at most single ones.
    let [numbers, expected, actual] = rows.map(|row| {
        let cells = row.get(10..).unwrap_or_default().trim_end_matches(" ...").split("  ");
        cells.map(str::trim).filter(|cell| !matches!(*cell, "" | "..."))
    });
    let row = |(number, sides): (&str, (&str, &str))| {
        Some(Row::new(number.parse().ok()?, wrong, [sides.0, sides.1].map(read_value)))
    };
    let lanes = numbers.zip(expected.zip(actual)).map(row).collect::<Option<_>>()?;
    Some(Output { place: place.trim_end_matches(',').into(), wrong, lanes })
}

fn read_input(line: &str) -> Option<Input> {
    let forms = [(" = ", ""), (" points to ", "*"), (" holds ", "")];
    let split = |(verb, mark)| line.split_once(verb).map(|(name, rest)| (name, mark, rest));
    let (name, mark, content) = forms.into_iter().filter_map(split).min_by_key(|it| it.0.len())?;
    (name.starts_with(['%', '@']) || name.starts_with("object")).then_some(())?;
    let is_memory = !line[name.len()..].starts_with(" = ");
    let (ty, values) = match content.starts_with('<') {
        true => content.split_once("> ")?,
        // A pointer into another's memory has no type before it, as in `%a - 15`.
        false if content.starts_with(['%', '@']) || content.starts_with("object") => ("", content),
        false => content.split_once(' ').unwrap_or(("", content)),
    };
    let is_scalar = !is_memory && !ty.starts_with('<');
    let sparse = |entry: &str| {
        let (lane, value) = entry.strip_prefix('[')?.split_once("] = ")?;
        Some((lane.parse().ok()?, read_value(value.split(" (").next()?)))
    };
    let lanes = if let Some(listed) = values.strip_prefix("all 0 but ") {
        listed.split(", ").filter_map(sparse).collect()
    } else if let Some(list) = values.strip_prefix('<').and_then(|it| it.split('>').next()) {
        let lanes = list.split(", ").enumerate();
        lanes
            .filter(|(_, value)| !matches!(*value, "_" | "..."))
            .map(|(at, it)| (at, read_value(it)))
            .collect()
    } else {
        Vec::from_iter(is_scalar.then(|| (0, read_value(values))))
    };
    Some(Input { name: format!("{mark}{name}"), is_scalar, lanes })
}

fn read_value(text: &str) -> Value {
    let is_number =
        text.starts_with(|c: char| c.is_ascii_digit() || c == '-') && !text.contains(['p', '?']);
    match text {
        "poison" => Value::Poison,
        "undef" => Value::Undef,
        "?" => Value::Opaque,
        _ if is_number || text == "inf" || text.starts_with("nan:") => Value::Definite(text.into()),
        _ => Value::Open { open: text.into() },
    }
}

/// Traces the reproducer and, where that is IR, the faulty output in the report.
fn trace(table: &mut Table, finding: &Finding) -> Option<()> {
    let result = match table.output.as_ref()?.place.as_str() {
        "the result" => 0,
        other => other.strip_prefix("result ")?.parse().ok()?,
    };
    let (case, machine) = (finding.case().ok()?, target_of(finding).and_then(Target::of_triple));
    let source = case.case().body().ok()?;
    let fixed = vscale(finding, machine).and_then(|vscale| source.at_vscale(vscale));
    let (source, output) = (fixed.as_ref().unwrap_or(source), faulty_output(&finding.report));
    let target =
        output.as_ref().and_then(|it| it.definition(&finding.record.function)?.body().ok());
    let source = source.in_order(match (target, machine) {
        (Some(target), _) => target.byte_order,
        (_, Some(machine)) if machine.is_big_endian => ByteOrder::Big,
        _ => source.byte_order,
    });
    table.trace(result, (&source, target), &case.case().param_names());
    Some(())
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
    use laneproof_oracle::table::State;

    use super::*;
    use crate::Stored;

    #[test]
    fn a_finding_of_the_first_release_has_both_of_its_routes() {
        let folder = "/../../corpus/formats/1/combine-wrong-value-f99904431885c88d";
        let stored = Stored::open([env!("CARGO_MANIFEST_DIR"), folder].concat().as_ref()).unwrap();
        let [right, wrong] = &table(&stored.finding, true).unwrap().output.unwrap().lanes[..]
        else {
            panic!()
        };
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
        let mut table = read_table(evidence);
        table.infer();
        let drawing = table.output.unwrap();
        let lanes = drawing.lanes.iter().map(|it| (it.number, it.state, &*it.actual.from));
        // Two inputs have a 5.
        let wanted =
            [(8, State::Free, &[][..]), (9, State::Wrong, &[(0, 20)]), (10, State::Wrong, &[])];
        assert_eq!(Vec::from_iter(lanes), wanted);
        assert_eq!(drawing.lanes[2].expected.from, [(1, 2)]);
        assert!(["  expected", ""].iter().all(|it| read_table(it).output.is_none()));
    }
}
