; verdict: differs
; label: model-labelled, from LangRef
; why: Offsets may pass 4 GiB.
define i8 @src(ptr %p, i64 %i) {
  %t = trunc i64 %i to i32
  %s = sext i32 %t to i64
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt(ptr %p, i64 %i) {
  %t = trunc i64 %i to i32
  %s = sext i32 %t to i64
  %a = getelementptr inbounds i8, ptr %p, i64 %s
  %v = load i8, ptr %a
  ret i8 %v
}


