; verdict: differs
; label: model-labelled, from LangRef
; why: The tail callee may use the escaped alloca.
define void @src() {
  %a = alloca i32
  call void @g(ptr %a)
  call void @h()
  ret void
}

define void @tgt() {
  %a = alloca i32
  call void @g(ptr %a)
  tail call void @h()
  ret void
}

declare void @g(ptr)
declare void @h()
