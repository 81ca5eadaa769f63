; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may write.
define void @src(ptr %p) {
  call void @g(ptr  %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @g(ptr readonly %p)
  ret void
}

declare void @g(ptr)
