; run: opt -passes=instcombine
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A constant bitcast from `i4` to `i7` lanes is folded to the wrong bits
; needs: odd widths
; upstream: https://github.com/llvm/llvm-project/pull/179640
; expect: <17, 34, 68, 8>
; passes: llc -O0
define <4 x i7> @fold_uneven_bitcast() {
entry:
  %v0 = insertelement <7 x i4> <i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1>, i4 1, i32 0
  br label %next
next:
  %v1 = bitcast <7 x i4> %v0 to <4 x i7>
  ret <4 x i7> %v1
}
