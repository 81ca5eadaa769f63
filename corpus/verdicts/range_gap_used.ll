; verdict: refines
; label: model-labelled, from LangRef
; why: 5 lies in the gap.
define i1 @src(ptr %p) {
  %v = load i8, ptr %p, !range !0
  %c = icmp eq i8 %v, 5
  ret i1 %c
}

define i1 @tgt(ptr %p) {
  %v = load i8, ptr %p, !range !0
  %c = icmp eq i8 %v, 5
  ret i1 false
}

!0 = !{i8 0, i8 2, i8 8, i8 10}
