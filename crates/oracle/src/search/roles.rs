//! How a function uses its inputs, which decides the values that are worth trying.

use laneproof_ir::{Callee, Element, FloatOp, Function, Intrinsic, Node, Op, Traits, Value};
use rustc_hash::FxHashMap;

use crate::movement::Lookup;

/// The most passes over one function, and how deep calls are followed.
const MAX_PASSES: usize = 6;
const MAX_DEPTH: usize = 16;
/// The most edges that are followed to find the loops of one function.
const MAX_EDGES: usize = 1 << 16;

/// How a function uses a value, directly or through other nodes. For a pointer, most of it speaks
/// of what lies behind it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Role {
    /// If it is an amount or a lane's index: the least value that is out of range.
    pub(super) limit: u32,
    pub(super) divides: bool,
    /// It goes into an address.
    pub(super) is_index: bool,
    /// It decides how long a loop runs, or how many bytes are copied.
    pub(super) is_count: bool,
    /// The float that its bits are taken as.
    pub(super) float: Option<Element>,
    /// The float that it is rounded to.
    pub(super) rounded_to: Option<Element>,
    /// A product is added to it, with one rounding.
    pub(super) is_addend: bool,
    /// For a pointer itself: the most alignment that an access needs, and whether it is compared.
    pub(super) align: u32,
    pub(super) is_compared: bool,
}

impl Role {
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            limit: self.limit.max(other.limit),
            divides: self.divides || other.divides,
            is_index: self.is_index || other.is_index,
            is_count: self.is_count || other.is_count,
            float: self.float.or(other.float),
            rounded_to: self.rounded_to.or(other.rounded_to),
            is_addend: self.is_addend || other.is_addend,
            align: self.align.max(other.align),
            is_compared: self.is_compared || other.is_compared,
        }
    }
}

/// Works out the roles in one function and its callees.
pub(super) struct RoleAnalysis<'a> {
    root: &'a Function,
    callees: FxHashMap<&'a str, Vec<Role>>,
    pub(super) globals: FxHashMap<&'a str, Role>,
}

impl<'a> RoleAnalysis<'a> {
    pub(super) fn new(root: &'a Function) -> Self {
        Self { root, callees: FxHashMap::default(), globals: FxHashMap::default() }
    }

    /// The role of each node of `function`, whose callers are `depth` deep.
    pub(super) fn roles(&mut self, function: &'a Function, depth: usize) -> Vec<Role> {
        let mut roles = vec![Role::default(); function.nodes.len()];
        loop_conditions(function).into_iter().for_each(|it| roles[it.index()].is_count = true);
        // Only a phi or a store hands a role to a later node.
        let is_cyclic = !function.blocks.is_empty()
            || function.nodes.iter().any(|it| it.op.intrinsic() == Some(Intrinsic::Alloca));
        for _ in 0..if is_cyclic { MAX_PASSES } else { 1 } {
            let mut has_changed = false;
            for (value, node) in function.values().rev() {
                for (position, operand) in node.operands.iter().enumerate() {
                    let role = roles[operand.index()].with(self.handed_on(
                        function,
                        (value, node),
                        position,
                        &roles,
                        depth,
                    ));
                    has_changed |= std::mem::replace(&mut roles[operand.index()], role) != role;
                }
                if let Some((name, _)) = function.constant(value).and_then(|it| it.as_address()) {
                    let role = self.globals.entry(name).or_default();
                    *role = role.with(roles[value.index()]);
                }
            }
            if !has_changed {
                break;
            }
        }
        roles
    }

