; verdict: differs
; label: model-labelled, from LangRef
; why: The callee reaches the alloca through memory.
define i32 @src(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr %p
  call void @h()
  store ptr null, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr %p
  call void @h()
  store ptr null, ptr %p
  %v = load i32, ptr %a
  ret i32 1
}

declare void @h()
