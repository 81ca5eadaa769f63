; verdict: refines
; label: model-labelled, from LangRef
; why: Reading after writing is allowed.
define i32 @src(ptr %p)  {
  store i32 3, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p) memory(write) {
  store i32 3, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}


