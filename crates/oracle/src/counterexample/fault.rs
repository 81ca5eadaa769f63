//! The counterexample for each way in which a replacement fails.

use super::{Counterexample, Misuse};
use crate::interpret::{End, OrderedAccess};
use crate::program::{Program, Uses};
use crate::prove::Prover;
use crate::search::{ENDLESS, Fault, Tester};
use crate::walk::Trap;

impl Counterexample {
    /// `tester` holds the input and both runs.
    pub(crate) fn of_fault(
        fault: Fault,
        [source, replacement]: [Program<'_>; 2],
        tester: &Tester,
        prover: &mut Prover,
    ) -> Self {
        let [ours, theirs] = [&tester.source.outputs, &tester.replacement.outputs];
        let remark = match fault {
            Fault::Lane(found) => {
                let is_result = found.lane < ours.result_lanes || !source.uses(Uses::POINTERS);
                let origins = if is_result {
                    prover.origins(source, Some(replacement), found.lane)
                } else {
                    [None, None]
                };
                let mut example = Self::wrong_lane(
                    source,
                    &tester.input,
                    &tester.source,
                    &theirs.cells,
                    found,
                    origins,
                );
                if let Some(cause) = tester.replacement.memory.spoilage {
                    example.remark = Some(format!("the replacement loads bytes that {cause}"));
                }
                return example;
            }
            Fault::Trap(trap @ Trap::Speculated) => {
                format!("the replacement has {}", trap.describe())
            }
            Fault::Trap(trap) => {
                format!("the source is defined here, but the replacement has {}", trap.describe())
            }
            Fault::Endless => format!(
                "the source is defined here, but the replacement is still running after {} times as many steps",
                ENDLESS.0
            ),
            Fault::End => {
                let [ours, theirs] = [ours.end, theirs.end].map(|end| match end {
                    End::Returns => "returns",
                    End::Halts => "ends in a call",
                    End::Unwinds => "unwinds",
                    End::Spins => "loops for ever",
                });
                format!("the source {ours} here, but the replacement {theirs}")
            }
            Fault::Accesses => {
                let (position, pair) =
                    OrderedAccess::first_difference(&ours.ordered, &theirs.ordered)
                        .unwrap_or_default();
                let [ours, theirs] = pair.map(|access| match access {
                    Some(access @ OrderedAccess { place: Some((object, _)), .. }) => {
                        format!("{access} of {}", tester.input.objects[object].owner.describe(&[]))
                    }
                    _ => access.map_or("missing".into(), |it| it.to_string()),
                });
                format!(
                    "volatile or atomic access {position} is {ours} in the source, but {theirs} in the replacement"
                )
            }
            Fault::Exceptions(allowed) => {
                format!("the replacement {}", allowed.broken_by(theirs.raised).unwrap_or_default())
            }
        };
        let mut example =
            Self::new(fault.flaw(), source, &tester.input, &tester.source, Some(remark));
        example.misuse = match fault {
            Fault::Trap(trap) if !trap.is_of_memory() => Some(Misuse::Undefined(trap.describe())),
            Fault::End => Some(Misuse::End),
            Fault::Accesses => Some(Misuse::Accesses),
            Fault::Exceptions(_) => Some(Misuse::Exceptions),
            _ => None,
        };
        example
    }
}
