; run: opt -passes=loop-vectorize -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 15 16 19
; kind: more-poison
; why: Four interleaved subtractions become one, with the `nsw` that only the first has
; upstream: https://github.com/llvm/llvm-project/pull/201682
define void @lv_narrowed_group_keeps_nsw(ptr noalias %a, ptr %b) {
bb0:
  br label %bb1
bb1:
  %v0 = phi i64 [ 0, %bb0 ], [ %v1, %bb1 ]
  %v1 = add i64 %v0, 1
  %v2 = mul i64 %v0, 4
  %v3 = getelementptr i64, ptr %a, i64 %v2
  %v4 = load i64, ptr %v3, align 8
  %v5 = sub nsw i64 0, %v4
  %v6 = getelementptr i64, ptr %v3, i64 1
  %v7 = load i64, ptr %v6, align 8
  %v8 = sub i64 0, %v7
  %v9 = getelementptr i64, ptr %v3, i64 2
  %v10 = load i64, ptr %v9, align 8
  %v11 = sub i64 0, %v10
  %v12 = getelementptr i64, ptr %v3, i64 3
  %v13 = load i64, ptr %v12, align 8
  %v14 = sub i64 0, %v13
  %v15 = mul i64 %v0, 4
  %v16 = getelementptr i64, ptr %b, i64 %v15
  store i64 %v5, ptr %v16, align 8
  %v17 = getelementptr i64, ptr %v16, i64 1
  store i64 %v8, ptr %v17, align 8
  %v18 = getelementptr i64, ptr %v16, i64 2
  store i64 %v11, ptr %v18, align 8
  %v19 = getelementptr i64, ptr %v16, i64 3
  store i64 %v14, ptr %v19, align 8
  %v20 = icmp eq i64 %v1, 8
  br i1 %v20, label %bb2, label %bb1
bb2:
  ret void
}
