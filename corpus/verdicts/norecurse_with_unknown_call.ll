; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may call back.
define void @src()  {
  call void @g()
  ret void
}

define void @tgt() norecurse {
  call void @g()
  ret void
}

declare void @g()
