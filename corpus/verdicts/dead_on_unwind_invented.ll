; verdict: differs
; label: model-labelled, from LangRef
; why: The caller may read after unwinding.
; at best: `dead_on_unwind` on a parameter that lacks it in the source
define void @src(ptr noalias  %p) {
  store i32 1, ptr %p
  call void @g()
  ret void
}

define void @tgt(ptr noalias dead_on_unwind %p) {
  store i32 1, ptr %p
  call void @g()
  ret void
}

declare void @g()
