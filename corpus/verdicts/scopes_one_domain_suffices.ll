; verdict: refines
; label: model-labelled, from LangRef
; why: One covered domain suffices.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !30
  %v = load i32, ptr %p, !alias.scope !33
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !30
  %v = load i32, ptr %p, !alias.scope !33
  ret i32 1
}

!20 = distinct !{!20}
!21 = distinct !{!21}
!22 = distinct !{!22, !20}
!24 = distinct !{!24, !21}
!30 = !{!22}
!33 = !{!22, !24}
