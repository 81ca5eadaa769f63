; run: opt -passes=instcombine
; bad: 13 14 15 16 19 22
; good:
; kind: more-poison
; why: `fneg ninf (fdiv a, b)` hands its flag to the division, which is then poison for an infinite divisor
define float @ic_fneg_gives_ninf_to_fdiv(float %a, float %b) {
  %v0 = fdiv float %a, %b
  %v1 = fneg ninf float %v0
  ret float %v1
}
