//! How a function is declared and called, with its callees and its globals.
//!
//! Scalars and GNU vectors are passed by value, and arrays by reference. One result that is no array
//! is returned, and others are written to arrays that follow the parameters.

use laneproof_ir::{Element, Function, FunctionFlags, Global, Lane, Op, PointerFlags, Type, Value};

use crate::Dialect;
use crate::body::{At, Body, lane_number, variable};
use crate::memory::LONGEST_CHAIN;
use crate::names::{Names, global_symbols};
use crate::syntax::{AlignedArray, Linkage, Storage, Unwritable, Written, bare, unwritable};

/// The most lanes that a function computes. A compiler takes many seconds for that many statements.
const MOST_LANES: usize = 1 << 14;

impl Dialect {
    /// The definition of `function` under `name`, which is an identifier, with its globals and
    /// callees. Their names start with that one.
    pub fn function(&self, function: &Function, name: &str) -> Result<String, Unwritable> {
        let reachable = function.reachable();
        if reachable.unknown.iter().any(|it| !it.starts_with("llvm.")) {
            return unwritable("a call of a function that the module does not define");
        }
        let callees = reachable.functions.iter().zip(0..);
        let callees = callees.map(|((&own, &it), n)| (own, it, format!("{name}_callee{n}")));
        let names = Names { globals: global_symbols(function, name), callees: callees.collect() };
        let (mut text, mut bodies) = (String::new(), String::new());
        for (own, global) in &reachable.globals {
            text += &self.global(names.global(own), global)?;
        }
        let callees = names.callees.iter().map(|(_, callee, name)| {
            let is_called = callee.attributes().flags.contains(FunctionFlags::NOINLINE);
            (*callee, &**name, if is_called { Linkage::NeverInlined } else { Linkage::Private })
        });
        for (function, name, linkage) in callees.chain([(function, name, Linkage::Exported)]) {
            self.admit(function)?;
            let mut body = Body::new(self, function, &names);
            body.statements()?;
            let is_own = linkage == Linkage::Exported;
            let header =
                (self.syntax.linkage)(linkage).to_owned() + &self.header(function, name, is_own);
            text.extend((self.syntax.declares_first && !is_own).then(|| format!("{header};\n")));
            bodies += &format!("{header} {{\n{}}}\n", body.finish());
        }
        Ok(text + &bodies)
    }

    /// Fails for the types and sizes that no operation can be written for.
    pub(crate) fn admit(&self, function: &Function) -> Written<()> {
        let widest = (self.syntax.widest_integer)(self.pointer_bits);
        let mut chains = Vec::with_capacity(function.nodes.len());
        for node in &function.nodes {
            match (&node.op, node.ty.element()) {
                _ if node.ty.is_scalable() => return unwritable("a scalable vector"),
                (_, element @ (Element::Half | Element::BFloat)) => return unwritable(element),
                (_, Element::Int(bits)) if u32::from(bits) > widest => {
                    return unwritable(format_args!("an integer of over {widest} bits"));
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

    /// The type that a function returns, unless it writes its results to arrays.
    pub(crate) fn returned(&self, function: &Function) -> Option<Type> {
        function
            .result_types()
            .next()
            .filter(|&ty| function.results.len() == 1 && !self.is_array(ty))
    }

    /// The type of each parameter in the source.
    pub(crate) fn parameter_types(&self, function: &Function, has_restrict: bool) -> Vec<String> {
        let restrict = if has_restrict { self.syntax.restrict } else { "" };
        let array = |ty: Type, is_written| {
            let lane = self.lane_terms(ty).name();
            (self.syntax.array_parameter)(&lane, ty.lanes(), is_written) + restrict.trim_start()
        };
        let params = function.params().iter().map(|node| match &node.op {
            _ if self.is_array(node.ty) => array(node.ty, false),
            Op::Param(it) if it.pointer.contains(PointerFlags::NOALIAS) => format!("ptr{restrict}"),
            _ => self.terms(node.ty, At::Whole).name(),
        });
        let results = function.result_types().filter(|_| self.returned(function).is_none());
        params.chain(results.map(|ty| array(ty, true))).collect()
    }

    fn result_type(&self, function: &Function) -> Option<String> {
        self.returned(function).map(|ty| self.terms(ty, At::Whole).name())
    }

    /// The declarator of a pointer to the function, which has parameters of these types.
    pub(crate) fn pointer_to(&self, function: &Function, name: &str, types: &[String]) -> String {
        (self.syntax.function_pointer)(
            name,
            &types.join(", "),
            self.result_type(function).as_deref(),
        )
    }

    fn header(&self, function: &Function, name: &str, has_restrict: bool) -> String {
        let count = function.params().len();
        let names = (0..count).map(Value::at).map(variable).chain((0..).map(|it| format!("r{it}")));
        let params = self.parameter_types(function, has_restrict).into_iter().zip(names);
        let params =
            Vec::from_iter(params.map(|(ty, it)| (self.syntax.declarator)(&it, &ty, None)));
        (self.syntax.prototype)(name, &params.join(", "), self.result_type(function).as_deref())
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
        let array = AlignedArray {
            storage: if global.is_constant { Storage::Table } else { Storage::Exported },
            name,
            element: &self.lane_terms(ty).name(),
            length: global.length as u64,
            // What has no stated alignment may be given that of its type, which could be a vector.
            align: if global.align == 0 { 64 } else { global.align.into() },
            content: Some(&self.initialiser(ty, lane)),
        };
        Ok((self.syntax.aligned_array)(&array) + "\n")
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
        let [read, written] = self.dialect.syntax.borrow;
        let mut arguments = Vec::new();
        for &operand in &node.operands {
            arguments.push(match self.dialect.is_array(self.ty(operand)) {
                true => format!("{read}{}", self.held(operand)),
                false => bare(&self.at(operand, At::Whole)).to_owned(),
            });
        }
        if self.dialect.is_array(node.ty) {
            self.declare(&variable(value), node.ty);
            arguments.push(format!("{written}{}", variable(value)));
        }
        let call = format!("{name}({})", arguments.join(", "));
        match node.ty == Type::VOID || self.dialect.is_array(node.ty) {
            true => self.line(call + ";"),
            false => self.define(value, &call),
        }
        Ok(())
    }
}
