//! Rust's values as lanes, for [`Check::values`](crate::Check::values).

use crate::closure::{Signature, ValuesFn};

use crate::ir::{Element, Type};

/// A closure that [`Check::values`](crate::Check::values) takes. The trait is sealed.
///
/// It has one to six parameters, each a lane or an array of lanes. A lane is an integer of 8 to 128
/// bits, `f32`, `f64`, or `bool` for `i1`. It returns such a value or a pair of them, or an `Option`
/// of that, whose `None` declines the input.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function on lanes",
    note = "give each parameter a type such as `[i16; 8]` or `f32`, and return one, a pair or an `Option`"
)]
pub trait OnLanes<Params>: Erase<Params> {}

impl<Params, F: Erase<Params>> OnLanes<Params> for F {}

pub(crate) use sealed::Erase;
use sealed::{Lane, Returned, Value};

#[allow(unreachable_pub, reason = "a public trait's bounds must be public, and these seal it")]
mod sealed {
    use super::{Element, Signature, Type, ValuesFn};

    pub trait Lane: Copy {
        const ELEMENT: Element;
        fn with_bits(bits: u128) -> Self;
        fn bits(self) -> u128;
    }

    pub trait Value {
        const TYPE: Type;
        /// Takes its lanes off the front.
        fn take(lanes: &mut &[u128]) -> Self;
        fn lanes(&self) -> Vec<u128>;
    }

    pub trait Returned {
        fn types() -> Vec<Type>;
        fn results(self) -> Option<Vec<Vec<u128>>>;
    }

    pub trait Erase<Params> {
        fn erase<'a>(self) -> (Signature, Box<ValuesFn<'a>>)
        where
            Self: 'a;
    }
}

macro_rules! lanes {
    ($($ty:ty = $element:expr, $with_bits:expr, $bits:expr;)*) => {$(
        impl Lane for $ty {
            const ELEMENT: Element = $element;

            fn with_bits(bits: u128) -> Self {
                $with_bits(bits)
            }

            fn bits(self) -> u128 {
                $bits(self) as u128 & Self::ELEMENT.all_ones()
            }
        }
    )*};
    ($($int:ty),*) => {
        lanes!($($int = Element::Int(<$int>::BITS as u8), |bits| bits as $int, |lane| lane;)*);
    };
}

lanes!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128);
lanes! {
    bool = Element::Int(1), |bits| bits != 0, u8::from;
    f32 = Element::Float, |bits| f32::from_bits(bits as u32), f32::to_bits;
    f64 = Element::Double, |bits| f64::from_bits(bits as u64), f64::to_bits;
}

impl<T: Lane> Value for T {
    const TYPE: Type = Type::scalar(T::ELEMENT);

    fn take(lanes: &mut &[u128]) -> Self {
        T::with_bits(lanes.split_off_first().copied().unwrap_or(0))
    }

    fn lanes(&self) -> Vec<u128> {
        vec![self.bits()]
    }
}

impl<T: Lane, const N: usize> Value for [T; N] {
    const TYPE: Type = Type::vector(T::ELEMENT, N);

    fn take(lanes: &mut &[u128]) -> Self {
        std::array::from_fn(|_| T::take(lanes))
    }

    fn lanes(&self) -> Vec<u128> {
        self.map(T::bits).into()
    }
}

impl<T: Value> Returned for T {
    fn types() -> Vec<Type> {
        vec![T::TYPE]
    }

    fn results(self) -> Option<Vec<Vec<u128>>> {
        Some(vec![self.lanes()])
    }
}

impl<A: Value, B: Value> Returned for (A, B) {
    fn types() -> Vec<Type> {
        vec![A::TYPE, B::TYPE]
    }

    fn results(self) -> Option<Vec<Vec<u128>>> {
        Some(vec![self.0.lanes(), self.1.lanes()])
    }
}

impl<T: Returned> Returned for Option<T> {
    fn types() -> Vec<Type> {
        T::types()
    }

    fn results(self) -> Option<Vec<Vec<u128>>> {
        self?.results()
    }
}

macro_rules! closures {
    ($(($($param:ident),*))*) => {$(
        impl<Code, Result, $($param: Value),*> Erase<($($param,)*)> for Code
        where
            Code: FnMut($($param),*) -> Result,
            Result: Returned,
        {
            fn erase<'a>(mut self) -> (Signature, Box<ValuesFn<'a>>)
            where
                Self: 'a,
            {
                let signature = Signature { params: vec![$($param::TYPE),*], results: Result::types() };
                (signature, Box::new(move |mut lanes| self($($param::take(&mut lanes)),*).results()))
            }
        }
    )*};
}

closures!((A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));
