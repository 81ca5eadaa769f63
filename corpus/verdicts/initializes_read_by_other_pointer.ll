; verdict: refines
; label: model-labelled, from LangRef
; why: Other pointers may read first.
define i32 @src(ptr  %p, ptr %q) {
  %v = load i32, ptr %q
  %a = getelementptr i8, ptr %p, i64 -4
  store i32 1, ptr %a
  ret i32 %v
}

define i32 @tgt(ptr initializes((-4, 0)) %p, ptr %q) {
  %v = load i32, ptr %q
  %a = getelementptr i8, ptr %p, i64 -4
  store i32 1, ptr %a
  ret i32 %v
}


