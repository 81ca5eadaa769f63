; verdict: differs
; label: model-labelled, from LangRef
; why: The first index leaves the object.
define i8 @src(ptr %p) {
  %r = getelementptr  [1000 x i8], ptr %p, i64 1000, i64 -1000000
  %v = load i8, ptr %r
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %r = getelementptr inbounds [1000 x i8], ptr %p, i64 1000, i64 -1000000
  %v = load i8, ptr %r
  ret i8 %v
}


