//! Turns a function into Cranelift's IR, as `fn(frame)`.

mod arithmetic;
mod held;
mod lanes;
mod memory;
mod movement;
mod translator;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, types};
use cranelift_codegen::isa::CallConv;
use laneproof_exec::Target;
use laneproof_ir::{ByteOrder, Frame, Function, Node, Op, Value};

use self::held::Held;
use self::memory::MemoryOperand;
use self::translator::Translator;

use crate::error::{Result, unsupported};

const MOST_NODES: usize = 1024;

pub(crate) fn translate(function: &Function, arch: &'static Target) -> Result<clif::Function> {
    if arch.is_big_endian || function.byte_order == ByteOrder::Big {
        return Err(unsupported("big-endian code"));
    }
    if function.nodes.len() > MOST_NODES {
        return Err(unsupported(format!("more than {MOST_NODES} instructions and constants")));
    }
    function.verify_straight_line().map_err(unsupported)?;
    function.nodes.iter().try_for_each(|node| held::check(node.ty))?;

    let mut signature = clif::Signature::new(CallConv::SystemV);
    signature.params.push(AbiParam::new(types::I64));
    let mut output =
        clif::Function::with_name_signature(clif::UserFuncName::testcase("f"), signature);
    let block = output.dfg.make_block();
    let base = output.dfg.append_block_param(block, types::I64);
    let mut cursor = FuncCursor::new(&mut output);
    cursor.insert_block(block);

    let frame = Frame::with_addresses(function);
    let mut translator =
        Translator { cursor, function, arch, frame: &frame, base, held: Vec::new() };
    for (value, node) in function.values() {
        let held = translator.node(value, node)?;
        translator.held.push(held);
    }
    for (result, slot) in function.results.iter().zip(frame.results()) {
        let held = translator.held[result.index()].clone();
        translator.store(&held, MemoryOperand { base, offset: slot.offset, is_padded: true });
    }
    translator.cursor.ins().return_(&[]);
    Ok(output)
}

impl Translator<'_> {
    fn node(&mut self, value: Value, node: &Node) -> Result<Held> {
        let operands = Vec::from_iter(node.operands.iter().map(|it| self.held[it.index()].clone()));
        let (ty, base) = (node.ty, self.base);
        let behind = |pointer: &Held, offset: u32| MemoryOperand {
            base: pointer.registers[0],
            offset: offset as usize,
            is_padded: false,
        };
        Ok(match (&node.op, &operands[..]) {
            (Op::Param(_), _) => {
                let slot = self.frame.params()[value.index()];
                self.load(slot.ty, MemoryOperand { base, offset: slot.offset, is_padded: true })
            }
            (Op::Load(access), [pointer]) => self.load(ty, behind(pointer, access.offset)),
            (Op::Store(access), [stored, pointer]) => {
                self.store(stored, behind(pointer, access.offset));
                Held::nothing()
            }
            (Op::Const(constant), _) => {
                self.constant(ty, held::width(ty), |lane| constant.lane(lane).bits().unwrap_or(0))
            }
            (Op::Freeze, [frozen]) => frozen.clone(),
            (Op::Bitcast, [from]) => self.bitcast(from, ty),
            (Op::Shuffle(mask), [first, second]) => self.shuffle(node, mask, first, second),
            (Op::Insert, [vector, element, _]) => self.insert(vector, element, node.operands[2]),
            (Op::Extract, [vector, _]) => self.extract(vector, node.operands[1]),
            (Op::Target(intrinsic), _) => self.intrinsic(intrinsic, &operands)?,
            (Op::Select, [condition, yes, no]) => self.select(condition, yes, no),
            (Op::Cast(op), [from]) => self.cast(*op, from, ty),
            (Op::Compare(predicate), [left, right]) => self.compare(*predicate, left, right),
            (Op::Binary(op), [left, right]) => self.binary(*op, left, right, node.operands[1])?,
            (Op::Reduce(op), [vector]) => self.reduce(*op, vector)?,
            (Op::Unary(op), [operand]) if ty.lane_bits() > 1 => self.unary(*op, operand),
            (Op::Funnel(direction), [high, low, amount]) if ty.lane_bits() > 1 => {
                self.funnel(*direction, [high, low, amount], node.operands[2])
            }
            (op, _) => return Err(unsupported(format!("{} of {}", op.name(), ty.element()))),
        })
    }
}
