; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: The constant of a `umull2` is narrowed by a `uzp1` that takes the zero halves of its lanes
; input: <1, 2, 3, 4, 5>
; expect: <3, 6, 9, 12, 15>
; passes: llc-19 -O2 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define <5 x i32> @a64be_high_multiply_constant(<5 x i8> %a) {
  %v0 = zext <5 x i8> %a to <5 x i32>
  %v1 = mul <5 x i32> %v0, <i32 3, i32 3, i32 3, i32 3, i32 3>
  ret <5 x i32> %v1
}
