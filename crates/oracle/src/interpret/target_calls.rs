//! A target's intrinsic does what the machine does.

use laneproof_ir::{Element, Node, Type};

use super::Cell;
use super::run::Concrete;
use crate::float::float;
use crate::intrinsics::Evaluator;
use crate::walk::{Step, Stop, Walker};

impl<'a> Concrete<'a, '_> {
    /// Answers the call of a target's intrinsic that `walker` has come to.
    ///
    /// Nothing says which result lanes an undefined operand lane spoils. So a source's result is then
    /// not compared, and a replacement gets some value for that lane, which is no worse than what it has.
    pub(super) fn evaluate(
        &mut self,
        walker: &mut Walker<'a, Self>,
        call: &Node,
        evaluator: &Evaluator,
    ) -> Step {
        let mut operands = Vec::new();
        walker.arguments(self, call, &mut operands)?;
        let is_replacement = self.lanes.is_single();
        let elements = |types: &mut dyn Iterator<Item = Type>| {
            Vec::from_iter(types.flat_map(|ty| std::iter::repeat_n(ty.element(), ty.lanes())))
        };
        let taken = elements(&mut call.operands.iter().map(|&it| walker.frame.function[it].ty));
        let given = elements(&mut walker.returned_types());
        let mut settled = |(cell, element): (Cell, &Element)| {
            let cell = if is_replacement { self.lanes.freeze(cell, element.bits()) } else { cell };
            cell.is_defined().then_some(cell.known.bits)
        };
        let results =
            match operands.into_iter().zip(&taken).map(&mut settled).collect::<Option<Vec<_>>>() {
                Some(operands) => {
                    let results = evaluator(&operands).filter(|it| it.len() == given.len());
                    let results = results.ok_or(Stop::Undecided(
                        "a target's intrinsic that fails when it is run alone",
                    ))?;
                    // A compiler may put its own arithmetic in its place, whose NaNs are any.
                    let cell = |(bits, &element): (u128, &Element)| {
                        let is_nan = element.is_float() && float(element, bits).is_nan();
                        if is_nan && !is_replacement {
                            Cell::nan(element, true)
                        } else {
                            Cell::defined(bits)
                        }
                    };
                    Vec::from_iter(results.into_iter().zip(&given).map(cell))
                }
                None if is_replacement => given.iter().map(|it| Cell::opaque(it.bits())).collect(),
                None => vec![Cell { opaque: true, ..Cell::POISON }; given.len()],
            };
        walker.resume(self, &results)
    }
}
