//! Accesses sorted by their alias metadata, and the pairs of classes that must not overlap.

use std::sync::Arc;

use laneproof_ir::{Aliasing, Function, Intrinsic, Op, Value};
use rustc_hash::FxHashMap;

/// The most combinations of alias metadata in a function and its callees.
const MAX_CLASSES: usize = 512;

/// The accesses of one function that have the same alias metadata. Zero is for those with none.
pub(crate) type Class = u16;

/// That no byte is written by one of two classes and touched by the other.
pub(crate) struct Exclusion {
    pub(crate) classes: [Class; 2],
}

#[derive(Default)]
pub(crate) struct Classes {
    /// The metadata of each class from 1 on.
    list: Vec<Arc<Aliasing>>,
    pub(crate) exclusions: Vec<Exclusion>,
    /// Whether each class is in some exclusion.
    is_watched: Vec<bool>,
}

/// The classes of one function.
#[derive(Default)]
pub(crate) struct OwnClasses {
    /// That of each node, unless none has one. The fields of a copy have those that follow its own.
    by_node: Vec<Class>,
    /// The exclusions that hold only within one call of it.
    pub(crate) scoped: Vec<usize>,
    /// Those that hold only from one declaration of a scope to the next, by the declaration.
    declared: FxHashMap<Value, Vec<usize>>,
}

impl OwnClasses {
    #[inline]
    pub(crate) fn of(&self, value: Value) -> Class {
        self.by_node.get(value.index()).copied().unwrap_or(0)
    }

    pub(crate) fn renewed_by(&self, declaration: Value) -> &[usize] {
        self.declared.get(&declaration).map_or(&[], |it| it)
    }
}

impl Classes {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.exclusions.clear();
        self.is_watched.clear();
    }

    pub(crate) fn count(&self) -> usize {
        self.list.len() + 1
    }

    #[inline]
    pub(crate) fn is_watched(&self, class: Class) -> bool {
        self.is_watched.get(usize::from(class)) == Some(&true)
    }

    /// Adds the classes of a function. The error names a limit.
    pub(super) fn add(&mut self, function: &Function) -> Result<OwnClasses, String> {
        let (first, mut own) = (self.list.len(), OwnClasses::default());
        let (mut numbers, mut declarations) = (FxHashMap::default(), Vec::new());
        own.by_node.resize(function.nodes.len(), 0);
        for (value, node) in function.values() {
            let Some(aliasing) = node.aliasing() else { continue };
            if node.op.intrinsic() == Some(Intrinsic::DeclareScope) {
                declarations.push((value, &aliasing.scopes));
                continue;
            }
            // What a callee touches has tags of its own.
            let is_call = matches!(node.op, Op::Call(_));
            own.by_node[value.index()] = *numbers.entry((aliasing, is_call)).or_insert_with(|| {
                let (class, mut whole) = (self.count() as Class, Aliasing::clone(aliasing));
                whole.tag.take_if(|_| is_call);
                self.list.push(whole.into());
                self.list.extend(aliasing.fields.iter().map(|(_, tag)| {
                    let mut field = Aliasing::default();
                    field.tag = Some(tag.clone());
                    Arc::new(field)
                }));
                class
            });
            if self.list.len() > MAX_CLASSES {
                return Err(format!("over {MAX_CLASSES} combinations of alias metadata"));
            }
        }
        for (index, ours) in self.list.iter().enumerate().skip(first) {
            let class = index as Class + 1;
            self.exclusions.extend(ours.is_constant().then_some(Exclusion { classes: [class, 0] }));
            for (other, theirs) in self.list[..index].iter().enumerate() {
                let classes = [class, other as Class + 1];
                let by_type =
                    ours.tag.as_ref().zip(theirs.tag.as_ref()).is_some_and(|(a, b)| a.excludes(b));
                if by_type || ours.is_constant() || theirs.is_constant() {
                    self.exclusions.push(Exclusion { classes });
                    continue;
                } else if other < first {
                    continue;
                }
                for scopes in
                    [ours.scopes_excluded_by(theirs), theirs.scopes_excluded_by(ours)].concat()
                {
                    let renewing =
                        declarations.iter().filter(|it| it.1.iter().any(|it| scopes.contains(&it)));
                    renewing.for_each(|it| {
                        own.declared.entry(it.0).or_default().push(self.exclusions.len())
                    });
                    own.scoped.push(self.exclusions.len());
                    self.exclusions.push(Exclusion { classes });
                }
            }
        }
        self.is_watched.resize(self.count(), false);
        let classes = self.exclusions.iter().flat_map(|it| it.classes);
        classes.for_each(|it| self.is_watched[usize::from(it)] = true);
        Ok(own)
    }
}
