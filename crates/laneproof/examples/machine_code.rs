//! A JIT that compiles a one-operand shuffle to `vpshufd`, with every choice of registers.

use laneproof::ir::{Function, Op};
use laneproof::{Arch, Check, Registers};

/// The code under test. `None` declines a case.
fn compile(function: &Function, registers: &Registers) -> Option<Vec<u8>> {
    let shuffle = &function[function.results[0]];
    let Op::Shuffle(mask) = &shuffle.op else { return None };
    // The parameters are the first nodes, so another operand has no register.
    let source = *registers.arguments.get(shuffle.operands[0].index())?;
    let mut control = 0;
    for (lane, pick) in mask.picks().iter().enumerate() {
        control |= Some(pick.index().unwrap_or(0)).filter(|&index| index < 4)? << (2 * lane);
    }
    let target = registers.result;
    let prefix = [0xc4, u8::from(target < 8) << 7 | u8::from(source < 8) << 5 | 0x41, 0x79];
    let vpshufd = [0x70, 0xc0 | (target & 7) << 3 | source & 7, control as u8];
    Some([&prefix[..], &vpshufd, &[0xc3]].concat())
}

fn main() {
    let check = Check::machine_code(Arch::X86_64, compile).types("<4 x i32>").ops("shufflevector");
    check.vary_registers().proptest(500);
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "needs qemu-x86_64")]
fn passes() {
    main();
}
