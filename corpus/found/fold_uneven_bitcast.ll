; run: opt -passes=instcombine
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A constant bitcast from i4 to i7 lanes is folded to the wrong bits
define <4 x i7> @fold_uneven_bitcast() {
  %v0 = bitcast <7 x i4> <i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1> to <4 x i7>
  ret <4 x i7> %v0
}
