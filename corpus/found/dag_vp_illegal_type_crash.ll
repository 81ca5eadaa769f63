; run: llc -O2 -mtriple=riscv32-linux-gnu -mattr=+m,+f,+d,+v
; bad: 15 16 19 22
; good:
; kind: crash
; why: A `vp` operation on a type that the target lacks, here `half`, cannot be scalarized
define <2 x half> @dag_vp_illegal_type_crash(<2 x i32> %a, <2 x i1> %b, i32 %c) {
  %v0 = call <2 x half> @llvm.vp.sitofp.v2f16.v2i32(<2 x i32> %a, <2 x i1> %b, i32 %c)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.vp.sitofp.v2f16.v2i32(<2 x i32>, <2 x i1>, i32)
