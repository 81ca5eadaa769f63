; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z15
; bad: 22
; good:
; kind: wrong-value
; why: A select of `half` is done in `float`, which quiets it
; needs: NaN bits
; input: 1; 0xfcfd; -57184.0
; expect: 0xfcfd
; passes: llc -O0 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define half @z_half_select_quiets(i1 %a, half %b, half %c) {
  %v0 = select i1 %a, half %b, half %c
  ret half %v0
}
