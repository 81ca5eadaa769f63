; verdict: differs
; label: model-labelled, from LangRef
; why: Different roots may alias.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store i32 2, ptr %q, !tbaa !15
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store i32 2, ptr %q, !tbaa !15
  %v = load i32, ptr %p, !tbaa !10
  ret i32 1
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!6 = !{!"other"}
!7 = !{!"x", !6, i64 0}
!10 = !{!2, !2, i64 0}
!15 = !{!7, !7, i64 0}
