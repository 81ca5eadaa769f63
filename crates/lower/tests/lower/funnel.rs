//! Every lowering of a funnel shift, against the definition.

use laneproof_exec::Executor;
use laneproof_ir::{Direction, Frame, Function, Lane, Op, Type};
use laneproof_lower::{Budget, Target};

use crate::support::*;

/// How the amounts reach the funnel shift. Each way has its own lowering.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Amounts {
    Variable,
    VariableSplat,
    Constant,
    ConstantSplat,
}
use Amounts::*;

impl Amounts {
    /// The amount of a lane in a round. Over `count` rounds each lane has every amount below that.
    fn of(self, round: usize, lane: usize, count: usize) -> u64 {
        let is_splat = matches!(self, VariableSplat | ConstantSplat);
        ((round + if is_splat { 0 } else { 3 * lane }) % count) as u64
    }
}

struct Shift {
    ty: Type,
    direction: Direction,
    amounts: Amounts,
    rotates: bool,
}

impl Shift {
    fn all(ty: Type) -> impl Iterator<Item = Self> {
        let ways = [Variable, VariableSplat, Constant, ConstantSplat];
        let ways = ways.into_iter().flat_map(|amounts| [(amounts, false), (amounts, true)]);
        ways.flat_map(move |(amounts, rotates)| {
            [Direction::Left, Direction::Right].map(|direction| Self {
                ty,
                direction,
                amounts,
                rotates,
            })
        })
    }

    fn function(&self, amounts: &[u64]) -> Function {
        let mut function = Function::new("f");
        let [high, low, variable] = [self.ty; 3].map(|ty| function.add_param(ty));
        let amount = match self.amounts {
            VariableSplat if self.ty.is_vector() => function.add_shuffle(
                variable,
                variable,
                mask(amounts.len(), &vec![0; amounts.len()]),
            ),
            Variable | VariableSplat => variable,
            _ => function
                .add_const(self.ty, amounts.iter().map(|&it| Lane::Bits(it.into())).collect()),
        };
        let low = if self.rotates { high } else { low };
        let result = function.add(Op::Funnel(self.direction), self.ty, &[high, low, amount]);
        function.results.push(result);
        function
    }

    /// Runs one round on `count` frames, whose lanes `values` gives.
    fn check(
        &self,
        target: Target,
        executor: Option<&mut Executor>,
        amounts: &[u64],
        count: usize,
        values: impl Fn(usize, usize) -> [u64; 2],
    ) {
        let function = self.function(amounts);
        let (frame, lowered) = (Frame::of(&function), lowered(&function, target, Budget::Quick));
        let (bits, size) = (u64::from(self.ty.lane_bits()), self.ty.lane_bits() as usize / 8);
        let put = |memory: &mut [u8], offset: usize, value: u64| {
            (0..size).for_each(|at| memory[offset + at] = (value >> (8 * at)) as u8);
        };
        let (mut frames, mut expected) =
            (vec![0; count * frame.bytes()], vec![0; count * self.ty.bytes()]);
        for (index, memory) in frames.chunks_mut(frame.bytes()).enumerate() {
            for (lane, &amount) in amounts.iter().enumerate() {
                let [high, low] = values(index, lane).map(|value| value & u64::MAX >> (64 - bits));
                for (slot, value) in frame.params().iter().zip([high, low, amount]) {
                    put(memory, slot.offset + lane * size, value);
                }
                let pair =
                    u128::from(high) << bits | u128::from(if self.rotates { high } else { low });
                let n = amount & (bits - 1);
                let result = pair >> if self.direction == Direction::Left { bits - n } else { n };
                put(&mut expected, index * self.ty.bytes() + lane * size, result as u64);
            }
        }
        match executor {
            Some(executor) => frames = run(executor, &lowered, &frames, frame.bytes()),
            None => frames.chunks_mut(frame.bytes()).for_each(|memory| lowered.run_model(memory)),
        }
        for (memory, expected) in frames.chunks(frame.bytes()).zip(expected.chunks(self.ty.bytes()))
        {
            assert_eq!(
                &memory[frame.results()[0].offset..][..expected.len()],
                expected,
                "{function}"
            );
        }
    }
}

on_each_machine!(bytes_hold_on_every_input);
fn bytes_hold_on_every_input(target: Target) {
    let (executor, highs) = (&mut executor(target), Vec::from_iter(0..=u8::MAX));
    for shift in Shift::all(vector(256, 8)) {
        // A frame is the three operands and the result. Each lane has its own high byte, and each
        // frame its own low byte, which a rotate does not read.
        let lows = if shift.rotates { &highs[..1] } else { &highs };
        let frame = |&low: &u8| [&highs[..], &[low; 256], &[0; 512]].concat();
        let mut frames = lows.iter().map(frame).collect::<Vec<_>>().concat();
        for round in 0..256 {
            let amounts: Vec<_> = (0..256).map(|lane| shift.amounts.of(round, lane, 256)).collect();
            let bytes: Vec<_> = amounts.iter().map(|&amount| amount as u8).collect();
            frames.chunks_mut(1024).for_each(|frame| frame[512..768].copy_from_slice(&bytes));
            let function = shift.function(&amounts);
            let after = run(executor, &lowered(&function, target, Budget::Quick), &frames, 1024);
            let is_left = shift.direction == Direction::Left;
            let right: Vec<_> =
                bytes.iter().map(|n| if is_left { 8 - n % 8 } else { n % 8 }).collect();
            for (frame, &low) in after.chunks(1024).zip(lows) {
                let mut expected = [0; 256];
                for lane in 0..256 {
                    let low = if shift.rotates { lane } else { low.into() };
                    expected[lane] = ((lane << 8 | low) >> right[lane]) as u8;
                }
                assert_eq!(frame[768..], expected, "{function}");
            }
        }
    }
}

fn check_every_amount(target: Target, mut executor: Option<&mut Executor>) {
    let value = |seed: usize| fastrand::Rng::with_seed(seed as u64).u64(..);
    for bits in [8, 16, 32, 64] {
        let lengths = [64, 128, 256].map(|total| total / usize::from(bits));
        let vectors =
            lengths.into_iter().filter(|&lanes| lanes > 1).map(|lanes| vector(lanes, bits));
        for shift in vectors.chain([Type::int(bits)]).flat_map(Shift::all) {
            let count = 2 * usize::from(bits) + 1;
            for round in 0..count {
                let amounts: Vec<_> = (0..shift.ty.lanes())
                    .map(|lane| shift.amounts.of(round, lane, count))
                    .collect();
                shift.check(
                    target,
                    executor.as_deref_mut(),
                    &amounts,
                    4,
                    |frame, lane| match frame {
                        0 => [u64::MAX, 0],
                        1 => [0, u64::MAX],
                        _ => [0, 1].map(|half| value(((round * 4 + frame) * 64 + lane) * 2 + half)),
                    },
                );
            }
        }
    }
}

#[test]
fn every_amount_holds_in_the_model() {
    Target::ALL.into_iter().for_each(|target| check_every_amount(target, None));
}

on_each_machine!(every_amount_holds);
fn every_amount_holds(target: Target) {
    check_every_amount(target, Some(&mut executor(target)));
}
