; verdict: refines
; label: model-labelled, from LangRef
; why: Only nullness is inspected.
define i1 @src(ptr  %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt(ptr captures(address_is_null) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}


