; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may read first.
define void @src(ptr %p) {
  call void @g(ptr  %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @g(ptr initializes((0, 4)) %p)
  ret void
}

declare void @g(ptr)
