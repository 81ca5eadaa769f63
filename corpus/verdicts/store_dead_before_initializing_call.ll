; verdict: refines
; label: model-labelled, from LangRef
; why: The callee overwrites the bytes unread.
define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @g(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  call void @g(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

declare void @g(ptr captures(none) initializes((0, 4))) nounwind memory(argmem: readwrite)
