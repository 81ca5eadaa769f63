; verdict: differs
; label: model-labelled, from LangRef
; why: A stored pointer is captured outside the return value.
define ptr @src(ptr  %p, ptr %q) {
  store ptr %p, ptr %q
  ret ptr %p
}

define ptr @tgt(ptr captures(ret: address, provenance) %p, ptr %q) {
  store ptr %p, ptr %q
  ret ptr %p
}


