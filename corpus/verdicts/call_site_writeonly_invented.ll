; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may read.
define i32 @src(ptr %p) {
  %r = call i32 @g(ptr  %p)
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  %r = call i32 @g(ptr writeonly %p)
  ret i32 %r
}

declare i32 @g(ptr)
