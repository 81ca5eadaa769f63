; verdict: differs
; label: model-labelled, from LangRef
; why: The target may use a reciprocal.
; at best: a flag that allows inexact rewrites
define float @src(float %x, float %y) {
  %r = fdiv  float %x, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fdiv arcp float %x, %y
  ret float %r
}


