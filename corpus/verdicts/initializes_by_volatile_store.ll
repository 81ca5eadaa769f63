; verdict: differs
; label: model-labelled, from LangRef
; why: A volatile first write is UB.
define void @src(ptr  %p) {
  store volatile i32 1, ptr %p
  ret void
}

define void @tgt(ptr initializes((0, 4)) %p) {
  store volatile i32 1, ptr %p
  ret void
}


