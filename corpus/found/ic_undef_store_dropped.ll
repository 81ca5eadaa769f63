; run: opt -passes=instcombine
; bad: 22
; good: 14 15 16 19
; kind: more-poison
; why: A store of undef is deleted, which leaves the poison that it overwrote
; dispute: Alive2 accepts this
; needs: undef
; upstream: https://github.com/llvm/llvm-project/issues/86261
define i8 @ic_undef_store_dropped(ptr %a) {
  %v0 = load i8, ptr %a, align 1
  %v1 = alloca [32 x i8], align 4
  %v2 = load i8, ptr %v1, align 1
  store i8 %v2, ptr %a, align 1
  ret i8 %v0
}
