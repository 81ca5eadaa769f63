; verdict: differs
; label: model-labelled, from LangRef
; why: The returned pointer loses its provenance.
define ptr @src(ptr  %p) {
  ret ptr %p
}

define ptr @tgt(ptr captures(address) %p) {
  ret ptr %p
}


