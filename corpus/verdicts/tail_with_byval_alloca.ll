; verdict: refines
; label: model-labelled, from LangRef
; why: A byval argument is copied.
; at best: an argument that is passed byval
define void @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @g(ptr byval(i32) %a)
  ret void
}

define void @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  tail call void @g(ptr byval(i32) %a)
  ret void
}

declare void @g(ptr byval(i32))
