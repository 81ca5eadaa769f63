; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: A shuffle of two shuffles of `<4 x i8>` with a poison lane becomes its source
; needs: poison
; input: <1, 2, 3, 4>
; expect: <1, 2, _, 2>
; passes: llc-16 -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
define <4 x i8> @a64_interleave_of_halves(<4 x i8> %a) {
  %v0 = shufflevector <4 x i8> %a, <4 x i8> poison, <2 x i32> <i32 0, i32 poison>
  %v1 = shufflevector <4 x i8> %a, <4 x i8> poison, <2 x i32> <i32 1, i32 1>
  %v2 = shufflevector <2 x i8> %v0, <2 x i8> %v1, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  ret <4 x i8> %v2
}
