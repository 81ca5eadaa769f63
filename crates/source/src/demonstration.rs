//! A `main` that shows a person one call going wrong.

use laneproof_ir::{Element, Extension, Function, Lane, PointerFlags, Type};

use crate::body::{At, indexed};
use crate::terms::{bare, test};
use crate::{Dialect, Form, Unwritable, Written, global_symbols, prelude, unwritable};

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
    /// The wrong lane. Without one the call faults, so the buffers get guard pages.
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
    /// Whether the function writes any.
    pub is_written: bool,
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

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

impl Dialect {
    /// A `main` that makes the call, prints the lane, and exits with 1 if that is wrong. A function
    /// that `is_foreign` is somebody's own C: it is called with the types that its IR has, and the
    /// text needs no [prelude](Self::file).
    pub fn main(
        &self,
        (function, name): (&Function, &str),
        shown: &Demonstration,
        is_foreign: bool,
    ) -> Result<String, Unwritable> {
        self.admit(function)?;
        let (symbols, mut lines) = (global_symbols(function, name), Vec::new());
        if shown.check.is_none() && !shown.buffers.is_empty() {
            lines.push(match self.is_c() {
                true => "extern int mprotect(void *, usize, int);".into(),
                false => "unsafe extern \"C\" { fn mprotect(at: ptr, bytes: usize, access: i32) -> i32; }".into(),
            });
        }
        for (index, buffer) in shown.buffers.iter().enumerate() {
            let own = symbols.iter().find(|it| Some(&*it.0) == buffer.global).map(|it| &*it.1);
            let symbol = if is_foreign { buffer.global } else { own };
            if symbol.is_some_and(|it| !it.chars().all(is_word)) {
                return unwritable("a variable that has no name in C");
            }
            lines.extend(self.buffer(index, buffer, symbol, shown.check.is_none()));
        }
        lines.extend(self.shown_call((function, name), shown, is_foreign)?);
        if let Some(check) = shown.check {
            lines.extend(self.check(function, check)?);
        }

        let mut body = lines.join("\n");
        if is_foreign {
            // Within the block, our words hide those of the file.
            body = prelude::for_text(self.language, &body) + &body;
            if !name.chars().all(is_word)
                || body.split(|it| !is_word(it)).filter(|it| *it == name).count() > 1
            {
                return unwritable("a call of a function of this name");
            }
        }
        let lines = body.lines().filter(|it| !it.is_empty());
        let body = String::from_iter(lines.map(|line| format!("  {line}\n")));
        Ok(match self.is_c() {
            true => format!("\nint main(void) {{\n{body}}}\n"),
            false => format!("\nfn main() {{ unsafe {{\n{body}}} }}\n"),
        })
    }

    /// Fills a buffer, to which `p` and its number then point.
    fn buffer(
        &self,
        index: usize,
        buffer: &Buffer,
        global: Option<&str>,
        is_guarded: bool,
    ) -> Vec<String> {
        let (is_c, length) = (self.is_c(), buffer.bytes.len() as u64);
        let name = global.map_or(format!("buffer{index}"), Into::into);
        let start =
            if is_c { format!("(ptr)&{name}") } else { format!("(&raw mut {name} as ptr)") };
        let guard = if is_guarded { PAGE } else { 0 };
        let padding = if global.is_some() { 0 } else { guard + buffer.address % PAGE };
        let end = (padding + length.max(1)).next_multiple_of(PAGE);
        let size = end + guard;
        let mut lines = Vec::from_iter(global.is_none().then(|| match is_c {
            true => format!("static char {name}[{size}] __attribute__((aligned({PAGE})));"),
            false => {
                format!("static mut {name}: Align{PAGE}<[u8; {size}]> = Align{PAGE}([0; {size}]);")
            }
        }));
        lines.push(self.definition(
            &format!("p{index}"),
            Type::POINTER,
            &self.past(&start, padding as i64),
        ));
        let text = String::from_iter(buffer.bytes.iter().map(|byte| format!("\\x{byte:02x}")));
        lines.push(match is_c {
            true => format!("__builtin_memcpy(p{index}, \"{text}\", {length});"),
            false => format!("p{index}.copy_from(b\"{text}\".as_ptr(), {length});"),
        });
        if is_guarded && global.is_none() {
            let (inside, access) =
                (self.past(&start, PAGE as i64), if buffer.is_written { 3 } else { 1 });
            lines.push(format!("mprotect({}, {size}, 0);", bare(&start)));
            lines.push(format!("mprotect({}, {}, {access});", bare(&inside), end - PAGE));
        }
        lines
    }

