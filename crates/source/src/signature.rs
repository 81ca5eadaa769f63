//! How a function is declared and called, with its callees and its globals.
//!
//! Scalars and GNU vectors are passed by value, and arrays by reference. One result that is no array
//! is returned, and others are written to arrays that follow the parameters.

use laneproof_ir::{Element, Function, FunctionFlags, Global, Lane, Op, PointerFlags, Type, Value};

use crate::body::{At, Body, lane_number, variable};
use crate::memory::LONGEST_CHAIN;
use crate::names::{Names, global_symbols};
use crate::terms::bare;
use crate::{Dialect, Written, unwritable};

/// The most lanes that a function computes. A compiler takes many seconds for that many statements.
const MOST_LANES: usize = 1 << 14;

pub(crate) fn definitions(dialect: &Dialect, function: &Function, name: &str) -> Written {
    let reachable = function.reachable();
    if !reachable.unknown.is_empty() {
        return unwritable("a call of a function that the module does not define");
    }
    let callees = reachable.functions.iter().zip(0..);
    let names = Names {
        globals: global_symbols(function, name),
        callees: callees.map(|((&own, &it), n)| (own, it, format!("{name}_callee{n}"))).collect(),
    };
    let mut text = String::new();
    for (own, global) in &reachable.globals {
        text += &dialect.global(names.global(own), global)?;
    }
    let inlining = |callee: &Function| match dialect.is_c() {
        _ if !callee.attributes().flags.contains(FunctionFlags::NOINLINE) => "",
        true => "__attribute__((noinline)) ",
        false => "#[inline(never)] ",
    };
    let linkage = if dialect.is_c() { "static " } else { "unsafe " };
    let mut bodies = String::new();
    for (_, callee, name) in &names.callees {
        let body = body(dialect, callee, &names)?;
        let header = [inlining(callee), linkage, &dialect.header(callee, name, false)].concat();
        text.extend(dialect.is_c().then(|| format!("{header};\n")));
        bodies += &format!("{header} {{\n{body}}}\n");
    }
    let body = body(dialect, function, &names)?;
    let header = dialect.header(function, name, true);
    Ok(format!("{text}{bodies}{}{header} {{\n{body}}}\n", dialect.exported()))
}

fn body(dialect: &Dialect, function: &Function, names: &Names) -> Written {
    dialect.admit(function)?;
    let mut body = Body::new(dialect, function, names);
    body.statements()?;
    Ok(body.finish())
}

impl Dialect {
    /// Fails for the types and sizes that no operation can be written for.
    pub(crate) fn admit(&self, function: &Function) -> Written<()> {
        let mut chains = Vec::with_capacity(function.nodes.len());
        for node in &function.nodes {
            match (&node.op, node.ty.element()) {
                _ if node.ty.is_scalable() => return unwritable("a scalable vector"),
                (_, element @ (Element::Half | Element::BFloat)) => return unwritable(element),
                (_, Element::Int(65..)) if self.is_c() && self.pointer_bits < 64 => {
                    return unwritable("an integer of over 64 bits");
                }
                (Op::Param(it), _) if it.pointer.contains(PointerFlags::BYVAL) => {
                    return unwritable("byval");
                }
                (Op::Const(it), _)
                    if it.as_address().is_some_and(|(name, _)| {
                        function.symbols.is_some() && function.global(name).is_none()
                    }) =>
                {
                    return unwritable("the address of a function");
                }
                (Op::Address { .. }, _) => chains.push(chains[node.operands[0].index()] + 1),
                _ => chains.push(0),
            }
        }
        let lanes: usize = function.instructions().map(|it| it.ty.lanes()).sum();
        let ends = function.params().iter().map(|it| it.ty).chain(function.result_types());
        match () {
            () if lanes > MOST_LANES => unwritable("a function of over 16,384 lanes in all"),
            () if chains.iter().any(|&it: &usize| it > LONGEST_CHAIN) => {
                unwritable("a chain of over 64 addresses")
            }
            () if ends.into_iter().any(|ty| ty.is_vector() && ty.holds_pointers()) => {
                unwritable("a vector of pointers as a parameter or a result")
            }
            () => Ok(()),
        }
    }

