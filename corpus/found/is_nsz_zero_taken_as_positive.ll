; run: opt -passes=instsimplify
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `fabs` of a `sqrt nnan nsz` is dropped, though `nsz` lets the root be -0
; upstream: https://github.com/llvm/llvm-project/pull/207623
; input: -0.0
; expect: 0.0
; passes: llc -O0
define float @is_nsz_zero_taken_as_positive(float %a) {
  %v0 = call nnan nsz float @llvm.sqrt.f32(float %a)
  %v1 = call float @llvm.fabs.f32(float %v0)
  ret float %v1
}

declare float @llvm.fabs.f32(float)
declare float @llvm.sqrt.f32(float)
