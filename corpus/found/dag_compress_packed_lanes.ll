; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 22
; good:
; kind: wrong-value
; why: `vector.compress` packs lanes of `i33` on the stack, and then indexes them by whole bytes
; needs: odd widths
; input: <0x104030201, 0x9080706, 0x10e0d0c0b, 0x13121110>; <0, 1, 0, 1>; <0x11c1b1a19, 0x21201f1e, 0x126252423, 0x2b2a2928>
; expect: <0x9080706, 0x13121110, 0x126252423, 0x2b2a2928>
; passes: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define <4 x i33> @dag_compress_packed_lanes(<4 x i33> %a, <4 x i1> %b, <4 x i33> %c) {
  %v0 = call <4 x i33> @llvm.experimental.vector.compress.v4i33(<4 x i33> %a, <4 x i1> %b, <4 x i33> %c)
  ret <4 x i33> %v0
}

declare <4 x i33> @llvm.experimental.vector.compress.v4i33(<4 x i33>, <4 x i1>, <4 x i33>)
