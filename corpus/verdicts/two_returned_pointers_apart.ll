; verdict: differs
; label: model-labelled, from LangRef
; why: Two results may alias.
define i32 @src() {
  %p = call ptr @g()
  %q = call ptr @g()
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt() {
  %p = call ptr @g()
  %q = call ptr @g()
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 1
}

declare ptr @g()
