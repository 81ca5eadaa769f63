; verdict: differs
; at best: on which callers rely
; label: model-labelled, from LangRef
; why: The caller's int store no longer aliases.
define i32 @src(ptr %p) {
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
