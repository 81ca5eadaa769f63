; verdict: refines
; label: model-labelled, from LangRef
; why: 4 GiB apart is apart.
define i8 @src(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4294967296
  store i8 1, ptr %p
  store i8 2, ptr %a
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4294967296
  store i8 1, ptr %p
  store i8 2, ptr %a
  %v = load i8, ptr %p
  ret i8 1
}


