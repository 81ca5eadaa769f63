; verdict: refines
; label: model-labelled, from LangRef
; why: The callee may read the original (opt memcpyopt).
; at best: the functions make different calls
define void @src(ptr noalias %p) {
  %a = alloca [16 x i8], align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 16, i1 false)
  call void @g(ptr noalias readonly captures(none) %a)
  ret void
}

define void @tgt(ptr noalias %p) {
  %a = alloca [16 x i8], align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 16, i1 false)
  call void @g(ptr noalias readonly captures(none) %p)
  ret void
}

declare void @g(ptr) #0

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

attributes #0 = { memory(argmem: read) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
