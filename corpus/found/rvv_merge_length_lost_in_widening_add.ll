; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v,+zvbb,+zbb,+zvfh,+zfh,+zvl256b
; bad: 19 22
; good:
; kind: wrong-value
; why: A `vp.merge` with zero that is folded into a widening sum loses its length
; vector-bits: 256
; input: <1, 1, 0, 1, 0, 1, 1, 0>; <119, 168, 219, 111, 244, 145, 33, 148>; 3; <65, 34, 125, 253, 218, 72, 16, 18>
; expect: <119, 65, 168, 34, 0, 125, 0>
; passes: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
define <vscale x 4 x i8> @rvv_merge_length_lost_in_widening_add(<vscale x 2 x i1> %a, <vscale x 2 x i8> %b, i32 %c, <vscale x 2 x i8> %d) {
  %v0 = call <vscale x 2 x i8> @llvm.vp.merge.nxv2i8(<vscale x 2 x i1> %a, <vscale x 2 x i8> %b, <vscale x 2 x i8> zeroinitializer, i32 %c)
  %v1 = call <vscale x 4 x i8> @llvm.experimental.vector.interleave2.nxv4i8(<vscale x 2 x i8> %v0, <vscale x 2 x i8> %d)
  ret <vscale x 4 x i8> %v1
}

declare <vscale x 4 x i8> @llvm.experimental.vector.interleave2.nxv4i8(<vscale x 2 x i8>, <vscale x 2 x i8>)
declare <vscale x 2 x i8> @llvm.vp.merge.nxv2i8(<vscale x 2 x i1>, <vscale x 2 x i8>, <vscale x 2 x i8>, i32)
