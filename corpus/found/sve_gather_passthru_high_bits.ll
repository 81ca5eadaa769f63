; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A gather of bytes counts as zero-extended, though the lanes that it passes through are not
; input: 0xff01; i8 <0, 0>; <0, 1>; <1, 1>; <1, 1>
; expect: <2, 2>
; passes: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define <vscale x 2 x i8> @sve_gather_passthru_high_bits(i32 %a, ptr %b, <vscale x 2 x i1> %c, <vscale x 2 x i8> %d, <vscale x 2 x i8> %e) {
  %v0 = trunc i32 %a to i8
  %v1 = insertelement <vscale x 2 x i8> poison, i8 %v0, i32 0
  %v2 = getelementptr i8, ptr %b, <vscale x 2 x i8> %d
  %v3 = call <vscale x 2 x i8> @llvm.masked.gather.nxv2i8.nxv2p0(<vscale x 2 x ptr> %v2, i32 1, <vscale x 2 x i1> %c, <vscale x 2 x i8> %v1)
  %v4 = call <vscale x 2 x i8> @llvm.fshl.nxv2i8(<vscale x 2 x i8> %d, <vscale x 2 x i8> %v3, <vscale x 2 x i8> %e)
  ret <vscale x 2 x i8> %v4
}

declare <vscale x 2 x i8> @llvm.masked.gather.nxv2i8.nxv2p0(<vscale x 2 x ptr>, i32, <vscale x 2 x i1>, <vscale x 2 x i8>)
declare <vscale x 2 x i8> @llvm.fshl.nxv2i8(<vscale x 2 x i8>, <vscale x 2 x i8>, <vscale x 2 x i8>)
