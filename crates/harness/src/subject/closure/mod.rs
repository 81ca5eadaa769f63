//! A user's own code as a subject.

mod registers;
mod specification;
mod values;

use laneproof_cases::Aim;
use laneproof_exec::{Arch, disassemble};
use laneproof_ir::{Frame, Function, Lane, Mask, Observed, Op, Type};
use laneproof_oracle::{Effort, Oracle};

pub use self::registers::Registers;
pub use self::specification::Signature;
pub(crate) use self::values::OnValues;
pub use self::values::ValuesFn;
use super::testbed::Testbed;
use super::trials::{Trials, check_model};
use super::{Phase, Settings, Subject, rewrites};
use crate::case::Case;
use crate::{Coverage, Error, Failure, Kind, Verdict, panics};

type ShuffleFn<'a> = dyn FnMut(&Mask, &[u128], &[u128]) -> Option<Vec<u128>> + 'a;
type RewriteFn<'a> = dyn FnMut(&Function) -> Option<Function> + 'a;
type CompileFn<'a> = dyn FnMut(&Function, &Registers) -> Option<Vec<u8>> + 'a;

/// A user's code. It declines a case by returning `None`.
#[non_exhaustive]
pub enum Closure<'a> {
    /// From a mask and two operands to the result's lanes.
    Shuffle(Box<ShuffleFn<'a>>),
    /// From a function to one that refines it.
    Rewrite(Box<RewriteFn<'a>>),
    /// From a function to machine code, under the contract that [`Registers`] states.
    MachineCode {
        /// The architecture of the code.
        arch: Arch,
        /// Whether each case is tried under several assignments of registers.
        vary_registers: bool,
        /// The compiler.
        compile: Box<CompileFn<'a>>,
    },
}

pub(crate) struct UserCode<'a> {
    name: String,
    closure: Closure<'a>,
    aim: Aim,
    oracle: Oracle,
    testbed: Option<Testbed>,
}

/// The type tells apart most of the reasons that a closure can have.
fn declined(what: &str, ty: Option<Type>) -> Verdict {
    Verdict::Unsupported(format!("the closure declined {what} {}", ty.unwrap_or(Type::VOID)))
}

impl<'a> UserCode<'a> {
    pub(crate) fn new(
        name: &str,
        closure: Closure<'a>,
        aim: Aim,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let testbed = match closure {
            Closure::MachineCode { arch: Arch::Aarch64Be, .. } => {
                return Err(Error::Usage("machine code from a closure is little-endian".into()));
            }
            Closure::MachineCode { arch, .. } => Some(Testbed::new(arch, settings)?),
            _ => None,
        };
        let oracle = settings.oracle(Effort::Thorough, None);
        Ok(Self { name: name.into(), closure, aim, oracle, testbed })
    }

    fn verdict(
        &mut self,
        case: Case,
        function: &Function,
        coverage: &mut Coverage,
    ) -> Result<Verdict, Error> {
        let oracle = &mut self.oracle;
        let declined = || declined("a function that gives", function.result_types().next());
        Ok(match (&mut self.closure, &mut self.testbed) {
            (Closure::Shuffle(shuffle), _) => check_model(oracle, (case, function), |input| {
                run_shuffles(shuffle, function, input)
            }),
            (Closure::Rewrite(rewrite), _) => match panics::catch(|| rewrite(function)) {
                Err(crash) => Verdict::Failed(crash),
                Ok(None) => declined(),
                Ok(Some(after)) => match rewrites::judge(oracle, function, &after) {
                    Err(invalid) => Failure::new(Kind::Crash, invalid).into(),
                    Ok(judgement) => Verdict::of(judgement, &[])
                        .annotated(|failure| failure.output = Some(("llvm", after.to_string()))),
                },
            },
            (Closure::MachineCode { arch, vary_registers, compile }, Some(testbed)) => {
                let mut verdict =
                    Verdict::Unsupported("its values do not each fit a register".into());
                for registers in Registers::assignments(function, *arch, *vary_registers) {
                    let trials = Trials::new(oracle, (case, function), Frame::of(function));
                    let run = match (panics::catch(|| compile(function, &registers)), trials) {
                        (Err(crash), _) => Verdict::Failed(crash),
                        (Ok(None), _) => declined(),
                        (_, Err(reason)) => Verdict::Unsupported(reason),
                        (Ok(Some(code)), Ok(trials)) => {
                            let (image, entry) = registers.wrap(&code, *arch, trials.frame());
                            let runs = [(&trials, trials.job((&image, entry)))];
                            let verdict =
                                testbed.judge(&self.name, oracle, &runs, coverage)?.remove(0);
                            verdict.annotated(|it| {
                                it.output = Some(("asm", disassemble(*arch, &code)))
                            })
                        }
                    };
                    let place =
                        |failure: &mut Failure| failure.evidence += &format!("\n{registers}");
                    // Each assignment is a case of its own, and the closure may take only some.
                    if run.is_judged() || !verdict.is_judged() {
                        verdict = run.annotated(place);
                    }
                    if verdict.failure().is_some() {
                        break;
                    }
                }
                verdict
            }
            (Closure::MachineCode { .. }, None) => {
                Verdict::Unsupported("there is no executor".into())
            }
        })
    }
}

/// Runs a function of shuffles with the user's shuffle. An undefined lane is passed as zero.
fn run_shuffles(
    shuffle: &mut ShuffleFn,
    function: &Function,
    input: &[Vec<Lane>],
) -> Result<Observed, Verdict> {
    let bits = |lane: Lane| lane.bits().unwrap_or(0);
    let mut values: Vec<Vec<u128>> = Vec::new();
    for (value, node) in function.values() {
        values.push(match (&node.op, &node.operands[..]) {
            (Op::Param(_), _) => input[value.index()].iter().copied().map(bits).collect(),
            (Op::Const(constant), _) => {
                (0..node.ty.lanes()).map(|it| bits(constant.lane(it))).collect()
            }
            (Op::Shuffle(mask), &[first, second]) => {
                let lanes = panics::catch(|| {
                    shuffle(mask, &values[first.index()], &values[second.index()])
                });
                match lanes.map_err(Verdict::Failed)? {
                    None => return Err(declined("a shuffle of", Some(function[first].ty))),
                    Some(lanes) if lanes.len() == mask.lanes() => lanes,
                    Some(lanes) => {
                        let what = format!("a mask of {} lanes gave {}", mask.lanes(), lanes.len());
                        return Err(Failure::new(Kind::Crash, what).into());
                    }
                }
            }
            (other, _) => return Err(Verdict::Unsupported(other.name().into())),
        });
    }
    let results = function.results.iter().map(|result| values[result.index()].clone());
    Ok(Observed { results: results.collect(), buffers: Vec::new() })
}

impl Subject for UserCode<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn aim(&self) -> Aim {
        self.aim.clone()
    }

    fn judge(
        &mut self,
        cases: &[Case],
        _: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let verdict = |&case: &Case| match case.function() {
            Ok(function) => self.verdict(case, function, coverage),
            Err(reason) => Ok(Verdict::Unsupported(reason)),
        };
        cases.iter().map(verdict).collect()
    }
}