    /// Makes the call. Each result is then `r` and its number.
    fn shown_call(
        &self,
        (function, name): (&Function, &str),
        shown: &Demonstration,
        is_foreign: bool,
    ) -> Written<Vec<String>> {
        let (is_c, mut lines, mut arguments) = (self.is_c(), Vec::new(), Vec::new());
        for ((index, node), lanes) in function.params().iter().enumerate().zip(shown.arguments) {
            let address = lanes.first().and_then(|it| it.bits()).unwrap_or(0) as u64;
            let nearest =
                shown.buffers.iter().enumerate().min_by_key(|it| it.1.address.abs_diff(address));
            let value = match nearest.filter(|_| node.ty == Type::POINTER && address != 0) {
                Some((number, it)) => {
                    self.past(&format!("p{number}"), address.wrapping_sub(it.address) as i64)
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
        let (returned, arrays) = (self.returned(function), Self { form: Form::Lanes, ..*self });
        for (index, ty) in function.result_types().enumerate().filter(|_| returned.is_none()) {
            lines.push(arrays.blank(&format!("r{index}"), ty.with_lanes(ty.lanes())));
            arguments.push(format!("{}r{index}", if is_c { "" } else { "&mut " }));
        }
        lines.push(self.opaque((function, name), is_foreign)?);
        let call = format!("call({})", arguments.join(", "));
        lines.push(returned.map_or(format!("{call};"), |ty| self.definition("r0", ty, &call)));
        Ok(lines)
    }

    fn check(&self, function: &Function, check: Check) -> Written<[String; 3]> {
        let terms = self.lane_terms(Type::scalar(check.element));
        let (int, is_c) = (terms.integer(), self.is_c());
        let lane = match check.place {
            _ if check.element == Element::Pointer => return unwritable("a wrong pointer"),
            Watched::Result { index, lane } => {
                let ty = self.returned(function).unwrap_or(Type::vector(check.element, lane + 1));
                terms.bits_of(&indexed(&format!("r{index}"), ty, At::Lane(lane)))
            }
            Watched::Memory { buffer, offset } => {
                let pointer = self.past(&format!("p{buffer}"), offset as i64);
                match is_c {
                    true => format!("*({}_at1 *){pointer}", int.name()),
                    false => format!("({pointer} as *const {}).read_unaligned()", int.name()),
                }
            }
        };
        let (operator, known, should) = match check.expected {
            Some(expected) => ("!=", expected, "should"),
            None => ("==", check.actual, "should not"),
        };
        let (wrong, rest) =
            (test("lane", operator, &int.literal(known)), format!(", and {should} be {known:#x}"));
        let print = match (is_c, int.room()) {
            (true, 128) => format!(
                "__builtin_printf(\"the lane is 0x%llx%016llx{rest}\\n\", (u64)(lane >> 64), (u64)lane);"
            ),
            (true, _) => format!("__builtin_printf(\"the lane is 0x%llx{rest}\\n\", (u64)lane);"),
            (false, _) => format!("println!(\"the lane is {{:#x}}{rest}\", lane);"),
        };
        let exit = match is_c {
            true => format!("return {};", bare(&wrong)),
            false => format!("std::process::exit({wrong} as i32);"),
        };
        Ok([self.definition("lane", int.ty, &lane), print, exit])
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
    fn opaque(&self, (function, name): (&Function, &str), is_foreign: bool) -> Written {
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
            if promises.is_some_and(|it| it.pointer.contains(PointerFlags::SRET)) {
                return unwritable("a call with these types");
            } else if promises.is_some_and(|it| it.extension == Some(Extension::Sign)) {
                *ty = self.lane_terms(node.ty).signed_name();
            }
        }
        let declared = self.prototype(function, "(*volatile call)", &types);
        Ok(format!("{declared} = (__typeof__(call)){name};"))
    }
}
