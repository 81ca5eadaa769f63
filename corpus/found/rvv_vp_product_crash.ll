; run: llc -O2 -mtriple=riscv32-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good:
; kind: crash
; why: `vp.reduce.fmul` cannot be selected
define float @rvv_vp_product_crash(float %a, <2 x float> %b, <2 x i1> %c, i32 %d) {
  %v0 = call float @llvm.vp.reduce.fmul.v2f32(float %a, <2 x float> %b, <2 x i1> %c, i32 %d)
  ret float %v0
}

declare float @llvm.vp.reduce.fmul.v2f32(float, <2 x float>, <2 x i1>, i32)
