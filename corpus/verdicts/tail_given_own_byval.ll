; verdict: differs
; label: model-labelled, from LangRef
; why: A tail call may not use the caller's byval.
define void @src(ptr byval(i32) %a) {
  call void @g(ptr %a)
  ret void
}

define void @tgt(ptr byval(i32) %a) {
  tail call void @g(ptr %a)
  ret void
}

declare void @g(ptr)
