//! Masks and functions for properties of your own.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile, arbitrary_mask};

use crate::Mask;
use crate::ir::Function;

/// A mask from the families that compilers match, or a near miss; it may have poison lanes.
#[derive(Clone, Debug)]
pub struct AnyMask(pub Mask);

/// A small valid function over the whole IR.
#[derive(Clone)]
pub struct AnyFunction(pub Function);

/// Prints the function as `.ll` text, so that a failure can be run.
impl std::fmt::Debug for AnyFunction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\n{}", self.0)
    }
}

fn mask(source: &mut Unstructured) -> Mask {
    arbitrary_mask(source, None, None, &Aim::default())
}

fn function(source: &mut Unstructured) -> Function {
    static GENERATOR: LazyLock<Generator> = LazyLock::new(|| {
        Generator::new(Profile::Optimizer, &Aim::default())
            .expect("the default aim excludes nothing")
    });
    GENERATOR.function(source)
}

impl arbitrary::Arbitrary<'_> for AnyMask {
    fn arbitrary(source: &mut Unstructured) -> arbitrary::Result<Self> {
        Ok(Self(mask(source)))
    }
}

impl arbitrary::Arbitrary<'_> for AnyFunction {
    fn arbitrary(source: &mut Unstructured) -> arbitrary::Result<Self> {
        Ok(Self(function(source)))
    }
}

#[cfg(feature = "quickcheck")]
fn drawn<T>(random: &mut quickcheck::Gen, make: fn(&mut Unstructured) -> T) -> T {
    let bytes = (0..Generator::ENOUGH_BYTES).map(|_| quickcheck::Arbitrary::arbitrary(random));
    make(&mut Unstructured::new(&Vec::from_iter(bytes)))
}

#[cfg(feature = "quickcheck")]
impl quickcheck::Arbitrary for AnyMask {
    fn arbitrary(random: &mut quickcheck::Gen) -> Self {
        Self(drawn(random, mask))
    }

    /// Drops the last lane, or makes one lane poison.
    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let (source_lanes, picks) = (self.0.source_lanes(), self.0.picks().to_vec());
        let shorter = picks[..picks.len() - 1].to_vec();
        let poisoned = (0..picks.len()).filter_map(move |lane| {
            let mut picks = picks.clone();
            (!std::mem::replace(&mut picks[lane], crate::Pick::POISON).is_poison()).then_some(picks)
        });
        let smaller = std::iter::once(shorter).chain(poisoned);
        Box::new(smaller.filter_map(move |picks| Mask::new(source_lanes, picks).ok().map(Self)))
    }
}

#[cfg(feature = "quickcheck")]
impl quickcheck::Arbitrary for AnyFunction {
    fn arbitrary(random: &mut quickcheck::Gen) -> Self {
        Self(drawn(random, function))
    }

    /// The reducer's candidates.
    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let mut smaller = Vec::new();
        laneproof_cases::reduce(&self.0, &Aim::default(), &mut |candidates| {
            smaller.extend(candidates.iter().cloned().map(Self));
            None
        });
        Box::new(smaller.into_iter())
    }
}

/// The generator's input. Fewer and smaller bytes give simpler cases, so shrinking them shrinks those.
#[cfg(feature = "proptest")]
pub(crate) fn bytes() -> impl proptest::strategy::Strategy<Value = Vec<u8>> {
    proptest::collection::vec(proptest::num::u8::ANY, 0..Generator::ENOUGH_BYTES)
}

/// A proptest strategy for the masks of [`AnyMask`].
#[cfg(feature = "proptest")]
pub fn masks() -> impl proptest::strategy::Strategy<Value = Mask> {
    proptest::strategy::Strategy::prop_map(bytes(), |bytes| mask(&mut Unstructured::new(&bytes)))
}

/// A proptest strategy for the functions of [`AnyFunction`].
#[cfg(feature = "proptest")]
pub fn functions() -> impl proptest::strategy::Strategy<Value = Function> {
    proptest::strategy::Strategy::prop_map(bytes(), |bytes| {
        function(&mut Unstructured::new(&bytes))
    })
}
