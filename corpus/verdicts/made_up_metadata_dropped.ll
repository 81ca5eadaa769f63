; verdict: refines
; label: model-labelled, from LangRef
; why: Metadata may be dropped.
define i32 @src(ptr %p) {
  %v = load i32, ptr %p, !mine !0
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

!0 = !{}
