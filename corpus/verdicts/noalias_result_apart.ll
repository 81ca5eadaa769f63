; verdict: refines
; label: model-labelled, from LangRef
; why: A noalias result is fresh.
; at best: an unknown function that returns a `noalias` pointer
define i32 @src(ptr %p) {
  %q = call ptr @g()
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %q = call ptr @g()
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 1
}

declare noalias ptr @g()
