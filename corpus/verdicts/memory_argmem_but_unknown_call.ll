; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may touch anything.
define void @src(ptr %p)  {
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr %p) memory(argmem: readwrite) {
  call void @g(ptr %p)
  ret void
}

declare void @g(ptr)
