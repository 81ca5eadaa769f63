; verdict: differs
; at best: which of two equal pointers
; label: model-labelled, from LangRef
; why: Equal addresses may be based on different objects, so the caller may be unable to access memory through the target's pointer.
@g = global i32 0
define ptr @src(ptr %p) {
  %c = icmp eq ptr %p, @g
  %r = select i1 %c, ptr @g, ptr %p
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  ret ptr %p
}
