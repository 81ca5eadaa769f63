; run: llc -O2 -mtriple=aarch64-linux-gnu -mcpu=neoverse-v1 -aarch64-sve-vector-bits-min=256
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: With fixed-length SVE, lowering a constrained `fptoui` takes its chain for its vector
; needs: odd widths
define void @sve_fixed_strict_conversion_crash(<4 x double> %a) strictfp {
  %v0 = call <4 x i7> @llvm.experimental.constrained.fptoui.v4i7.v4f64(<4 x double> %a, metadata !"fpexcept.strict") strictfp
  ret void
}

declare <4 x i7> @llvm.experimental.constrained.fptoui.v4i7.v4f64(<4 x double>, metadata)
