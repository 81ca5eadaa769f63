; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good:
; kind: crash
; why: The length of a `vp.frem` cannot be promoted
define <2 x float> @rvv_vp_frem_crash(<2 x float> %a, <2 x float> %b, <2 x i1> %c, i32 %d) {
  %v0 = call <2 x float> @llvm.vp.frem.v2f32(<2 x float> %a, <2 x float> %b, <2 x i1> %c, i32 %d)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.vp.frem.v2f32(<2 x float>, <2 x float>, <2 x i1>, i32)
