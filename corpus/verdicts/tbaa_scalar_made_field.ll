; verdict: differs
; label: model-labelled, from LangRef
; why: The tags become disjoint.
define i32 @src(ptr %p, ptr %q) {
  store i32 2, ptr %q, !tbaa !14
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 2, ptr %q, !tbaa !14
  %v = load i32, ptr %p, !tbaa !12
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!4 = !{!"S", !2, i64 0, !2, i64 4}
!5 = !{!"T", !2, i64 0, !2, i64 4}
!10 = !{!2, !2, i64 0}
!12 = !{!4, !2, i64 0}
!14 = !{!5, !2, i64 0}
