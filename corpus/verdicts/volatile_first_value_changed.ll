; verdict: differs
; label: model-labelled, from LangRef
; why: Each volatile store is observable.
define void @src(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  store volatile i32 3, ptr %p
  store volatile i32 2, ptr %p
  ret void
}


