; verdict: refines
; label: model-labelled, from LangRef
; why: Inferred attributes hold (opt default<O2>).
define ptr @src(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  %v = call i32 @g(ptr %q)
  %a = getelementptr inbounds i32, ptr %p, i64 1
  store i32 %v, ptr %a
  ret ptr %a
}

define noundef nonnull ptr @tgt(ptr writeonly captures(ret: address, provenance) initializes((0, 8)) %p, ptr readonly captures(none) %q, i32 %x) local_unnamed_addr #0 {
  store i32 %x, ptr %p, align 4
  %v = tail call i32 @g(ptr %q)
  %a = getelementptr inbounds nuw i8, ptr %p, i64 4
  store i32 %v, ptr %a, align 4
  ret ptr %a
}

declare i32 @g(ptr captures(none)) local_unnamed_addr #1

attributes #0 = { mustprogress nofree nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { mustprogress nofree nounwind willreturn memory(argmem: read) }
