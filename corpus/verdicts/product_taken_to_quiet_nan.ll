; verdict: differs
; label: model-labelled, from LangRef
; why: Plain arithmetic may hand on a signalling NaN.
define double @src(double %x) {
  %r = fmul double %x, 1.0
  ret double %r
}

define nofpclass(snan) double @tgt(double %x) {
  %r = fmul double %x, 1.0
  ret double %r
}
