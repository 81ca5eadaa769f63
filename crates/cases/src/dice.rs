//! Choices drawn from bytes. A smaller byte is an earlier choice, and a missing byte is zero.

use arbitrary::Unstructured;

/// A source of choices: the caller's bytes, or a stream grown from a seed.
pub(crate) struct Dice<'a> {
    bytes: &'a [u8],
    /// The stream that follows the bytes. It stays at zero once it is zero.
    state: u64,
}

impl Dice<'_> {
    /// Runs `draw` on the bytes of `source`, and takes from it those that were used.
    pub(crate) fn over<T>(source: &mut Unstructured, draw: impl FnOnce(&mut Dice) -> T) -> T {
        let bytes = source.peek_bytes(source.len()).unwrap_or_default();
        let mut dice = Dice { bytes, state: 0 };
        let drawn = draw(&mut dice);
        let _ = source.bytes(bytes.len() - dice.bytes.len());
        drawn
    }

    /// An endless stream.
    pub(crate) fn seeded(seed: u64) -> Dice<'static> {
        Dice { bytes: &[], state: scatter(seed.wrapping_add(0x9e37_79b9_7f4a_7c15)) | 1 }
    }

    /// A stream grown from three bytes, so that long vectors take no more bytes than short ones.
    pub(crate) fn fork(&mut self) -> Dice<'static> {
        let seed = u64::from_be_bytes([0, 0, 0, 0, 0, self.byte(), self.byte(), self.byte()]);
        Dice { bytes: &[], state: scatter(seed) }
    }

    #[inline]
    fn byte(&mut self) -> u8 {
        if let Some((&first, rest)) = self.bytes.split_first() {
            self.bytes = rest;
            return first;
        }
        self.state = self.state.wrapping_mul(0xd134_2543_de82_ef95);
        (self.state >> 56) as u8
    }

    /// A number below `count`, or zero if that is zero.
    #[inline]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        match count {
            0 | 1 => 0,
            2..=32 => (usize::from(self.byte()) * count) >> 8,
            _ => (usize::from(u16::from_be_bytes([self.byte(), self.byte()])) * count) >> 16,
        }
    }

    /// A number from `least` to `most`, both included.
    #[inline]
    pub(crate) fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below((most + 1).saturating_sub(least))
    }

    /// True about `percent` times in a hundred.
    #[inline]
    pub(crate) fn chance(&mut self, percent: u8) -> bool {
        percent > 0 && (usize::from(self.byte()) * 100) >> 8 >= 100 - usize::from(percent.min(100))
    }

    /// One of `choices`, which must not be empty.
    #[inline]
    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of `choices`, if there are any.
    pub(crate) fn find<T>(&mut self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        let index = self.below(choices.clone().count());
        choices.nth(index)
    }

    /// One of `choices`, which must not be empty, in proportion to its weight.
    pub(crate) fn weighted<T: Copy>(&mut self, choices: &[(T, u8)]) -> T {
        let mut left = self.below(choices.iter().map(|choice| usize::from(choice.1)).sum());
        for &(choice, weight) in choices {
            match left.checked_sub(weight.into()) {
                Some(rest) => left = rest,
                None => return choice,
            }
        }
        choices[0].0
    }

    /// Any value of `width` bits.
    pub(crate) fn bits(&mut self, width: u32) -> u128 {
        let bytes = (0..width.div_ceil(8)).fold(0, |high, _| high << 8 | u128::from(self.byte()));
        bytes & (u128::MAX >> (128 - width.max(1)))
    }
}

/// Spreads every bit of `seed` over the word, and keeps zero.
fn scatter(seed: u64) -> u64 {
    let mixed = (seed ^ seed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 32
}
