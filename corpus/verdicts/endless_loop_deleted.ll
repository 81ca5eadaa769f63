; verdict: differs
; label: model-labelled, from LangRef
; why: Without mustprogress the loop may be endless.
define void @src(i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}

define void @tgt(i1 %c) {
  br label %l
l:
  br label %x
x:
  ret void
}


