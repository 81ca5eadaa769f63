; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: Two uses of one `freeze poison` read different values
; needs: poison
; input: <1, 2>; <3, 4>
; expect: <x, _, x, _>
; passes: llc -O0 -mtriple=aarch64-linux-gnu
define <4 x i64> @dag_frozen_poison_twice(<2 x i64> %a, <2 x i64> %b) {
  %v0 = freeze <2 x i64> poison
  %v1 = shufflevector <2 x i64> %v0, <2 x i64> poison, <4 x i32> <i32 0, i32 poison, i32 0, i32 poison>
  ret <4 x i64> %v1
}
