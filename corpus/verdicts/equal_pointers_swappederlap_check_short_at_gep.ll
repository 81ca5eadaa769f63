; verdict: differs
; at best: which of two equal pointers
; label: model-labelled, from LangRef
; why: Equal addresses may be based on different objects, so the caller may be unable to access memory through the target's pointer.
define ptr @src(ptr %p, ptr %q) {
  %e = getelementptr i8, ptr %p, i64 4
  %c = icmp eq ptr %e, %q
  %r = select i1 %c, ptr %q, ptr %e
  ret ptr %r
}
define ptr @tgt(ptr %p, ptr %q) {
  %e = getelementptr i8, ptr %p, i64 4
  ret ptr %e
}
