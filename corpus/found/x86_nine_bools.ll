; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: Lane 8 of an `i9` cast to `<9 x i1>` is taken from bit 0
; needs: odd widths
; input: 256
; expect: <0, 0, 0, 0, 0, 0, 0, 0, 1>
; passes: llc -O2 -mtriple=aarch64-linux-gnu
define <9 x i8> @x86_nine_bools(i9 %a) {
  %v0 = bitcast i9 %a to <9 x i1>
  %v1 = zext <9 x i1> %v0 to <9 x i8>
  ret <9 x i8> %v1
}
