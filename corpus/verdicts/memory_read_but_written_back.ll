; verdict: differs
; label: model-labelled, from LangRef
; why: Writing the same value back is still UB.
define void @src(ptr %p)  {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}

define void @tgt(ptr %p) memory(read) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}


