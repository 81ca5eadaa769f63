; verdict: differs
; label: model-labelled, from LangRef
; why: No flag drops a term.
define float @src(float %x, float %y) {
  %a = fadd fast float %x, %y
  %r = fadd fast float %a, 1.0
  ret float %r
}

define float @tgt(float %x, float %y) {
  %a = fadd fast float %x, %y
  %r = fadd fast float %a, 1.0
  ret float %a
}


