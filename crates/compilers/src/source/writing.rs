//! Writes the functions of a batch as source, and one of them as a program.

use std::collections::HashMap;
use std::ffi::OsString;

use laneproof_emit::{Dialect, Form};
use laneproof_exec::Target;
use laneproof_ir::Function;
use laneproof_oracle::Counterexample;

use super::Reader;
use crate::unit::Render;
use crate::{Compiler, CompilerError, Hangs, Outcome, Unit, call};

/// The name of the function in a program.
const NAME: &str = "f";

/// A file of source that shows one function.
pub(crate) struct Program {
    pub(crate) text: String,
    /// What it must be compiled with, beyond the compiler's own flags.
    flags: Vec<String>,
    /// The form in which it is written, unless it is somebody's own C.
    pub(crate) form: Option<Form>,
    pub(crate) has_main: bool,
    is_preprocessed: bool,
}

/// A unit as source, under a name of its own.
struct Translated<'a> {
    position: usize,
    name: String,
    function: &'a Function,
    text: String,
    /// The number of its caller, where the target's code can be run.
    caller: Option<usize>,
}

/// The units of a batch that can be written.
struct Translation<'a> {
    dialect: Dialect,
    units: Vec<Translated<'a>>,
    /// Each serves all functions of one signature.
    callers: Vec<String>,
    /// The outcomes of the others.
    outcomes: Vec<Option<Outcome>>,
}

fn caller_name(number: usize) -> String {
    format!("caller{number}")
}

fn write<'a>(
    dialect: &Dialect,
    unit: &Unit<'a>,
    name: &str,
) -> Result<(&'a Function, String), String> {
    let unread = || unit.definition.and_then(|it| it.body().err()).map(ToString::to_string);
    let refusal = |what: String| format!("{what} cannot be written in {}", dialect.syntax.name);
    let function = unit.function.ok_or_else(|| refusal(unread().unwrap_or_default()))?;
    let own = dialect.function(function, name).map_err(|it| refusal(it.to_string()))?;
    // A function's callees are written with it.
    let company = unit.company.iter().enumerate().filter(|(_, it)| !it.is_internal());
    let texts = company.filter_map(|(index, it)| match it.name() == unit.name {
        true => Some(own.clone()),
        false => dialect.function(it.body().ok()?, &format!("{name}_beside_{index}")).ok(),
    });
    let together = String::from_iter(texts);
    Ok((function, if together.contains(&own) { together } else { own }))
}

impl<'a> Translation<'a> {
    fn new(dialect: Dialect, units: &[Unit<'a>], target: Option<&Target>) -> Self {
        let outcomes = vec![None; units.len()];
        let mut all = Self { dialect, units: Vec::new(), callers: Vec::new(), outcomes };
        let mut numbers = HashMap::new();
        for (position, unit) in units.iter().enumerate() {
            // `f32` is a type.
            let name = format!("{NAME}_{position}");
            match write(&dialect, unit, &name) {
                Ok((function, text)) => {
                    let caller = target.map(|target| {
                        let call = dialect.caller(function, &call::frame(target, function));
                        *numbers.entry(call).or_insert_with_key(|call| {
                            all.callers
                                .push(dialect.define_caller(&caller_name(all.callers.len()), call));
                            all.callers.len() - 1
                        })
                    });
                    all.units.push(Translated { position, name, function, text, caller });
                }
                Err(reason) => all.outcomes[position] = Some(Outcome::Rejected(reason)),
            }
        }
        all
    }

    fn named(&self) -> Vec<Unit<'_>> {
        self.units.iter().map(|unit| Unit::named(&unit.name)).collect()
    }

    fn render(&self, subset: &[usize]) -> String {
        let units = || subset.iter().map(|&index| &self.units[index]);
        let callers = std::collections::BTreeSet::from_iter(units().filter_map(|it| it.caller));
        let texts = units().map(|it| &*it.text).chain(callers.iter().map(|&it| &*self.callers[it]));
        self.dialect.file(&String::from_iter(texts))
    }
}

