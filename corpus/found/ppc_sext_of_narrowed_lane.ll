; run: llc -O2 -mtriple=powerpc64-linux-musl -target-abi=elfv2 -mcpu=pwr9
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A `sext` of an extracted `i1` becomes `vextsw2d`, which extends all 32 bits of its lane
; input: <1, 0, 1, 0>
; expect: <-1, -1>
; passes: llc -O0 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define <2 x i64> @ppc_sext_of_narrowed_lane(<4 x i1> %a) {
  %v0 = shufflevector <4 x i1> %a, <4 x i1> poison, <1 x i32> <i32 0>
  %v1 = sext <1 x i1> %v0 to <1 x i64>
  %v2 = shufflevector <1 x i64> %v1, <1 x i64> poison, <2 x i32> <i32 0, i32 0>
  ret <2 x i64> %v2
}
