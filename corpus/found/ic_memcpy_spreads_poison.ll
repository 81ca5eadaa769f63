; run: opt -passes=instcombine
; bad: 13 14 15 16 19 22
; good:
; kind: more-poison
; why: A `memcpy` of two bytes becomes an `i16` load and store, so one poison byte spoils the other
; dispute: The IR has no type for a byte that may be poison by itself
define void @ic_memcpy_spreads_poison(ptr %a, ptr %b) {
  call void @llvm.memcpy.p0.p0.i8(ptr %a, ptr %b, i8 2, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)
