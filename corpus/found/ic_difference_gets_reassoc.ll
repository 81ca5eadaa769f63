; run: opt -O3
; bad: 15 16 19 22
; good: 13 14
; kind: wrong-value
; why: Subtracting a difference becomes adding its opposite, which takes `reassoc` from the outer operation
; input: float <1.0e30>; 1.0e30; 1.0
; expect: 1.0
; passes: llc -O0
define float @ic_difference_gets_reassoc(ptr %a, float %b, float %c) {
  %v0 = load float, ptr %a, align 4
  %v1 = fsub float %v0, %b
  %v2 = fsub reassoc nsz float %c, %v1
  ret float %v2
}
