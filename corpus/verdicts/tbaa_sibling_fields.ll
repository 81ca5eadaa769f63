; verdict: refines
; label: model-labelled, from LangRef
; why: Different fields do not alias.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !12
  store i32 2, ptr %q, !tbaa !13
  %v = load i32, ptr %p, !tbaa !12
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !12
  store i32 2, ptr %q, !tbaa !13
  %v = load i32, ptr %p, !tbaa !12
  ret i32 1
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!4 = !{!"S", !2, i64 0, !2, i64 4}
!12 = !{!4, !2, i64 0}
!13 = !{!4, !2, i64 4}
