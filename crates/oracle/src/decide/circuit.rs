//! Boolean gates, of which equal ones are one, and the SAT solver that is asked about them.

use std::ops::Not;
use std::sync::atomic::{AtomicBool, Ordering};

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

/// The output of a gate, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Wire(u32);

impl Wire {
    pub(super) const OFF: Self = Self(0);
    pub(super) const ON: Self = Self(1);

    pub(super) fn constant(is_on: bool) -> Self {
        Self(is_on.into())
    }

    pub(super) fn value(self) -> Option<bool> {
        (self.gate() == 0).then_some(self.is_inverted())
    }

    fn gate(self) -> usize {
        self.0 as usize / 2
    }

    fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    fn inverted_if(self, is_so: bool) -> Self {
        Self(self.0 ^ u32::from(is_so))
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    Input,
    And([Wire; 2]),
    Xor([Wire; 2]),
    /// `[condition, if_on, if_off]`
    Mux([Wire; 3]),
    Majority([Wire; 3]),
}

impl Gate {
    fn inputs(&self) -> &[Wire] {
        match self {
            Self::Input => &[],
            Self::And(two) | Self::Xor(two) => two,
            Self::Mux(three) | Self::Majority(three) => three,
        }
    }
}

pub(super) struct Circuit {
    /// The first stands for the constants.
    gates: Vec<Gate>,
    by_inputs: FxHashMap<Gate, Wire>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self { gates: vec![Gate::Input], by_inputs: FxHashMap::default() }
    }
}

/// What the solver says of a wire.
pub(super) enum Answer {
    NeverOn,
    /// It is on with these values of the gates.
    On(Model),
    /// It has given up.
    Unknown,
}

pub(super) struct Model(Vec<bool>);

impl Model {
    pub(super) fn number(&self, wires: &[Wire]) -> u128 {
        wires
            .iter()
            .rfold(0, |high, it| high << 1 | u128::from(self.0[it.gate()] != it.is_inverted()))
    }
}

/// Stops the solver after so many conflicts.
struct Conflicts<'a> {
    left: u64,
    stop: &'a AtomicBool,
}

impl Callbacks for Conflicts<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.left = self.left.saturating_sub((kind == ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.left == 0 || self.stop.load(Ordering::Relaxed)
    }
}

impl Circuit {
    pub(super) fn size(&self) -> usize {
        self.gates.len()
    }

    pub(super) fn input(&mut self) -> Wire {
        self.gates.push(Gate::Input);
        Wire(2 * (self.gates.len() as u32 - 1))
    }

