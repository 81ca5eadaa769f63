; verdict: refines
; label: model-labelled, from LangRef
; why: No other thread sees the alloca (opt sroa).
define i32 @src(i32 %x) {
  %a = alloca i32
  store atomic i32 %x, ptr %a seq_cst, align 4
  %v = load atomic i32, ptr %a seq_cst, align 4
  ret i32 %v
}

define i32 @tgt(i32 %x) {
  ret i32 %x
}
