; verdict: refines
; label: model-labelled, from LangRef
; why: The frozen branch refines the select.
define i32 @src(i1 %c, i32 %x) {
  %r = select i1 %c, i32 %x, i32 1
  ret i32 %r
}

define i32 @tgt(i1 %c, i32 %x) {
  %f = freeze i1 %c
  br i1 %f, label %a, label %b
a:
  ret i32 %x
b:
  ret i32 1
}


