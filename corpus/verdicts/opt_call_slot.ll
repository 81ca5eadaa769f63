; verdict: refines
; label: model-labelled, from LangRef
; why: The call may write the destination directly (opt memcpyopt).
; at best: the functions make different calls
define void @src(ptr noalias writable dereferenceable(16) %p) {
  %a = alloca [16 x i8], align 1
  call void @g(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 16, i1 false)
  ret void
}

define void @tgt(ptr noalias writable dereferenceable(16) %p) {
  %a = alloca [16 x i8], align 1
  call void @g(ptr %p)
  ret void
}

declare void @g(ptr captures(none)) #0

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

attributes #0 = { nounwind willreturn memory(argmem: write) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
