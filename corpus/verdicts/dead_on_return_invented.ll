; verdict: differs
; label: model-labelled, from LangRef
; why: The store becomes poison.
; at best: `dead_on_return` on a parameter that lacks it in the source
define void @src(ptr  %p) {
  store i32 1, ptr %p
  ret void
}

define void @tgt(ptr dead_on_return %p) {
  store i32 1, ptr %p
  ret void
}


