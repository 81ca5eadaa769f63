//! Plain Java for HotSpot's auto-vectorizer. A vector is an array, and a loop has a turn for each lane.
//!
//! Each result and each reduction is one loop, which computes all that it needs. A constant whose lanes
//! rise evenly is written with the loop's index.

use std::collections::HashMap;

use laneproof_ir::{BinaryOp, CastOp, Function, Op, Predicate, Value};

use super::Writing;
use super::java::{Java, class, declare, names};
use crate::dialect::Code;
use crate::layout::{Layout, Slot};
use crate::meaning::stored;
use crate::patterns::{
    check_subset, constant_lanes, identity, is_lane_wise, lane_of, reduction, splatted,
};
use crate::steps::{Reg, Steps};
use crate::syntax::{Held, Unwritable, uniform};
use crate::text::{Printed, lines};

const MOST_LANES: usize = 1024;
/// The most nodes, which bounds how deep one turn is followed.
const MOST_NODES: usize = 500;
/// Scalars are the same in every release.
const JAVA: Java = Java { release: 0, widest: 0 };

pub(crate) fn write(function: &Function, number: usize) -> Writing {
    check_subset(function, MOST_LANES)?;
    if function.nodes.len() > MOST_NODES {
        return Err(Unwritable::new(format!("a loop of more than {MOST_NODES} values")));
    }
    let mut layout = Layout::default();
    let mut array = |is_result, ty: laneproof_ir::Type| {
        let lane = Held::scalar(stored(ty).element());
        let lane = if lane == Held::BOOL {
            Held::I32
        } else if ty.is_vector() {
            lane
        } else {
            lane.container()
        };
        layout.add(
            is_result,
            if is_result { stored(ty) } else { ty },
            (Held { lanes: ty.lanes(), ..lane }, ty.lanes()),
        )[0]
    };
    let params = Vec::from_iter(function.params().iter().map(|it| array(false, it.ty)));
    let results = Vec::from_iter(function.result_types().map(|ty| array(true, ty)));

    let (writer, mut statements) = (Writer { function, params }, Vec::new());
    for (value, node) in
        function.values().filter(|(_, it)| !it.ty.is_vector() && it.op.is_instruction())
    {
        statements.extend(
            writer
                .scalar(value)
                .ok_or_else(|| Unwritable::new(format!("{} in a loop", node.op.name())))?,
        );
    }
    for (&value, slot) in function.results.iter().zip(results) {
        statements.extend(
            writer
                .result(value, slot)
                .ok_or_else(|| Unwritable::new("a vector that is not lane-wise, in a loop"))?,
        );
    }
    let printed = Printed { statements, ..Printed::default() };
    Ok((Code::Text(class(&format!("L{number}"), &layout, &printed)), layout, printed.usage))
}

struct Writer<'a> {
    function: &'a Function,
    params: Vec<Slot>,
}

/// The body of one loop, or one statement outside any.
struct Turn<'a> {
    writer: &'a Writer<'a>,
    steps: Steps<'a, Java>,
    values: HashMap<Value, Reg>,
}

