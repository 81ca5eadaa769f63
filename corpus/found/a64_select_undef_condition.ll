; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A select gives zero, neither arm, where its condition is undef
; needs: undef
; input: <1, 2, 3, 4, 5>; <6, 7, 8, 9, 10>
; expect: <1, 7, 8, 4, 10> or <1, 7, 8, 9, 10>
; passes: llc -O0 -mtriple=aarch64-linux-gnu
define <5 x i32> @a64_select_undef_condition(<5 x i32> %a, <5 x i32> %b) {
  %v0 = select <5 x i1> <i1 true, i1 false, i1 false, i1 undef, i1 false>, <5 x i32> %a, <5 x i32> %b
  ret <5 x i32> %v0
}
