; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu
; bad: 19 22
; good: 13 14 15 16
; kind: new-ub
; why: A lane index with its top bit set becomes a negative offset when the load is scalarized
; needs: odd widths
; upstream: https://github.com/llvm/llvm-project/issues/212468
; input: 2; i8 <9, 9, 1, 2, 3> + 2
; expect: 3
; passes: opt-16 -passes=vector-combine -mtriple=x86_64-linux-gnu
define i8 @vc_narrow_index_becomes_negative(i2 %a, ptr %b) {
  %v0 = urem i2 %a, -1
  %v1 = load <3 x i8>, ptr %b, align 2
  %v2 = extractelement <3 x i8> %v1, i2 %v0
  ret i8 %v2
}
