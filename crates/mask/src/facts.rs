//! Every query's answer at once, as LLVM gives it.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use crate::Mask;

/// Something that holds of a mask.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fact {
    /// The query's name, such as `insert_subvector`.
    pub name: &'static str,
    /// Its answer.
    pub value: FactValue,
}

/// The answer to a query. It prints as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FactValue {
    /// The query has no more to say than yes.
    True,
    /// The index of `splice`, `extract_subvector` or `deinterleave_N`.
    Index(usize),
    /// `[lanes, index]` for `insert_subvector`, `[factor, source lanes]` for `replication`, the
    /// start indices for `interleave_N`, and `[lanes per group, bits left]` for `bit_rotate`.
    List(Vec<usize>),
}

impl fmt::Display for FactValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::True => f.write_str("true"),
            Self::Index(index) => index.fmt(f),
            Self::List(numbers) => {
                f.write_str("[")?;
                crate::text::write_with_commas(f, numbers)?;
                f.write_str("]")
            }
        }
    }
}

/// `bit_rotate` is asked of bytes, in groups of up to 64 bits.
const ROTATED_LANE_BITS: usize = 8;
const LARGEST_ROTATED_GROUP: usize = 8;

impl Mask {
    /// Every fact that holds, for comparing with LLVM's answers.
    ///
    /// Each is the answer of the query of that name, except where LLVM 22 says yes to a mask that
    /// does not do what the name says. This list follows LLVM; the queries say no.
    ///
    /// - `extract_subvector` ignores leading picks that lie before the run: `-1,0,3` of four lanes.
    /// - `insert_subvector` lets a run that is longer than its operand start again: `0,1,1` of one.
    pub fn facts(&self) -> Vec<Fact> {
        use FactValue::{Index, List, True};
        let n = self.source_lanes();
        let yes = |holds: bool| holds.then_some(True);
        let inserted = self.insertion(|place, index| index == place || index == n + place);
        let rotate = self.as_bit_rotate(LARGEST_ROTATED_GROUP);
        [
            ("changes_length", yes(self.changes_length())),
            ("increases_length", yes(self.increases_length())),
            ("single_source", yes(self.is_single_source())),
            ("identity", yes(self.is_identity())),
            ("identity_with_padding", yes(self.is_identity_with_padding())),
            ("identity_with_extract", yes(self.is_identity_with_extract())),
            ("concat", yes(self.is_concat())),
            ("select", yes(self.is_select())),
            ("reverse", yes(self.is_reverse())),
            ("zero_elt_splat", yes(self.is_zero_element_splat())),
            ("transpose", yes(self.is_transpose())),
            ("splice", self.as_splice().map(Index)),
            ("extract_subvector", self.lenient_extract_subvector().map(Index)),
            ("insert_subvector", inserted.map(|part| List(vec![part.lanes, part.start]))),
            ("replication", self.as_replication().map(|factor| List(vec![factor, n]))),
            ("one_use_single_source", yes(self.is_one_use_single_source(n))),
            ("interleave_2", self.as_interleave(2).map(List)),
            ("deinterleave_2", self.as_deinterleave(2).map(Index)),
            ("interleave_3", self.as_interleave(3).map(List)),
            ("deinterleave_3", self.as_deinterleave(3).map(Index)),
            ("interleave_4", self.as_interleave(4).map(List)),
            ("deinterleave_4", self.as_deinterleave(4).map(Index)),
            ("bit_rotate", rotate.map(|it| List(vec![it.group, it.places * ROTATED_LANE_BITS]))),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some(Fact { name, value: value? }))
        .collect()
    }

    fn lenient_extract_subvector(&self) -> Option<usize> {
        let lies_before = |&(lane, index): &(usize, usize)| self.lane_in_operand(index) < lane;
        self.extraction_start(self.defined().skip_while(lies_before))
    }
}
