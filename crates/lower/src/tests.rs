//! Holds every row of the tables against the real instruction, and every encoding against llvm-mc.

use std::process::Command;

use laneproof_exec::{Executor, Job, Outcome};

use crate::back::code::{Address, Base, Code, Operation, Step};
use crate::back::simulator::Simulator;
use crate::effect::Effect;
use crate::graph::positions;
use crate::row::{Row, Widths};
use crate::target::Target;

/// Six operands and a result, 32 bytes each.
const FRAME_BYTES: usize = 7 * 32;

/// A row at each width and immediate, on random registers. x86 takes any 8-bit immediate.
fn operations(target: Target, row: &'static Row, random: &mut fastrand::Rng) -> Vec<Operation> {
    let (isa, effect) = (target.isa(), row.effect);
    let forms: &[bool] = match row.widths {
        Widths::Narrow => &[false],
        Widths::Wide => &[true],
        Widths::Both | Widths::Distinct => &[false, true],
    };
    let mut all = Vec::new();
    for &wide in forms {
        let any = target == Target::Avx2 && effect.has_immediate();
        let immediates = (0..=u8::MAX).filter(|&it| any || effect.takes(it, isa.bytes(wide)));
        for immediate in
            immediates.flat_map(|it| vec![it; if effect.has_immediate() { 1 } else { 8 }])
        {
            let mut vectors: Vec<_> =
                positions(isa.convention.registers).map(|it| it as u8).collect();
            random.shuffle(&mut vectors);
            let mut operands: [u8; 6] = std::array::from_fn(|index| vectors[index]);
            if let Some(start) = effect.table_start() {
                (start..6).for_each(|index| operands[index] = 28 + (index - start) as u8 % 4);
            }
            let scalar = *random.choice(isa.convention.scalar_arguments).unwrap();
            (0..2)
                .filter(|&index| effect.reads_scalar(index))
                .for_each(|index| operands[index] = scalar);
            let result = match () {
                _ if effect.writes_scalar() => scalar,
                _ if (isa.overwrites)(effect) => operands[0],
                _ => vectors[6],
            };
            let folded = (isa.memory_operand)(effect).filter(|_| random.bool());
            let memory = folded.map(|index| Address::new(Base::Frame, 32 * index));
            all.push(Operation { row, wide, immediate, result, operands, memory });
        }
    }
    all
}

/// Loads the operands from a frame, runs one operation, and stores its whole register.
fn program(target: Target, operation: Operation) -> Vec<Step> {
    let (isa, effect) = (target.isa(), operation.row.effect);
    let (convention, bytes) = (&isa.convention, isa.width as u8);
    let from = convention.scalar_arguments[0];
    let mut steps = vec![Step::MoveScalar { to: convention.frame_pointer, from }];
    for (index, &register) in operation.operands[..effect.arity()].iter().enumerate() {
        let from = Address::new(Base::Frame, 32 * index);
        steps.push(match effect.reads_scalar(index) {
            true => Step::LoadScalar { register, from },
            false => Step::Load { register, bytes, from },
        });
    }
    let (register, to) = (operation.result, Address::new(Base::Frame, 6 * 32));
    let store = match effect.writes_scalar() {
        true => Step::StoreScalar { register, to },
        false => Step::Store { register, bytes, to },
    };
    steps.extend([Step::Operation(operation), store, Step::Return]);
    steps
}

/// Random frames. In most, lanes of some size are small, as indices and shift counts must be.
fn frames(random: &mut fastrand::Rng) -> Vec<u8> {
    let styles = [(1, 255), (1, 255), (1, 70), (1, 3), (2, 18), (4, 35), (8, 18), (8, 70)];
    let mut bytes = Vec::new();
    for (stride, most) in styles {
        bytes.extend((0..32).map(|_| random.u8(..)));
        bytes.extend(
            (32..FRAME_BYTES).map(|at| if at % stride == 0 { random.u8(..=most) } else { 0 }),
        );
    }
    // The same again with the first two operands exchanged.
    let mut exchanged = bytes.clone();
    exchanged.chunks_mut(FRAME_BYTES).for_each(|frame| frame[..64].rotate_left(32));
    [bytes, exchanged].concat()
}

/// The operations of a row whose model differs from the machine.
fn disagreements(target: Target, row: &'static Row, executor: &mut Executor) -> Vec<String> {
    let (isa, mut random) = (target.isa(), fastrand::Rng::with_seed(1));
    let (frames, operations) = (frames(&mut random), operations(target, row, &mut random));
    assert!(!operations.is_empty(), "{} was not tried", row.name);
    let programs: Vec<_> = operations.iter().map(|&it| program(target, it)).collect();
    let mut images = vec![Vec::new(); programs.len()];
    for (steps, image) in programs.iter().zip(&mut images) {
        steps.iter().for_each(|step| (isa.encode)(step, image));
    }
    let job = |code| Job::new(code, 0, &frames, FRAME_BYTES);
    let outcomes =
        executor.run(&images.iter().map(|image| job(image)).collect::<Vec<_>>()).unwrap();
    let differs = |steps: &[Step], outcome| {
        let mut modelled = frames.clone();
        for frame in modelled.chunks_mut(FRAME_BYTES) {
            let mut simulator = Simulator::new(isa, &[], frame);
            steps.iter().for_each(|step| simulator.run(step));
        }
        !matches!(outcome, Outcome::Returned { frames: real, .. } if real == modelled)
    };
    (operations.iter().zip(&programs).zip(outcomes))
        .filter_map(|((&operation, steps), outcome)| differs(steps, outcome).then_some(operation))
        .map(|operation| (isa.print)(&Step::Operation(operation), &Code::default()))
        .collect()
}

