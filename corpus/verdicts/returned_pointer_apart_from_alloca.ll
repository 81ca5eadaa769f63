; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may return its argument.
define i32 @src() {
  %a = alloca i32
  %q = call ptr @g(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  %q = call ptr @g(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 1
}

declare ptr @g(ptr)
