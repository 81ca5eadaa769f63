; run: llc -O2 -mtriple=armv7a-linux-gnueabihf -mattr=+neon
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: A fixed-point division of `i64` lanes is left for the selector, which has no pattern
define <4 x i64> @arm_fixed_division_crash(<4 x i64> %a, <4 x i64> %b) {
  %v0 = call <4 x i64> @llvm.sdiv.fix.v4i64(<4 x i64> %a, <4 x i64> %b, i32 32)
  ret <4 x i64> %v0
}

declare <4 x i64> @llvm.sdiv.fix.v4i64(<4 x i64>, <4 x i64>, i32)
