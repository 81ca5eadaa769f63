; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z15
; bad: 22
; good:
; kind: hang
; why: Legalizing a comparison of `<2 x bfloat>` never ends
target datalayout = "E"

define <2 x i1> @z_bfloat_vector_hang(<2 x bfloat> %a, <2 x bfloat> %b) {
  %v0 = fcmp oeq <2 x bfloat> %a, %b
  ret <2 x i1> %v0
}
