; verdict: differs
; at best: `noalias` on an argument of a call
; label: model-labelled, from LangRef
; why: The two arguments may overlap.
define void @src(ptr %p, ptr %q) {
  call void @g(ptr  %p, ptr %q)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  call void @g(ptr noalias %p, ptr %q)
  ret void
}

declare void @g(ptr, ptr)
