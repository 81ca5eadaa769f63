; verdict: differs
; at best: on which callers rely
; label: model-labelled, from LangRef
; why: The caller may change the location.
define i32 @src(ptr %p) {
  %a = load i32, ptr %p
  ret i32 %a
}

define i32 @tgt(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !0
  ret i32 %a
}

!0 = !{}
