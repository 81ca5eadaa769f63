; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good: 16
; kind: crash
; why: `ldexp` of `<1 x half>` by `<1 x i8>` crashes
define <1 x half> @dag_one_lane_ldexp_crash(<1 x half> %a, <1 x i8> %b) {
  %v0 = call <1 x half> @llvm.ldexp.v1f16.v1i8(<1 x half> %a, <1 x i8> %b)
  ret <1 x half> %v0
}

declare <1 x half> @llvm.ldexp.v1f16.v1i8(<1 x half>, <1 x i8>)
