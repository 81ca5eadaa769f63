; run: llc -O2 -mtriple=armebv7a-linux-gnueabihf -mattr=+neon
; bad: 15 16 19 22
; good: 13 14
; kind: wrong-value
; why: An `i64` shift whose amount folds to 0 after it was expanded gives a high word of all ones
; input: <1, 2>; <3, 4>; 5
; expect: 5
; passes: llc-14 -O2 -mtriple=armebv7a-linux-gnueabihf -mattr=+neon
target datalayout = "E"

define i64 @arm_long_shift_by_late_zero(<2 x i64> %a, <2 x i64> %b, i64 %c) {
  %v0 = select <2 x i1> <i1 false, i1 true>, <2 x i64> %a, <2 x i64> zeroinitializer
  %v1 = extractelement <2 x i64> %v0, i32 0
  %v2 = select <2 x i1> <i1 false, i1 true>, <2 x i64> %b, <2 x i64> zeroinitializer
  %v3 = extractelement <2 x i64> %v2, i32 0
  %v4 = add i64 %v1, %v3
  %v5 = shl i64 %c, %v4
  ret i64 %v5
}
