//! Functions to lower, and ways to judge the result.

use std::fmt::Write;

use arbitrary::Unstructured;
use fastrand::Rng;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_exec::{Executor, Job, Outcome};
use laneproof_ir::{Constant, Element, Frame, Function, Mask, Module, Pick, Type};
use laneproof_lower::{Budget, Lowered, Target, lower};
use laneproof_oracle::{Oracle, Trial};

/// Defines a test for each target, which is ignored where it needs an emulator.
macro_rules! on_each_machine {
    ($check:ident) => {
        mod $check {
            #[test]
            #[cfg_attr(not(target_arch = "x86_64"), ignore = "needs qemu-x86_64")]
            fn avx2() {
                super::$check(laneproof_lower::Target::Avx2);
            }

            #[test]
            #[cfg_attr(not(target_arch = "aarch64"), ignore = "needs qemu-aarch64")]
            fn neon() {
                super::$check(laneproof_lower::Target::Neon);
            }
        }
    };
}
pub(crate) use on_each_machine;

pub(crate) fn executor(target: Target) -> Executor {
    Executor::new(if target == Target::Avx2 {
        laneproof_exec::Target::X86_64
    } else {
        laneproof_exec::Target::AARCH64
    })
    .unwrap()
}

pub(crate) fn parse(text: &str) -> Function {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub(crate) fn lowered(function: &Function, target: Target, budget: Budget) -> Lowered {
    lower(function, target, budget).unwrap_or_else(|error| panic!("{error}\n{function}"))
}

/// Functions of the generator's profile for lowering.
pub(crate) fn generated(seed: u64, count: usize) -> Vec<Function> {
    let (generator, mut random) =
        (Generator::new(Profile::Lower, &Aim::default()).unwrap(), Rng::with_seed(seed));
    let mut functions = Vec::new();
    while functions.len() < count {
        let generator = generator.varied(random.u64(..));
        functions.extend((0..10).map(|_| {
            let mut bytes = [0; Generator::ENOUGH_BYTES];
            random.fill(&mut bytes);
            generator.function(&mut Unstructured::new(&bytes))
        }));
    }
    functions
}

/// The single shuffles of `corpus/lowering`.
pub(crate) fn corpus(target: Target) -> Vec<Function> {
    let path = format!("{}/../../corpus/lowering/{target}.ll", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let module = Module::parse(text).unwrap();
    module.definitions().iter().map(|it| it.function().unwrap().clone()).collect()
}

pub(crate) fn vector(lanes: usize, bits: u8) -> Type {
    Type::vector(Element::Int(bits), lanes)
}

pub(crate) fn mask(source_lanes: usize, picks: &[usize]) -> Mask {
    Mask::new(source_lanes, picks.iter().map(|&lane| Pick::lane(lane)).collect()).unwrap()
}

/// One shuffle of two parameters, or of a parameter and zeros.
pub(crate) fn shuffle(ty: Type, picks: &[usize], with_zeros: bool) -> Function {
    let mut function = Function::new("f");
    let a = function.add_param(ty);
    let b =
        if with_zeros { function.add_const(ty, Constant::ZERO) } else { function.add_param(ty) };
    let result = function.add_shuffle(a, b, mask(ty.lanes(), picks));
    function.results.push(result);
    function
}

/// The 4,096 shuffles of two vectors of four lanes.
pub(crate) fn four_lane_shuffles(bits: u8) -> Vec<Function> {
    let picks = |index: usize| [0, 3, 6, 9].map(|shift| index >> shift & 7);
    (0..4096).map(|index| shuffle(vector(4, bits), &picks(index), false)).collect()
}

/// Functions with many parameters of all kinds, long results and many values alive at once, so
/// that they reach the stack, spills, variable indices and results in memory.
pub(crate) fn demanding(seed: u64, count: usize) -> Vec<Function> {
    let random = &mut Rng::with_seed(seed);
    (0..count).map(|_| parse(&demanding_text(random))).collect()
}

fn demanding_text(random: &mut Rng) -> String {
    let kinds =
        [("i8", 1), ("i16", 2), ("i32", 4), ("i64", 8), ("half", 2), ("float", 4), ("double", 8)];
    let (element, size) = kinds[random.usize(..kinds.len())];
    let lanes = ((8 << random.usize(..6)) / size).max(2);
    let ty = format!("<{lanes} x {element}>");
    let int = format!("i{}", 8 * size);
    let (mut params, mut body, mut last) =
        (vec![format!("{ty} %v")], String::new(), "%v".to_owned());
    for step in 0..random.usize(1..14) {
        let (new, index) = (format!("%p{step}"), format!("i{} %i{step}", 8 << random.usize(..4)));
        let mut line = |text: String| writeln!(body, "  {text}").unwrap();
        match random.usize(..9) {
            0..3 => {
                params.push(format!("{element} {new}"));
                line(format!(
                    "%s{step} = insertelement {ty} {last}, {element} {new}, i32 {}",
                    random.usize(..lanes)
                ));
            }
            3 => {
                params.extend([format!("{element} {new}"), index.clone()]);
                line(format!("%s{step} = insertelement {ty} {last}, {element} {new}, {index}"));
            }
            4 => {
                params.push(index.clone());
                line(format!("%e{step} = extractelement {ty} {last}, {index}"));
                line(format!(
                    "%s{step} = insertelement {ty} {last}, {element} %e{step}, i32 {}",
                    random.usize(..lanes)
                ));
            }
            5 if element == int => {
                params.extend([format!("{ty} {new}"), format!("{ty} %n{step}")]);
                let callee =
                    format!("@llvm.fsh{}.v{lanes}{int}", if random.bool() { 'l' } else { 'r' });
                line(format!(
                    "%s{step} = call {ty} {callee}({ty} {last}, {ty} {new}, {ty} %n{step})"
                ));
            }
            _ => {
                params.push(format!("{ty} {new}"));
                let picks: Vec<_> =
                    (0..lanes).map(|_| format!("i32 {}", random.usize(..2 * lanes))).collect();
                let mask = format!("<{lanes} x i32> <{}>", picks.join(", "));
                line(format!("%s{step} = shufflevector {ty} {last}, {ty} {new}, {mask}"));
            }
        }
        last = format!("%s{step}");
    }
    random.shuffle(&mut params);
    let (mut result, mut attribute) = (ty.as_str(), "");
    if random.usize(..5) == 0 {
        writeln!(body, "  %r = extractelement {ty} {last}, i32 {}", random.usize(..lanes)).unwrap();
        (result, last) = (element, "%r".into());
        attribute = if element == int && random.bool() { "zeroext " } else { "" };
    }
    format!(
        "define {attribute}{result} @f({}) {{\n{body}  ret {result} {last}\n}}\n",
        params.join(", ")
    )
}

/// A function with inputs from the oracle.
pub(crate) struct Case<'a> {
    pub(crate) function: &'a Function,
    pub(crate) frame: Frame,
    pub(crate) frames: Vec<u8>,
    trials: Vec<Trial>,
}

impl<'a> Case<'a> {
    pub(crate) fn new(function: &'a Function, oracle: &mut Oracle) -> Self {
        let count = oracle.trials_needed(function).min(12);
        let trials = oracle.trials(function, count).unwrap_or_default();
        let (frame, mut frames) = (Frame::of(function), Vec::new());
        for trial in &trials {
            let start = frames.len();
            frame.append(trial.arguments(), &mut frames);
            // A caller may leave anything in the spare bits of a register.
            for slot in frame.params().iter().filter(|slot| slot.bytes < Frame::MIN_SLOT) {
                frames[start + slot.offset..][slot.bytes..Frame::MIN_SLOT].fill(0xa5);
            }
        }
        Self { function, frame, frames, trials }
    }

    pub(crate) fn modelled(&self, lowered: &Lowered) -> Vec<u8> {
        let mut frames = self.frames.clone();
        frames.chunks_mut(self.frame.bytes()).for_each(|frame| lowered.run_model(frame));
        frames
    }

    /// What the oracle objects to in the frames after a run.
    pub(crate) fn objection(&self, after: &[u8], oracle: &mut Oracle) -> Option<String> {
        assert_eq!(after.len(), self.frames.len());
        let mut runs = self.trials.iter().zip(after.chunks(self.frame.bytes()));
        let found = runs.find_map(|(trial, frame)| {
            Some(oracle.check_run(self.function, trial, &self.frame.observe(frame).unwrap()))
                .filter(|it| !it.is_full_pass())
        });
        found.map(|counterexample| format!("{}\n{counterexample:?}", self.function))
    }
}

/// Holds the model against the oracle, and the machine, if there is one, against the model.
pub(crate) fn check(
    functions: &[Function],
    target: Target,
    budget: Budget,
    mut executor: Option<&mut Executor>,
) {
    let (mut oracle, mut tried) = (Oracle::default(), 0);
    for function in functions {
        let (case, lowered) = (Case::new(function, &mut oracle), lowered(function, target, budget));
        let modelled = case.modelled(&lowered);
        if let Some(objection) = case.objection(&modelled, &mut oracle) {
            panic!("{objection}\n{}", lowered.assembly());
        }
        tried += usize::from(!modelled.is_empty());
        if let Some(executor) = executor.as_deref_mut().filter(|_| !modelled.is_empty()) {
            let real = run(executor, &lowered, &case.frames, case.frame.bytes());
            assert!(
                real == modelled,
                "the machine differs from the model\n{function}\n{}",
                lowered.assembly()
            );
        }
    }
    assert!(20 * tried >= 19 * functions.len(), "only {tried} functions had inputs");
}

/// The frames after the machine code has run on each.
pub(crate) fn run(
    executor: &mut Executor,
    lowered: &Lowered,
    frames: &[u8],
    frame_bytes: usize,
) -> Vec<u8> {
    let (code, entry) = lowered.machine_code();
    match executor.run(&[Job::new(&code, entry, frames, frame_bytes)]).unwrap().remove(0) {
        Outcome::Returned { frames, .. } => frames,
        other => panic!("{other:?}\n{}", lowered.assembly()),
    }
}
