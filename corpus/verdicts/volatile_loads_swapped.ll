; verdict: differs
; label: model-labelled, from LangRef
; why: Volatile accesses keep their order.
define void @src(ptr %p, ptr %q) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %q
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  %a = load volatile i32, ptr %q
  %b = load volatile i32, ptr %p
  ret void
}


