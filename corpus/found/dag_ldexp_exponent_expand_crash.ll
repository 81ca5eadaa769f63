; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 19 22
; good: 13 14 15 16
; kind: crash
; why: `ldexp` of `double` lanes by `i8` lanes leaves an exponent that cannot be expanded
define <2 x double> @dag_ldexp_exponent_expand_crash(<2 x double> %a, <2 x i8> %b) {
  %v0 = call <2 x double> @llvm.ldexp.v2f64.v2i8(<2 x double> %a, <2 x i8> %b)
  ret <2 x double> %v0
}

declare <2 x double> @llvm.ldexp.v2f64.v2i8(<2 x double>, <2 x i8>)
