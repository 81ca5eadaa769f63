; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 19 22
; good:
; kind: crash
; why: A fixed-point division of a short vector cannot be widened
define <2 x i8> @dag_fixed_division_widen_crash(<2 x i8> %a, <2 x i8> %b) {
  %v0 = call <2 x i8> @llvm.udiv.fix.sat.v2i8(<2 x i8> %a, <2 x i8> %b, i32 0)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.udiv.fix.sat.v2i8(<2 x i8>, <2 x i8>, i32)
