//! The one order of findings: those that real programs are likeliest to suffer from come first.

use std::collections::HashSet;

use laneproof_cases::{Case, has_odd_width, uses_lane};
use laneproof_ir::{Element, Function, Lane, Node, Op, Type};
use laneproof_oracle::table::Value;
use laneproof_oracle::{Verdict, is_signalling_nan};
use serde::{Deserialize, Serialize};

use crate::{Failure, Finding};

/// What it takes to meet a finding, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    /// Wrong code on ordinary types and defined inputs.
    WrongCode,
    /// A crash or a hang on ordinary types.
    CrashOrHang,
    /// It needs a signalling NaN, which no arithmetic makes.
    SignallingNan,
    /// It needs poison in the input or in a constant, or only makes a lane poison.
    Poison,
    /// It needs undef, or an odd width such as `i63`.
    Exotic,
}

impl Tier {
    /// That of one case with one failing input. A function outside the subset was written by a person.
    pub fn of(case: Case, failure: &Failure) -> Self {
        let unread = Function::default();
        let (function, example) = (case.body().unwrap_or(&unread), failure.example());
        let arguments = example.into_iter().flat_map(|it| (0..).zip(&it.arguments));
        let used = arguments.filter(|(param, _)| is_used(function, *param));
        let lanes = HashSet::<Lane>::from_iter(
            used.flat_map(|it| it.1).filter(|it| it.bits().is_none()).copied(),
        );
        let has_signalling = |node: &Node| matches!(&node.op, Op::Const(it) if it.stored_lanes().iter().any(|&lane| is_signalling_nan(node.ty.element(), lane)));
        let tier = Self::of_case(function, failure.verdict, |lane| lanes.contains(&lane));
        let needs_signalling = || {
            function.nodes.iter().any(has_signalling)
                || example.is_some_and(|it| it.reads_signalling_nan())
        };
        if tier < Self::SignallingNan && needs_signalling() { Self::SignallingNan } else { tier }
    }

    fn of_case(function: &Function, kind: Verdict, input_has: impl Fn(Lane) -> bool) -> Self {
        let needs = |lane| uses_lane(function, lane) || input_has(lane);
        match kind {
            _ if has_odd_width(function) || needs(Lane::Undef) => Self::Exotic,
            Verdict::MorePoison => Self::Poison,
            _ if needs(Lane::Poison) => Self::Poison,
            Verdict::WrongValue | Verdict::NewUb => Self::WrongCode,
            _ => Self::CrashOrHang,
        }
    }

    /// Its word in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongCode => "wrong-code",
            Self::CrashOrHang => "crash-or-hang",
            Self::SignallingNan => "signalling-nan",
            Self::Poison => "poison",
            Self::Exotic => "exotic",
        }
    }

    /// What stands above its findings in a list.
    pub fn heading(self) -> &'static str {
        match self {
            Self::WrongCode => "Wrong code on ordinary types and defined inputs",
            Self::CrashOrHang => "Crashes and hangs on ordinary types",
            Self::SignallingNan => "Faults that need a signalling NaN",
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
    /// A machine's known breach of IEEE 754 is no news.
    is_ieee_breach: bool,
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
        // An earlier release stored no tier, but made a failing input as defined as it can be.
        let tier = record.tier.unwrap_or_else(|| {
            let table = finding.table(false);
            let inputs = table.iter().flat_map(|it| it.inputs.iter().enumerate());
            let used = inputs.filter(|(param, _)| is_used(function, *param));
            let values = Vec::from_iter(used.flat_map(|(_, it)| &it.lanes).map(|(_, value)| value));
            let input_has = |lane| {
                values.contains(&if lane == Lane::Undef { &Value::Undef } else { &Value::Poison })
            };
            Tier::of_case(function, record.verdict, input_has)
        });
        Self {
            is_ieee_breach: finding.clues().is_ieee_breach,
            ..Self::within(tier, function, record.verdict)
        }
    }

    fn within(tier: Tier, function: &Function, kind: Verdict) -> Self {
        Self {
            tier,
            is_ieee_breach: false,
            is_loud: !kind.is_miscompile(),
            has_uncommon_type: function.nodes.iter().any(|node| is_uncommon(node.ty)),
            instructions: function.instructions().count(),
        }
    }
}

/// Whether the input at this position is read. Those past the parameters are memory, which is.
fn is_used(function: &Function, input: usize) -> bool {
    let conditions = function.blocks.iter().filter_map(|it| it.exit.condition());
    let operands = function.nodes.iter().flat_map(|it| &it.operands).chain(&function.results);
    input >= function.params().len()
        || operands.copied().chain(conditions).any(|it| it.index() == input)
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
        let function = text.parse().unwrap();
        let tier =
            Tier::of_case(&function, kind, |it| input.contains(&format!("{it:?}").to_lowercase()));
        Rank::within(tier, &function, kind)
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
