; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good: 14 15 16
; kind: wrong-value
; why: Constrained roundings compare by `vmflt`, which raises invalid for a quiet NaN
; unseen: the program does not read the status flags
define <2 x double> @rvv_strict_rounding_of_quiet_nan(<2 x double> %a) strictfp {
  %v0 = call <2 x double> @llvm.experimental.constrained.trunc.v2f64(<2 x double> %a, metadata !"fpexcept.strict") strictfp
  ret <2 x double> %v0
}
