; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may free.
define void @src(ptr  %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr nofree %p) {
  call void @g(ptr %p)
  ret void
}

declare void @g(ptr)
