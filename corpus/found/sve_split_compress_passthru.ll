; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 22
; good: 19
; kind: wrong-value
; why: A split `vector.compress` takes its pass-through lanes by the mask, not after the last selected lane
; upstream: https://github.com/llvm/llvm-project/pull/215772
; input: <1, 2, 3, 4>; <0, 1, 0, 1>; <5, 6, 7, 8>
; expect: <2, 4, 7, 8>
; passes: llc-19 -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
define <4 x i64> @sve_split_compress_passthru(<4 x i64> %a, <4 x i1> %b, <4 x i64> %c) {
  %v0 = call <4 x i64> @llvm.experimental.vector.compress.v4i64(<4 x i64> %a, <4 x i1> %b, <4 x i64> %c)
  ret <4 x i64> %v0
}

declare <4 x i64> @llvm.experimental.vector.compress.v4i64(<4 x i64>, <4 x i1>, <4 x i64>)
