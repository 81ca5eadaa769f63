; verdict: differs
; label: model-labelled, from LangRef
; why: The target gains freedom.
; at best: a flag that allows inexact rewrites
define float @src(float %x, float %y, float %z) {
  %a = fadd  float %x, %y
  %r = fadd  float %a, %z
  ret float %r
}

define float @tgt(float %x, float %y, float %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}


