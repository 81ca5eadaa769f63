; run: llc -O0 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A constrained `uitofp` subtracts a bias, which gives -0 for 0 when rounding is downward
; unseen: the program does not set the rounding mode
define <8 x float> @x86_strict_uitofp_negative_zero(<8 x i32> %a) strictfp {
  %v0 = call <8 x float> @llvm.experimental.constrained.uitofp.v8f32.v8i32(<8 x i32> %a, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret <8 x float> %v0
}

declare <8 x float> @llvm.experimental.constrained.uitofp.v8f32.v8i32(<8 x i32>, metadata, metadata)
