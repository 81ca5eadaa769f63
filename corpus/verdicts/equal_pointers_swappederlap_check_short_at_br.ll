; verdict: differs
; at best: which of two equal pointers
; label: model-labelled, from LangRef
; why: Equal addresses may be based on different objects, so the caller may be unable to access memory through the target's pointer.
define ptr @src(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %a, label %b
  a:
  ret ptr %p
  b:
  ret ptr %q
}
define ptr @tgt(ptr %p, ptr %q) {
  ret ptr %q
}
