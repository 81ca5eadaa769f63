; verdict: refines
; label: model-labelled, from LangRef
; why: A contraction leaves out a rounding between two operations that both allow it.
define double @src(double %a) {
  %narrow = fptrunc contract double %a to float
  %wide = fpext contract float %narrow to double
  ret double %wide
}

define double @tgt(double %a) {
  ret double %a
}
