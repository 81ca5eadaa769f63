; verdict: differs
; label: model-labelled, from LangRef
; why: A computed NaN may have either sign and other payloads, but the comparison of its bits as bfloat is judged for 0x7e00 alone. With 0xfe00 the target gives true.
define i1 @src(half %x) {
  %f = fadd half %x, %x
  %n = fcmp uno half %x, %x
  %m = fcmp olt half %x, 0.0
  ret i1 %m
}
define i1 @tgt(half %x) {
  %f = fadd half %x, %x
  %n = fcmp uno half %x, %x
  %b = bitcast half %f to bfloat
  %m = fcmp olt bfloat %b, 0.0
  ret i1 %m
}
