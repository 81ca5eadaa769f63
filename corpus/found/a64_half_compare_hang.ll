; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: hang
; why: Legalizing an `nnan` comparison of `<5 x half>` never ends
define <5 x half> @a64_half_compare_hang(<5 x half> %a, <5 x half> %b, <5 x half> %c, <5 x half> %d) {
  %v0 = fcmp nnan olt <5 x half> %a, %b
  %v1 = select <5 x i1> %v0, <5 x half> %c, <5 x half> %d
  ret <5 x half> %v1
}
