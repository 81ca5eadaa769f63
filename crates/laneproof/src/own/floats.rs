//! The oracle's float arithmetic, against Rust's on this CPU.

use std::cell::RefCell;

use crate::Check;

/// The checks of one type. `$other` is the other type, which `$conversion` gives.
macro_rules! operations {
    ($float:ty, $conversion:literal, $other:ty) => {
        [
            Check::values("fadd", |a: $float, b: $float| a + b),
            Check::values("fsub", |a: $float, b: $float| a - b),
            Check::values("fmul", |a: $float, b: $float| a * b),
            Check::values("fdiv", |a: $float, b: $float| a / b),
            Check::values("frem", |a: $float, b: $float| a % b),
            Check::values("fma", |a: $float, b: $float, c: $float| a.mul_add(b, c)),
            Check::values("sqrt", |a: $float| a.sqrt()),
            Check::values("round", |a: $float| a.round()),
            Check::values("roundeven", |a: $float| a.round_ties_even()),
            Check::values("fptosi.sat", |a: $float| a as i32),
            Check::values("fptoui.sat", |a: $float| a as u64),
            Check::values("sitofp", |a: i64| a as $float),
            Check::values("uitofp", |a: u64| a as $float),
            Check::values($conversion, |a: $float| a as $other),
        ]
    };
}

/// The first byte chooses the operation, and the others its operands.
pub(super) fn agree_with_this_cpu(bytes: &[u8]) {
    thread_local! {
        static CHECKS: RefCell<Vec<Check<'static>>> = {
            let types = [operations!(f32, "fpext", f64), operations!(f64, "fptrunc", f32)];
            RefCell::new(types.into_iter().flatten().collect())
        };
    }
    let Some((&choice, operands)) = bytes.split_first() else { return };
    CHECKS.with_borrow_mut(|checks| {
        let choice = usize::from(choice) % checks.len();
        checks[choice].fuzz(operands);
    });
}
