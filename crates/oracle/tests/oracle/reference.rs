//! Refinement by brute force, for tiny types. A value is the explicit set of vectors that a use may
//! see, and each freeze splits the run. Only defined lanes go to the interpreter.

use laneproof_ir::{ByteOrder, Function, Lane, Node, Op, Type};
use laneproof_oracle::EvalError;

use crate::evaluate_lane;

/// `None` is poison.
type Vector = Vec<Option<u8>>;
type Set = Vec<Vector>;

/// For each choice of the frozen values, the set that is returned; `None` if a run can be undefined.
pub(crate) type Behaviours = Option<Vec<Set>>;

pub(crate) fn behaviours(function: &Function, arguments: &[Vec<Lane>]) -> Behaviours {
    let mut runs: Vec<Vec<Set>> = vec![Vec::new()];
    for (value, node) in function.values() {
        let mut next = Vec::new();
        for mut run in runs {
            let set = match &node.op {
                Op::Param(_) => literal(arguments[value.index()].iter().copied(), node.ty),
                Op::Const(constant) => {
                    literal((0..node.ty.lanes()).map(|lane| constant.lane(lane)), node.ty)
                }
                _ => step(function, node, &run)?,
            };
            if node.op == Op::Freeze {
                next.extend(set.into_iter().map(|chosen| [&run[..], &[vec![chosen]]].concat()));
            } else {
                run.push(set);
                next.push(run);
            }
        }
        runs = next;
    }
    let results = distinct(
        runs.into_iter().map(|mut run| run.swap_remove(function.results[0].index())).collect(),
    );
    let is_defined = |set: &Set| set.len() == 1 && !set[0].contains(&None);
    (!function.result_attributes.noundef || results.iter().all(is_defined)).then_some(results)
}

pub(crate) fn refines(source: &Behaviours, replacement: &Behaviours) -> bool {
    let allows = |ours: &Vector, theirs: &Vector| {
        ours.iter().zip(theirs).all(|(a, b)| a.is_none() || a == b)
    };
    let covers =
        |ours: &Set, theirs: &Set| theirs.iter().all(|t| ours.iter().any(|s| allows(s, t)));
    match (source, replacement) {
        (None, _) => true,
        (_, None) => false,
        (Some(source), Some(replacement)) => {
            replacement.iter().all(|t| source.iter().any(|s| covers(s, t)))
        }
    }
}

/// Every list with one item from each of `choices`.
pub(crate) fn product<T: Clone>(choices: impl IntoIterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    choices.into_iter().fold(vec![Vec::new()], |lists, items| {
        lists
            .iter()
            .flat_map(|list| {
                items.iter().map(move |item| [&list[..], std::slice::from_ref(item)].concat())
            })
            .collect()
    })
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}

fn literal(lanes: impl Iterator<Item = Lane>, ty: Type) -> Set {
    product(lanes.map(|lane| match lane {
        Lane::Bits(bits) => vec![Some(bits as u8)],
        Lane::Undef => (0..=ty.element().all_ones() as u8).map(Some).collect(),
        Lane::Poison => vec![None],
    }))
}

fn step(function: &Function, node: &Node, run: &[Set]) -> Option<Set> {
    let operand = |index: usize| &run[node.operands[index].index()];
    let from = function[node.operands[0]].ty;
    let poison = vec![None; node.ty.lanes()];
    let has_undef_index = || {
        function
            .constant(*node.operands.last().unwrap())
            .is_some_and(|it| it.lane(0) == Lane::Undef)
    };
    let set = match &node.op {
        Op::Shuffle(mask) => product(mask.picks().iter().map(|pick| match pick.index() {
            Some(at) => distinct(
                operand(at / from.lanes()).iter().map(|it| it[at % from.lanes()]).collect(),
            ),
            None => vec![None],
        })),
        Op::Freeze => {
            let thaw = |lane: &Option<u8>| lane.map_or(Lane::Undef, |bits| Lane::Bits(bits.into()));
            operand(0).iter().flat_map(|vector| literal(vector.iter().map(thaw), from)).collect()
        }
        Op::Insert | Op::Extract if has_undef_index() => vec![poison],
        _ => {
            let uses = product((0..node.operands.len()).map(|index| operand(index).clone()));
            uses.iter()
                .map(|operands| apply(node, from, function.byte_order, operands))
                .collect::<Option<_>>()?
        }
    };
    Some(distinct(set))
}

/// One node on one choice of each operand; `None` if that is undefined.
fn apply(node: &Node, from: Type, order: ByteOrder, operands: &[Vector]) -> Option<Vector> {
    let index = || operands[operands.len() - 1][0].map(usize::from).filter(|&it| it < from.lanes());
    let lane_of = |lane: Option<u8>| lane.map_or(Lane::Poison, |bits| Lane::Bits(bits.into()));
    let run = |node: &Node, lanes: &[Lane]| match evaluate_lane(node, from.element(), lanes) {
        Ok(lane) => Some(lane.bits().map(|bits| bits as u8)),
        Err(EvalError::UndefinedBehaviour(_)) => None,
        Err(error) => panic!("{error}"),
    };
    Some(match &node.op {
        Op::Extract => vec![index().and_then(|at| operands[0][at])],
        Op::Insert => (0..from.lanes())
            .map(|lane| if index()? == lane { operands[1][0] } else { operands[0][lane] })
            .collect(),
        Op::Bitcast => {
            let from_low = |mut lanes: Vector| {
                if order == ByteOrder::Big {
                    lanes.reverse();
                }
                lanes
            };
            let bits_of =
                |lane: Option<u8>| (0..from.lane_bits()).map(move |bit| Some(lane? >> bit & 1));
            let bits: Vector =
                from_low(operands[0].clone()).into_iter().flat_map(bits_of).collect();
            let lane_from = |bits: &[Option<u8>]| {
                bits.iter().rev().try_fold(0, |high, bit| Some(high << 1 | (*bit)?))
            };
            from_low(bits.chunks(node.ty.lane_bits() as usize).map(lane_from).collect())
        }
        Op::Reduce(op) => {
            let binary = Node::new(Op::Binary(*op), node.ty, &[node.operands[0]; 2]);
            vec![
                operands[0]
                    .iter()
                    .copied()
                    .reduce(|a, b| run(&binary, &[lane_of(a), lane_of(b)]).unwrap())?,
            ]
        }
        _ => {
            let lanes = |lane: usize| {
                operands.iter().map(|it| lane_of(it[lane % it.len()])).collect::<Vec<_>>()
            };
            (0..node.ty.lanes()).map(|lane| run(node, &lanes(lane))).collect::<Option<_>>()?
        }
    })
}
