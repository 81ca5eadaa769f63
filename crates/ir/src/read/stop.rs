//! How reading ends early.

/// Why reading stopped. It is boxed so that results stay small on the fast path.
#[derive(Clone, Debug)]
pub(super) enum Stop {
    Malformed { offset: usize, cause: String },
    Unsupported(String),
}

pub(super) type Parsed<T> = Result<T, Box<Stop>>;

pub(super) fn malformed<T>(offset: usize, cause: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Stop::Malformed { offset, cause: cause.into() }))
}

pub(super) fn unsupported<T>(reason: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Stop::Unsupported(reason.into())))
}
