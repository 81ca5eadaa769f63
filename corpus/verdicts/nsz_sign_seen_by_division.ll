; verdict: refines
; label: model-labelled, from LangRef
; why: nsz lets the zero take either sign.
define float @src(float %x) {
  %a = fadd nsz float %x, 0.0
  %r = fdiv float 1.0, %a
  ret float %r
}

define float @tgt(float %x) {
  %a = fadd nsz float %x, 0.0
  %r = fdiv float 1.0, %x
  ret float %r
}


