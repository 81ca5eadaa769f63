; verdict: differs
; label: model-labelled, from LangRef
; why: The memory may be read-only.
; at best: `writable` on a parameter that lacks it in the source
define i32 @src(ptr  dereferenceable(4) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr writable dereferenceable(4) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}


