; run: opt -passes=instsimplify
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `(a - 1) + 1` becomes `a` though only the addition has `reassoc`
; input: 1e-10
; expect: 0.0 or -0.0
; passes: llc -O0
define float @is_reassoc_takes_in_strict_operation(float %a) {
  %v0 = fsub float %a, 1.0
  %v1 = fadd nsz reassoc float %v0, 1.0
  ret float %v1
}
