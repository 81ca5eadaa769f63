; verdict: differs
; at best: that no address is captured
; label: model-labelled, from LangRef
; why: Comparing two pointers captures more than nullness.
define i1 @src(ptr  %p, ptr %q) {
  %c = icmp ult ptr %p, %q
  ret i1 %c
}

define i1 @tgt(ptr captures(address_is_null) %p, ptr %q) {
  %c = icmp ult ptr %p, %q
  ret i1 %c
}


