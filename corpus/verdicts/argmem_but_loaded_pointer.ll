; verdict: differs
; label: model-labelled, from LangRef
; why: A loaded pointer is not argument memory.
define i32 @src(ptr %p)  {
  %q = load ptr, ptr %p
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @tgt(ptr %p) memory(argmem: read) {
  %q = load ptr, ptr %p
  %v = load i32, ptr %q
  ret i32 %v
}


