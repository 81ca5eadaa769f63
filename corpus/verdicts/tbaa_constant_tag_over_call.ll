; verdict: refines
; label: model-labelled, from LangRef
; why: The location is constant.
define i32 @src(ptr %p) {
  %a = load i32, ptr %p, !tbaa !17
  call void @g()
  %b = load i32, ptr %p, !tbaa !17
  ret i32 %b
}

define i32 @tgt(ptr %p) {
  %a = load i32, ptr %p, !tbaa !17
  call void @g()
  %b = load i32, ptr %p, !tbaa !17
  ret i32 %a
}

declare void @g()
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!17 = !{!2, !2, i64 0, i64 1}
