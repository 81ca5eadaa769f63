//! All that can be seen of a run.

use std::ops::Range;

use laneproof_ir::Element;

use super::calls::Calls;
use super::cell::Cell;
use super::memory::{Memory, OrderedAccess};
use crate::exceptions::Raised;
use crate::program::Program;
use crate::walk::Step;

/// How a run or a call ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum End {
    #[default]
    Returns,
    /// An unknown function never comes back.
    Halts,
    Unwinds,
    /// It stays in a loop.
    Spins,
}

/// Where lanes are seen, other than in a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    /// An argument of a call of an unknown function, after so many others.
    Argument { call: usize, argument: usize },
    /// The grains of an object from an offset on, as that call or else the caller finds them.
    Memory { object: usize, offset: i64, call: Option<usize> },
    /// The grains of an escaped local, as that call finds them.
    Local { number: usize, call: usize },
    /// The grains of all volatile stores.
    Volatile,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Section {
    pub(crate) site: Site,
    pub(crate) element: Element,
    /// Its place among the cells that follow the results.
    pub(crate) span: Range<usize>,
}

/// All that a run gave out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outputs {
    /// The lanes of the results, and then those of the sections.
    pub(crate) cells: Vec<Cell>,
    pub(crate) result_lanes: usize,
    pub(crate) sections: Vec<Section>,
    pub(crate) calls: Calls,
    pub(crate) end: End,
    /// The status flags, if they count.
    pub(crate) raised: Raised,
    pub(crate) ordered: Vec<OrderedAccess>,
    /// The objects that it also accesses otherwise.
    pub(crate) mixed: Vec<usize>,
    /// The addresses that it only accesses atomically.
    pub(super) racing: Vec<Range<u64>>,
}

impl Outputs {
    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.sections.clear();
        self.ordered.clear();
        self.mixed.clear();
        self.racing.clear();
        if !self.calls.all.is_empty() {
            self.calls = Calls::default();
        }
        (self.result_lanes, self.end, self.raised) = Default::default();
    }

    pub(super) fn add(&mut self, site: Site, element: Element, span: Range<usize>) {
        self.sections.push(Section { site, element, span });
    }

    /// Adds the bytes of an object that the source writes.
    pub(super) fn add_memory(
        &mut self,
        program: Program<'_>,
        memory: &mut Memory,
        object: usize,
        call: Option<usize>,
    ) -> Step {
        let grain = Element::Int(program.interface.grain as u8);
        for index in 0..if memory.objects[object].is_dead {
            0
        } else {
            memory.objects[object].writable.len()
        } {
            let (bytes, start) = (memory.objects[object].writable[index].clone(), self.cells.len());
            memory.inspect(program, object, bytes.clone(), &mut self.cells)?;
            if program.interface.grain < 8 {
                let bytes = self.cells[start..].chunks_mut(program.interface.grains_per_byte());
                bytes.for_each(poison_spare_bits);
            }
            self.add(
                Site::Memory { object, offset: bytes.start, call },
                grain,
                start - self.result_lanes..self.cells.len() - self.result_lanes,
            );
        }
        Ok(())
    }

    /// The section that holds a lane, and the lane's place in it; `None` for one of a result.
    pub(crate) fn section_at(&self, lane: usize) -> Option<(&Section, usize)> {
        let lane = lane.checked_sub(self.result_lanes)?;
        let section = &self.sections[self.sections.partition_point(|it| it.span.end <= lane)];
        Some((section, lane - section.span.start))
    }
}

/// A store may leave its spare bits as they were, which can be poison. So nothing is asked of a byte
/// that has only such bits beside poison.
fn poison_spare_bits(byte: &mut [Cell]) {
    if byte.iter().any(|it| it.poison) && byte.iter().all(|it| it.poison || it.undef) {
        byte.fill(Cell::POISON);
    }
}
