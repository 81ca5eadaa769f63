//! Calls a written function: from a frame for the executor, or from a `main` for a person.

use laneproof_ir::{Element, Extension, Frame, Function, Lane, Type};

use crate::body::{At, indexed};
use crate::terms::{bare, test};
use crate::{Dialect, Unwritable, unwritable};

/// The most alignment that a function can ask for. A buffer lies as far past a multiple of it as it
/// did in the executor.
const PAGE: u64 = 4096;

/// One call that goes wrong.
#[derive(Clone, Debug)]
pub struct Demonstration<'a> {
    /// The lanes of each argument. Those of a pointer are addresses.
    pub arguments: &'a [Vec<Lane>],
    /// All the memory that the function touches.
    pub buffers: Vec<Buffer<'a>>,
    /// The wrong lane. Without one, the call itself should fault.
    pub check: Option<Check>,
}

/// Bytes that a call finds in memory.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    /// The global variable that they start, if they do.
    pub global: Option<&'a str>,
    /// Where they lay.
    pub address: u64,
    /// Their values before the call.
    pub bytes: &'a [u8],
}

/// A lane that should be looked at after a call.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// Where it is.
    pub place: Watched,
    /// Its type.
    pub element: Element,
    /// Its right value, if it has only one.
    pub expected: Option<u128>,
    /// The wrong value that was seen.
    pub actual: u128,
}

/// Where a lane is.
#[derive(Clone, Copy, Debug)]
pub enum Watched {
    /// In a result.
    Result {
        /// The position of the result.
        index: usize,
        /// The lane.
        lane: usize,
    },
    /// In memory.
    Memory {
        /// The position of the buffer.
        buffer: usize,
        /// The bytes from its start.
        offset: usize,
    },
}

impl Dialect {
    /// A function's header after its name, and its body: it takes a frame and the written `function`,
    /// and calls that. In the frame an integer fills its type in the source, and a pointer 64 bits.
    /// It is defined by [`Self::caller`], and serves all functions for which this is the same.
    pub fn call_from_frame(&self, function: &Function, frame: &Frame) -> String {
        let is_c = self.is_c();
        let slot = |offset: usize, ty: Type| {
            let name = self.terms(ty, At::Whole).name();
            let name = if ty.holds_pointers() { "u64" } else { &name };
            match is_c {
                true => format!("*({name} *)(frame + {offset})"),
                false => format!("*(frame.add({offset}) as *mut {name})"),
            }
        };
        let array = |offset: usize, access: &str| match is_c {
            true => format!("(void *)(frame + {offset})"),
            false => format!("{access}*frame.add({offset}).cast()"),
        };
        let recast = |value: String, ty: Type, name: &str| match ty.holds_pointers() {
            true => self.addresses().cast(&self.addresses().cast(&value, "usize"), name),
            false => value,
        };
        let params = function.params().iter().zip(frame.params());
        let mut arguments = Vec::from_iter(params.map(|(node, it)| match self.is_array(node.ty) {
            true => array(it.offset, "&"),
            false => recast(slot(it.offset, node.ty), node.ty, "ptr"),
        }));
        if self.returned(function).is_none() {
            arguments.extend(frame.results().iter().map(|it| array(it.offset, "&mut ")));
        }
        let mut call = format!("callee({})", arguments.join(", "));
        if let Some((ty, it)) = self.returned(function).zip(frame.results().first()) {
            call = format!("{} = {}", slot(it.offset, ty), recast(call, ty, "u64"));
        }
        let types = self.parameter_types(function, false);
        let params = match is_c {
            true => format!("ptr frame, {}", self.prototype(function, "(*callee)", &types)),
            false => {
                let callee = self.prototype(function, "", &types);
                format!("frame: ptr, callee: unsafe extern \"C\" {callee}")
            }
        };
        format!("({params}) {{\n  {call};\n}}\n")
    }

