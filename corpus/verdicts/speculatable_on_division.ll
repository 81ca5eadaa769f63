; verdict: differs
; label: model-labelled, from LangRef
; why: A division may be UB.
define i32 @src(i32 %x, i32 %y)  {
  %r = udiv i32 %x, %y
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %y) speculatable {
  %r = udiv i32 %x, %y
  ret i32 %r
}


