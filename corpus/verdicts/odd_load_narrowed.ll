; verdict: differs
; at best: the spare bits of a load
; label: model-labelled, from LangRef
; why: A load of two bits is undefined where four were stored.
define i1 @src(ptr %p) {
  %v = load <4 x i1>, ptr %p, align 1
  %r = extractelement <4 x i1> %v, i32 0
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  %v = load <2 x i1>, ptr %p, align 1
  %r = extractelement <2 x i1> %v, i32 0
  ret i1 %r
}
