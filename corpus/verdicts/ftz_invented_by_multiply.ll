; verdict: differs
; label: model-labelled, from LangRef
; why: The product may be flushed.
define float @src(float nofpclass(nan) %x) "denormal-fp-math"="positive-zero,ieee" {
  %r = fmul float %x, 1.0
  ret float %x
}

define float @tgt(float nofpclass(nan) %x) "denormal-fp-math"="positive-zero,ieee" {
  %r = fmul float %x, 1.0
  ret float %r
}


