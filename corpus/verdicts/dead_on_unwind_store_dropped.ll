; verdict: refines
; label: model-labelled, from LangRef
; why: The first store shows only on unwinding.
define void @src(ptr noalias dead_on_unwind %p) {
  store i32 1, ptr %p
  call void @g()
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr noalias dead_on_unwind %p) {
  call void @g()
  store i32 2, ptr %p
  ret void
}

declare void @g()
