; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good:
; kind: wrong-value
; why: A shuffle moves across a bitcast from `i12` to `i8` lanes as if they were as wide
; needs: odd widths
; input: <0, 1>
; expect: <1, _>
; passes: llc -O0
define <2 x i8> @vc_uneven_bitcast_shuffle(<2 x i12> %a) {
  %v0 = shufflevector <2 x i12> %a, <2 x i12> poison, <2 x i32> <i32 1, i32 poison>
  %v1 = bitcast <2 x i12> %v0 to <3 x i8>
  %v2 = shufflevector <3 x i8> %v1, <3 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %v2
}
