//! A module's `target datalayout`: the sizes and alignments of types.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{ByteOrder, Element, Shape, Type};

/// The bits of a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerWidth(u8);

impl PointerWidth {
    /// A width of 8, 16, 32 or 64 bits.
    pub fn new(bits: u32) -> Option<Self> {
        matches!(bits, 8 | 16 | 32 | 64).then_some(Self(bits as u8))
    }

    /// The number of bits.
    #[inline]
    pub fn bits(self) -> u8 {
        self.0
    }
}

impl Default for PointerWidth {
    fn default() -> Self {
        Self(64)
    }
}

/// How a target lays out memory. The default is LLVM's for a module that states none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataLayout {
    byte_order: ByteOrder,
    /// `None` for a width that is not supported, or one that differs from that of indices.
    pointer_width: Option<PointerWidth>,
    /// The alignment that the ABI requires and the one that it prefers, in bytes, by the letter
    /// and the bits that the layout names a type with.
    alignments: BTreeMap<(char, u64), [u64; 2]>,
    /// The bits of an index in each other address space that states them.
    index_widths: BTreeMap<u32, u32>,
}

impl Default for DataLayout {
    fn default() -> Self {
        let alignments = [
            (('i', 8), [1, 1]),
            (('i', 16), [2, 2]),
            (('i', 32), [4, 4]),
            (('i', 64), [4, 8]),
            (('p', 0), [8, 8]),
            (('a', 0), [1, 8]),
        ];
        let pointer_width = Some(PointerWidth::default());
        Self {
            byte_order: ByteOrder::Little,
            pointer_width,
            alignments: alignments.into(),
            index_widths: BTreeMap::new(),
        }
    }
}

/// The room that a type takes in an array, and its alignment, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) stride: u64,
    pub(crate) align: u64,
}

impl DataLayout {
    /// Reads the string of a `target datalayout`. Parts that bear on no size are passed over.
    pub fn parse(text: &str) -> Self {
        let mut layout = Self::default();
        for part in text.split('-') {
            let mut letters = part.chars();
            let kind = letters.next();
            let number = |field: &str| if field.is_empty() { Some(0) } else { field.parse().ok() };
            let numbers: Option<Vec<u32>> = letters.as_str().split(':').map(number).collect();
            let (key, aligns) = match (kind, numbers.as_deref()) {
                (Some('E'), _) => {
                    layout.byte_order = ByteOrder::Big;
                    continue;
                }
                (Some('p'), Some([0, bits, aligns @ ..])) => {
                    let is_plain = aligns.get(2).is_none_or(|index| index == bits);
                    layout.pointer_width = PointerWidth::new(*bits).filter(|_| is_plain);
                    (('p', 0), aligns)
                }
                (Some('p'), Some([space, bits, others @ ..])) => {
                    layout.index_widths.insert(*space, *others.get(2).unwrap_or(bits));
                    continue;
                }
                (Some(kind @ ('i' | 'f' | 'v' | 'a')), Some([bits, aligns @ ..])) => {
                    ((kind, u64::from(*bits)), aligns)
                }
                _ => continue,
            };
            if let Some(required) = aligns.first() {
                let bytes = |bits: &u32| u64::from(bits / 8).next_power_of_two();
                layout
                    .alignments
                    .insert(key, [required, aligns.get(1).unwrap_or(required)].map(bytes));
            }
        }
        layout
    }

    /// Its byte order.
    pub fn byte_order(&self) -> ByteOrder {
        self.byte_order
    }

    /// The width of its pointers, unless they are of a kind that is not supported.
    pub fn pointer_width(&self) -> Option<PointerWidth> {
        self.pointer_width
    }

    /// Whether the indices of an address space have another width than those of the usual one.
    pub(crate) fn has_odd_indices(&self, space: u32) -> bool {
        let usual = self.pointer_width.unwrap_or_default().bits().into();
        self.index_widths.get(&space).is_some_and(|&it| it != usual)
    }

    /// The bytes that a store of `ty` writes.
    pub(crate) fn store_bytes(&self, ty: Type) -> u64 {
        match ty.element() {
            Element::Pointer => {
                ty.lanes() as u64 * u64::from(self.pointer_width.unwrap_or_default().bits() / 8)
            }
            _ => ty.bytes() as u64,
        }
    }