    /// The definition of a [call from a frame](Self::call_from_frame).
    pub fn caller(&self, name: &str, call: &str) -> String {
        format!("{}{} {name}{call}", self.exported(), if self.is_c() { "void" } else { "fn" })
    }

    /// A `main` that makes the call, prints the lane, and exits with 1 if that is wrong. A function
    /// that `is_foreign` is somebody's own C, which is called with the types that its IR has.
    pub fn main(
        &self,
        (function, name): (&Function, &str),
        shown: &Demonstration,
        is_foreign: bool,
    ) -> Result<String, Unwritable> {
        self.admit(function)?;
        let (is_c, mut lines) = (self.is_c(), Vec::new());
        let bytes = self.lane_terms(Type::int(8));
        let mut symbols = crate::global_symbols(function, name);
        for (global, symbol) in symbols.iter_mut().filter(|_| is_foreign) {
            let is_used = shown.buffers.iter().any(|it| it.global == Some(global));
            if is_used && !global.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') {
                return unwritable("a variable that has no name in C");
            }
            *symbol = global.to_string();
        }
        let starts = shown.buffers.iter().enumerate().map(|(index, buffer)| {
            let padding = if buffer.global.is_some() { 0 } else { buffer.address % PAGE };
            let symbol = symbols.iter().find(|it| Some(&*it.0) == buffer.global);
            let name = symbol.map_or(format!("buffer{index}"), |it| it.1.clone());
            let size = padding as usize + buffer.bytes.len() + 1;
            lines.extend(buffer.global.is_none().then(|| match is_c {
                true => format!("static char {name}[{size}] __attribute__((aligned({PAGE})));"),
                false => format!(
                    "static mut {name}: Align{PAGE}<[u8; {size}]> = Align{PAGE}([0; {size}]);"
                ),
            }));
            let start =
                if is_c { format!("(ptr)&{name}") } else { format!("(&raw mut {name} as ptr)") };
            lines.push(self.definition(
                &format!("p{index}"),
                Type::POINTER,
                &self.past(&start, padding as i64),
            ));
            let text = String::from_iter(buffer.bytes.iter().map(|byte| format!("\\x{byte:02x}")));
            let length = buffer.bytes.len();
            lines.push(match is_c {
                true => format!("__builtin_memcpy(p{index}, \"{text}\", {length});"),
                false => format!("p{index}.copy_from(b\"{text}\".as_ptr(), {length});"),
            });
            (index, buffer.address)
        });
        let starts = Vec::from_iter(starts);

        let mut arguments = Vec::new();
        for ((index, node), lanes) in function.params().iter().enumerate().zip(shown.arguments) {
            let address = lanes.first().and_then(|it| it.bits()).unwrap_or(0) as u64;
            let nearest = starts.iter().min_by_key(|it| it.1.abs_diff(address));
            let value = match nearest.filter(|_| node.ty == Type::POINTER && address != 0) {
                Some((buffer, start)) => {
                    self.past(&format!("p{buffer}"), address.wrapping_sub(*start) as i64)
                }
                None => {
                    self.initialiser(node.ty, |it| lanes.get(it).copied().unwrap_or(Lane::Undef))
                }
            };
            lines.push(self.definition(&format!("a{index}"), node.ty, &value));
            arguments.push(format!(
                "{}a{index}",
                if self.is_array(node.ty) && !is_c { "&" } else { "" }
            ));
        }
        let returned = self.returned(function);
        let mut results = Vec::from_iter(function.result_types());
        for (index, ty) in results.iter_mut().enumerate().filter(|_| returned.is_none()) {
            *ty = ty.with_lanes(ty.lanes());
            let arrays = Self { form: crate::Form::Lanes, ..*self };
            lines.push(arrays.blank(&format!("r{index}"), *ty));
            arguments.push(format!("{}r{index}", if is_c { "" } else { "&mut " }));
        }
        lines.push(self.opaque((function, name), is_foreign)?);
        let call = format!("call({})", arguments.join(", "));
        lines.push(returned.map_or(format!("{call};"), |ty| self.definition("r0", ty, &call)));

