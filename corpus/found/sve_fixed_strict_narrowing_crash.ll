; run: llc -O2 -mtriple=aarch64-linux-gnu -mcpu=neoverse-v1 -aarch64-sve-vector-bits-min=256
; bad: 19 22
; good:
; kind: crash
; why: With fixed-length SVE, a constrained `fptrunc` of `<4 x double>` counts as legal, and has no pattern
define void @sve_fixed_strict_narrowing_crash(<4 x double> %a) strictfp {
  %v0 = call <4 x float> @llvm.experimental.constrained.fptrunc.v4f32.v4f64(<4 x double> %a, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

declare <4 x float> @llvm.experimental.constrained.fptrunc.v4f32.v4f64(<4 x double>, metadata, metadata)