    fn gate(&mut self, gate: Gate) -> Wire {
        *self.by_inputs.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire(2 * (self.gates.len() as u32 - 1))
        })
    }

    pub(super) fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (Wire::OFF, _) => Wire::OFF,
            (a, b) if a == !b => Wire::OFF,
            (a, b) if a == Wire::ON || a == b => b,
            (a, b) => self.gate(Gate::And([a, b])),
        }
    }

    pub(super) fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub(super) fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let [first, second] = [a.min(b), a.max(b)].map(|it| it.inverted_if(it.is_inverted()));
        let plain = match first {
            _ if first == second => Wire::OFF,
            Wire::OFF => second,
            _ => self.gate(Gate::Xor([first, second])),
        };
        plain.inverted_if(a.is_inverted() != b.is_inverted())
    }

    pub(super) fn mux(&mut self, condition: Wire, if_on: Wire, if_off: Wire) -> Wire {
        match (if_on.value(), if_off.value()) {
            _ if condition.is_inverted() => self.mux(!condition, if_off, if_on),
            _ if condition == Wire::OFF || if_on == if_off => if_off,
            _ if if_on == !if_off => self.xor(condition, if_off),
            (Some(true), _) => self.or(condition, if_off),
            (Some(false), _) => self.and(!condition, if_off),
            (_, Some(true)) => self.or(!condition, if_on),
            (_, Some(false)) => self.and(condition, if_on),
            _ if if_on.is_inverted() => !self.gate(Gate::Mux([condition, !if_on, !if_off])),
            _ => self.gate(Gate::Mux([condition, if_on, if_off])),
        }
    }

    /// The carry of three bits.
    pub(super) fn majority(&mut self, mut three: [Wire; 3]) -> Wire {
        three.sort_unstable();
        match three {
            [a, b, c] if a.gate() == b.gate() => {
                if a == b {
                    a
                } else {
                    c
                }
            }
            [a, b, c] if b.gate() == c.gate() => {
                if b == c {
                    b
                } else {
                    a
                }
            }
            [Wire::OFF, b, c] => self.and(b, c),
            [Wire::ON, b, c] => self.or(b, c),
            [a, ..] if a.is_inverted() => !self.gate(Gate::Majority(three.map(Not::not))),
            _ => self.gate(Gate::Majority(three)),
        }
    }

    /// Asks whether some inputs turn a wire on. `allowed` gives the conflicts for so many gates, and the
    /// number that were needed comes back.
    pub(super) fn solve(
        &self,
        goal: Wire,
        stop: &AtomicBool,
        allowed: impl FnOnce(usize) -> u64,
    ) -> (Answer, u64) {
        match goal.value() {
            Some(false) => return (Answer::NeverOn, 0),
            Some(true) => return (Answer::On(Model(vec![false; self.gates.len()])), 0),
            None => {}
        }
        let mut is_needed = vec![false; goal.gate() + 1];
        is_needed[goal.gate()] = true;
        for index in (1..is_needed.len()).rev() {
            if is_needed[index] {
                self.gates[index].inputs().iter().for_each(|it| is_needed[it.gate()] = true);
            }
        }
        let left = allowed(is_needed.iter().filter(|&&it| it).count());
        let mut solver = Solver::new(SolverOpts::default(), Conflicts { left, stop });
        let (mut variables, mut clause) = (vec![None; self.gates.len()], Vec::new());
        for index in (1..is_needed.len()).filter(|&it| is_needed[it]) {
            variables[index] = Some(solver.new_var_default());
            let mut add = |wires: &[Wire]| {
                clause.clear();
                clause.extend(
                    wires
                        .iter()
                        .filter_map(|it| Some(Lit::new(variables[it.gate()]?, !it.is_inverted()))),
                );
                solver.add_clause_reuse(&mut clause);
            };
            let out = Wire(2 * index as u32);
            match self.gates[index] {
                Gate::Input => {}
                Gate::And([a, b]) => {
                    [&[!out, a][..], &[!out, b], &[out, !a, !b]].into_iter().for_each(&mut add)
                }
                Gate::Xor([a, b]) => [[!out, a, b], [!out, !a, !b], [out, !a, b], [out, a, !b]]
                    .iter()
                    .for_each(|it| add(it)),
                Gate::Mux([c, t, f]) => [
                    [!out, !c, t],
                    [out, !c, !t],
                    [!out, c, f],
                    [out, c, !f],
                    [!out, t, f],
                    [out, !t, !f],
                ]
                .iter()
                .for_each(|it| add(it)),
                Gate::Majority([a, b, c]) => {
                    for [x, y] in [[a, b], [a, c], [b, c]] {
                        add(&[out, !x, !y]);
                        add(&[!out, x, y]);
                    }
                }
            }
            if index == goal.gate() {
                add(&[goal]);
            }
        }
        let answer = match solver.solve_limited(&[]) {
            found if found == lbool::FALSE => Answer::NeverOn,
            found if found == lbool::TRUE => Answer::On(Model(
                variables
                    .iter()
                    .map(|it| it.is_some_and(|it| solver.value_var(it) == lbool::TRUE))
                    .collect(),
            )),
            _ => Answer::Unknown,
        };
        (answer, solver.num_conflicts())
    }

    /// The value of each gate, where the inputs have these in order.
    #[cfg(test)]
    pub(super) fn simulate(&self, mut inputs: impl Iterator<Item = bool>) -> Model {
        let mut values = vec![false];
        for gate in &self.gates[1..] {
            let of = |it: Wire| values[it.gate()] != it.is_inverted();
            values.push(match *gate {
                Gate::Input => inputs.next().unwrap(),
                Gate::And([a, b]) => of(a) && of(b),
                Gate::Xor([a, b]) => of(a) != of(b),
                Gate::Mux([c, t, f]) => of(if of(c) { t } else { f }),
                Gate::Majority(three) => three.into_iter().filter(|&it| of(it)).count() > 1,
            });
        }
        Model(values)
    }
}
