; run: llc -O2 -mtriple=riscv32-linux-gnu -mattr=+m,+f,+d,+v
; bad: 16 19 22
; good:
; kind: crash
; why: `vp.umin` of `i1` lanes cannot be legalized
define <2 x i1> @rvv_vp_on_bools_crash(<2 x i1> %a, <2 x i1> %b, <2 x i1> %c, i32 %d) {
  %v0 = call <2 x i1> @llvm.vp.umin.v2i1(<2 x i1> %a, <2 x i1> %b, <2 x i1> %c, i32 %d)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.vp.umin.v2i1(<2 x i1>, <2 x i1>, <2 x i1>, i32)
