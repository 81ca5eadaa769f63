; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may throw.
define void @src()  {
  call void @g()
  ret void
}

define void @tgt() nounwind {
  call void @g()
  ret void
}

declare void @g() willreturn
