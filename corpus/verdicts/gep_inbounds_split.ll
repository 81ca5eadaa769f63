; verdict: differs
; label: model-labelled, from LangRef
; why: Each partial offset must be in bounds.
define ptr @src(ptr %p, i64 %i) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}

define ptr @tgt(ptr %p, i64 %i) {
  %a = getelementptr inbounds i8, ptr %p, i64 100000
  %r = getelementptr inbounds i8, ptr %a, i64 -99996
  ret ptr %r
}