    /// What makes a function visible to the linker.
    pub(crate) fn exported(&self) -> &'static str {
        if self.is_c() { "" } else { "#[unsafe(no_mangle)]\npub unsafe extern \"C\" " }
    }

    /// The type that a function returns, unless it writes its results to arrays.
    pub(crate) fn returned(&self, function: &Function) -> Option<Type> {
        function
            .result_types()
            .next()
            .filter(|&ty| function.results.len() == 1 && !self.is_array(ty))
    }

    /// The type of each parameter in the source.
    pub(crate) fn parameter_types(&self, function: &Function, has_restrict: bool) -> Vec<String> {
        let restrict = if has_restrict { "__restrict" } else { "" };
        let array = |ty: Type, is_read: bool| {
            let (lane, lanes) = (self.lane_terms(ty).name(), ty.lanes());
            match self.is_c() {
                true => format!("{}{lane} *{restrict}", if is_read { "const " } else { "" }),
                false => format!("&{}[{lane}; {lanes}]", if is_read { "" } else { "mut " }),
            }
        };
        let params = function.params().iter().map(|node| match &node.op {
            _ if self.is_array(node.ty) => array(node.ty, true),
            Op::Param(it) if it.pointer.contains(PointerFlags::NOALIAS) && self.is_c() => {
                format!("ptr {restrict}").trim_end().into()
            }
            _ => self.terms(node.ty, At::Whole).name(),
        });
        let results = function.result_types().filter(|_| self.returned(function).is_none());
        params.chain(results.map(|ty| array(ty, false))).collect()
    }

    /// A function's name with these parameters and its result.
    pub(crate) fn prototype(&self, function: &Function, name: &str, params: &[String]) -> String {
        let returned = self.returned(function).map(|ty| self.terms(ty, At::Whole).name());
        let params = params.join(", ");
        match (self.is_c(), returned) {
            (true, returned) => {
                let params = if params.is_empty() { "void" } else { &params };
                format!("{} {name}({params})", returned.as_deref().unwrap_or("void"))
            }
            (false, Some(returned)) => format!("fn {name}({params}) -> {returned}"),
            (false, None) => format!("fn {name}({params})"),
        }
    }

    fn header(&self, function: &Function, name: &str, has_restrict: bool) -> String {
        let count = function.params().len();
        let names = (0..count).map(Value::at).map(variable).chain((0..).map(|it| format!("r{it}")));
        let typed = |(ty, name): (String, String)| match self.is_c() {
            true => format!("{} {name}", ty.trim_end()),
            false => format!("{name}: {ty}"),
        };
        let params = self.parameter_types(function, has_restrict).into_iter().zip(names);
        self.prototype(function, name, &Vec::from_iter(params.map(typed)))
    }

    /// Its elements are integers, which keep every bit of a float.
    fn global(&self, name: &str, global: &Global) -> Written {
        if global.is_constant && global.content.is_none() || global.element == Element::Pointer {
            return unwritable("a constant of another module");
        } else if !(1..=Type::MAX_LANES).contains(&global.length) {
            return unwritable("a global variable of over 4,096 elements");
        }
        let ty = Type::vector(Element::Int(global.element.bits() as u8), global.length);
        let lane = |index| global.content.as_ref().map_or(Lane::Undef, |it| it.lane(index));
        let (lanes, length) = (self.initialiser(ty, lane), global.length);
        // What has no stated alignment may be given that of its type, which could be a vector.
        let align = if global.align == 0 { 64 } else { global.align };
        let element = self.lane_terms(ty).name();
        let wrapped = format!("Align{align}<[{element}; {length}]> = Align{align}({lanes})");
        Ok(match (self.is_c(), global.is_constant) {
            (true, is_constant) => format!(
                "{}{element} {name}[{length}] __attribute__((aligned({align}))) = {lanes};\n",
                if is_constant { "static const " } else { "" }
            ),
            (false, true) => format!("static {name}: {wrapped};\n"),
            (false, false) => format!("#[unsafe(no_mangle)]\npub static mut {name}: {wrapped};\n"),
        })
    }
}

impl Body<'_> {
    /// Gives the results.
    pub(crate) fn leave(&mut self) -> Written<()> {
        let results = &self.function.results;
        if self.dialect.returned(self.function).is_some() {
            let result = self.at(results[0], At::Whole);
            self.line(format!("return {};", bare(&result)));
            return Ok(());
        }
        results.iter().enumerate().try_for_each(|(index, &result)| {
            self.each_lane(self.ty(result), |body, at| {
                Ok(format!("r{index}[{}] = {};", lane_number(at), bare(&body.at(result, at))))
            })
        })
    }

    pub(crate) fn call(&mut self, value: Value, callee: &str) -> Written<()> {
        let node = &self.function[value];
        let callee = self.names.callees.iter().find(|it| it.0 == callee);
        let fits = |callee: &Function| {
            callee.results.len() <= 1
                && callee.result_types().next().unwrap_or(Type::VOID) == node.ty
                && callee
                    .params()
                    .iter()
                    .map(|it| it.ty)
                    .eq(node.operands.iter().map(|&it| self.ty(it)))
        };
        let Some((_, _, name)) = callee.filter(|it| fits(it.1)) else {
            return unwritable("a call that gives an aggregate, or does not fit its callee");
        };
        let borrowed = if self.dialect.is_c() { "" } else { "&" };
        let mut arguments = Vec::new();
        for &operand in &node.operands {
            arguments.push(match self.dialect.is_array(self.ty(operand)) {
                true => format!("{borrowed}{}", self.held(operand)),
                false => bare(&self.at(operand, At::Whole)).to_owned(),
            });
        }
        if self.dialect.is_array(node.ty) {
            self.declare(&variable(value), node.ty);
            arguments.push(format!("{}{}", borrowed.replace('&', "&mut "), variable(value)));
        }
        let call = format!("{name}({})", arguments.join(", "));
        match node.ty == Type::VOID || self.dialect.is_array(node.ty) {
            true => self.line(call + ";"),
            false => self.define(value, &call),
        }
        Ok(())
    }
}
