; run: llc -O2 -mtriple=i686-linux-gnu -mcpu=haswell
; bad: 22
; good:
; kind: new-ub
; why: The result of `vector.compress` is loaded by `vmovaps` from a stack slot that is aligned to 16 bytes only
; needs: odd widths
; input: <1, 2>; <0, 1>
; expect: <2, 2>
; passes: llc -O0 -mtriple=i686-linux-gnu -mcpu=haswell
define <8 x i128> @dag_compress_overaligned_load(<8 x i128> %a, <8 x i1> %b) {
  %v0 = call <8 x i128> @llvm.experimental.vector.compress.v8i128(<8 x i128> %a, <8 x i1> %b, <8 x i128> %a)
  ret <8 x i128> %v0
}

declare <8 x i128> @llvm.experimental.vector.compress.v8i128(<8 x i128>, <8 x i1>, <8 x i128>)
