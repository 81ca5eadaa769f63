; verdict: differs
; label: model-labelled, from LangRef
; why: ptrtoint is a location-independent capture.
; at best: that no address is captured
define i64 @src(ptr  %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define i64 @tgt(ptr captures(ret: address, provenance) %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}


