; run: llc -mtriple=aarch64-linux-gnu -mattr=+complxnum,+neon
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: A complex sum that has one term twice adds it once
; upstream: https://github.com/llvm/llvm-project/issues/205197
; input: <1, 2, 3, 4>; <10, 20, 30, 40>
; expect: <21, 42, 63, 84>
; passes: llc-16 -mtriple=aarch64-linux-gnu -mattr=+complxnum,+neon
define <4 x float> @a64_complex_sum_drops_repeat(<4 x float> %acc, <4 x float> %x) {
  %ar = shufflevector <4 x float> %acc, <4 x float> poison, <2 x i32> <i32 0, i32 2>
  %ai = shufflevector <4 x float> %acc, <4 x float> poison, <2 x i32> <i32 1, i32 3>
  %xr = shufflevector <4 x float> %x, <4 x float> poison, <2 x i32> <i32 0, i32 2>
  %xi = shufflevector <4 x float> %x, <4 x float> poison, <2 x i32> <i32 1, i32 3>
  %r1 = fadd fast <2 x float> %ar, %xr
  %i1 = fadd fast <2 x float> %ai, %xi
  %r2 = fadd fast <2 x float> %r1, %xr
  %i2 = fadd fast <2 x float> %i1, %xi
  %out = shufflevector <2 x float> %r2, <2 x float> %i2, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  ret <4 x float> %out
}
