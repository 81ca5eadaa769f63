; run: llc -O2 -mtriple=aarch64-linux-gnu -mcpu=neoverse-v1 -aarch64-sve-vector-bits-min=256
; bad: 22
; good: 19
; kind: crash
; why: With fixed-length SVE, a mask that is widened to 256 bits takes a form of NEON, whose cast cannot be selected
define <8 x ptr> @sve_fixed_immediate_mask_crash(<8 x i32> %a, ptr %b) {
  %v0 = trunc <8 x i32> %a to <8 x i8>
  %v1 = and <8 x i8> %v0, <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1>
  %v2 = getelementptr i64, ptr %b, <8 x i8> %v1
  ret <8 x ptr> %v2
}
