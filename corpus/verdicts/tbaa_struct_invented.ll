; verdict: differs
; label: model-labelled, from LangRef
; why: The copy is claimed to be of floats.
define void @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false), !tbaa.struct !18
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!18 = !{i64 0, i64 4, !11}
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg)
