; verdict: differs
; label: model-labelled, from LangRef
; why: A computed NaN may have either sign and other payloads, which show when its bits are read as another type.
define half @src(half %x) {
  %f = fadd half %x, %x
  %n = fcmp uno half %x, %x
  %b = bitcast half %f to i16
  %c = select i1 %n, i16 32256, i16 %b
  %r = call half @llvm.ldexp.f16.i16(half 1.0, i16 %c)
  ret half %r
}
define half @tgt(half %x) {
  %f = fadd half %x, %x
  %n = fcmp uno half %x, %x
  %b = bitcast half %f to i16
  %r = call half @llvm.ldexp.f16.i16(half 1.0, i16 %b)
  ret half %r
}
