//! A scalable function is a fixed one once `vscale` is chosen.

use std::sync::Arc;

use crate::{Callee, Constant, Function, Intrinsic, Lane, Mask, Node, Op, Shape, Symbols, Type};

impl Function {
    /// Whether it, or a function that it calls, depends on `vscale`.
    pub fn is_scalable(&self) -> bool {
        let depends = |function: &Self| {
            let is_scalable = |it: &Node| {
                it.ty.is_scalable()
                    || matches!(&it.op, Op::TargetCall(target) if target.is_scalable())
                    || it.op.intrinsic() == Some(Intrinsic::VScale)
                    || function.scaled_lanes(it).is_some()
            };
            function.nodes.iter().any(is_scalable)
        };
        depends(self)
            || self.symbols.is_some() && self.reachable().functions.into_values().any(depends)
    }

    /// The same function for one value of `vscale`, with fixed vectors. `None`
    /// if a vector would have more than [`Type::MAX_LANES`] lanes.
    pub fn at_vscale(&self, vscale: u32) -> Option<Self> {
        let mut fixed = self.body_at_vscale(vscale)?;
        if self.symbols.is_some() {
            let (reachable, mut symbols) = (self.reachable(), Symbols::default());
            symbols
                .globals
                .extend(reachable.globals.iter().map(|(&name, &it)| (name.into(), it.clone())));
            for (name, callee) in reachable.functions {
                symbols
                    .callees
                    .insert(name.into(), Callee::Defined(callee.body_at_vscale(vscale)?));
            }
            for name in reachable.unknown {
                symbols
                    .callees
                    .extend(self.callee(name).map(|callee| (name.into(), callee.clone())));
            }
            fixed.symbols = Some(Arc::new(symbols));
        }
        Some(fixed)
    }

    /// The lanes that a `get.vector.length` multiplies by `vscale`.
    fn scaled_lanes(&self, node: &Node) -> Option<u128> {
        (node.op.intrinsic() == Some(Intrinsic::VectorLength)).then_some(())?;
        let immediate = |place: usize| self.constant(node.operands[place])?.lane(0).bits();
        immediate(1).filter(|_| immediate(2) == Some(1))
    }

    fn body_at_vscale(&self, vscale: u32) -> Option<Self> {
        let mut fixed = self.clone();
        fixed.result_shape = self.result_shape.as_ref().map(|it| shape_at(it, vscale).into());
        // Constants may be shared, so each scaled immediate is a new one, placed after the parameters.
        let mut scaled = Vec::new();
        for (value, node) in self.values() {
            let ty = node.ty.at_vscale(vscale);
            if ty.lanes() > Type::MAX_LANES {
                return None;
            }
            fixed[value].ty = ty;
            let subvector = match &node.op {
                Op::Shuffle(mask) if node.ty.is_scalable() => {
                    let picks = vec![mask.picks()[0]; ty.lanes()];
                    let source_lanes = mask.source_lanes() * vscale as usize;
                    fixed[value].op = Op::Shuffle(Mask::new(source_lanes, picks).ok()?);
                    continue;
                }
                Op::Const(constant) if node.ty.is_scalable() && constant.as_splat().is_none() => {
                    fixed[value].op =
                        Op::Const((0..ty.lanes()).map(|it| constant.lane(it.min(1))).collect());
                    continue;
                }
                Op::Intrinsic(Intrinsic::VScale) => {
                    let fits = u128::from(vscale) <= ty.element().all_ones();
                    let lane = if fits { Lane::Bits(vscale.into()) } else { Lane::Poison };
                    fixed[value] = Node::new(Op::Const(Constant::splat(lane)), ty, &[]);
                    continue;
                }
                Op::TargetCall(target) => {
                    fixed[value].op =
                        Op::TargetCall(self.target_call_at(value, target, vscale).into());
                    continue;
                }
                Op::Intrinsic(Intrinsic::VectorLength) => {
                    if let Some(lanes) = self.scaled_lanes(node) {
                        scaled.extend([(value, 1, lanes * u128::from(vscale)), (value, 2, 0)]);
                    }
                    continue;
                }
                Op::Intrinsic(Intrinsic::VectorInsert) => self[node.operands[1]].ty,
                Op::Intrinsic(Intrinsic::VectorExtract) => node.ty,
                _ => continue,
            };
            if subvector.is_scalable() {
                let last = node.operands.len() - 1;
                let index = self.constant(node.operands[last])?.lane(0).bits()?;
                scaled.push((value, last, (index * u128::from(vscale)).min(u64::MAX.into())));
            }
        }
        let constants = scaled.iter().map(|&(user, place, bits)| {
            (self[self[user].operands[place]].ty, Constant::splat(Lane::Bits(bits)))
        });
        let added = fixed.insert_constants(constants);
        for (&(user, place, _), &constant) in scaled.iter().zip(&added) {
            fixed.nodes[user.index() + added.len()].operands[place] = constant;
        }
        Some(fixed)
    }
}

fn shape_at(shape: &Shape, vscale: u32) -> Shape {
    match shape {
        Shape::Leaf(ty) => Shape::Leaf(ty.at_vscale(vscale)),
        Shape::Struct(members) | Shape::Packed(members) => {
            Shape::Struct(members.iter().map(|it| shape_at(it, vscale)).collect())
        }
        Shape::Array(length, member) => Shape::Array(*length, shape_at(member, vscale).into()),
    }
}