        if let Some(check) = shown.check {
            let terms = self.lane_terms(Type::scalar(check.element));
            let int = terms.integer();
            let lane = match check.place {
                _ if check.element == Element::Pointer => return unwritable("a wrong pointer"),
                Watched::Result { index, lane } => {
                    terms.bits_of(&indexed(&format!("r{index}"), results[index], At::Lane(lane)))
                }
                Watched::Memory { buffer, offset } => {
                    let pointer = self.past(&format!("p{buffer}"), offset as i64);
                    match is_c {
                        true => format!("*({}_at1 *){pointer}", int.name()),
                        false => format!("({pointer} as *const {}).read_unaligned()", int.name()),
                    }
                }
            };
            lines.push(self.definition("lane", int.ty, &lane));
            let (wrong, verdict) = match check.expected {
                Some(it) => (test("lane", "!=", &int.literal(it)), format!("should be {it:#x}")),
                None => (
                    test("lane", "==", &int.literal(check.actual)),
                    format!("should not be {:#x}", check.actual),
                ),
            };
            lines.push(match (is_c, int.room()) {
                (true, 128) => format!(
                    "__builtin_printf(\"the lane is 0x%llx%016llx, and {verdict}\\n\", (u64)(lane >> 64), (u64)lane);"
                ),
                (true, _) => format!("__builtin_printf(\"the lane is 0x%llx, and {verdict}\\n\", (u64)lane);"),
                (false, _) => format!("println!(\"the lane is {{:#x}}, and {verdict}\", lane);"),
            });
            lines.push(match is_c {
                true => format!("return {};", bare(&wrong)),
                false => format!("std::process::exit({}.into());", bytes.one_if(&wrong)),
            });
        }
        let lines = String::from_iter(lines.iter().map(|line| format!("  {line}\n")));
        Ok(match is_c {
            true => format!("\nint main(void) {{\n{lines}}}\n"),
            false => format!("\nfn main() {{ unsafe {{\n{lines}}} }}\n"),
        })
    }

    fn past(&self, pointer: &str, bytes: i64) -> String {
        match self.is_c() {
            _ if bytes == 0 => pointer.into(),
            true if bytes < 0 => format!("(ptr)((usize){pointer} - {})", bytes.unsigned_abs()),
            true => format!("({pointer} + {bytes})"),
            false => format!("{pointer}.wrapping_offset({bytes})"),
        }
    }

    /// Declares `call`, through which the compiler cannot see the function or its arguments.
    fn opaque(
        &self,
        (function, name): (&Function, &str),
        is_foreign: bool,
    ) -> Result<String, Unwritable> {
        let mut types = self.parameter_types(function, false);
        if !self.is_c() {
            let ty = self.prototype(function, "", &types);
            return Ok(format!(
                "let call = std::hint::black_box({name} as unsafe extern \"C\" {ty});"
            ));
        } else if !is_foreign {
            return Ok(format!("__typeof__({name}) *volatile call = {name};"));
        }
        let ends = function.params().iter().map(|it| it.ty).chain(function.result_types());
        if function.result_shape.is_some() || ends.into_iter().any(|ty| self.is_array(ty)) {
            return unwritable("a call with these types");
        }
        for (ty, (value, node)) in types.iter_mut().zip(function.values()) {
            let promises = function.param_attributes(value);
            if promises.is_some_and(|it| it.pointer.contains(laneproof_ir::PointerFlags::SRET)) {
                return unwritable("a call with these types");
            } else if promises.is_some_and(|it| it.extension == Some(Extension::Sign)) {
                *ty = self.lane_terms(node.ty).signed_name();
            }
        }
        let declared = self.prototype(function, "(*volatile call)", &types);
        Ok(format!("{declared} = (__typeof__(call)){name};"))
    }
}
