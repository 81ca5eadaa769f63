; verdict: differs
; at best: an access at a constant address
; label: model-labelled, from LangRef
; why: A store to null is real.
define void @src() null_pointer_is_valid {
  store i8 1, ptr null
  ret void
}

define void @tgt() null_pointer_is_valid {
  unreachable
}


