; verdict: refines
; label: model-labelled, from LangRef
; why: The call does not alias the scope.
define i32 @src(ptr %p) {
  store i32 1, ptr %p
  call void @g(), !noalias !30
  %v = load i32, ptr %p, !alias.scope !30
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  store i32 1, ptr %p
  call void @g(), !noalias !30
  %v = load i32, ptr %p, !alias.scope !30
  ret i32 1
}

declare void @g()
!20 = distinct !{!20}
!22 = distinct !{!22, !20}
!30 = !{!22}
