; verdict: refines
; label: model-labelled, from LangRef
; why: The location never changes.
define i32 @src(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !0
  call void @g()
  %b = load i32, ptr %p, !invariant.load !0
  ret i32 %b
}

define i32 @tgt(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !0
  call void @g()
  %b = load i32, ptr %p, !invariant.load !0
  ret i32 %a
}

!0 = !{}
declare void @g()
