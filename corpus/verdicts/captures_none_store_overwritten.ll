; verdict: refines
; label: model-labelled, from LangRef
; why: An overwritten store is no capture.
define void @src(ptr  %p, ptr %q) {
  store ptr %p, ptr %q
  store ptr null, ptr %q
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  store ptr null, ptr %q
  ret void
}


