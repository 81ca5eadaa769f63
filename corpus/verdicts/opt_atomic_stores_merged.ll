; verdict: refines
; label: model-labelled, from LangRef
; why: An unordered store is overwritten (opt default<O2>).
define i32 @src(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  store atomic i32 2, ptr %p unordered, align 4
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

define noundef i32 @tgt(ptr writeonly captures(none) %p) local_unnamed_addr #0 {
  store atomic i32 2, ptr %p unordered, align 4
  ret i32 2
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
