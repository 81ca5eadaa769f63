; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=sandybridge
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A shift left of `i32` lanes makes its powers of two by `cvttps2dq`, which raises invalid in a strict function
; unseen: the program does not read the status flags
define void @x86_shift_raises_invalid(<4 x i32> %a, <4 x i32> %b) strictfp {
  %v0 = shl <4 x i32> %a, %b
  %v1 = call <4 x float> @llvm.experimental.constrained.uitofp.v4f32.v4i32(<4 x i32> %v0, metadata !"round.towardzero", metadata !"fpexcept.strict") strictfp
  ret void
}

declare <4 x float> @llvm.experimental.constrained.uitofp.v4f32.v4i32(<4 x i32>, metadata, metadata)
