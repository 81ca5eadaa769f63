; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 19
; kind: more-poison
; why: `or disjoint` moves before a `trunc` and keeps its flag
define <2 x i8> @vc_disjoint_across_trunc(<2 x i16> %a, <2 x i16> %b) {
  %v0 = trunc <2 x i16> %a to <2 x i8>
  %v1 = trunc <2 x i16> %b to <2 x i8>
  %v2 = or disjoint <2 x i8> %v0, %v1
  ret <2 x i8> %v2
}
