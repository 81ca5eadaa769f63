; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 19 22
; good:
; kind: wrong-value
; why: Rounding `bfloat` sums takes the bit that breaks ties from another lane of an operand, not from the sum
; input: <2.0, 0x3f81>; <0.6015625, 0.0>
; expect: <2.59375>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <8 x bfloat> @a64_bfloat_tie_bit(<8 x bfloat> %a, <8 x bfloat> %b) {
  %v0 = fadd <8 x bfloat> %a, %b
  ret <8 x bfloat> %v0
}