fn check_rows(target: Target, arch: &'static laneproof_exec::Target, planted: &'static Row) {
    let mut executor = Executor::new(arch).unwrap();
    for row in target.isa().rows {
        assert_eq!(disagreements(target, row, &mut executor), [""; 0], "{}", row.name);
    }
    assert_ne!(disagreements(target, planted, &mut executor), [""; 0]);
}

/// A row that claims to be `and`, and is encoded as `or`.
fn miscoded(target: Target) -> &'static Row {
    let or = target.isa().row(target.isa().find(Effect::Or).unwrap());
    Box::leak(Box::new(Row { effect: Effect::And, ..*or }))
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "needs qemu-x86_64")]
fn avx2_rows_match_the_machine() {
    check_rows(Target::Avx2, laneproof_exec::Target::X86_64, miscoded(Target::Avx2));
}

#[test]
#[cfg_attr(not(target_arch = "aarch64"), ignore = "needs qemu-aarch64")]
fn neon_rows_match_the_machine() {
    check_rows(Target::Neon, laneproof_exec::Target::AARCH64, miscoded(Target::Neon));
}

/// Every operation, and every other kind of step.
fn all_steps(target: Target) -> Vec<Step> {
    let (isa, mut random) = (target.isa(), fastrand::Rng::with_seed(2));
    let mut steps: Vec<_> = isa
        .rows
        .iter()
        .flat_map(|row| operations(target, row, &mut random))
        .map(Step::Operation)
        .collect();
    for base in [Base::Stack, Base::Frame, Base::Result] {
        for at in [0, 32, 128, 15_968].map(|offset| Address::new(base, offset)) {
            for (register, bytes) in [(1, 8), (10, 16), (15, isa.width as u8)] {
                steps.push(Step::Load { register, bytes, from: at });
                steps.push(Step::Store { register, bytes, to: at });
                steps.push(Step::LoadScalar { register, from: at });
                steps.push(Step::StoreScalar { register, to: at });
                steps.push(Step::MoveScalar { to: register, from: 15 - register });
            }
        }
    }
    steps.extend([16, -16, 9_008, -9_008].into_iter().flat_map(Step::move_stack));
    steps.extend([Step::PointAtResult(Address::new(Base::Frame, 4_352)), Step::Return]);
    steps.extend((target == Target::Avx2).then_some(Step::ClearUpperHalves));
    steps
}

/// Each instruction as llvm-mc prints it.
fn llvm_mc(triple: &str, action: &str, input: &str) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let output =
        Command::new("llvm-mc-22").args([triple, action]).arg(file.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let comment = if triple.ends_with("x86_64") { "#" } else { "//" };
    let lines = String::from_utf8(output.stdout).unwrap();
    let lines = lines.lines().map(str::trim).filter(|line| !line.starts_with(['.', '#']));
    lines
        .map(|line| line.split(comment).next().unwrap_or(line).trim_end().replace('\t', " "))
        .collect()
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn encodings_match_llvm_mc() {
    for (target, triple) in [(Target::Avx2, "-triple=x86_64"), (Target::Neon, "-triple=aarch64")] {
        let (isa, steps, mut image) = (target.isa(), all_steps(target), Vec::new());
        steps.iter().for_each(|step| (isa.encode)(step, &mut image));
        let bytes: Vec<_> = image.iter().map(u8::to_string).collect();
        let decoded = llvm_mc(triple, "-disassemble", &bytes.join(" "));
        let mut printed: Vec<_> =
            steps.iter().map(|step| (isa.print)(step, &Code::default())).collect();
        // llvm-mc prints aliases for AArch64. For x86 it would commute operands to save a byte.
        if target == Target::Neon {
            printed = llvm_mc(triple, "-assemble", &printed.join("\n"));
        }
        assert_eq!(decoded.len(), printed.len());
        decoded.iter().zip(&printed).for_each(|(decoded, printed)| assert_eq!(decoded, printed));
    }
}

#[test]
fn rows_have_distinct_names_and_effects() {
    for rows in Target::ALL.map(|target| target.isa().rows) {
        for (index, row) in rows.iter().enumerate() {
            let clash =
                rows[..index].iter().find(|it| it.name == row.name || it.effect == row.effect);
            assert!(clash.is_none(), "{row:?} repeats {clash:?}");
        }
    }
}
