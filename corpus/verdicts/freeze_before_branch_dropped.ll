; verdict: differs
; label: model-labelled, from LangRef
; why: A branch on poison is UB.
define void @src(ptr %p) {
  %c = load i1, ptr %p
  %f = freeze i1 %c
  br i1 %f, label %a, label %b
a:
  ret void
b:
  ret void
}

define void @tgt(ptr %p) {
  %c = load i1, ptr %p
  %f = freeze i1 %c
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}


