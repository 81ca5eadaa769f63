//! The part of somebody's own C that a fault needs. It is cut from the preprocessor's output, so it has
//! no comment, no macro and no header's path.

use std::collections::BTreeSet;

use laneproof_pipeline::Excerpt;

use super::items::Items;
use super::own;
use crate::{Compiler, CompilerError, Unit};

/// A file of C as its declarations, of which any can be left out.
struct Declarations {
    /// The IR of the function at fault.
    module: String,
    function: String,
    items: Items,
}

impl Compiler {
    /// The C that the one unit of `module` was read from, if it was and this compiler is given that.
    pub(crate) fn excerpt(
        &self,
        unit: Unit,
        module: &str,
    ) -> Result<Option<Excerpt>, CompilerError> {
        let Some(own) = self.own_c(&[unit], &|_| module.into()) else { return Ok(None) };
        let Some(items) = self.preprocessed(&own)?.map(|it| Items::new(&it)) else {
            return Ok(None);
        };
        Ok(Some(Declarations { module: own.module, function: unit.name.into(), items }.excerpt()))
    }
}

impl Declarations {
    /// A name goes with all its declarations, so what is left means the same or is refused.
    fn excerpt(self) -> Excerpt {
        let (items, own) = (&self.items, self.items.declaring(&self.function).to_vec());
        let names = items.spelled_by(&self.function).into_iter().filter(|it| *it != self.function);
        let mut parts = Vec::from_iter(names.map(|name| items.declaring(name).to_vec()));
        let referred = parts.len();
        let taken = BTreeSet::from_iter(parts.concat().into_iter().chain(own.clone()));
        let others =
            (0..items.all.len()).filter(|it| !taken.contains(it) && !items.all[*it].is_pragma());
        parts.extend(others.map(|it| vec![it]));
        let count = parts.len();
        let module = move |kept: &[usize]| {
            let items = kept.iter().flat_map(|&part| &parts[part]).chain(&own).copied();
            self.module(&Vec::from_iter(BTreeSet::from_iter(items)))
        };
        Excerpt { parts: count, referred, module: Box::new(module) }
    }

    /// The function's IR, with the C of the declarations at these positions, in order.
    fn module(&self, kept: &[usize]) -> String {
        own::with_preprocessed(&self.module, &self.items.text(kept))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_brings_what_it_refers_to_and_nothing_else() {
        let needed = [
            "typedef int v4 __attribute__((vector_size(16)));",
            "enum { ONE = 1, TWO };",
            "struct __attribute__((packed)) pair { v4 a, b; };",
            "typedef void (*hook)(int size);",
            "static const char table[2] = { '}', '\\'' }, *more = \";\";",
            "static inline int __attribute__((always_inline)) helper(hook h) { return table[TWO]; }",
            "int f(struct pair *p) { return helper(0); }",
        ];
        let others = [
            "v4 other(v4 a) __attribute__((const));\nextern __inline v4 __attribute__((const)) same(v4 a) { return a; }",
            "enum colour { RED } paint(void) { return RED; }",
            "#pragma GCC push_options\n#pragma GCC target(\"avx2\")\nint g(void) { return f(0); }\n#pragma GCC pop_options",
            "#pragma message \"target\"\n#ident \"f\"\nconst char secret[] = \"f\";",
        ];
        let mixed = needed.iter().zip(others.iter().chain([&""; 3]));
        let items = Items::new(&String::from_iter(mixed.flat_map(|(a, b)| [*a, "\n", *b, "\n"])));
        let excerpt = Declarations { module: String::new(), function: "f".into(), items }.excerpt();
        let text = String::from_iter(needed.iter().flat_map(|it| [*it, "\n"]));
        let kept = Vec::from_iter(0..excerpt.referred);
        assert_eq!((excerpt.module)(&kept), own::with_preprocessed("", &text));
    }
}
