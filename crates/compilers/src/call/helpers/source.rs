//! The adapters, in any language of source.

use laneproof_emit::{Linkage, Syntax};
use laneproof_exec::{Number, Operation};

use super::{Convention, Helper, OPERANDS, REQUEST_BYTES, Scalar};

impl Helper {
    /// The definition that compiled source is linked with, if the language has its types.
    pub(in crate::call) fn source_adapter(
        &self,
        syntax: &Syntax,
        convention: Convention,
    ) -> Option<String> {
        let (&[result], false) = (&self.results[..], self.has_short_floats()) else { return None };
        let ty = |scalar: Scalar| match convention.number(scalar) {
            Number::Float { bits, .. } => format!("f{bits}"),
            Number::Signed(bits) => format!("i{bits}"),
            number => format!("u{}", number.bits()),
        };
        let cast = syntax.cast;

        let mut words = vec!["0".to_owned(); REQUEST_BYTES / 8];
        words[..3].clone_from_slice(&self.heading(convention).map(|word| word.to_string()));
        words[OPERANDS / 8 + 4] = self.constant().to_string();
        let mut params = Vec::new();
        for (index, &(scalar, operand)) in self.params.iter().enumerate() {
            let (name, ty) = (format!("p{index}"), ty(scalar));
            params.push((syntax.declarator)(&name, &ty, None));
            let (low, high) = match convention.number(scalar) {
                Number::Float { .. } => ((syntax.to_bits)(&ty, &name), "0".into()),
                number if number.bits() > 64 => (name.clone(), format!("({name} >> 64)")),
                Number::Signed(_) => (name.clone(), format!("({} >> 63)", cast(&name, "i64"))),
                _ => (name, "0".into()),
            };
            words[OPERANDS / 8 + 2 * operand..][..2]
                .clone_from_slice(&[low, high].map(|it| cast(&it, "u64")));
        }
        let (returned, [low, high]) =
            (ty(result), [0, 1].map(|it| format!("request[{}]", OPERANDS / 8 + it)));
        let value = match convention.number(result) {
            Number::Float { bits, .. } => {
                (syntax.from_bits)(&returned, &cast(&low, &format!("u{bits}")))
            }
            number if number.bits() > 64 => cast(
                &format!("({} << 64 | {})", cast(&high, "u128"), cast(&low, "u128")),
                &returned,
            ),
            _ => cast(&low, &returned),
        };
        let is_soft = self.is_soft && !convention.target.soft_convention.is_empty();
        let linkage = (syntax.linkage)(if is_soft { Linkage::SoftHelper } else { Linkage::Helper });
        let prototype = (syntax.prototype)(&self.name, &params.join(", "), Some(&returned));
        let request = (syntax.request)(&words, Operation::POINTER);
        Some(format!("{linkage}{prototype} {{\n  {request}\n  return {value};\n}}\n"))
    }
}
