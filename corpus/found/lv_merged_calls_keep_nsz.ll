; run: opt -passes=loop-vectorize -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 14 15 16 19
; kind: wrong-value
; why: Two calls of `maximum` become one, with the `nsz` that only the first has
; unseen: llc makes no use of the flag here
define float @lv_merged_calls_keep_nsz(ptr noalias %a, ptr %b) {
bb0:
  br label %bb1
bb1:
  %v0 = phi i8 [ 0, %bb0 ], [ %v1, %bb1 ]
  %v1 = add i8 %v0, 1
  %v2 = load float, ptr %a, align 4
  %v3 = call nsz float @llvm.maximum.f32(float %v2, float %v2)
  %v4 = call float @llvm.maximum.f32(float %v2, float %v2)
  store float %v3, ptr %b, align 1
  %v5 = icmp eq i8 %v1, 2
  br i1 %v5, label %bb2, label %bb1
bb2:
  ret float %v4
}

declare float @llvm.maximum.f32(float, float)