    /// The required and the preferred alignment.
    fn aligns(&self, ty: Type) -> [u64; 2] {
        let (bytes, stated) = (self.store_bytes(ty), &self.alignments);
        let found = match ty.element() {
            Element::Pointer if ty.is_vector() => stated.get(&('v', bytes * 8)),
            _ if ty.is_vector() => stated.get(&('v', ty.bits() as u64)),
            Element::Pointer => stated.get(&('p', 0)),
            // An integer that is not listed is aligned as the next wider one, or else the widest.
            Element::Int(bits) => (stated.range(('i', bits.into())..('j', 0)).next())
                .or_else(|| stated.range(..('j', 0)).next_back())
                .map(|(_, aligns)| aligns),
            _ => stated.get(&('f', ty.bits() as u64)),
        };
        found.copied().unwrap_or([bytes.next_power_of_two(); 2])
    }

    /// Sizes saturate, so that a limit can be checked afterwards.
    pub(crate) fn extent(&self, shape: &Shape) -> Extent {
        let (size, align) = match shape {
            Shape::Leaf(ty) => (self.store_bytes(*ty), self.aligns(*ty)[0]),
            Shape::Array(length, member) => {
                let member = self.extent(member);
                (member.stride.saturating_mul(*length as u64), member.align)
            }
            Shape::Struct(_) | Shape::Packed(_) => {
                let least = if shape.is_packed() { 1 } else { self.alignments[&('a', 0)][0] };
                self.fields(shape).fold((0, least), |(_, align), (offset, _, field)| {
                    (offset.saturating_add(field.stride), align.max(field.align))
                })
            }
        };
        Extent { stride: size.checked_next_multiple_of(align).unwrap_or(u64::MAX), align }
    }

    /// The alignment of an `alloca` that states none.
    pub(crate) fn preferred_align(&self, shape: &Shape) -> u64 {
        match shape {
            Shape::Leaf(ty) => self.aligns(*ty)[1],
            Shape::Array(_, member) => self.preferred_align(member),
            Shape::Struct(_) | Shape::Packed(_) => {
                self.extent(shape).align.max(self.alignments[&('a', 0)][1])
            }
        }
    }

    /// Each member of a struct, with its offset.
    pub(crate) fn fields<'a>(
        &'a self,
        shape: &'a Shape,
    ) -> impl Iterator<Item = (u64, &'a Shape, Extent)> {
        shape.fields().iter().scan(0_u64, move |end, member| {
            let mut extent = self.extent(member);
            extent.align = if shape.is_packed() { 1 } else { extent.align };
            let offset = end.checked_next_multiple_of(extent.align).unwrap_or(u64::MAX);
            *end = offset.saturating_add(extent.stride);
            Some((offset, member, extent))
        })
    }

    /// The bytes of a value that belong to none of its members.
    pub(crate) fn padding(&self, shape: &Shape) -> Vec<Range<u64>> {
        let mut offsets = Vec::new();
        self.leaf_offsets(shape, 0, &mut offsets);
        let members = shape.leaves();
        let ends = offsets.iter().zip(members).map(|(start, ty)| start + self.store_bytes(ty));
        let starts = offsets.iter().copied().chain([self.extent(shape).stride]);
        let gaps = [0].into_iter().chain(ends).zip(starts).map(|(end, start)| end..start);
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    /// Appends the offset of each scalar and vector of a value that lies at `start`.
    pub(crate) fn leaf_offsets(&self, shape: &Shape, start: u64, offsets: &mut Vec<u64>) {
        match shape {
            Shape::Leaf(_) => offsets.push(start),
            Shape::Struct(_) | Shape::Packed(_) => self
                .fields(shape)
                .for_each(|(offset, member, _)| self.leaf_offsets(member, start + offset, offsets)),
            Shape::Array(length, member) => {
                let stride = self.extent(member).stride;
                (0..*length as u64)
                    .for_each(|at| self.leaf_offsets(member, start + at * stride, offsets));
            }
        }
    }
}
