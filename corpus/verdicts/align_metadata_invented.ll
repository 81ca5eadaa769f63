; verdict: differs
; label: model-labelled, from LangRef
; why: The pointer may be misaligned.
define ptr @src(ptr %p) {
  %v = load ptr, ptr %p
  ret ptr %v
}

define ptr @tgt(ptr %p) {
  %v = load ptr, ptr %p, !align !0
  ret ptr %v
}

!0 = !{i64 16}