impl Writer<'_> {
    /// The lines that end in a statement, which `finish` makes of the value that `$0` stands for.
    fn turn(
        &self,
        make: impl FnOnce(&mut Turn) -> Option<Reg>,
        statement: String,
    ) -> Option<Vec<String>> {
        let mut turn = Turn { writer: self, steps: Steps::new(&JAVA), values: HashMap::new() };
        let value = make(&mut turn)?;
        let root = turn.steps.given(statement.into(), value.held, &[value]);
        Some(turn.steps.print(&[root], declare).statements)
    }

    /// A loop over a vector's lanes. Its bound is an array's length, which the JIT cannot know.
    fn looped(&self, lanes: usize, own: Option<Slot>, body: &[String]) -> Vec<String> {
        let array = own.or_else(|| self.params.iter().copied().find(|it| it.held.lanes == lanes));
        let bound = array.map_or(lanes.to_string(), |it| format!("a{}.length", it.index));
        block(&format!("for (int i = 0; i < {bound}; i++) "), body)
    }

    /// The statements that define the variable of a scalar instruction.
    fn scalar(&self, value: Value) -> Option<Vec<String>> {
        let (node, name) = (&self.function[value], format!("s{}", value.index()));
        let held = Held::scalar(node.ty.element());
        let ty = names(held.container().element).0;
        let assignment = format!("{name} = $0;");
        let Some((join, has_start)) = reduction(&node.op) else {
            let mut body = match node.op {
                Op::Extract => self.turn(|turn| turn.value(node.operands[0]), assignment),
                _ => self.turn(|turn| turn.compute(value), assignment),
            }?;
            if node.operands.iter().any(|&it| self.function[it].ty.is_vector()) {
                let lane = if node.op == Op::Extract { lane_of(self.function, node)? } else { 0 };
                body.insert(0, format!("int i = {lane};"));
            }
            return Some([vec![format!("{ty} {name};")], block("", &body)].concat());
        };
        let vector = *node.operands.last()?;
        let start = |turn: &mut Turn| match has_start {
            true => turn.value(node.operands[0]),
            false => turn.steps.splat(held, identity(&join, held.element)),
        };
        let step = |turn: &mut Turn| {
            let (sum, lane) =
                (turn.steps.given(name.as_str().into(), held, &[]), turn.value(vector)?);
            turn.steps.lane_wise(&join, (held, held.is_logical()), &[sum, lane])
        };
        let (start, step) =
            (self.turn(start, format!("{ty} {assignment}"))?, self.turn(step, assignment)?);
        Some([start, self.looped(self.function[vector].ty.lanes(), None, &step)].concat())
    }

    fn result(&self, value: Value, slot: Slot) -> Option<Vec<String>> {
        let (lane, is_vector) = (slot.held.lane(), self.function[value].ty.is_vector());
        let cast = if lane == lane.container() {
            String::new()
        } else {
            format!("({}) ", names(lane.element).0)
        };
        let stored = |turn: &mut Turn| match turn.value(value)? {
            condition if condition.held.is_logical() => {
                turn.steps.resize_lanes(CastOp::SExt, condition, lane)
            }
            other => Some(other),
        };
        let body = self.turn(
            stored,
            format!("a{}[{}] = {cast}$0;", slot.index, if is_vector { "i" } else { "0" }),
        )?;
        Some(if is_vector {
            self.looped(slot.held.lanes, Some(slot), &body)
        } else {
            block("", &body)
        })
    }
}

fn block(head: &str, body: &[String]) -> Vec<String> {
    match body {
        [only] => vec![format!("{head}{only}")],
        _ => format!("{head}{{\n{}}}", lines("    ", body)).lines().map(Into::into).collect(),
    }
}

impl Turn<'_> {
    /// A scalar, or the lane of a vector at the index.
    fn value(&mut self, value: Value) -> Option<Reg> {
        let node = &self.writer.function[value];
        let reg = match self.values.get(&value) {
            Some(&known) => known,
            None if node.ty.is_vector() || !node.op.is_instruction() => self.compute(value)?,
            None => self.steps.given(
                format!("s{}", value.index()).into(),
                Held::scalar(node.ty.element()),
                &[],
            ),
        };
        self.values.insert(value, reg);
        Some(reg)
    }

    fn compute(&mut self, value: Value) -> Option<Reg> {
        let function = self.writer.function;
        let (node, held) = (&function[value], Held::scalar(function[value].ty.element()));
        match &node.op {
            Op::Param(_) => {
                let slot = self.writer.params[value.index()];
                let element =
                    format!("a{}[{}]", slot.index, if node.ty.is_vector() { "i" } else { "0" });
                let element = self.steps.given(element.into(), slot.held.lane(), &[]);
                match held.is_logical() {
                    true => self.steps.compare_to(Predicate::Ne, element, 0),
                    false => Some(element.taken_as(held)),
                }
            }
            Op::Const(constant) => self.constant(held, &constant_lanes(constant, node.ty.lanes())),
            Op::Shuffle(_) => self.value(splatted(function, node)?),
            _ if is_lane_wise(function, node) => {
                let operands: Vec<_> =
                    node.operands.iter().map(|&it| self.value(it)).collect::<Option<_>>()?;
                self.steps.lane_wise(&node.op, (held, held.is_logical()), &operands)
            }
            _ => None,
        }
    }

    fn constant(&mut self, held: Held, lanes: &[u128]) -> Option<Reg> {
        if let Some(bits) = uniform(lanes) {
            return self.steps.splat(held, bits);
        }
        let (start, stride, ones) =
            (lanes[0], lanes[1].wrapping_sub(lanes[0]), held.element.all_ones());
        let rises_evenly = lanes.windows(2).all(|it| it[0].wrapping_add(stride) & ones == it[1]);
        (rises_evenly && !held.is_float() && !held.is_logical()).then_some(())?;
        let index = self.steps.given("i".into(), Held::I32, &[]);
        let mut value = self.steps.resize_lanes(CastOp::SExt, index, held)?;
        for (op, by, idle) in [(BinaryOp::Mul, stride & ones, 1), (BinaryOp::Add, start, 0)] {
            if by != idle {
                value = self.steps.binary_by(op, value, by)?;
            }
        }
        Some(value)
    }
}