impl Compiler {
    /// [`Self::compile`] for a compiler of source.
    pub(crate) fn compile_source(
        &self,
        Reader { frontend, dialect, .. }: Reader,
        units: &[Unit],
        render: Render,
        hangs: Hangs,
    ) -> Result<Vec<Outcome>, CompilerError> {
        if let Some(own) = self.own_c(units, render) {
            return self.compile_own((frontend, &own), units, hangs);
        }
        let all = Translation::new(dialect, units, self.target());
        let (failures, outputs) =
            self.isolate(&all.named(), &|subset| all.render(subset), hangs)?;
        let mut outcomes = all.outcomes.clone();
        for (unit, failure) in all.units.iter().zip(failures) {
            outcomes[unit.position] = failure.map(|failure| match failure {
                Outcome::Rejected(message) => {
                    Outcome::Rejected(format!("Laneproof wrote faulty source: {message}"))
                }
                failure => failure,
            });
        }
        for output in outputs {
            let units = Vec::from_iter(output.subset.iter().map(|&index| &all.units[index]));
            let calls = units.iter().map(|it| (&*it.name, it.function, it.caller.map(caller_name)));
            let executables = call::link_written(self, output.object.as_deref(), calls.collect())?;
            for (unit, executable) in units.into_iter().zip(executables) {
                outcomes[unit.position].get_or_insert(output.compiled(&unit.name, executable));
            }
        }
        Ok(outcomes.into_iter().flatten().collect())
    }

    /// [`Self::first_failure`] for a compiler of source.
    pub(crate) fn first_source_failure(
        &self,
        dialect: Dialect,
        units: &[Unit],
        is_wanted: &mut dyn FnMut(usize, &Outcome) -> bool,
    ) -> Result<Option<(usize, Outcome)>, CompilerError> {
        let all = Translation::new(dialect, units, None);
        let position = |index: usize| all.units[index].position;
        let is_wanted = &mut |index, outcome: &Outcome| is_wanted(position(index), outcome);
        let first = self.first_of_batch(&all.named(), &|subset| all.render(subset), is_wanted)?;
        Ok(first.map(|(index, outcome)| (position(index), outcome)))
    }

    /// What a compiler that is built on LLVM reads for the one unit of `module`.
    pub(crate) fn input_for(&self, unit: Unit, module: &str) -> Option<String> {
        let Some(reader) = self.invocation.reader else { return Some(module.into()) };
        if let Some(own) = self.own_c(&[unit], &|_| module.into()) {
            return Some(own.text);
        }
        let all = Translation::new(reader.dialect, &[unit], self.target());
        all.units.first().map(|_| all.render(&[0]))
    }

    /// The source that it is given for the one unit of `module`, with a `main` that makes the call
    /// which `shown` gives, if that can be written.
    pub(crate) fn program(
        &self,
        unit: Unit,
        module: &str,
        shown: Option<&Counterexample>,
    ) -> Option<Program> {
        let dialect = self.invocation.reader?.dialect;
        if let Some(own) = self.own_c(&[unit], &|_| module.into()) {
            // The ABI passes the IR's short vectors as it does GNU's.
            let dialect = Dialect { form: Form::Vectors, ..dialect };
            let shown = shown.zip(unit.function).filter(|_| !own.text.contains("main("));
            let main = shown.and_then(|(shown, it)| dialect.main((it, unit.name), shown, true));
            let text = own.text + main.as_deref().unwrap_or_default();
            return Some(Program {
                text,
                flags: own.flags,
                form: None,
                is_preprocessed: own.is_preprocessed,
                has_main: main.is_some(),
            });
        }
        let (function, text) = write(&dialect, &unit, NAME).ok()?;
        let main = shown.and_then(|shown| dialect.main((function, NAME), shown, false));
        let text = dialect.file(&(text + main.as_deref().unwrap_or_default()));
        Some(Program {
            text,
            flags: Vec::new(),
            form: Some(dialect.form),
            is_preprocessed: false,
            has_main: main.is_some(),
        })
    }

    /// The command that compiles `program`, once it is in `file`: to `repro` if it has a `main`.
    pub(crate) fn command_for(&self, program: &Program, file: &str) -> Vec<OsString> {
        let is_cross = self.target() != Target::host();
        let ending = self
            .toolchain()
            .frontend()
            .map_or(&[][..], |it| (it.report_flags)(program.has_main, is_cross));
        let own =
            program.flags.iter().map(String::as_str).chain([file]).chain(ending.iter().copied());
        let mut words = vec![self.invocation.shown_program()];
        let flags = self.invocation.flags.without_preprocessor();
        words.extend(flags.words().iter().cloned().chain(own.map(Into::into)));
        words
    }

    /// The assembly that it makes of a program without a `main`.
    pub(crate) fn assembly(&self, program: &Program) -> Result<Option<String>, CompilerError> {
        let own = &self.invocation.flags;
        let own = if program.is_preprocessed { own.without_preprocessor() } else { own.clone() };
        // Debugging information names this machine's folders.
        let flags = own.with_all(&program.flags).without(|name| name.starts_with('g'));
        self.with_flags(flags).output_text(&program.text)
    }
}
