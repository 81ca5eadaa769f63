//! Where the lanes of one instruction lie.

use std::ops::Range;

/// The positions of an instruction's result and first three operands, among the lanes of its call.
#[derive(Clone, Copy, Default)]
pub(crate) struct Places {
    pub(crate) out: u32,
    /// The lanes of the result.
    pub(crate) count: u32,
    pub(crate) starts: [u32; 3],
    /// The lanes of each operand; zero for one that is absent.
    pub(crate) lengths: [u16; 3],
}

impl Places {
    #[inline]
    pub(crate) fn result(&self) -> Range<usize> {
        self.out as usize..self.out as usize + self.count as usize
    }

    #[inline]
    pub(crate) fn operand(&self, index: usize) -> Range<usize> {
        let start = self.starts[index] as usize;
        start..start + usize::from(self.lengths[index])
    }

    /// Computes each lane of the result from the operands' lanes. A scalar operand serves all lanes,
    /// and one that is absent is zero.
    #[inline(always)]
    pub(crate) fn each<L: Copy + Default, E>(
        &self,
        lanes: &mut [L],
        mut compute: impl FnMut([&L; 3]) -> Result<L, E>,
    ) -> Result<(), E> {
        let absent = L::default();
        for (lane, at) in self.result().enumerate() {
            let operand = |index: usize| match self.lengths[index] {
                0 => &absent,
                1 => &lanes[self.starts[index] as usize],
                _ => &lanes[self.starts[index] as usize + lane],
            };
            lanes[at] = compute([operand(0), operand(1), operand(2)])?;
        }
        Ok(())
    }
}
