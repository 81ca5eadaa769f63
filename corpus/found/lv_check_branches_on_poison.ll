; run: opt -O3 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 16 19 22
; good: 15
; kind: new-ub
; why: The check that two arrays do not overlap branches on a pointer that the loop never uses, and that is poison
; needs: poison
; unseen: a poison argument is an ordinary value when the program runs
define void @lv_check_branches_on_poison(ptr %a, ptr %b, i8 %c, i8 %d, ptr %e) {
bb0:
  br label %bb1
bb1:
  %v0 = phi i64 [ 3, %bb0 ], [ %v1, %bb3 ]
  %v1 = add i64 %v0, 1
  %v2 = getelementptr i8, ptr %a, i64 %v0
  %v3 = load i8, ptr %b, align 1
  %v4 = icmp eq i8 %v3, %c
  br i1 %v4, label %bb2, label %bb3
bb2:
  %v5 = load i8, ptr %v2, align 1
  br label %bb3
bb3:
  %v6 = phi i8 [ %v5, %bb2 ], [ %d, %bb1 ]
  %v7 = call i8 @llvm.abs.i8(i8 %v6, i1 false)
  %v8 = sext i8 %v7 to i64
  store i64 %v8, ptr %e, align 8
  %v9 = icmp ne i64 %v1, 33
  br i1 %v9, label %bb1, label %bb4
bb4:
  ret void
}

declare i8 @llvm.abs.i8(i8, i1)
