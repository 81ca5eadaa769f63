; verdict: refines
; label: model-labelled, from LangRef
; why: The endless loop is UB.
define void @src(i1 %c) mustprogress {
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}

define void @tgt(i1 %c) mustprogress {
  br label %l
l:
  br label %x
x:
  ret void
}


