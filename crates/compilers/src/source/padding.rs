//! C leaves the padding of a struct unspecified, where clang's IR zeroes or copies it.

use std::collections::HashMap;
use std::fmt::Write;

use laneproof_ir::Module;

/// Makes the padding of each local struct undef before the struct is read as a whole.
pub(super) fn with_unspecified_padding(text: &str) -> String {
    let has_structs = text.contains("= alloca %struct.");
    let Some(module) = has_structs.then(|| Module::parse(text).ok()).flatten() else {
        return text.into();
    };
    let (mut result, mut paddings) = (String::new(), HashMap::new());
    for (number, line) in text.lines().enumerate() {
        let words = Vec::from_iter(line.split([' ', ',']).filter(|it| !it.is_empty()));
        let read = match words[..] {
            ["define", ..] => {
                paddings.clear();
                None
            }
            [name, "=", "alloca", ty, "align", ..] if ty.starts_with("%struct.") => {
                paddings.extend(module.padding_of(ty).map(|padding| (name, padding)));
                None
            }
            [_, "=", "load", .., "ptr", source, "align", _] => Some(source),
            ["call", "void", callee, .., source, _, _, "i1", _]
                if callee.starts_with("@llvm.memcpy.") =>
            {
                Some(source)
            }
            _ => None,
        };
        if let Some((variable, padding)) = read.and_then(|it| paddings.get_key_value(it)) {
            for gap in padding {
                let (start, bytes) = (gap.start, gap.end - gap.start);
                let address = format!("%padding.{number}.{start}");
                _ = writeln!(result, "  {address} = getelementptr i8, ptr {variable}, i64 {start}");
                _ = writeln!(result, "  store <{bytes} x i8> undef, ptr {address}, align 1");
            }
        }
        result.extend([line, "\n"]);
    }
    result
}
