; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: A constrained `maximum` or `minimum` cannot be selected, for x86 or POWER
define <4 x float> @dag_strict_maximum_crash(<4 x float> %a, <4 x float> %b) strictfp {
  %v0 = call <4 x float> @llvm.experimental.constrained.maximum.v4f32(<4 x float> %a, <4 x float> %b, metadata !"fpexcept.ignore") strictfp
  ret <4 x float> %v0
}

declare <4 x float> @llvm.experimental.constrained.maximum.v4f32(<4 x float>, <4 x float>, metadata)
