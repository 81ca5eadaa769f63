; verdict: differs
; label: model-labelled, from LangRef
; why: One scope of the domain is not covered.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !30
  %v = load i32, ptr %p, !alias.scope !32
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !30
  %v = load i32, ptr %p, !alias.scope !32
  ret i32 1
}

!20 = distinct !{!20}
!22 = distinct !{!22, !20}
!23 = distinct !{!23, !20}
!30 = !{!22}
!32 = !{!22, !23}
