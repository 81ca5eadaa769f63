//! Where the calling convention puts parameters and results, as llc does it.

use laneproof_ir::{ByteOrder, Extension, Frame, Function, Slot, Type};
use smallvec::SmallVec;

use super::code::{Address, Base, Step};
use crate::error::LowerError;
use crate::isa::Isa;

/// The most bytes of one value. A byte can then index any of them.
pub(crate) const MAX_VALUE_BYTES: usize = 256;
/// The most bytes of parameters, and of spilled registers: AArch64 offsets reach 32 KiB.
pub(crate) const MAX_AREA_BYTES: usize = 16_000;
/// Both conventions pass this many vector registers.
const VECTOR_ARGUMENTS: u8 = 8;

/// Where one part of a value is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Vector(u8),
    Scalar(u8),
    /// An argument, from the stack pointer on entry, or a result, from the result pointer.
    Memory(Address),
}

/// As much of a parameter or result as one register holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) place: Location,
    pub(crate) bytes: u8,
    in_frame: Address,
}

/// The parameters and the result of a function, cut into registers.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) params: SmallVec<[Type; 4]>,
    pub(crate) result: Type,
    /// Whether the caller expects zeros above a narrow result.
    pub(crate) zero_extends: bool,
    pub(crate) inputs: Vec<Part>,
    pub(crate) outputs: SmallVec<[Part; 2]>,
    pub(crate) frame_bytes: usize,
    /// What the caller needs on the stack.
    stack_bytes: u32,
}

impl Signature {
    pub(crate) fn of(function: &Function, isa: &Isa) -> Result<Self, LowerError> {
        let &[result] = &function.results[..] else { return Err(LowerError::Results) };
        if function.result_shape.is_some() {
            return Err(LowerError::Results);
        }
        if function.byte_order == ByteOrder::Big {
            return Err(LowerError::BigEndian);
        }
        let result = function[result].ty;
        let params: SmallVec<_> = function.params().iter().map(|param| param.ty).collect();
        params.iter().chain([&result]).try_for_each(|&ty| check_type(ty))?;
        let extension = function.result_attributes.extension.filter(|_| result.bytes() < 4);
        if extension == Some(Extension::Sign) {
            return Err(LowerError::SignExtension);
        }
        let frame = Frame::of(function);
        LowerError::check_size("bytes of parameters", frame.bytes(), MAX_AREA_BYTES)?;

        let convention = &isa.convention;
        let in_memory = result.bytes() > convention.result_registers * isa.width;
        let outputs = cut(&frame.results()[0], isa, |index, _| match index {
            _ if is_integer(result) => Location::Scalar(convention.scalar_result),
            _ if in_memory => Location::Memory(Address::new(Base::Result, index * isa.width)),
            _ => Location::Vector(index as u8),
        })
        .collect();

        let mut scalars = (convention.scalar_arguments.iter().copied())
            .filter(|&register| !in_memory || register != convention.result_pointer);
        let (mut vectors, mut stack) = (0..VECTOR_ARGUMENTS, 0_usize);
        let mut inputs = Vec::with_capacity(2 * params.len());
        for slot in frame.params() {
            inputs.extend(cut(slot, isa, |_, bytes| {
                let register = match is_integer(slot.ty) {
                    true => scalars.next().map(Location::Scalar),
                    false => vectors.next().map(Location::Vector),
                };
                register.unwrap_or_else(|| {
                    let least = if slot.ty.is_vector() { convention.least_vector_slot } else { 8 };
                    let offset = stack.next_multiple_of(bytes.max(least));
                    stack = offset + bytes.max(least);
                    let above = convention.return_address_bytes as usize;
                    Location::Memory(Address::new(Base::Stack, above + offset))
                })
            }));
        }
        let stack_bytes = if stack == 0 { 0 } else { stack.next_multiple_of(16) as u32 + 16 };
        let (zero_extends, frame_bytes) = (extension.is_some(), frame.bytes());
        Ok(Self { params, result, zero_extends, inputs, outputs, frame_bytes, stack_bytes })
    }

    pub(crate) fn returns_in_memory(&self) -> bool {
        matches!(self.outputs[0].place, Location::Memory(_))
    }

    /// Does what a caller would, with the arguments in a frame. Each load takes at least 16 bytes
    /// of a vector's slot, so that padding stands in for what a caller leaves in spare bits.
    pub(crate) fn enter(&self, isa: &Isa, mut emit: impl FnMut(Step)) {
        let convention = &isa.convention;
        let from = convention.scalar_arguments[0];
        emit(Step::MoveScalar { to: convention.frame_pointer, from });
        Step::move_stack(-(self.stack_bytes as i32)).for_each(&mut emit);
        for part in &self.inputs {
            if let Location::Memory(to) = part.place {
                let bytes = part.bytes.max(8);
                emit(Step::Load { register: 0, bytes, from: part.in_frame });
                emit(Step::Store { register: 0, bytes, to });
            }
        }
        for &Part { place, bytes, in_frame: from } in &self.inputs {
            match place {
                Location::Vector(register) => {
                    emit(Step::Load { register, bytes: bytes.max(16), from })
                }
                Location::Scalar(register) => emit(Step::LoadScalar { register, from }),
                Location::Memory(_) => {}
            }
        }
        if self.returns_in_memory() {
            emit(Step::PointAtResult(self.outputs[0].in_frame));
        }
    }

    /// Stores the result into the frame, but for the parts that are left undefined.
    pub(crate) fn leave(&self, defined: impl Iterator<Item = bool>, mut emit: impl FnMut(Step)) {
        for (part, _) in self.outputs.iter().zip(defined).filter(|(_, defined)| *defined) {
            let (bytes, to) = (part.bytes.max(8), part.in_frame);
            match part.place {
                Location::Vector(register) => emit(Step::Store { register, bytes, to }),
                Location::Scalar(register) => emit(Step::StoreScalar { register, to }),
                Location::Memory(_) => {}
            }
        }
        Step::move_stack(self.stack_bytes as i32).for_each(&mut emit);
        emit(Step::ClearUpperHalves);
        emit(Step::Return);
    }
}

/// Whether a value of this type travels in a general register.
pub(crate) fn is_integer(ty: Type) -> bool {
    !ty.is_vector() && ty.element().is_int()
}

fn check_type(ty: Type) -> Result<(), LowerError> {
    let whole_registers = ty.lanes() >= 2 && ty.lanes().is_power_of_two() && ty.bits() >= 64;
    if !matches!(ty.lane_bits(), 8 | 16 | 32 | 64) || (ty.is_vector() && !whole_registers) {
        return Err(LowerError::Signature(ty));
    }
    LowerError::check_size("bits in a value", ty.bits(), 8 * MAX_VALUE_BYTES)
}

/// Cuts a value into registers; `place` is given each one's index and bytes.
fn cut(
    slot: &Slot,
    isa: &Isa,
    mut place: impl FnMut(usize, usize) -> Location,
) -> impl Iterator<Item = Part> {
    let bytes = slot.bytes.min(isa.width);
    (0..slot.bytes / bytes).map(move |index| Part {
        place: place(index, bytes),
        bytes: bytes as u8,
        in_frame: Address::new(Base::Frame, slot.offset + index * bytes),
    })
}
