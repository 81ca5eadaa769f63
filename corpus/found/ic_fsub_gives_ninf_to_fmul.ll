; run: opt -passes=instcombine
; bad: 13 14 15 16 19 22
; good:
; kind: more-poison
; why: `fsub ninf c, (fmul a, b)` hands its flag to the product, which is then poison for infinity times zero
define half @ic_fsub_gives_ninf_to_fmul(half %a, half %b, half %c, half %d, i1 %e) {
  %v0 = fmul half %a, %b
  %v1 = fsub ninf half %c, %v0
  %v2 = fadd ninf half %d, %c
  %v3 = select i1 %e, half %v1, half %v2
  ret half %v3
}
