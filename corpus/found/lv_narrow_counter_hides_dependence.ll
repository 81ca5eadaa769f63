; run: opt -passes=loop-vectorize -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 16 19 22
; good: 15
; kind: wrong-value
; why: With a counter of `i3`, stores to `a[i]` and `a[i + 1]` are taken to be independent
; needs: odd widths
; input: i64 <0, 0, 0>; 1; 2
; expect: %a = <1, 1, 2>
; passes: llc -O0
define void @lv_narrow_counter_hides_dependence(ptr %a, i64 %b, i64 %c) {
bb0:
  br label %bb1
bb1:
  %v0 = phi i3 [ 0, %bb0 ], [ %v1, %bb1 ]
  %v1 = add i3 %v0, 1
  %v2 = getelementptr i64, ptr %a, i3 %v0
  store i64 %b, ptr %v2, align 8
  %v3 = getelementptr i64, ptr %v2, i3 1
  store i64 %c, ptr %v3, align 8
  %v4 = icmp eq i3 %v1, 2
  br i1 %v4, label %bb2, label %bb1
bb2:
  ret void
}
