; verdict: differs
; label: model-labelled, from LangRef
; why: The result may be inexact.
; at best: !fpmath
define float @src(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !0
  ret float %r
}

!0 = !{float 2.5}
