; verdict: refines
; label: model-labelled, from LangRef
; why: A callee without mustprogress may hang freely.
define void @src()  {
  call void @g()
  ret void
}

define void @tgt() mustprogress {
  call void @g()
  ret void
}

declare void @g()
