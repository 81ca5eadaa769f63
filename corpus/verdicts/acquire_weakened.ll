; verdict: differs
; label: model-labelled, from LangRef
; why: The ordering is lost.
define i32 @src(ptr %p) {
  %a = load atomic i32, ptr %p acquire, align 4
  ret i32 %a
}

define i32 @tgt(ptr %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  ret i32 %a
}


