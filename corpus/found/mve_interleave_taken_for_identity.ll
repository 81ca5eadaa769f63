; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 16 19 22
; good: 13 14 15
; kind: wrong-value
; why: An interleave of two narrow shuffles of one vector is dropped
; needs: poison
; input: <1, 2, 3, 4>
; expect: <1, 2, _, 2>
; passes: llc-15 -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
define <4 x i8> @mve_interleave_taken_for_identity(<4 x i8> %a) {
  %v0 = shufflevector <4 x i8> %a, <4 x i8> poison, <2 x i32> <i32 0, i32 poison>
  %v1 = shufflevector <4 x i8> %a, <4 x i8> poison, <2 x i32> <i32 1, i32 1>
  %v2 = shufflevector <2 x i8> %v0, <2 x i8> %v1, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  ret <4 x i8> %v2
}
