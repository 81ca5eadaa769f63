//! One suite of jobs for every architecture and runner.

use std::time::Duration;

use laneproof_exec::{
    Arena, ExecError, Executor, Fault, Job, Outcome, Runner, Segment, Signal, Target,
};

/// Programs that misbehave only when the frame's first byte is not zero.
#[derive(Clone, Copy, Debug)]
enum Mistake {
    Trap,
    NullStore,
    Overrun,
    StoreToCode,
    Loop,
    Register,
    StackPointer,
    CallersStack,
    Recursion,
    Exit,
    Exotic,
    Rounding,
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Adds `amount` to the first byte of the frame.
fn add(arch: &'static Target, amount: u8) -> Vec<u8> {
    match arch {
        // add byte ptr [rdi], amount; ret
        _ if arch == Target::X86_64 => vec![0x80, 0x07, amount, 0xc3],
        // ldrb w1, [x0]; add w1, w1, amount; strb w1, [x0]; ret
        _ => words(&[0x39400001, 0x11000021 | u32::from(amount) << 10, 0x39000001, 0xd65f03c0]),
    }
}

fn program(arch: &'static Target, mistake: Mistake) -> Vec<u8> {
    let (x86, arm): (&[u8], &[u32]) = match mistake {
        // ud2 | udf 0
        Mistake::Trap => (&[0x0f, 0x0b], &[0]),
        // xor eax, eax; mov [rax], al | mov x1, 0; strb w1, [x1]
        Mistake::NullStore => (&[0x31, 0xc0, 0x88, 0x00], &[0xd2800001, 0x39000021]),
        // mov [rdi + 16], al | strb w1, [x0, 16]
        Mistake::Overrun => (&[0x88, 0x47, 0x10], &[0x39004001]),
        // mov [rip], al | adr x1, .; strb w1, [x1]
        Mistake::StoreToCode => (&[0x88, 0x05, 0, 0, 0, 0], &[0x10000001, 0x39000021]),
        // jmp . | b .
        Mistake::Loop => (&[0xeb, 0xfe], &[0x14000000]),
        // xor ebx, ebx | movi d9, 0
        Mistake::Register => (&[0x31, 0xdb], &[0x2f00e409]),
        // pop rax; push rax; push rax | sub sp, sp, 16
        Mistake::StackPointer => (&[0x58, 0x50, 0x50], &[0xd10043ff]),
        // mov [rsp + 8], rdi | str x0, [sp]
        Mistake::CallersStack => (&[0x48, 0x89, 0x7c, 0x24, 0x08], &[0xf90003e0]),
        // call . | str x0, [sp, -256]!; b .-4
        Mistake::Recursion => (&[0xe8, 0xfb, 0xff, 0xff, 0xff], &[0xf8100fe0, 0x17ffffff]),
        // exit_group
        Mistake::Exit => (&[0xb8, 231, 0, 0, 0, 0x0f, 0x05], &[0xd2800bc8, 0xd4000001]),
        // push 0x3f80; ldmxcsr [rsp]; pop rax | mov x1, 1 << 22; msr fpcr, x1
        Mistake::Rounding => {
            (&[0x68, 0x80, 0x3f, 0, 0, 0x0f, 0xae, 0x14, 0x24, 0x58], &[0xd2a00801, 0xd51b4401])
        }
        // Xeon Phi's vexp2ps zmm0, zmm0 | TME's tcommit
        Mistake::Exotic => (&[0x62, 0xf2, 0x7d, 0x48, 0xc8, 0xc0], &[0xd503307f]),
    };
    match arch {
        // cmp byte ptr [rdi], 0; jne +1; ret
        _ if arch == Target::X86_64 => [&[0x80, 0x3f, 0, 0x75, 1, 0xc3], x86, &[0xc3]].concat(),
        // ldrb w1, [x0]; cbnz w1, +8; ret
        _ => words(&[&[0x39400001, 0x35000041, 0xd65f03c0], arm, &[0xd65f03c0]].concat()),
    }
}

fn job<'a>(code: &'a [u8], frames: &'a [u8]) -> Job<'a> {
    Job::new(code, 0, frames, 1)
}

fn returned(frames: Vec<u8>) -> Outcome {
    Outcome::Returned { frames, memory: Vec::new(), effects: Vec::new() }
}

fn each_mistake_costs_one_job(executor: &mut Executor) {
    use Mistake::*;
    executor.set_time_limit(Duration::from_millis(100));
    let arch = executor.target();
    let innocent = add(arch, 5);
    for mistake in [
        Trap,
        NullStore,
        Overrun,
        StoreToCode,
        Loop,
        Register,
        StackPointer,
        CallersStack,
        Recursion,
        Exit,
        Exotic,
        Rounding,
    ] {
        let code = program(arch, mistake);
        let mut jobs = vec![job(&innocent, &[1, 2]); 20];
        jobs[13] = job(&code, &[0, 0, 1, 0]);
        let mut outcomes = executor.run(&jobs).unwrap();
        let outcome = outcomes.remove(13);
        assert_eq!(outcomes, vec![returned(vec![6, 7]); 19], "{mistake:?}");
        let as_expected = match (mistake, &outcome) {
            (Loop, Outcome::Hung { frame: 2 }) | (Exotic, Outcome::MissingInstruction { .. }) => {
                true
            }
            (_, Outcome::Faulted { frame: 2, fault }) => match (mistake, *fault) {
                (Trap, Fault::Signal { signal, offset, .. }) => {
                    signal == Signal::ILLEGAL
                        && offset == Some(if arch == Target::X86_64 { 6 } else { 12 })
                }
                (NullStore | Overrun | StoreToCode | Recursion, Fault::Signal { signal, .. }) => {
                    signal == Signal::SEGMENTATION
                }
                (Register | StackPointer | CallersStack, Fault::Clobbered) => true,
                (Exit, Fault::Died(None)) | (Rounding, Fault::FloatControl) => true,
                _ => false,
            },
            _ => false,
        };
        assert!(as_expected, "{mistake:?} on {arch} gave {outcome:?}");
    }
}

fn fresh_code_and_many_frames_run(executor: &mut Executor) {
    let arch = executor.target();
    for round in 0..3_u8 {
        let amount = |index: usize| (index as u8).wrapping_add(round);
        let codes = Vec::from_iter((0..5000).map(|index| add(arch, amount(index))));
        let jobs = Vec::from_iter(codes.iter().map(|code| job(code, &[0])));
        let expected = (0..5000).map(|index| returned(vec![amount(index)]));
        assert_eq!(executor.run(&jobs).unwrap(), Vec::from_iter(expected));
    }
    let code = add(arch, 1);
    for frame_bytes in [3, 4096, Job::MAX_FRAME_BYTES] {
        let length = 300_000_usize.next_multiple_of(frame_bytes);
        let frames = Vec::from_iter((0..length).map(|at| (at % 251) as u8));
        let mut expected = frames.clone();
        expected.iter_mut().step_by(frame_bytes).for_each(|byte| *byte += 1);
        let jobs = [job(&code, &[]), Job { frame_bytes, ..job(&code, &frames) }];
        let outcomes = executor.run(&jobs).unwrap();
        assert!(outcomes == [returned(vec![]), returned(expected)]);
    }
}

fn code_and_frames_are_aligned(executor: &mut Executor) {
    let arch = executor.target();
    let mut code = match arch {
        // lea rax, [rip - 7]; or rax, rdi; mov [rdi], al; ret
        _ if arch == Target::X86_64 => {
            vec![0x48, 0x8d, 0x05, 0xf9, 0xff, 0xff, 0xff, 0x48, 0x09, 0xf8, 0x88, 0x07, 0xc3]
        }
        // adr x1, .; orr x1, x1, x0; strb w1, [x0]; ret
        _ => words(&[0x10000001, 0xaa000021, 0x39000001, 0xd65f03c0]),
    };
    code.resize(768, 0);
    let before = add(arch, 0);
    let jobs = [job(&before, &[0]), Job { frame_bytes: 768, ..job(&code, &[1; 768]) }];
    assert!(matches!(executor.run(&jobs).unwrap()[1].frames(), Some([0, ..])));
}

fn suite(mut executor: Executor) {
    fresh_code_and_many_frames_run(&mut executor);
    code_and_frames_are_aligned(&mut executor);
    each_mistake_costs_one_job(&mut executor);
}

fn host() -> Executor {
    Executor::new(Target::host().unwrap()).unwrap()
}

#[test]
fn natively() {
    assert_eq!(*host().runner(), Runner::NATIVE);
    suite(host());
}

#[test]
#[ignore = "needs qemu-user"]
fn under_qemu() {
    for arch in [Target::X86_64, Target::AARCH64, Target::of_triple("aarch64_be").unwrap()] {
        suite(match Target::host() == Some(arch) {
            true => Executor::with_runner(arch, &[format!("qemu-{arch}").into()], None).unwrap(),
            false => Executor::new(arch).unwrap(),
        });
    }
}

#[test]
fn an_executor_outlives_the_thread_that_made_it() {
    let mut executor = std::thread::spawn(host).join().unwrap();
    let code = add(Target::host().unwrap(), 1);
    assert_eq!(executor.run(&[job(&code, &[1])]).unwrap(), [returned(vec![2])]);
}

#[test]
fn bad_jobs_are_errors() {
    let good = job(&[0; 4], &[0; 4]);
    let (slot, at) = (Arena::slot(3, true), |address| Segment { address, bytes: vec![0; 2] });
    for bad in [
        Job::new(&[0; 4], 4, &[0; 4], 1),
        Job { memory: &[vec![]], ..good },
        Job { memory: &[vec![at(0)]], frame_bytes: 4, ..good },
        Job { memory: &[vec![at(slot.end - 1)]], frame_bytes: 4, ..good },
        Job { memory: &[vec![at(slot.start), at(slot.start + 1)]], frame_bytes: 4, ..good },
        Job { frame_bytes: 0, ..good },
        Job { frame_bytes: 3, ..good },
        Job { frame_bytes: usize::MAX, frames: &[], ..good },
    ] {
        assert!(matches!(host().run(&[good, bad]), Err(ExecError::BadJob { index: 1, .. })));
    }
}

#[test]
fn a_bad_runner_is_an_error_in_its_own_words() {
    let message = |runner: &[&str]| {
        let runner = Vec::from_iter(runner.iter().map(Into::into));
        Executor::with_runner(Target::AARCH64, &runner, None).unwrap_err().to_string()
    };
    assert!(message(&["laneproof-no-such-runner"]).contains("laneproof-no-such-runner"));
    assert!(message(&["sh", "-c", "echo no such $((1 + 1)) >&2"]).ends_with("no such 2"));
    assert!(message(&["true"]).contains("did not run"));
}
