; verdict: refines
; label: model-labelled, from LangRef
; why: Fast-math cancels y.
define float @src(float %x, float %y) {
  %a = fmul fast float %x, %y
  %r = fdiv fast float %a, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %a = fmul fast float %x, %y
  %r = fdiv fast float %a, %y
  ret float %x
}


