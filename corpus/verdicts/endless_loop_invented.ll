; verdict: differs
; label: model-labelled, from LangRef
; why: The target hangs.
define void @src(i1 noundef %c) {
  br label %l
l:
  br label %x
x:
  ret void
}

define void @tgt(i1 noundef %c) {
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}


