; verdict: refines
; label: model-labelled, from LangRef
; why: Two nuw steps make one.
define ptr @src(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr nuw [4 x i32], ptr %p, i64 %i
  %r = getelementptr nuw i32, ptr %a, i64 %j
  ret ptr %r
}

define ptr @tgt(ptr %p, i64 %i, i64 %j) {
  %r = getelementptr nuw [4 x i32], ptr %p, i64 %i, i64 %j
  ret ptr %r
}


