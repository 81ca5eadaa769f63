; verdict: refines
; label: model-labelled, from LangRef
; why: nuw does not go down.
define i1 @src(ptr %p, i64 %i, i64 %j) {
  %r = getelementptr nuw [4 x i32], ptr %p, i64 %i, i64 %j
  %c = icmp uge ptr %r, %p
  ret i1 %c
}

define i1 @tgt(ptr %p, i64 %i, i64 %j) {
  %r = getelementptr nuw [4 x i32], ptr %p, i64 %i, i64 %j
  %c = icmp uge ptr %r, %p
  ret i1 true
}


