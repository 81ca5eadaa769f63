//! The operations on memory, as loads and stores of its grains.

use std::ops::Range;

use laneproof_ir::{Access, ByteOrder, Flags, Intrinsic, Lane, Node, Traits, Type, Value};

use super::{Domain, Step, Stop, Walker};
use crate::program::{Stride, Transfer};

/// The most bytes that one `memcpy`, `memmove` or `memset` may write.
const MAX_COPY: u128 = 1 << 20;

impl<D: Domain> Walker<'_, D> {
    /// Makes room for the grains of a transfer, and says which of them are spare.
    fn make_room(&mut self, transfer: &Transfer<D::Lane>, filler: D::Lane) -> Range<usize> {
        let grains = transfer.bytes as usize * self.interface.grains_per_byte();
        self.passing.clear();
        self.passing.resize(grains, filler);
        let spare = (u32::from(transfer.spare_bits) / self.interface.grain) as usize;
        match self.program.function.byte_order {
            ByteOrder::Little => grains - spare..grains,
            ByteOrder::Big => 0..spare,
        }
    }

    #[inline(never)]
    pub(super) fn load_grains(
        &mut self,
        domain: &mut D,
        transfer: Transfer<D::Lane>,
        out: Range<usize>,
    ) -> Step {
        let (spare, width) =
            (self.make_room(&transfer, D::Lane::default()), self.interface.width(transfer.element));
        domain.load(transfer, self.passing)?;
        let beside = self.passing.get(if spare.start == 0 { spare.end } else { spare.start - 1 });
        match domain.badly_padded(
            &self.passing[spare],
            beside.copied().unwrap_or_default(),
            width,
        )? {
            Some(lane) => self.lanes[out].fill(lane),
            None => domain.regroup(self.passing, self.interface.grain, &mut self.lanes[out], width),
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn store_grains(
        &mut self,
        domain: &mut D,
        transfer: Transfer<D::Lane>,
        lanes: Range<usize>,
    ) -> Step {
        // Spare bits are left unspecified.
        let (grain, width) = (self.interface.grain, self.interface.width(transfer.element));
        self.make_room(&transfer, domain.constant(Lane::Undef, grain));
        domain.regroup(&self.lanes[lanes], width, self.passing, grain);
        domain.store(transfer, self.passing)
    }

    /// An intrinsic that is not lane-wise.
    pub(super) fn intrinsic(
        &mut self,
        domain: &mut D,
        value: Value,
        node: &Node,
        intrinsic: Intrinsic,
    ) -> Step {
        use Intrinsic::*;
        match (intrinsic, intrinsic.masked_pointer()) {
            (_, Some(pointer)) => self.masked(domain, value, node, intrinsic, pointer),
            (Alloca, _) => {
                let promised = node.attributes.as_ref().map(|it| &it.result);
                let (bytes, align) = promised.map_or((0, 1), |it| (it.dereferenceable, it.align));
                let bytes = domain.size(self.scalar(node, 0))?.saturating_mul(bytes.into());
                let pointer = domain.allocate(bytes, align)?;
                self.lanes[self.frame.start(value)] = pointer;
                if self.frame.slots.start_dead.binary_search(&value).is_ok() {
                    domain.set_alive(pointer, false)?;
                }
                self.spend(bytes as usize / 64)
            }
            (LifetimeStart | LifetimeEnd, _) => {
                domain.set_alive(self.scalar(node, 0), intrinsic == LifetimeStart)
            }
            (MemCpy | MemMove | MemSet, _) => self.copy(domain, value, node, intrinsic),
            (DeclareScope, _) => domain.renew(self.frame.slots.classes.renewed_by(value)),
            _ => self.cross_lane(domain, value, node, intrinsic),
        }
    }

    fn copy(&mut self, domain: &mut D, value: Value, node: &Node, intrinsic: Intrinsic) -> Step {
        let bytes = match domain.size(self.scalar(node, 2))? {
            0 => return Ok(()),
            bytes @ ..=MAX_COPY => bytes as usize,
            _ => return Err(Stop::Undecided("a copy of over 2^20 bytes")),
        };
        self.spend(bytes)?;

        let [to, from] = [0, 1].map(|index| self.scalar(node, index));
        // The alignment is a promise of the pointer's, which has been applied.
        let byte = Transfer::new(
            self.program.function,
            (node, self.frame.slots.classes.of(value)),
            Access { offset: 0, align: 1 },
            Type::int(8),
        );
        let transfer = Transfer { bytes: bytes as u32, ..byte.at(to) };
        self.make_room(&transfer, D::Lane::default());
        if intrinsic == Intrinsic::MemSet {
            let grains = self.passing.chunks_mut(self.interface.grains_per_byte());
            grains.for_each(|byte| domain.regroup(&[from], 8, byte, self.interface.grain));
        } else {
            domain.load(Transfer { pointer: from, ..transfer }, self.passing)?;
        }
        if intrinsic == Intrinsic::MemCpy {
            domain.require_apart([to, from], bytes)?;
        }
        for (class, (field, _)) in
            (transfer.class + 1..).zip(node.aliasing().iter().flat_map(|it| &it.fields))
        {
            let [offset, end] = [field.start, field.end].map(|it| it.min(bytes as u64) as u32);
            let field = Transfer { offset, bytes: end - offset, class, ..transfer };
            domain.claim(field, true);
            if intrinsic != Intrinsic::MemSet {
                domain.claim(field.at(from), false);
            }
        }
        domain.store(transfer, self.passing)
    }

    /// A masked access is one of a single lane for each that is on.
    fn masked(
        &mut self,
        domain: &mut D,
        value: Value,
        node: &Node,
        intrinsic: Intrinsic,
        pointer: usize,
    ) -> Step {
        let is_store = intrinsic.is(Traits::EFFECT);
        let (data, ty) = if is_store {
            (self.operand(node, 0), self.operand_type(node, 0))
        } else {
            (self.frame.span(value), node.ty)
        };
        let (element, pointers) = (ty.element(), self.operand(node, pointer));
        let width = self.interface.width(element);
        if width < 8 || !width.is_power_of_two() {
            return Err(Stop::Undecided("a masked access to lanes of an odd width"));
        } else if !node.flags.is_empty() {
            return Err(Stop::Undecided("fast-math flags on a masked load"));
        }
        let is_strided = matches!(intrinsic, Intrinsic::StridedLoad | Intrinsic::StridedStore);
        let (mask, mut length) = (pointer + 1 + usize::from(is_strided), data.len());
        if intrinsic.is(Traits::LENGTH) {
            length = self.length(domain, node, mask + 1, length)?;
        }
        match (is_store, intrinsic.is(Traits::LENGTH)) {
            (true, _) => {}
            (false, true) => self.lanes[data.clone()].fill(domain.constant(Lane::Poison, width)),
            (false, false) => {
                let passthrough = self.operand(node, 2);
                self.lanes.copy_within(passthrough, data.start)
            }
        }
        let access = Access { offset: 0, align: 1 };
        let (one_lane, mut taken) = (
            Transfer::new(
                self.program.function,
                (node, self.frame.slots.classes.of(value)),
                access,
                ty.lane_type(),
            ),
            0,
        );
        for lane in 0..length {
            if !self.is_on(domain, node, mask, lane)? {
                continue;
            }
            let (start, mut align) = (self.lanes[pointers.start], 1);
            let (pointer, position) = match intrinsic {
                _ if intrinsic.is(Traits::SPREAD) => (self.lanes[pointers.start + lane], 0),
                _ if is_strided => {
                    // LLVM does not say whether the later lanes are as well aligned as the first.
                    let promises = node.attributes.as_ref().and_then(|it| it.operands.get(pointer));
                    align = promises
                        .filter(|_| domain.takes_worst_reading())
                        .map_or(1, |it| it.align.max(1));
                    let index_width = self.operand_type(node, pointer + 1).lane_bits();
                    let stride = Stride { bytes: lane as u32, index_width, flags: Flags::empty() };
                    (domain.address(start, self.scalar(node, pointer + 1), stride)?, 0)
                }
                Intrinsic::ExpandLoad | Intrinsic::CompressStore => (start, taken),
                _ => (start, lane as u32),
            };
            let transfer = Transfer { offset: position * (width / 8), align, ..one_lane };
            let at = data.start + lane..data.start + lane + 1;
            if is_store && !domain.store_whole(&transfer, pointer, &self.lanes[at.clone()])? {
                self.store_grains(domain, transfer.at(pointer), at)?;
            } else if !is_store
                && !domain.load_whole(&transfer, pointer, &mut self.lanes[at.clone()])?
            {
                self.load_grains(domain, transfer.at(pointer), at)?;
            }
            taken += 1;
        }
        Ok(())
    }
}
