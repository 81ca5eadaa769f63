; run: opt -passes=instcombine -mtriple=x86_64-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: A select that is folded into a masked load moves the load below a store to the same memory
; upstream: https://github.com/llvm/llvm-project/issues/215453
; input: i32 <1, 2>; <1, 1>; <3, 4>
; expect: <1, 2>
; passes: llc -O0
define <2 x i32> @ic_masked_load_sunk_past_store(ptr %a, <2 x i1> %b, <2 x i32> %c) {
  %v0 = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %a, i32 4, <2 x i1> %b, <2 x i32> zeroinitializer)
  store <2 x i32> zeroinitializer, ptr %a, align 4
  %v1 = select <2 x i1> %b, <2 x i32> %v0, <2 x i32> %c
  ret <2 x i32> %v1
}

declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, i32, <2 x i1>, <2 x i32>)
