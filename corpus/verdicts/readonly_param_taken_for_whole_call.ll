; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may write by another pointer.
define i32 @src(ptr %p) {
  store i32 1, ptr %p
  call void @g(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  store i32 1, ptr %p
  call void @g(ptr %p)
  %v = load i32, ptr %p
  ret i32 1
}

declare void @g(ptr readonly captures(none))
