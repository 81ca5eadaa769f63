//! Puts the reducer's candidates through a subject, many in one run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use laneproof_ir::{Function, Module, Pointers, Printer};

use crate::case::Case;
use crate::subject::{Care, Subject};
use crate::{Failure, Kind, Reach};

/// The smallest case that was found, and how it fails.
pub(crate) struct Reduced {
    pub(crate) function: Function,
    /// The function under the `target` lines of its file, if that had any.
    module: Option<Module>,
    pub(crate) failure: Failure,
}

impl Reduced {
    pub(crate) fn case(&self) -> Case<'_> {
        self.module.as_ref().map_or(Case::Built(&self.function), |module| Case::Written(module, 0))
    }
}

/// There is none if the case is outside the subset, or fails only as its file spells it.
pub(super) fn reduce(
    subject: &mut dyn Subject,
    case: Case,
    failure: &Failure,
    deadline: Instant,
    stop: &AtomicBool,
) -> Option<Reduced> {
    let mut start = case.function().ok()?.clone();
    start.name = "f".into();
    let text = case.definition().map(|_| case.text(Pointers::Opaque)).unwrap_or_default();
    let target_lines = text.lines().filter(|line| line.starts_with("target "));
    let target = target_lines.flat_map(|line| [line, "\n"]).collect();
    let aim = subject.aim();
    let mut trier = Trier { subject, failure, target };

    let mut latest = trier.first_failing(std::slice::from_ref(&start))?.1;
    let function = laneproof_cases::reduce(&start, &aim, &mut |candidates: &[Function]| {
        // Each candidate that crashes or hangs costs a run of its own, so those go a few at a time.
        let mut size = if failure.kind == Kind::Hang { 2 } else { 24 };
        let mut tried = 0;
        while tried < candidates.len() && Instant::now() < deadline && !stop.load(Ordering::Relaxed)
        {
            let chunk = &candidates[tried..candidates.len().min(tried + size)];
            if let Some((index, failure)) = trier.first_failing(chunk) {
                latest = failure;
                return Some(tried + index);
            }
            (tried, size) = (tried + chunk.len(), size * 3);
        }
        None
    });
    let module = trier.in_target(std::slice::from_ref(&function));
    Some(Reduced { function, module, failure: latest })
}

struct Trier<'a> {
    subject: &'a mut dyn Subject,
    failure: &'a Failure,
    target: String,
}

impl Trier<'_> {
    /// A subject that cannot be run fails no candidate, which ends the reduction where it is.
    fn first_failing(&mut self, candidates: &[Function]) -> Option<(usize, Failure)> {
        let module = self.in_target(candidates);
        let cases = match &module {
            Some(module) => Case::all_of(module),
            None => candidates.iter().map(Case::Built).collect(),
        };
        let verdicts = self.subject.judge(&cases, Care::Reduce, &mut Reach::default()).ok()?;
        let failures = verdicts.into_iter().map(|verdict| verdict.into_failure());
        (0..).zip(failures).find_map(|(index, failure)| {
            Some((index, failure.filter(|failure| self.failure.resembles(failure))?))
        })
    }

    fn in_target(&self, functions: &[Function]) -> Option<Module> {
        if self.target.is_empty() {
            return None;
        }
        let mut printer = Printer::new(self.subject.pointers());
        match functions {
            [only] => _ = printer.add(only),
            _ => {
                (0..).zip(functions).for_each(|(n, it)| _ = printer.add_named(it, &format!("f{n}")))
            }
        }
        let text = printer.to_string();
        let body = &text[text.find("define ")?..];
        Module::parse(format!("{}{body}", self.target)).ok()
    }
}
