//! The memory that threads share: a buffer for each pointer parameter.

use laneproof_ir::Type;

use super::{Cell, Concrete, Memory, Threads, Word, reason};
use crate::input::{Input, MAX_OBJECTS, Object, Owner, WINDOW};
use crate::interpret::memory::{Access, Contents, Pointee, Sharing};
use crate::interpret::regroup;
use crate::program::Program;

/// How far a buffer reaches to either side of a pointer of 64 bits.
const REACH: i64 = 1 << 40;

/// Starts `memory`, and gives the parameter of each of its objects.
pub(super) fn lay_out(
    program: Program<'_>,
    memory: &mut Memory,
    contents: Contents,
) -> Result<Vec<usize>, &'static str> {
    let all = &program.interface.params;
    let params: Vec<_> = (0..all.len()).filter(|&it| all[it].ty == Type::POINTER).collect();
    if params.len() > MAX_OBJECTS {
        return Err("over 100 pointer parameters");
    }
    let object = |(index, &param): (usize, &usize)| {
        let mut object = Object { extent: -WINDOW..WINDOW, ..Object::new(Owner::Param(param)) };
        object.place(index, true, WINDOW);
        if program.interface.pointer_bits == 64 {
            (object.base, object.extent) = ((index as u64 + 1) * 4 * REACH as u64, -REACH..REACH);
        }
        object.writable.push(object.extent.clone());
        object
    };
    let input =
        Input { objects: params.iter().enumerate().map(object).collect(), ..Input::default() };
    memory.sharing = Some(Sharing::new(params.clone(), contents));
    memory.start(program, &input, false, false).map_err(reason)?;
    Ok(params)
}

impl Concrete<'_, '_> {
    /// A cell as a caller sees it, to whom the bits of a local's address say nothing.
    pub(super) fn given_out(&self, cell: Cell) -> Word {
        match self.memory.hidden_alignment(self.program, &cell) {
            Some(_) => Word::UNDETERMINED,
            None => Word(cell),
        }
    }
}

impl Threads<'_> {
    /// The accesses to buffers since this was last asked.
    pub fn take_accesses(&mut self) -> Vec<Access> {
        let sharing = self.run.memory.sharing.as_mut();
        sharing.map(|it| std::mem::take(&mut it.accesses)).unwrap_or_default()
    }

    fn object(&self, param: usize) -> Result<usize, &'static str> {
        let mut objects = self.run.memory.objects.iter();
        objects
            .position(|it| it.owner == Owner::Param(param))
            .ok_or("a parameter that is no pointer")
    }

    /// The lanes of a `ty` at this offset in a parameter's buffer. The error names a limit.
    pub fn read(&mut self, param: usize, offset: i64, ty: Type) -> Result<Vec<Word>, &'static str> {
        let (object, program, mut grains) = (self.object(param)?, self.run.program, Vec::new());
        let bytes = offset..offset + program.function.sized(ty).bytes() as i64;
        self.run.memory.inspect(program, object, bytes, &mut grains).map_err(reason)?;
        let cells = program.regrouped(&grains, program.interface.width(ty.element()));
        Ok(cells.into_iter().take(ty.lanes()).map(|it| self.run.given_out(it)).collect())
    }

    /// Sets one byte of a parameter's buffer. The error names a limit.
    pub fn write(&mut self, param: usize, offset: i64, byte: Word) -> Result<(), &'static str> {
        let (object, program) = (self.object(param)?, self.run.program);
        let mut grains = vec![Cell::POISON; program.interface.grains_per_byte()];
        regroup(&[byte.0], 8, &mut grains, program.interface.grain, program.function.byte_order);
        let address = self.run.memory.objects[object].base.wrapping_add_signed(offset);
        self.run
            .memory
            .write(program, Pointee::Object(object), address, &grains, true)
            .map_err(reason)
    }
}
