; verdict: differs
; label: model-labelled, from LangRef
; why: Two loaded pointers may alias.
define i32 @src(ptr %p, ptr %q) {
  %a = load ptr, ptr %p
  %b = load ptr, ptr %q
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  %a = load ptr, ptr %p
  %b = load ptr, ptr %q
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 1
}


