//! The statements of one function, and the variables that hold its values.

use std::collections::BTreeSet;

use laneproof_ir::{Constant, Function, Lane, Op, Type, Value};

use crate::Dialect;
use crate::names::Names;
use crate::syntax::{Form, Storage, Written, bare};
use crate::terms::Terms;

/// The lanes of a value that a statement is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum At<'a> {
    Lane(usize),
    /// The lane that an expression gives.
    Index(&'a str),
    /// All of a GNU vector.
    Whole,
}

/// A function that is being written.
pub(crate) struct Body<'a> {
    pub(crate) dialect: &'a Dialect,
    pub(crate) function: &'a Function,
    pub(crate) names: &'a Names<'a>,
    /// The declarations that stand before all statements.
    top: String,
    statements: String,
    pub(crate) depth: usize,
    /// The constants that have a variable.
    declared: BTreeSet<Value>,
}

pub(crate) fn variable(value: Value) -> String {
    format!("v{}", value.index())
}

impl Dialect {
    /// Whether values of `ty` are GNU vectors. Other vectors are arrays.
    pub(crate) fn is_whole(&self, ty: Type) -> bool {
        self.form == Form::Vectors
            && ty.lanes() > 1
            && ty.lanes().is_power_of_two()
            && (1..=64).contains(&ty.lane_bits())
    }

    pub(crate) fn is_array(&self, ty: Type) -> bool {
        ty.is_vector() && !self.is_whole(ty)
    }

    /// The terms of one lane of `ty`, or of all.
    pub(crate) fn terms(&self, ty: Type, at: At) -> Terms {
        Terms { syntax: self.syntax, ty: if at == At::Whole { ty } else { ty.lane_type() } }
    }

    pub(crate) fn lane_terms(&self, ty: Type) -> Terms {
        self.terms(ty, At::Lane(0))
    }

    /// The integers that are as wide as a pointer.
    pub(crate) fn addresses(&self) -> Terms {
        self.lane_terms(Type::int(self.pointer_bits))
    }

    /// A variable or a parameter with its type.
    pub(crate) fn typed(&self, name: &str, ty: Type) -> String {
        match self.is_array(ty) {
            true => (self.syntax.declarator)(name, &self.lane_terms(ty).name(), Some(ty.lanes())),
            false => (self.syntax.declarator)(name, &self.terms(ty, At::Whole).name(), None),
        }
    }

    /// What initialises a variable with these lanes. Undef and poison become zero.
    pub(crate) fn initialiser(&self, ty: Type, lane: impl Fn(usize) -> Lane) -> String {
        let literal = |index| self.lane_terms(ty).literal(lane(index).bits().unwrap_or(0));
        let list = Vec::from_iter((0..ty.lanes()).map(|it| bare(&literal(it)).to_owned()));
        let [open, close] = self.syntax.brackets;
        if ty.is_vector() { format!("{open}{}{close}", list.join(", ")) } else { list.concat() }
    }

    /// The declaration of a variable that is assigned later.
    pub(crate) fn blank(&self, name: &str, ty: Type) -> String {
        let (typed, zero) = (self.typed(name, ty), self.lane_terms(ty).literal(0));
        match self.is_whole(ty) {
            // Setting a lane reads the others.
            true => format!("{typed} = {{0}};"),
            false => (self.syntax.blank)(&typed, &zero, ty.is_vector().then(|| ty.lanes())),
        }
    }

    /// The declaration of a variable with its value.
    pub(crate) fn definition(&self, storage: Storage, name: &str, ty: Type, value: &str) -> String {
        format!("{}{} = {};", (self.syntax.keyword)(storage), self.typed(name, ty), bare(value))
    }
}

impl<'a> Body<'a> {
    pub(crate) fn new(dialect: &'a Dialect, function: &'a Function, names: &'a Names) -> Self {
        let (top, statements, declared) = Default::default();
        Self { dialect, function, names, top, statements, depth: 1, declared }
    }

    pub(crate) fn finish(self) -> String {
        self.top + &self.statements
    }

    pub(crate) fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    pub(crate) fn line(&mut self, statement: impl AsRef<str>) {
        self.statements.extend([&"  ".repeat(self.depth), statement.as_ref(), "\n"]);
    }

    pub(crate) fn line_at_top(&mut self, declaration: &str) {
        self.top.extend(["  ", declaration, "\n"]);
    }

    fn hoists(&self) -> bool {
        self.dialect.syntax.hoists && !self.function.blocks.is_empty()
    }

