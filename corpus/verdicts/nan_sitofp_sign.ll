; verdict: differs
; label: model-labelled, from LangRef
; why: A computed NaN may have either sign and other payloads, which show when its bits are read as another type.
define i1 @src(half %x) {
  %f = fadd half %x, %x
  %n = fcmp uno half %x, %x
  %m = fcmp olt half %x, 0.0
  ret i1 %m
}
define i1 @tgt(half %x) {
  %f = fadd half %x, %x
  %n = fcmp uno half %x, %x
  %b = bitcast half %f to i16
  %r = sitofp i16 %b to float
  %m = fcmp olt float %r, 0.0
  %z = fcmp une half %x, 0.0
  %o = and i1 %m, %z
  ret i1 %o
}
