; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: `bitcast <17 x i1> to i17` loses bit 16
; needs: odd widths
; expect: 0x1ffff
; passes: llc-19 -O2 -mtriple=aarch64-linux-gnu
define i17 @a64_seventeen_bools() {
  %v0 = bitcast <17 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true> to i17
  ret i17 %v0
}
