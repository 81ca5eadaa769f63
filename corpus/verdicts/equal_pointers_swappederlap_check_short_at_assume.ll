; verdict: differs
; at best: which of two equal pointers
; label: model-labelled, from LangRef
; why: Equal addresses may be based on different objects, so the caller may be unable to access memory through the target's pointer.
define ptr @src(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  ret ptr %p
}
define ptr @tgt(ptr %p, ptr %q) {
  ret ptr %q
}
