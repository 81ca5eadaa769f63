//! What the sequences cost.

use std::collections::HashMap;
use std::process::Command;

use fastrand::Rng;
use laneproof_ir::{Function, Op, Pointers, Printer, Type};
use laneproof_lower::{Budget, Target, assembly_cost, assembly_functions};
use laneproof_rewrite::Pass;

use crate::lanes::regular_shuffles;
use crate::support::*;

fn cost(function: &Function, target: Target) -> u32 {
    lowered(function, target, Budget::Full).cost()
}

/// A shuffle of two parameters, then shuffles of the result so far and the second parameter.
fn chain(ty: Type, masks: &[Vec<usize>], freezes: bool) -> Function {
    let mut function = Function::new("f");
    let (mut last, second) = (function.add_param(ty), function.add_param(ty));
    for picks in masks {
        last = function.add_shuffle(last, second, mask(ty.lanes(), picks));
        last = if freezes { function.add(Op::Freeze, ty, &[last]) } else { last };
    }
    function.results.push(last);
    function
}

#[test]
fn blend_then_permute_costs_two() {
    let function = chain(vector(4, 64), &[vec![0, 5, 6, 3], vec![2, 3, 0, 1]], false);
    assert_eq!(cost(&function, Target::Avx2), 2);
}

#[test]
fn registers_of_a_long_vector_share_work() {
    let permutation = |lanes: usize, bits, pick: &dyn Fn(usize) -> usize| {
        shuffle(vector(lanes, bits), &Vec::from_iter((0..lanes).map(pick)), false)
    };
    let bit_reversal = permutation(16, 64, &|lane| usize::from((lane as u8).reverse_bits() >> 4));
    let transpose =
        |side: usize, bits| permutation(side * side, bits, &|i| i % side * side + i / side);
    let cases = [
        (bit_reversal, Target::Avx2, 8),
        (transpose(4, 64), Target::Avx2, 8),
        (transpose(8, 32), Target::Avx2, 24 + 8),
        (transpose(4, 32), Target::Neon, 8),
        (transpose(8, 16), Target::Neon, 24),
    ];
    for (function, target, most) in cases {
        assert!(
            cost(&function, target) <= most,
            "{}",
            lowered(&function, target, Budget::Full).assembly()
        );
        check(&[function], target, Budget::Full, None);
    }
}

#[test]
fn zero_fill_is_one_neon_shift() {
    let slide = shuffle(vector(4, 16), &[2, 3, 4, 4], true);
    let picks: Vec<_> = (0..16).map(|lane| if lane % 2 == 0 { 16 } else { lane - 1 }).collect();
    let raise = shuffle(vector(16, 8), &picks, true);
    assert_eq!([&slide, &raise].map(|function| cost(function, Target::Neon)), [1, 1]);
    check(&[slide, raise], Target::Neon, Budget::Full, None);
}

#[test]
fn combining_never_makes_the_lowering_dearer() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..100 {
        let ty = vector(4 << random.usize(..3), 16 << random.usize(..3));
        let picks = |_| (0..ty.lanes()).map(|_| random.usize(..ty.lanes() * 5 / 4)).collect();
        let masks: Vec<Vec<_>> = (0..3).map(picks).collect();
        let (plain, barred) = (chain(ty, &masks, false), chain(ty, &masks, true));
        let combined = Pass::Combine.run(&plain).function;
        assert!(combined.instructions().count() < 3, "{combined}");
        for target in Target::ALL {
            assert_eq!(
                [&plain, &barred].map(|it| cost(it, target)),
                [cost(&combined, target); 2],
                "{plain}"
            );
        }
    }
    let moves_data = |function: &&Function| {
        function.instructions().all(|node| match node.op {
            Op::Insert | Op::Extract => {
                function.constant(node.operands[node.operands.len() - 1]).is_some()
            }
            _ => !matches!(node.op, Op::Funnel(_)),
        })
    };
    for function in generated(10, 2000).iter().filter(moves_data) {
        let combined = Pass::Combine.run(function).function;
        for target in Target::ALL.into_iter().filter(|_| combined != *function) {
            assert!(
                cost(&combined, target) <= cost(function, target),
                "{target}\n{function}\n{combined}"
            );
        }
    }
}

/// The fewest AVX2 instructions for each shuffle of `<4 x i64>`, by trying every sequence of two.
/// Two permutations and a blend give any other.
fn shortest_by_brute_force() -> HashMap<[usize; 4], u32> {
    let results = |a: [usize; 4], b: [usize; 4]| {
        let halves = [&a[..2], &a[2..], &b[..2], &b[2..]];
        let permutes = (0..256).map(move |imm| [0, 2, 4, 6].map(|shift| a[imm >> shift & 3]));
        let others = (0..16).flat_map(|imm| {
            let blend = [0, 1, 2, 3].map(|i| [a, b][imm >> i & 1][i]);
            let shufpd = [0, 1, 2, 3].map(|i| [a, b][i % 2][i / 2 * 2 + (imm >> i & 1)]);
            let (low, high) = (halves[imm % 4], halves[imm / 4]);
            [blend, shufpd, [low[0], low[1], high[0], high[1]]]
        });
        let shufps = (0..4).map(|imm| [a[imm % 2], b[imm / 2], a[2 + imm % 2], b[2 + imm / 2]]);
        permutes.chain(others).chain(shufps).collect::<Vec<_>>()
    };
    let inputs = [[0, 1, 2, 3], [4, 5, 6, 7]];
    let mut shortest = HashMap::from(inputs.map(|input| (input, 0)));
    for length in 1..=2 {
        for first in Vec::from_iter(shortest.keys().copied()) {
            for other in [inputs[0], inputs[1], first] {
                for result in [results(first, other), results(other, first)].concat() {
                    shortest.entry(result).or_insert(length);
                }
            }
        }
    }
    shortest
}

