; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 19 22
; good:
; kind: crash
; why: The exponents of a constrained `ldexp` cannot be widened
define <2 x double> @dag_strict_ldexp_crash(<2 x double> %a, <2 x i32> %b) strictfp {
  %v0 = call <2 x double> @llvm.experimental.constrained.ldexp.v2f64.v2i32(<2 x double> %a, <2 x i32> %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret <2 x double> %v0
}

declare <2 x double> @llvm.experimental.constrained.ldexp.v2f64.v2i32(<2 x double>, <2 x i32>, metadata, metadata)
