; verdict: refines
; label: model-labelled, from LangRef
; why: noalias becomes scopes (opt cgscc(inline)).
define i32 @src(ptr %p, ptr %q) {
  %a = call i32 @h(ptr %p, ptr %q)
  %b = call i32 @h(ptr %q, ptr %p)
  ret i32 %b
}

define i32 @tgt(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i32 1, ptr %p, align 4, !alias.scope !0
  store i32 2, ptr %q, align 4, !noalias !0
  %v.i = load i32, ptr %p, align 4, !alias.scope !0
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store i32 1, ptr %q, align 4, !alias.scope !3
  store i32 2, ptr %p, align 4, !noalias !3
  %v.i1 = load i32, ptr %q, align 4, !alias.scope !3
  ret i32 %v.i1
}

define i32 @h(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p, align 4
  store i32 2, ptr %q, align 4
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

declare void @llvm.experimental.noalias.scope.decl(metadata) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!0 = !{!1}
!1 = distinct !{!1, !2, !"h: %p"}
!2 = distinct !{!2, !"h"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"h: %p"}
!5 = distinct !{!5, !"h"}
