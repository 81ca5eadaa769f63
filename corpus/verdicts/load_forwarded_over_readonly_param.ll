; verdict: refines
; label: model-labelled, from LangRef
; why: The callee cannot write the alloca.
define i32 @src(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @g(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @g(ptr %a)
  %v = load i32, ptr %a
  ret i32 %x
}

declare void @g(ptr readonly captures(none))
