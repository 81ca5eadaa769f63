; verdict: refines
; label: model-labelled, from LangRef
; why: An unordered load does not synchronize.
define i32 @src(ptr %p)  {
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

define i32 @tgt(ptr %p) nosync {
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}


