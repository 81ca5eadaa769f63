; verdict: refines
; label: model-labelled, from LangRef
; why: The callee cannot see the alloca.
define i32 @src(ptr %p) {
  %a = alloca i32
  %x = call i32 @g(ptr %p)
  store i32 %x, ptr %a
  %y = call i32 @g(ptr %p)
  %r = sub i32 %x, %y
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  %a = alloca i32
  %x = call i32 @g(ptr %p)
  store i32 %x, ptr %a
  %r = sub i32 %x, %x
  ret i32 %r
}

declare i32 @g(ptr) memory(read)
