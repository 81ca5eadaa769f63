//! The one order of findings: those that real programs are likeliest to suffer from come first.

use laneproof_cases::{has_odd_width, uses_lane};
use laneproof_ir::{Element, Function, Lane, Type};
use laneproof_oracle::Verdict;
use laneproof_oracle::table::Value;

use crate::Finding;

/// What it takes to meet a finding, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Wrong code on ordinary types and defined inputs.
    WrongCode,
    /// A crash or a hang on ordinary types.
    CrashOrHang,
    /// It needs poison in the input or in a constant, or only makes a lane poison.
    Poison,
    /// It needs undef, or an odd width such as `i63`.
    Exotic,
}

impl Tier {
    /// Its word in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongCode => "wrong-code",
            Self::CrashOrHang => "crash-or-hang",
            Self::Poison => "poison",
            Self::Exotic => "exotic",
        }
    }

    /// What stands above its findings in a list.
    pub fn heading(self) -> &'static str {
        match self {
            Self::WrongCode => "Wrong code on ordinary types and defined inputs",
            Self::CrashOrHang => "Crashes and hangs on ordinary types",
            Self::Poison => "Faults that need poison, or only make it",
            Self::Exotic => "Faults that need undef or an odd width",
        }
    }
}

/// A finding's place in a list: the least comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// What it takes to meet it.
    pub tier: Tier,
    /// A machine's known departure from IEEE 754 is no news.
    is_departure: bool,
    /// Silent faults come before loud ones.
    is_loud: bool,
    has_uncommon_type: bool,
    instructions: usize,
}

impl Rank {
    /// It depends on what is stored alone, so findings of earlier releases have one too.
    pub fn of(finding: &Finding) -> Self {
        let record = &finding.record;
        let case = finding.case().ok();
        // Of a function outside the subset nothing is known, and a person wrote it.
        let unread = Function::default();
        let function = case.as_ref().and_then(|it| it.case().body().ok()).unwrap_or(&unread);
        // A failing input is made as defined as it can be before it is written down.
        let table = finding.table(false);
        let input_has = |value| table.as_ref().is_some_and(|it| it.input_has(&value));
        let is_departure = finding.clues().is_departure;
        Self { is_departure, ..Self::of_case(function, record.verdict, input_has) }
    }

    fn of_case(function: &Function, kind: Verdict, input_has: impl Fn(Value) -> bool) -> Self {
        let needs = |lane, value| uses_lane(function, lane) || input_has(value);
        let tier = match kind {
            _ if has_odd_width(function) || needs(Lane::Undef, Value::Undef) => Tier::Exotic,
            Verdict::MorePoison => Tier::Poison,
            _ if needs(Lane::Poison, Value::Poison) => Tier::Poison,
            Verdict::WrongValue | Verdict::NewUb => Tier::WrongCode,
            _ => Tier::CrashOrHang,
        };
        Self {
            tier,
            is_departure: false,
            is_loud: !kind.is_miscompile(),
            has_uncommon_type: function.nodes.iter().any(|node| is_uncommon(node.ty)),
            instructions: function.instructions().count(),
        }
    }
}

/// Whether most targets have no register for it.
fn is_uncommon(ty: Type) -> bool {
    matches!(ty.element(), Element::Int(128) | Element::Half | Element::BFloat)
        || ty.is_vector() && !ty.is_scalable() && (ty.lanes() == 1 || !ty.lanes().is_power_of_two())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(kind: Verdict, ty: &str, instruction: &str, input: &str) -> Rank {
        let text =
            format!("define T @f(T %a) {{\n%r = {instruction}\nret T %r\n}}").replace('T', ty);
        Rank::of_case(&text.parse().unwrap(), kind, |it| {
            input.contains(&format!("{it:?}").to_lowercase())
        })
    }

    #[test]
    fn wrong_code_on_ordinary_types_is_first_and_undef_or_an_odd_width_last() {
        use Verdict::*;
        let (usual, add) = ("<2 x i32>", "add T %a, %a");
        let shuffle =
            |other, lane| format!("shufflevector T %a, T {other}, T <i32 {lane}, i32 poison>");
        let ranked = [
            (Tier::WrongCode, rank(WrongValue, usual, &shuffle("undef", 1), "1, 2")),
            (Tier::WrongCode, rank(NewUb, "<3 x i32>", add, "1, 2, 3")),
            (Tier::CrashOrHang, rank(Hang, usual, add, "")),
            (Tier::Poison, rank(WrongValue, usual, add, "1, poison")),
            (Tier::Poison, rank(MorePoison, "<2 x i128>", add, "1, 2")),
            (Tier::Poison, rank(Crash, usual, "add T %a, <i32 poison, i32 1>", "")),
            (Tier::Exotic, rank(WrongValue, usual, &shuffle("undef", 2), "1, 2")),
            (Tier::Exotic, rank(WrongValue, "<2 x i128>", add, "undef, 2")),
            (Tier::Exotic, rank(Crash, "<2 x i63>", add, "")),
        ];
        assert_eq!(ranked.map(|(tier, _)| tier), ranked.map(|(_, rank)| rank.tier));
        assert!(ranked.is_sorted_by(|(_, one), (_, next)| one < next), "{ranked:#?}");
    }
}
