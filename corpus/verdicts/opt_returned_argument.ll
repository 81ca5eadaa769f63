; verdict: refines
; label: model-labelled, from LangRef
; why: The result is the argument (opt default<O2>).
define i32 @src(ptr %p) {
  %q = call ptr @g(ptr %p)
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define noundef i32 @tgt(ptr %p) local_unnamed_addr {
  %q = tail call ptr @g(ptr %p)
  store i32 1, ptr %p, align 4
  ret i32 1
}

declare ptr @g(ptr returned) local_unnamed_addr
