//! Loads, stores and the address arithmetic before them.

use super::attributes::MAX_ALIGN;
use super::body::{BodyReader, Local};
use super::{Parsed, malformed, unsupported};
use crate::{Access, Function, Node, Op, Shape, Type, Value};

impl BodyReader<'_, '_> {
    pub(super) fn load(&mut self) -> Parsed<Node> {
        let ty = self.accessed_type()?;
        let (pointer, access) = self.access(ty)?;
        Ok(Node::new(Op::Load(access), ty, &[pointer]))
    }

    pub(super) fn store(&mut self) -> Parsed<()> {
        let ty = self.accessed_type()?;
        let value = self.operand(ty)?;
        let (pointer, access) = self.access(ty)?;
        self.push(Node::new(Op::Store(access), Type::VOID, &[value, pointer])).map(drop)
    }

    fn accessed_type(&mut self) -> Parsed<Type> {
        if let order @ ("volatile" | "atomic") = self.cursor.peek_word() {
            return unsupported(format!("a {order} access"));
        }
        match self.ty()? {
            Type::POINTER => unsupported("a pointer in memory"),
            ty => Ok(ty),
        }
    }

    /// Reads `, ptr %p, align 4`.
    fn access(&mut self, ty: Type) -> Parsed<(Value, Access)> {
        let (pointer, bytes) = self.next_pointer()?;
        let mut ahead = self.cursor;
        let align = if ahead.eat(b',') && ahead.eat_word("align") {
            self.cursor = ahead;
            self.cursor.alignment()?
        } else {
            ty.bytes().next_power_of_two().min(MAX_ALIGN) as u32
        };
        Ok(match u32::try_from(bytes) {
            Ok(offset) if offset as usize + ty.bytes() <= Function::MAX_BUFFER_BYTES => {
                (pointer, Access { offset, align })
            }
            _ => (self.address(pointer, bytes)?, Access { offset: 0, align }),
        })
    }

    fn next_pointer(&mut self) -> Parsed<(Value, i64)> {
        self.cursor.expect(b',')?;
        match self.ty()? {
            Type::POINTER => self.pointer(),
            other => malformed(self.start, format!("expected a pointer, not {other}")),
        }
    }

    /// A pointer operand, as a node and a number of bytes past it.
    fn pointer(&mut self) -> Parsed<(Value, i64)> {
        if self.cursor.peek() != Some(b'%') {
            return unsupported("a constant or global address");
        }
        match self.local(&Shape::Leaf(Type::POINTER))? {
            Local::Value(pointer) => Ok((pointer, 0)),
            Local::Offset(pointer, bytes) => Ok((pointer, bytes)),
            Local::Aggregate(_) => malformed(self.start, "expected a pointer"),
        }
    }

    /// The rest of a cast from one pointer type to another, which changes nothing.
    pub(super) fn pointer_cast(&mut self) -> Parsed<Local> {
        let (pointer, bytes) = self.pointer()?;
        self.cursor.expect_word("to")?;
        match self.ty()? {
            Type::POINTER => Ok(Local::Offset(pointer, bytes)),
            other => malformed(self.start, format!("a pointer cannot be bitcast to {other}")),
        }
    }

    /// What follows `getelementptr`. Its flags do not matter to an access within the buffer.
    pub(super) fn element_pointer(&mut self) -> Parsed<Local> {
        while ["inbounds", "nusw", "nuw"].iter().any(|flag| self.cursor.eat_word(flag)) {}
        // The first index steps over whole values of the type, as if they were an array.
        let mut shape = Shape::Array(0, self.cursor.shape(self.context.outline)?.into());
        let (mut pointer, mut bytes) = self.next_pointer()?;
        loop {
            let mut ahead = self.cursor;
            if !ahead.eat(b',') || ahead.peek() == Some(b'!') {
                return Ok(Local::Offset(pointer, bytes));
            }
            self.cursor = ahead;
            let index_type = self.ty()?;
            if index_type.is_vector() {
                return unsupported("a vector of pointers");
            }
            let constant = match self.cursor.peek() {
                Some(b'%') => None,
                _ => match self.cursor.lane(index_type.element())?.bits() {
                    Some(bits) => Some(sign_extend(bits, index_type)),
                    None => return unsupported("an undefined address"),
                },
            };
            shape = match shape {
                Shape::Array(_, member) => *member,
                Shape::Struct(mut members) if constant == Some(0) && !members.is_empty() => {
                    members.swap_remove(0)
                }
                Shape::Leaf(ty) if ty.is_vector() && stride_is_packed(ty) => {
                    Shape::Leaf(ty.lane_type())
                }
                _ => return unsupported("an address that depends on the data layout"),
            };
            match (constant, stride(&shape)) {
                (Some(0), _) => {}
                (_, None) => return unsupported("an address that depends on the data layout"),
                (Some(index), Some(stride)) => {
                    bytes = bytes.wrapping_add(index.wrapping_mul(stride.into()));
                }
                (None, Some(stride)) => {
                    self.needs_routine(|| "a computed address".into());
                    let operands = [pointer, self.operand(index_type)?];
                    pointer =
                        self.push(Node::new(Op::Address { stride }, Type::POINTER, &operands))?;
                }
            }
        }
    }
}

fn sign_extend(bits: u128, ty: Type) -> i64 {
    let spare = 128 - ty.lane_bits().clamp(1, 128);
    ((bits << spare) as i128 >> spare) as i64
}

/// Whether the lanes of a vector lie as far apart as an array's elements would.
fn stride_is_packed(vector: Type) -> bool {
    vector.lane_bits() >= 8 && vector.lane_bits().is_power_of_two()
}

/// The bytes between two array elements of this shape, where all usual layouts agree.
fn stride(shape: &Shape) -> Option<u32> {
    match shape {
        Shape::Leaf(ty) if ty.is_vector() && !ty.bytes().is_power_of_two() => None,
        Shape::Leaf(ty) if ty.bits() > 0 => ty.bytes().next_power_of_two().try_into().ok(),
        Shape::Array(length, member) => stride(member)?.checked_mul((*length).try_into().ok()?),
        _ => None,
    }
}
