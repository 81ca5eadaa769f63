; verdict: refines
; label: model-labelled, from LangRef
; why: A stronger order refines.
define i32 @src(ptr %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  ret i32 %a
}

define i32 @tgt(ptr %p) {
  %a = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %a
}


