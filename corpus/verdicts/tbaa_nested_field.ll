; verdict: differs
; label: model-labelled, from LangRef
; why: O.s.a is S.a.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !12
  store i32 2, ptr %q, !tbaa !16
  %v = load i32, ptr %p, !tbaa !12
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !12
  store i32 2, ptr %q, !tbaa !16
  %v = load i32, ptr %p, !tbaa !12
  ret i32 1
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"S", !2, i64 0, !2, i64 4}
!8 = !{!"O", !3, i64 0, !4, i64 4}
!12 = !{!4, !2, i64 0}
!16 = !{!8, !2, i64 4}
