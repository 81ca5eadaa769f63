; run: llc -O0 -mtriple=aarch64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A NaN that is known to be quiet is rounded to `bfloat` as a number, and carries into the sign
; needs: NaN bits
; input: 0x7fbfd039
; expect: 0x7fc0 or 0x7fff or 0xffc0 or 0xffff
; passes: llc -O0
define bfloat @a64_bfloat_nan_rounds_to_zero(float %a) {
  %v0 = fadd float %a, 0x0000000000000000
  %v1 = fptrunc float %v0 to bfloat
  ret bfloat %v1
}
