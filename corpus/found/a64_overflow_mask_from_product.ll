; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 19 22
; good: 13 14 15 16
; kind: new-ub
; why: The overflow bits of a multiplication are gathered into a scalar mask from the product instead
; upstream: https://github.com/llvm/llvm-project/issues/218668
; input: <1, 1>; <3, 3>; <7, 8>; i32 <5, 6>
; expect: %d = <5, 6>
; passes: llc-16 -O2 -mtriple=aarch64-linux-gnu
define void @a64_overflow_mask_from_product(<2 x i32> %a, <2 x i32> %b, <2 x i32> %c, ptr %d) {
  %v0.all = call { <2 x i32>, <2 x i1> } @llvm.umul.with.overflow.v2i32(<2 x i32> %a, <2 x i32> %b)
  %v0 = extractvalue { <2 x i32>, <2 x i1> } %v0.all, 1
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %c, ptr %d, i32 1, <2 x i1> %v0)
  ret void
}

declare { <2 x i32>, <2 x i1> } @llvm.umul.with.overflow.v2i32(<2 x i32>, <2 x i32>)
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, i32, <2 x i1>)
