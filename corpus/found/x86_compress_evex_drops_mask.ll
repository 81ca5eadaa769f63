; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: `vpmovb2m` and `kmovd` become `vpmovmskb`, though a `kandw` still reads the mask register
; upstream: https://github.com/llvm/llvm-project/pull/198220
; cpu: avx512bw avx512dq avx512vl
; input: <0, 1>; <0, 0>; <2, 0, 0, 0>
; expect: <_, 1>
; passes: llc-19 -O2 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
define <2 x i1> @x86_compress_evex_drops_mask(<32 x i1> %a, <2 x i32> %b, <4 x i16> %c) {
  %v0 = bitcast <32 x i1> %a to i32
  %v1 = insertelement <2 x i32> %b, i32 %v0, i32 0
  %v2 = bitcast <2 x i32> %v1 to <4 x i16>
  %v3 = icmp eq <4 x i16> %v2, %c
  %v4 = shufflevector <4 x i1> %v3, <4 x i1> poison, <2 x i32> <i32 poison, i32 1>
  %v5 = shufflevector <32 x i1> %a, <32 x i1> poison, <2 x i32> <i32 poison, i32 1>
  %v6 = select <2 x i1> %v5, <2 x i1> %v4, <2 x i1> zeroinitializer
  ret <2 x i1> %v6
}
