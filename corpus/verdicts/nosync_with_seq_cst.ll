; verdict: differs
; label: model-labelled, from LangRef
; why: A seq_cst store synchronizes.
define void @src(ptr %p)  {
  store atomic i32 1, ptr %p seq_cst, align 4
  ret void
}

define void @tgt(ptr %p) nosync {
  store atomic i32 1, ptr %p seq_cst, align 4
  ret void
}


