; verdict: refines
; label: model-labelled, from LangRef
; why: The store is dead.
define void @src(ptr dead_on_return %p) {
  store i32 1, ptr %p
  ret void
}

define void @tgt(ptr dead_on_return %p) {
  ret void
}