    /// The role that a node gives to one of its operands.
    fn handed_on(
        &mut self,
        function: &'a Function,
        (value, node): (Value, &'a Node),
        position: usize,
        roles: &[Role],
        depth: usize,
    ) -> Role {
        let (own, ty) = (roles[value.index()], function[node.operands[position]].ty);
        let lanes_of = |index: usize| function[node.operands[index]].ty.lanes() as u32;
        let limited = |limit: u32| Role { limit, ..Role::default() };
        // Only what moves bits keeps them a float's.
        let computed = Role { float: None, ..own };
        let promised = node
            .attributes
            .as_ref()
            .and_then(|it| it.operands.get(position))
            .map_or(0, |it| it.align);
        let role = match (&node.op, position) {
            (Op::Load(access), 0) => Role { align: access.align, ..own },
            (Op::Store(access), 1) => Role { align: access.align, ..Role::default() },
            (Op::Store(_), _)
                if function[node.operands[1]].op.intrinsic() == Some(Intrinsic::Alloca) =>
            {
                roles[node.operands[1].index()]
            }
            (Op::Address { .. }, 1) => {
                Role { is_index: true, is_count: own.is_compared, ..Role::default() }
            }
            (Op::Compare(_), _) if ty.holds_pointers() => {
                Role { is_compared: true, ..Role::default() }
            }
            // What a choice is made by need not be small for the chosen value to be.
            (Op::Select, 0) => Role::default(),
            (Op::Funnel(_), 2) => computed.with(limited(ty.lane_bits())),
            (Op::Insert, 2) | (Op::Extract, 1) => limited(lanes_of(0)),
            (Op::Target(intrinsic), _) => {
                match Lookup::of(intrinsic).filter(|it| it.index_operand == position) {
                    Some(lookup) => limited((lookup.entries as u32) << lookup.shift),
                    None => own,
                }
            }
            (Op::Binary(op), 1) if op.divides() => Role { divides: true, ..computed },
            (Op::Bitcast, _) => Role {
                float: own.float.or(Some(node.ty.element()).filter(|it| it.is_float())),
                ..own
            },
            (Op::Float(FloatOp::FromSigned | FloatOp::FromUnsigned | FloatOp::Truncate), _) => {
                Role { rounded_to: Some(node.ty.element()), ..computed }
            }
            (Op::Float(FloatOp::Fma), 2) => Role { is_addend: true, ..computed },
            (
                Op::Shuffle(_) | Op::Insert | Op::Extract | Op::Select | Op::Freeze | Op::Phi(_),
                _,
            ) => own,
            (op, _) if position + 1 == node.operands.len() && op.is(Traits::LENGTH) => {
                let lanes = (0..position).map(lanes_of).max().unwrap_or(0);
                limited(lanes + 1)
            }
            (Op::Predicated(plain), 1) if plain.is(Traits::DIVIDES) => {
                Role { divides: true, ..computed }
            }
            (Op::Intrinsic(intrinsic), _) => match intrinsic {
                Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet if position == 2 => {
                    Role { is_count: true, ..Role::default() }
                }
                Intrinsic::Alloca | Intrinsic::ActiveLaneMask | Intrinsic::VectorLength => {
                    Role { is_count: true, ..Role::default() }
                }
                Intrinsic::VpSplice if position == 4 => limited(lanes_of(0) + 1),
                Intrinsic::StridedLoad | Intrinsic::StridedStore
                    if position + 3 == node.operands.len() =>
                {
                    Role { is_index: true, ..Role::default() }
                }
                Intrinsic::PtrToInt => Role { is_compared: true, ..Role::default() },
                _ if intrinsic.is(Traits::DIVIDES) && position == 1 => {
                    Role { divides: true, ..computed }
                }
                Intrinsic::Ldexp if position == 1 => limited(float_range(node.ty.element())),
                _ if intrinsic.is(Traits::SHIFTS) && position == 1 => limited(ty.lane_bits()),
                _ if intrinsic.is(Traits::MASKED) && !ty.holds_pointers() => Role::default(),
                _ => computed,
            },
            (Op::Call(name), _) => match self.root.callee(name) {
                Some(Callee::Defined(callee)) => {
                    computed.with(self.param_role(name, callee, position, depth))
                }
                _ => computed,
            },
            (op, 1) if op.is(Traits::SHIFTS) => computed.with(limited(ty.lane_bits())),
            _ => computed,
        };
        Role { align: role.align.max(promised), ..role }
    }

    fn param_role(
        &mut self,
        name: &'a str,
        callee: &'a Function,
        param: usize,
        depth: usize,
    ) -> Role {
        if !self.callees.contains_key(name) && depth < MAX_DEPTH {
            // A function that calls itself counts down, as a rule.
            self.callees.insert(
                name,
                vec![Role { is_count: true, ..Role::default() }; callee.params().len()],
            );
            let mut roles = self.roles(callee, depth + 1);
            roles.truncate(callee.params().len());
            self.callees.insert(name, roles);
        }
        self.callees.get(name).map_or_else(Role::default, |roles| roles[param])
    }
}

/// The exponent of the largest numbers of a float.
fn float_range(element: Element) -> u32 {
    crate::float::format(element).bias().unsigned_abs()
}

/// The values that decide whether a loop goes on.
fn loop_conditions(function: &Function) -> Vec<Value> {
    if !function.has_loop() {
        return Vec::new();
    }
    let (predecessors, mut conditions, mut edges) = (function.predecessors(), Vec::new(), 0);
    // Each block is marked with the last header whose loop holds it.
    let mut marks = vec![usize::MAX; function.blocks.len()];
    for header in 0..function.blocks.len() {
        let mut pending: Vec<_> = predecessors[header].iter().filter(|it| it.0 >= header).collect();
        let mut body = Vec::from_iter((!pending.is_empty()).then_some(header));
        marks[header] = header;
        while let Some(block) = pending.pop().filter(|_| edges < MAX_EDGES) {
            edges += 1;
            if block.0 > header && std::mem::replace(&mut marks[block.0], header) != header {
                body.push(block.0);
                pending.extend(&predecessors[block.0]);
            }
        }
        let exits = body.into_iter().map(|block| &function.blocks[block].exit);
        conditions.extend(
            exits
                .filter(|exit| exit.successors().any(|it| marks[it.0] != header))
                .filter_map(|it| it.condition()),
        );
    }
    conditions
}
