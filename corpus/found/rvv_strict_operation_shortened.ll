; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v,+zvbb,+zbb,+zvfh,+zfh,+zvl256b
; bad: 22
; good: 19
; kind: wrong-value
; why: A constrained operation gets the length that its users need, so its other lanes raise nothing
; unseen: the program does not read the status flags
define void @rvv_strict_operation_shortened(<16 x float> %a, <16 x float> %b, <16 x float> %c) strictfp {
  %v0 = call <16 x float> @llvm.experimental.vector.splice.v16f32(<16 x float> %a, <16 x float> %b, i32 -1)
  %v1 = call <16 x float> @llvm.experimental.constrained.fadd.v16f32(<16 x float> %v0, <16 x float> %c, metadata !"round.downward", metadata !"fpexcept.strict") strictfp
  ret void
}

declare <16 x float> @llvm.experimental.constrained.fadd.v16f32(<16 x float>, <16 x float>, metadata, metadata)
declare <16 x float> @llvm.experimental.vector.splice.v16f32(<16 x float>, <16 x float>, i32)
