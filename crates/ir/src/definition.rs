//! One function of a file.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::{Function, Unsupported};

/// What a definition's header says beyond its types.
#[derive(Debug, Default)]
pub(crate) struct Linkage {
    pub(crate) internal: bool,
    /// Whether the linker may put another body in its place.
    pub(crate) interposable: bool,
    pub(crate) special_convention: bool,
    /// Whether its header names a calling convention, or has an `inreg` parameter.
    pub(crate) names_convention: bool,
    pub(crate) has_sret: bool,
    pub(crate) string_attributes: Box<str>,
}

/// One `define`.
#[derive(Debug)]
pub struct Definition {
    pub(crate) name: String,
    pub(crate) line: usize,
    /// Its position among the module's items.
    pub(crate) item: usize,
    pub(crate) linkage: Linkage,
    /// The parameters' names, separated by NUL.
    pub(crate) param_names: String,
    pub(crate) body: Result<Function, Unsupported>,
    /// The view is made when it is first asked for. `None` stands for the body itself.
    pub(crate) straight: OnceLock<Result<Option<Box<Function>>, Unsupported>>,
}

impl Definition {
    /// Its name, without `@` or quotes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line of its `define`, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The names of the parameters as written, without `%`. The members of an aggregate are
    /// `name.0`, `name.1` and so on.
    pub fn param_names(&self) -> Vec<&str> {
        self.param_names.split_terminator('\0').collect()
    }

    /// Whether its linkage is `internal` or `private`.
    pub fn is_internal(&self) -> bool {
        self.linkage.internal
    }

    /// Whether a call that knows only its [`Function`] would pass the arguments wrongly: it has a
    /// calling convention of its own, an aggregate parameter, a pointer with an address space, or an
    /// attribute such as `inreg`.
    pub fn has_special_convention(&self) -> bool {
        self.linkage.special_convention || self.linkage.names_convention || self.linkage.has_sret
    }

    /// Whether a call that knows its [body](Self::body), with its calling convention and the attributes of its pointers, passes
    /// the arguments rightly.
    pub fn is_called_as_its_body_says(&self) -> bool {
        !self.linkage.special_convention
    }

    /// Its quoted attributes as written, such as `"target-cpu"="haswell"`. They can change how
    /// vectors are passed.
    pub fn string_attributes(&self) -> &str {
        &self.linkage.string_attributes
    }

    /// The function, if it stays within the subset.
    pub fn body(&self) -> Result<&Function, &Unsupported> {
        self.body.as_ref()
    }

    /// The function, if it is [straight-line code](Function::straight_line).
    pub fn function(&self) -> Result<&Function, &Unsupported> {
        let body = self.body()?;
        let view = self.straight.get_or_init(|| match body.straight_line()? {
            Cow::Borrowed(_) => Ok(None),
            Cow::Owned(function) => Ok(Some(function.into())),
        });
        Ok(view.as_ref()?.as_deref().unwrap_or(body))
    }
}
