; verdict: differs
; at best: which of two equal pointers
; label: model-labelled, from LangRef
; why: Equal addresses may be based on different objects, so the caller may be unable to access memory through the target's pointer.
define void @src(ptr %p, ptr %q, ptr %o) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store ptr %p, ptr %o
  ret void
}
define void @tgt(ptr %p, ptr %q, ptr %o) {
  store ptr %q, ptr %o
  ret void
}