    pub(crate) fn declare(&mut self, name: &str, ty: Type) {
        let declaration = self.dialect.blank(name, ty);
        if self.hoists() { self.line_at_top(&declaration) } else { self.line(declaration) }
    }

    /// Gives a value that is no array.
    pub(crate) fn define(&mut self, value: Value, expression: &str) {
        let (name, ty) = (variable(value), self.ty(value));
        if self.hoists() {
            self.declare(&name, ty);
            self.line(format!("{name} = {};", bare(expression)));
        } else {
            self.line(self.dialect.definition(Storage::Value, &name, ty, expression));
        }
    }

    /// Writes a statement for each lane of `ty`, or a loop around one.
    pub(crate) fn each_lane(
        &mut self,
        ty: Type,
        mut statement: impl FnMut(&mut Self, At) -> Written,
    ) -> Written<()> {
        let lanes = ty.lanes();
        if self.dialect.form == Form::Loops && lanes > 1 {
            let statement = statement(self, At::Index("i"))?;
            self.line((self.dialect.syntax.counted_loop)(lanes, &statement));
            return Ok(());
        }
        (0..lanes).try_for_each(|lane| statement(self, At::Lane(lane)).map(|it| self.line(it)))
    }

    /// Gives a value lane by lane.
    pub(crate) fn define_lanes(
        &mut self,
        value: Value,
        mut lane: impl FnMut(&mut Self, At) -> Written,
    ) -> Written<()> {
        let (name, ty) = (variable(value), self.ty(value));
        if !ty.is_vector() {
            return lane(self, At::Lane(0)).map(|it| self.define(value, &it));
        }
        self.declare(&name, ty);
        self.each_lane(ty, |body, at| {
            Ok(format!("{} = {};", indexed(&name, ty, at), bare(&lane(body, at)?)))
        })
    }

    /// Assigns to a variable of type `ty`.
    pub(crate) fn copy(
        &mut self,
        name: &str,
        ty: Type,
        mut from: impl FnMut(&mut Self, At) -> String,
    ) -> Written<()> {
        let mut assignment = |body: &mut Self, at: At| {
            Ok(format!("{} = {};", indexed(name, ty, at), bare(&from(body, at))))
        };
        match self.dialect.is_whole(ty) {
            true => assignment(self, At::Whole).map(|it| self.line(it)),
            false => self.each_lane(ty, assignment),
        }
    }

    /// Lanes of a value. A scalar serves every lane.
    pub(crate) fn at(&mut self, value: Value, at: At) -> String {
        let (node, terms) = (&self.function[value], self.dialect.lane_terms(self.ty(value)));
        let lane = |constant: &Constant| match at {
            _ if constant.as_address().is_some() => None,
            At::Whole if node.ty.is_vector() => None,
            At::Lane(lane) => Some(constant.lane(lane)),
            _ => constant.as_splat(),
        };
        if let Some(lane) = self.function.constant(value).and_then(lane) {
            terms.literal(lane.bits().unwrap_or(0))
        } else if self.is_computed_address(value) {
            self.pointer(value, at)
        } else {
            indexed(&self.held(value), node.ty, at)
        }
    }

    /// The variable that holds a value, which is no computed address.
    pub(crate) fn held(&mut self, value: Value) -> String {
        let (name, node) = (variable(value), &self.function[value]);
        if let Op::Const(constant) = &node.op
            && self.declared.insert(value)
        {
            let lanes = self.dialect.initialiser(node.ty, |it| constant.lane(it));
            self.line_at_top(&self.dialect.definition(Storage::Constant, &name, node.ty, &lanes));
        }
        name
    }

    /// A statement under a condition.
    pub(crate) fn when(&self, condition: &str, statement: &str) -> String {
        (self.dialect.syntax.when)(condition, statement)
    }

    /// The condition that a lane of an `i1` is set.
    pub(crate) fn is_set(&mut self, value: Value, at: At) -> String {
        (self.dialect.syntax.is_set)(&self.at(value, at))
    }
}

/// Lanes of a variable.
pub(crate) fn indexed(name: &str, ty: Type, at: At) -> String {
    match at {
        _ if !ty.is_vector() => name.into(),
        At::Whole => name.into(),
        At::Lane(lane) => format!("{name}[{lane}]"),
        At::Index(index) => format!("{name}[{}]", bare(index)),
    }
}

/// The number of a lane, as a `usize`.
pub(crate) fn lane_number(at: At) -> String {
    match at {
        At::Lane(lane) => lane.to_string(),
        At::Index(index) => index.into(),
        At::Whole => "0".into(),
    }
}
