; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 16 19 22
; good:
; kind: wrong-value
; why: `vp.icmp sle` of `i1` lanes becomes `vmxnor`, which tests for equality
; input: <1, 1>; <0, 0>; <1, 0>; 1
; expect: <1, _>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <2 x i1> @rvv_vp_compare_of_bools(<2 x i1> %a, <2 x i1> %b, <2 x i1> %c, i32 %d) {
  %v0 = call <2 x i1> @llvm.vp.icmp.v2i1(<2 x i1> %a, <2 x i1> %b, metadata !"sle", <2 x i1> %c, i32 %d)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.vp.icmp.v2i1(<2 x i1>, <2 x i1>, metadata, <2 x i1>, i32)
