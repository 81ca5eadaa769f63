; verdict: differs
; label: model-labelled, from LangRef
; why: A computed NaN may have either sign and other payloads, which show when its bits are read as another type.
define float @src(half %x) {
  %f = fadd half %x, %x
  %n = fcmp uno half %x, %x
  %b = bitcast half %f to i16
  %c = select i1 %n, i16 32256, i16 %b
  %r = uitofp i16 %c to float
  ret float %r
}
define float @tgt(half %x) {
  %f = fadd half %x, %x
  %n = fcmp uno half %x, %x
  %b = bitcast half %f to i16
  %r = uitofp i16 %b to float
  ret float %r
}
