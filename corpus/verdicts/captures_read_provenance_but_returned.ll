; verdict: differs
; label: model-labelled, from LangRef
; why: The caller may write through the result.
define ptr @src(ptr  %p) {
  ret ptr %p
}

define ptr @tgt(ptr captures(address, read_provenance) %p) {
  ret ptr %p
}


