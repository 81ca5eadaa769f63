//! Where the lanes of inputs, values and outputs lie in the flat arrays that runs work on.

use std::ops::Range;

use laneproof_ir::{
    Access, Attributes, ByteOrder, Element, Frame, Function, Lane, Node, Op, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::Place;
use crate::movement::Packing;

/// The most lanes that all nodes of a function compute together.
const MAX_WORK: usize = 1 << 26;
/// The most lanes that are alive at once, and the most that a function takes in or gives out.
const MAX_LIVE_LANES: usize = 1 << 20;
/// Up to this many lanes, finding storage to reuse costs more than it saves.
const REUSE_FROM: usize = 1 << 14;

/// One parameter. A buffer's lanes are its bytes.
#[derive(Clone, Copy)]
pub(crate) struct Input {
    pub(crate) ty: Type,
    /// The position of its first lane among all input lanes.
    pub(crate) start: usize,
    pub(crate) lanes: usize,
}

impl Input {
    pub(crate) fn is_buffer(&self) -> bool {
        self.ty == Type::POINTER
    }

    pub(crate) fn element(&self) -> Element {
        if self.is_buffer() { Element::Int(8) } else { self.ty.element() }
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.start + self.lanes
    }
}

/// One value that a caller can see.
pub(crate) struct Output {
    pub(crate) place: Place,
    pub(crate) element: Element,
    /// The positions of its lanes among all output lanes.
    pub(crate) span: Range<usize>,
}

/// What a source and its target have in common: their inputs and the shape of their memory.
#[derive(Default)]
pub(crate) struct Interface {
    pub(crate) inputs: Vec<Input>,
    pub(crate) input_lanes: usize,
    /// Memory is kept in units of this many bits: 8, or fewer where lanes split a byte, because
    /// poison survives lane by lane.
    pub(crate) grain: u32,
    /// Whether a poison mask lane gives undef.
    pub(crate) undef_mask_lanes: bool,
}

impl Interface {
    pub(crate) fn describe(
        &mut self,
        source: &Function,
        target: Option<&Function>,
    ) -> Result<(), String> {
        let params = source.params();
        self.inputs.clear();
        self.inputs.extend(params.iter().map(|node| Input {
            ty: node.ty,
            start: 0,
            lanes: node.ty.lanes(),
        }));
        self.grain = 8;
        if self.inputs.iter().any(Input::is_buffer) {
            self.size_buffers(source, target)?;
        }
        self.input_lanes = 0;
        for input in &mut self.inputs {
            input.start = self.input_lanes;
            self.input_lanes += input.lanes;
        }
        Ok(())
    }

    /// A buffer holds what the source touches or promises, and what the target touches of its padding.
    fn size_buffers(&mut self, source: &Function, target: Option<&Function>) -> Result<(), String> {
        let mut padded = vec![0; self.inputs.len()];
        for (index, input) in self.inputs.iter_mut().enumerate().filter(|(_, it)| it.is_buffer()) {
            let promises = source.param_attributes(Value::at(index));
            input.lanes = promises.map_or(0, |it| it.dereferenceable as usize);
            padded[index] = promises.map_or(0, |it| it.align as usize).max(Frame::MIN_SLOT);
        }
        for (pointer, access, ty) in accesses(source) {
            let bytes = &mut self.inputs[pointer].lanes;
            *bytes = (access.offset as usize + ty.bytes()).max(*bytes);
            padded[pointer] = padded[pointer].max(access.align as usize);
        }
        for (padded, input) in padded.iter_mut().zip(&self.inputs) {
            *padded = input.lanes.next_power_of_two().max(*padded);
        }
        for (pointer, access, ty) in target.into_iter().flat_map(accesses) {
            let bytes = &mut self.inputs[pointer].lanes;
            *bytes = (access.offset as usize + ty.bytes()).min(padded[pointer]).max(*bytes);
        }
        for (_, _, ty) in accesses(source).chain(target.into_iter().flat_map(accesses)) {
            self.grain = self.grain.min(1 << ty.lane_bits().trailing_zeros());
        }
        if self.inputs.iter().any(|input| input.lanes > Function::MAX_BUFFER_BYTES) {
            return Err(format!("a buffer of more than {} bytes", Function::MAX_BUFFER_BYTES));
        }
        Ok(())
    }

    /// The grains that `bytes` bytes of memory are kept in.
    pub(crate) fn grains(&self, bytes: usize) -> Packing {
        Packing { lanes: bytes * (8 / self.grain as usize), width: self.grain }
    }

    /// The parameter and lane at a position among all input lanes.
    pub(crate) fn input_at(&self, position: usize) -> (usize, usize) {
        let param = self.inputs.partition_point(|input| input.span().end <= position);
        (param, position - self.inputs[param].start)
    }

    /// Whether each argument has as many lanes as its parameter.
    pub(crate) fn accepts(&self, arguments: &[Vec<Lane>]) -> bool {
        arguments.iter().map(Vec::len).eq(self.inputs.iter().map(|input| input.lanes))
    }

    /// The input lanes, parameter by parameter.
    pub(crate) fn arguments(&self, lanes: &[Lane]) -> Vec<Vec<Lane>> {
        self.inputs.iter().map(|input| lanes[input.span()].to_vec()).collect()
    }

    /// The outputs in the order that runs give them: call arguments, results, buffers.
    pub(crate) fn outputs(&self, function: &Function) -> Vec<Output> {
        let mut outputs = Vec::new();
        let mut end = 0;
        let mut add = |place, element, lanes: usize| {
            outputs.push(Output { place, element, span: end..end + lanes });
            end += lanes;
        };
        for (call, (callee, node)) in calls(function).enumerate() {
            for (argument, &value) in node.operands.iter().enumerate() {
                let ty = function[value].ty;
                add(
                    Place::CallArgument { callee: callee.into(), call, argument },
                    ty.element(),
                    ty.lanes(),
                );
            }
        }
        for (index, ty) in function.result_types().enumerate() {
            add(Place::Result(index), ty.element(), ty.lanes());
        }
        for (param, input) in self.inputs.iter().enumerate().filter(|(_, it)| it.is_buffer()) {
            add(
                Place::Buffer(param),
                Element::Int(self.grain as u8),
                self.grains(input.lanes).lanes,
            );
        }
        outputs
    }
}

/// Whether the attributes promise anything about a value's lanes.
#[inline]
pub(crate) fn restricts(promises: &Attributes) -> bool {
    promises.noundef || promises.range.is_some() || !promises.nofpclass.is_empty()
}

/// Every load and store, with its parameter and the type that it moves.
pub(crate) fn accesses(function: &Function) -> impl Iterator<Item = (usize, Access, Type)> {
    function.nodes.iter().filter_map(|node| match node.op {
        Op::Load(access) => Some((node.operands[0].index(), access, node.ty)),
        Op::Store(access) => {
            Some((node.operands[1].index(), access, function[node.operands[0]].ty))
        }
        _ => None,
    })
}

/// Every call, with its callee.
pub(crate) fn calls(function: &Function) -> impl Iterator<Item = (&str, &Node)> {
    function.nodes.iter().filter_map(|node| match &node.op {
        Op::Call(callee) => Some((&**callee, node)),
        _ => None,
    })
}

/// Where each node of one function keeps its lanes. A pointer keeps its buffer's grains.
#[derive(Default)]
pub(crate) struct Slots {
    starts: Vec<usize>,
    /// The lanes of storage that a run needs.
    pub(crate) size: usize,
    /// The lanes that a run computes.
    pub(crate) work: usize,
}

impl Slots {
    pub(crate) fn assign(
        &mut self,
        function: &Function,
        interface: &Interface,
    ) -> Result<(), String> {
        let lanes = |value: Value| match interface.inputs.get(value.index()) {
            Some(input) if input.is_buffer() => interface.grains(input.lanes).lanes,
            _ => function[value].ty.lanes(),
        };
        let operand_lanes =
            |values: &[Value]| values.iter().map(|&value| lanes(value)).sum::<usize>();
        self.starts.clear();
        self.size = 0;
        let (mut consumed, mut given_out) = (0, operand_lanes(&function.results));
        for (value, node) in function.values() {
            self.starts.push(self.size);
            self.size += lanes(value);
            match node.op {
                Op::Call(_) if node.operands.iter().any(|&it| function[it].ty == Type::POINTER) => {
                    return Err("a call that takes a pointer".into());
                }
                Op::Call(_) | Op::Target(_) if !node.flags.is_empty() => {
                    return Err(format!("fast-math flags on {}", node.op.name()));
                }
                Op::Call(_) => given_out += operand_lanes(&node.operands),
                Op::Store(_) | Op::Reduce(_) | Op::Bitcast => consumed += lanes(node.operands[0]),
                Op::Extract if function.constant(node.operands[1]).is_none() => {
                    consumed += lanes(node.operands[0])
                }
                Op::Address { .. } | Op::Phi(_) => {
                    return Err(format!("{} in a function", node.op.name()));
                }
                _ => {}
            }
        }
        self.work = self.size + consumed + given_out + 1;
        if self.work > MAX_WORK {
            return Err(format!("a function that computes more than {MAX_WORK} lanes"));
        }
        if self.size > REUSE_FROM {
            self.reuse(function, interface.inputs.len(), lanes);
        }
        if self.size.max(given_out) > MAX_LIVE_LANES {
            return Err(format!("a function that holds more than {MAX_LIVE_LANES} lanes at once"));
        }
        Ok(())
    }

    /// Hands the storage of each value, after its last use, to a later one of the same length.
    fn reuse(&mut self, function: &Function, params: usize, lanes: impl Fn(Value) -> usize) {
        const KEPT: usize = usize::MAX;
        let mut last_use: Vec<usize> = (0..function.nodes.len()).collect();
        for (value, node) in function.values() {
            node.operands.iter().for_each(|operand| last_use[operand.index()] = value.index());
        }
        last_use[..params].fill(KEPT);
        function.results.iter().for_each(|result| last_use[result.index()] = KEPT);

        let mut free = FxHashMap::<usize, Vec<usize>>::default();
        self.size = 0;
        for (value, node) in function.values() {
            let recycled = free.get_mut(&lanes(value)).and_then(Vec::pop);
            self.starts[value.index()] = recycled.unwrap_or(self.size);
            self.size += if recycled.is_some() { 0 } else { lanes(value) };
            for &used in node.operands.iter().chain([&value]) {
                if last_use[used.index()] == value.index() {
                    last_use[used.index()] = KEPT;
                    free.entry(lanes(used)).or_default().push(self.starts[used.index()]);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn start(&self, value: Value) -> usize {
        self.starts[value.index()]
    }
}

/// A function that is ready to be run.
#[derive(Clone, Copy)]
pub(crate) struct Program<'a> {
    pub(crate) function: &'a Function,
    pub(crate) slots: &'a Slots,
    pub(crate) interface: &'a Interface,
}

impl Program<'_> {
    /// The storage of a value that is not a pointer.
    #[inline]
    pub(crate) fn span(&self, value: Value) -> Range<usize> {
        let start = self.slots.start(value);
        start..start + self.function[value].ty.lanes()
    }

    /// The storage of each buffer.
    pub(crate) fn buffers(&self) -> impl Iterator<Item = Range<usize>> {
        let buffers = self.interface.inputs.iter().enumerate().filter(|(_, it)| it.is_buffer());
        buffers.map(|(param, input)| {
            let start = self.slots.start(Value::at(param));
            start..start + self.interface.grains(input.lanes).lanes
        })
    }

    /// The storage that an access touches, or `None` if it is out of bounds or misaligned.
    pub(crate) fn memory(&self, pointer: Value, access: Access, ty: Type) -> Option<Range<usize>> {
        let fits =
            access.offset as usize + ty.bytes() <= self.interface.inputs[pointer.index()].lanes;
        let aligned = access.offset.is_multiple_of(access.align.max(1));
        let start = self.slots.start(pointer) + self.interface.grains(access.offset as usize).lanes;
        (fits && aligned).then(|| start..start + self.interface.grains(ty.bytes()).lanes)
    }

    /// The grains of an access that round its type up to whole bytes.
    pub(crate) fn spare(&self, grains: Range<usize>, ty: Type) -> Range<usize> {
        let spare = grains.len() - ty.bits() / self.interface.grain as usize;
        match self.function.byte_order {
            ByteOrder::Little => grains.end - spare..grains.end,
            ByteOrder::Big => grains.start..grains.start + spare,
        }
    }

    /// Whether a caller may pass undef or poison for this parameter. Buffers start defined.
    pub(crate) fn may_be_undefined(&self, param: usize) -> bool {
        let is_noundef =
            self.function.param_attributes(Value::at(param)).is_some_and(|it| it.noundef);
        !is_noundef && !self.interface.inputs[param].is_buffer()
    }

    /// Whether `value` is the constant `undef`, which as a lane index gives poison at any width.
    pub(crate) fn is_literal_undef(&self, value: Value) -> bool {
        self.function.constant(value).is_some_and(|it| it.as_splat() == Some(Lane::Undef))
    }
}
