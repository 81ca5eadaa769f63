; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good:
; kind: crash
; why: The result of `vp.splice` cannot be promoted
; needs: odd widths
define <2 x i2> @rvv_vp_splice_promotion_crash(<2 x i2> %a, <2 x i2> %b, <2 x i1> %c, i32 %d, i32 %e) {
  %v0 = call <2 x i2> @llvm.experimental.vp.splice.v2i2(<2 x i2> %a, <2 x i2> %b, i32 1, <2 x i1> %c, i32 %d, i32 %e)
  ret <2 x i2> %v0
}

declare <2 x i2> @llvm.experimental.vp.splice.v2i2(<2 x i2>, <2 x i2>, i32, <2 x i1>, i32, i32)
