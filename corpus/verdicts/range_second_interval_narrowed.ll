; verdict: differs
; label: model-labelled, from LangRef
; why: 1000099 becomes poison.
define i32 @src(ptr %p) {
  %v = load i32, ptr %p, !range !0
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p, !range !1
  ret i32 %v
}

!0 = !{i32 0, i32 2, i32 1000000, i32 1000100}
!1 = !{i32 0, i32 2, i32 1000000, i32 1000099}
