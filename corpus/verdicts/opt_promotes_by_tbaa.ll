; verdict: refines
; label: model-labelled, from LangRef
; why: TBAA allows promotion (opt default<O2>).
define void @src(ptr %p, ptr %q, i8 %n) {
e:
  br label %l
l:
  %i = phi i8 [0, %e], [%j, %l]
  %v = load i32, ptr %p, !tbaa !110
  %w = add i32 %v, 1
  store i32 %w, ptr %p, !tbaa !110
  %a = getelementptr float, ptr %q, i8 %i
  store float 1.0, ptr %a, !tbaa !111
  %j = add i8 %i, 1
  %c = icmp slt i8 %j, %n
  br i1 %c, label %l, label %x
x:
  ret void
}

define void @tgt(ptr captures(none) %p, ptr writeonly captures(none) %q, i8 %n) local_unnamed_addr #0 {
e:
  %p.promoted = load i32, ptr %p, align 4, !tbaa !0
  br label %l

l:                                                ; preds = %l, %e
  %w1 = phi i32 [ %p.promoted, %e ], [ %w, %l ]
  %i = phi i8 [ 0, %e ], [ %j, %l ]
  %w = add i32 %w1, 1
  %0 = zext nneg i8 %i to i64
  %a = getelementptr float, ptr %q, i64 %0
  store float 1.000000e+00, ptr %a, align 4, !tbaa !4
  %j = add nuw nsw i8 %i, 1
  %c = icmp slt i8 %j, %n
  br i1 %c, label %l, label %x

x:                                                ; preds = %l
  store i32 %w, ptr %p, align 4, !tbaa !0
  ret void
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"char", !3, i64 0}
!3 = !{!"root"}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !2, i64 0}
!100 = !{!"root"}
!101 = !{!"char", !100, i64 0}
!102 = !{!"int", !101, i64 0}
!103 = !{!"float", !101, i64 0}
!110 = !{!102, !102, i64 0}
!111 = !{!103, !103, i64 0}
