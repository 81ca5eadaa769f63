; run: opt -passes=instcombine
; bad: 13 14 15 16 19 22
; good:
; kind: more-poison
; why: `fneg ninf` hands its flag to the `fdiv` or `fmul` before it, which is then poison for an infinite operand
define float @ic_fneg_gives_ninf_to_fdiv(float %a, float %b) {
  %v0 = fdiv float %a, %b
  %v1 = fneg ninf float %v0
  ret float %v1
}
