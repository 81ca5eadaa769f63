; verdict: differs
; label: model-labelled, from LangRef
; why: The promise now spans iterations.
define void @src(ptr %p) {
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  call void @llvm.experimental.noalias.scope.decl(metadata !30)
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %p, i64 %j
  %v = load i8, ptr %a, !alias.scope !30
  store i8 %v, ptr %b, !noalias !30
  %c = icmp eq i64 %j, 4
  br i1 %c, label %x, label %l
x:
  ret void
}

define void @tgt(ptr %p) {
e:
  call void @llvm.experimental.noalias.scope.decl(metadata !30)
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %p, i64 %j
  %v = load i8, ptr %a, !alias.scope !30
  store i8 %v, ptr %b, !noalias !30
  %c = icmp eq i64 %j, 4
  br i1 %c, label %x, label %l
x:
  ret void
}

!20 = distinct !{!20}
!22 = distinct !{!22, !20}
!30 = !{!22}
declare void @llvm.experimental.noalias.scope.decl(metadata)
