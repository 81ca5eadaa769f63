; run: opt -passes=loop-vectorize -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 19 22
; good: 13
; kind: wrong-value
; why: An any-of reduction joins a poison comparison with a later true one by `or`, and freezes the result
; needs: poison
; unseen: poison in memory is an ordinary value when the program runs
define i8 @lv_any_of_loses_true_to_poison(i8 %a, ptr %b, i8 %c) {
bb0:
  br label %bb1
bb1:
  %v0 = phi i8 [ %v2, %bb1 ], [ 0, %bb0 ]
  %v1 = phi i8 [ %v6, %bb1 ], [ %a, %bb0 ]
  %v2 = add i8 %v0, 1
  %v3 = getelementptr i8, ptr %b, i8 %v0
  %v4 = load i8, ptr %v3, align 1
  %v5 = icmp eq i8 %v4, %c
  %v6 = select i1 %v5, i8 0, i8 %v1
  %v7 = icmp eq i8 %v2, 2
  br i1 %v7, label %bb2, label %bb1
bb2:
  ret i8 %v6
}
