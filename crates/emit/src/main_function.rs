//! A `main` that shows a person one call going wrong.

use laneproof_ir::{Extension, Function, Intrinsic, Lane, PointerFlags, Type};
use laneproof_oracle::{Counterexample, Owner, Region};

use crate::body::{At, indexed};
use crate::demonstration::{Check, Demonstration, PAGE, Watched};
use crate::syntax::{AlignedArray, Alignment, Form, Storage, bare};
use crate::terms::test;
use crate::{Dialect, global_symbols};

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

impl Dialect {
    /// A `main` that makes the call, prints the lane, and exits with 1 if that is wrong. If the call
    /// faults, its buffers get guard pages. A function that `is_foreign` is somebody's own C: it is
    /// called with the types that its IR has, and the text needs no [prelude](Self::file).
    pub fn main(
        &self,
        (function, name): (&Function, &str),
        example: &Counterexample,
        is_foreign: bool,
    ) -> Option<String> {
        self.admit(function).ok()?;
        let (shown, symbols) = (Demonstration::of(example)?, global_symbols(function, name));
        let is_guarded = shown.check.is_none() && !shown.buffers.is_empty();
        let mut lines = Vec::from_iter(is_guarded.then(|| self.syntax.mprotect_declaration.into()));
        for (index, buffer) in shown.buffers.iter().enumerate() {
            let symbol = match &buffer.owner {
                Owner::Global(global) if is_foreign => Some(&**global),
                Owner::Global(global) => {
                    symbols.iter().find(|it| *it.0 == **global).map(|it| &*it.1)
                }
                _ => None,
            };
            symbol.is_none_or(|it| it.chars().all(is_word)).then_some(())?;
            lines.extend(self.buffer(index, buffer, symbol, is_guarded));
        }
        lines.extend(self.shown_call((function, name), &shown, is_foreign)?);
        lines.extend(shown.check.into_iter().flat_map(|check| self.check(function, check)));

        let mut body = lines.join("\n");
        if is_foreign {
            // Within the block, our words hide those of the file.
            body = self.file(&body);
            let mentions = body.split(|it| !is_word(it)).filter(|it| *it == name).count();
            (name.chars().all(is_word) && mentions == 1).then_some(())?;
        }
        let lines = body.lines().filter(|it| !it.is_empty()).map(|line| format!("  {line}\n"));
        Some(format!("\n{}", (self.syntax.main)(&String::from_iter(lines))))
    }

    /// Fills a buffer, to which `p` and its number then point.
    fn buffer(
        &self,
        index: usize,
        buffer: &Region,
        global: Option<&str>,
        is_guarded: bool,
    ) -> Vec<String> {
        let (syntax, length) = (self.syntax, buffer.bytes.len() as u64);
        let (name, pointer) =
            (&global.map_or(format!("buffer{index}"), Into::into), format!("p{index}"));
        let start = (syntax.address_of)(name, true);
        let guard = if is_guarded { PAGE } else { 0 };
        let padding = if global.is_some() { 0 } else { guard + buffer.address % PAGE };
        let end = (padding + length.max(1)).next_multiple_of(PAGE);
        let (storage, size) = (Storage::Static, end + guard);
        let array =
            AlignedArray { storage, name, element: "u8", length: size, align: PAGE, content: None };
        let mut lines = Vec::from_iter(global.is_none().then(|| (syntax.aligned_array)(&array)));
        lines.push(self.definition(
            Storage::Value,
            &pointer,
            Type::POINTER,
            &self.past(&start, padding as i64),
        ));
        let text = String::from_iter(buffer.bytes.iter().map(|byte| format!("\\x{byte:02x}")));
        lines.push((syntax.bytes)(
            Intrinsic::MemCpy,
            &pointer,
            &(syntax.string)(&text),
            &length.to_string(),
        ));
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
    ) -> Option<Vec<String>> {
        let ([read, written], mut lines, mut arguments) =
            (self.syntax.borrow, Vec::new(), Vec::new());
        for ((index, node), lanes) in function.params().iter().enumerate().zip(shown.arguments) {
            let value = match shown.pointer(lanes).filter(|_| node.ty == Type::POINTER) {
                Some((buffer, offset)) => self.past(&format!("p{buffer}"), offset),
                None => {
                    self.initialiser(node.ty, |it| lanes.get(it).copied().unwrap_or(Lane::Undef))
                }
            };
            lines.push(self.definition(Storage::Value, &format!("a{index}"), node.ty, &value));
            arguments.push(format!("{}a{index}", if self.is_array(node.ty) { read } else { "" }));
        }
        let (returned, arrays) = (self.returned(function), Self { form: Form::Lanes, ..*self });
        for (index, ty) in function.result_types().enumerate().filter(|_| returned.is_none()) {
            lines.push(arrays.blank(&format!("r{index}"), ty.with_lanes(ty.lanes())));
            arguments.push(format!("{written}r{index}"));
        }
        let types = if is_foreign {
            self.foreign_types(function)?
        } else {
            self.parameter_types(function, false)
        };
        lines.push((self.syntax.opaque)(name, &self.pointer_to(function, "call", &types)));
        let call = format!("call({})", arguments.join(", "));
        let result = returned.map(|ty| self.definition(Storage::Value, "r0", ty, &call));
        lines.push(result.unwrap_or(call + ";"));
        Some(lines)
    }

    /// The types with which somebody's own function is called, if the ABI passes them as it does ours.
    fn foreign_types(&self, function: &Function) -> Option<Vec<String>> {
        let mut ends = function.params().iter().map(|it| it.ty).chain(function.result_types());
        (function.result_shape.is_none() && !ends.any(|ty| self.is_array(ty))).then_some(())?;
        let mut types = self.parameter_types(function, false);
        for (ty, (value, node)) in types.iter_mut().zip(function.values()) {
            let promises = function.param_attributes(value);
            if promises.is_some_and(|it| it.pointer.contains(PointerFlags::SRET)) {
                return None;
            } else if promises.is_some_and(|it| it.extension == Some(Extension::Sign)) {
                *ty = self.lane_terms(node.ty).signed_name();
            }
        }
        Some(types)
    }

    fn check(&self, function: &Function, check: Check) -> [String; 3] {
        let (terms, syntax) = (self.lane_terms(Type::scalar(check.element)), self.syntax);
        let int = terms.integer();
        let lane = match check.place {
            Watched::Result { index, lane } => {
                let ty = self.returned(function).unwrap_or(Type::vector(check.element, lane + 1));
                terms.bits_of(&indexed(&format!("r{index}"), ty, At::Lane(lane)))
            }
            Watched::Memory { buffer, offset } => {
                let alignment = Alignment { align: 1, size: int.ty.bytes() };
                (syntax.access)(
                    &self.past(&format!("p{buffer}"), offset),
                    &int.name(),
                    alignment,
                    None,
                )
            }
        };
        let (operator, should) =
            if check.is_right { ("!=", "should") } else { ("==", "should not") };
        let rest = format!(", and {should} be {:#x}", check.known);
        [
            self.definition(Storage::Value, "lane", int.ty, &lane),
            (syntax.print_lane)(int.room(), "the lane is ", &rest),
            (syntax.exit)(&test("lane", operator, &int.literal(check.known))),
        ]
    }

    fn past(&self, pointer: &str, bytes: i64) -> String {
        match bytes {
            0 => pointer.into(),
            1.. => (self.syntax.offset)(pointer, &bytes.to_string()),
            _ => (self.syntax.wrapping_offset)(pointer, &bytes.to_string()),
        }
    }
}
