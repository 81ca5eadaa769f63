target datalayout = "E-m:e-i64:64-n32:64-S128"
%pair = type { <2 x i8>, <2 x half> }
define internal %pair @"a name"(<2 x i8> noundef range(i8 0, 9) %0, ptr align 4 dereferenceable(8) %p) #0 {
entry:
  %at = getelementptr inbounds i8, ptr %p, i64 4
  %h = load <2 x half>, ptr %at, align 4, !note !0
  %n = fadd nnan <2 x half> %h, <half 0xH3C00, half -0.0>
  %s = tail call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %0, <2 x i8> splat (i8 3), <2 x i8> <i8 undef, i8 -1>)
  call void @use(<2 x i8> %s)
  %a = insertvalue %pair poison, <2 x i8> %s, 0
  %b = insertvalue %pair %a, <2 x half> %n, 1
  ret %pair %b
}
declare void @use(<2 x i8>)
attributes #0 = { nounwind "target-features"="+neon" }
!0 = !{i32 1}