#[test]
fn four_lanes_of_64_bits_get_the_shortest_sequence() {
    let shortest = shortest_by_brute_force();
    for (index, function) in four_lane_shuffles(64).iter().enumerate() {
        let picks = [0, 3, 6, 9].map(|shift| index >> shift & 7);
        assert_eq!(cost(function, Target::Avx2), *shortest.get(&picks).unwrap_or(&3), "{picks:?}");
    }
}

/// A search that loses a move, or an allocator that loses a hint, is still right, so only its totals
/// show it. When a change lowers one, record the new figure.
#[test]
fn total_costs_and_lengths_are_as_recorded() {
    let random = &mut Rng::with_seed(31);
    let mut long = |(lanes, bits)| {
        shuffle(
            vector(lanes, bits),
            &Vec::from_iter((0..lanes).map(|_| random.usize(..lanes))),
            false,
        )
    };
    let long =
        Vec::from_iter([(4, 64), (8, 32), (8, 64), (16, 32)].repeat(40).into_iter().map(&mut long));
    let totals = Target::ALL.map(|target| {
        let sets = [
            corpus(target),
            long.clone(),
            demanding(30, 40),
            regular_shuffles().into_iter().step_by(7).collect(),
        ];
        [Budget::Quick, Budget::Full].map(|budget| {
            let sequences = sets.iter().flatten().map(|function| lowered(function, target, budget));
            sequences.fold([0, 0], |[cost, length], it| {
                [cost + it.cost() as usize, length + it.listing().len()]
            })
        })
    });
    assert_eq!(totals, [[[8547, 9270], [6975, 7942]], [[3934, 5529], [4154, 5637]]]);
}

#[test]
fn the_cost_is_that_of_the_assembly() {
    for target in Target::ALL {
        for function in [generated(11, 300), demanding(12, 30)].concat() {
            let lowered = lowered(&function, target, Budget::Quick);
            let assembly = lowered.assembly();
            assert_eq!(assembly_cost(&assembly, target), lowered.cost(), "{assembly}");
            assert_eq!(assembly_functions(&assembly, target)[0].instructions, lowered.listing());
        }
    }
}

#[test]
fn a_compilers_assembly_is_split_and_counted() {
    let x86 = ".LCPI0_0:\n\t.byte 1\n\"a #\\\"b\":  # @a\n# %bb.0:\n\tvmovaps\t%ymm1, %ymm0\n\
        \tvmovq\t%xmm0, %xmm0 # xmm0 = xmm0[0],zero\n\tvpshufb\t.LCPI0_0(%rip), %ymm0, %ymm0\n\
        \tvpbroadcastd\t.LCPI0_0(%rip), %ymm1\n\tvzeroupper\n\tretq\ndata:\n\t.long 1\ng:\n\tretq\n";
    let names: Vec<_> =
        assembly_functions(x86, Target::Avx2).into_iter().map(|it| it.name).collect();
    assert_eq!((names, assembly_cost(x86, Target::Avx2)), (vec!["a #\"b".into(), "g".into()], 4));
    let arm = "f: // @f\n\tadrp\tx8, .LCPI0_0\n\tldr\tq2, [x8, :lo12:.LCPI0_0]\n\tfmov\td0, d1\n\
        \tmov\tv0.16b, v1.16b\n\tmov\tv0.s[1], v1.s[0]\n\tfmov\tw0, s0\n\tmov\tw1, #1\n\tret\n";
    assert_eq!(assembly_cost(arm, Target::Neon), 4);
}

/// Our cost and llc's for each function.
fn against_llc(functions: &[Function], target: Target) -> Vec<[u32; 2]> {
    let mut printer = Printer::new(Pointers::Opaque);
    functions
        .iter()
        .enumerate()
        .for_each(|(index, it)| _ = printer.add_named(it, &format!("f{index}")));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, printer.to_string()).unwrap();
    let output = llc(target).args(["-O2", "-o", "-"]).arg(file.path()).output().unwrap();
    let theirs = assembly_functions(&String::from_utf8(output.stdout).unwrap(), target);
    assert_eq!(theirs.len(), functions.len());
    let their_costs = theirs.iter().map(|it| assembly_cost(&it.instructions.join("\n"), target));
    functions
        .iter()
        .zip(their_costs)
        .map(|(function, theirs)| [cost(function, target), theirs])
        .collect()
}

pub(crate) fn llc(target: Target) -> Command {
    let mut command = Command::new("llc-22");
    match target {
        Target::Avx2 => command.args(["-mtriple=x86_64-linux-gnu", "-mcpu=haswell"]),
        Target::Neon => command.arg("-mtriple=aarch64-linux-gnu"),
    };
    command
}

#[test]
#[ignore = "needs llc-22"]
fn sequences_are_shorter_than_llcs() {
    let ratio = |costs: &[[u32; 2]]| {
        let [ours, theirs] = [0, 1].map(|side| costs.iter().map(|pair| pair[side]).sum::<u32>());
        f64::from(ours) / f64::from(theirs)
    };
    for (target, bits, [four_lanes, mixed]) in
        [(Target::Avx2, 64, [0.91, 0.97]), (Target::Neon, 32, [1.0, 1.0])]
    {
        let costs = against_llc(&four_lane_shuffles(bits), target);
        assert_eq!(costs.iter().position(|[ours, theirs]| ours > theirs), None, "{target}");
        assert!(ratio(&costs) <= four_lanes, "{target}: {}", ratio(&costs));
        let costs = against_llc(&corpus(target), target);
        assert!(ratio(&costs) <= mixed, "{target}: {}", ratio(&costs));
    }
}
