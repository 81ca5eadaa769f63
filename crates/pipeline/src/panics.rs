//! A subject that panics has crashed, which is a failure of that case and of nothing else.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use laneproof_findings::{Cause, Failure};

use crate::Judgement;

thread_local! {
    /// While this thread is inside [`catch_panic`]: where it panicked, once it has.
    static WATCHED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `subject`, and turns a panic into a crash.
pub fn catch_panic<T>(subject: impl FnOnce() -> T) -> Result<T, Judgement> {
    // The hook before ours would print every panic that the reducer provokes, and libFuzzer's would
    // abort before the case is reduced.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            WATCHED.with_borrow_mut(|watched| match (watched, info.location()) {
                (Some(place), Some(at)) => *place = format!("{}:{}", at.file(), at.line()),
                _ => earlier(info),
            });
        }));
    });

    let outer = WATCHED.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(subject));
    let place = WATCHED.replace(outer).unwrap_or_default();
    result.map_err(|payload| {
        let message = (payload.downcast_ref::<String>().map(String::as_str))
            .or_else(|| payload.downcast_ref::<&str>().copied());
        let evidence = format!("panicked at {place}:\n{}", message.unwrap_or_default());
        let cause = Some(Cause::Signature(format!("panic at {place}")));
        Failure { cause, ..Failure::crash(evidence) }.into()
    })
}
