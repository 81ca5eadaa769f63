; verdict: differs
; label: model-labelled, from LangRef
; why: The call may never return.
; at best: the functions make different calls
define void @src(ptr %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  ret void
}

declare void @g(ptr) memory(read) nounwind
