; verdict: refines
; label: model-labelled, from LangRef
; why: The call touches floats only.
define i32 @src(ptr %p) {
  store i32 1, ptr %p, !tbaa !10
  call void @g(), !tbaa !11
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  store i32 1, ptr %p, !tbaa !10
  call void @g(), !tbaa !11
  %v = load i32, ptr %p, !tbaa !10
  ret i32 1
}

declare void @g()
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
