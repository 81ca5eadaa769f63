; verdict: refines
; label: model-labelled, from LangRef
; why: No provenance escapes.
define i32 @src() {
  %a = alloca i32
  call void @g(ptr %a)
  store i32 1, ptr %a
  call void @h()
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  call void @g(ptr %a)
  store i32 1, ptr %a
  call void @h()
  %v = load i32, ptr %a
  ret i32 1
}

declare void @g(ptr captures(address))
declare void @h()
