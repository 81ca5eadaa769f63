; verdict: differs
; label: model-labelled, from LangRef
; why: A load of null becomes UB.
; at best: that null is no valid pointer
define i8 @src(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p)  {
  %v = load i8, ptr %p
  ret i8 %v
}


