; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good: 14 15
; kind: crash
; why: `vp.cttz.elts` to `i8` leaves a reduction that cannot be selected
define i8 @rvv_vp_cttz_elts_crash(<32 x i1> %a, <32 x i1> %b, i32 %c) {
  %v0 = call i8 @llvm.vp.cttz.elts.i8.v32i1(<32 x i1> %a, i1 false, <32 x i1> %b, i32 %c)
  ret i8 %v0
}

declare i8 @llvm.vp.cttz.elts.i8.v32i1(<32 x i1>, i1, <32 x i1>, i32)
